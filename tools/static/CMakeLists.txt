# dxlink with other allocators than SmallObjectHeap.cpp, which only
# utils/benchmarks/allocators.py builds.
function(dxc_add_allocator_peer name)
  dxc_add_program(${name} SOURCES ../dxlink/Static.cpp USES DxlinkMain ${ARGN})
  set_target_properties(${name} PROPERTIES DXC_STATIC ON EXCLUDE_FROM_ALL ON)
  target_link_options(${name} PRIVATE -static -Wno-unused-command-line-argument)
endfunction()

if(DXC_STATIC_PROGRAMS)
  dxc_add_allocator_peer(dxlink-malloc)
  dxc_add_allocator_peer(dxlink-jemalloc -ljemalloc)
  # LLVM names mallinfo2, which brings the C library's malloc too. The first wins.
  target_link_options(dxlink-jemalloc PRIVATE LINKER:--allow-multiple-definition)
endif()
