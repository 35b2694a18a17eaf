add_library(DxlinkMain OBJECT)
dxc_set_up_target(DxlinkMain SOURCES Batch.cpp Job.cpp Main.cpp Permute.cpp
  USES DxilDriver)

dxc_add_program(dxlink SOURCES Static.cpp USES DxlinkMain)
dxc_link_statically(dxlink)
dxc_add_program(dxlink-dynamic SOURCES Dynamic.cpp USES DxlinkMain)

# Only utils/benchmarks/allocators.py builds this one. LLVM names mallinfo2,
# which brings in the C library's malloc too; the first definition wins.
dxc_add_program(dxlink-jemalloc SOURCES Static.cpp USES DxlinkMain -ljemalloc)
dxc_link_statically(dxlink-jemalloc)
set_target_properties(dxlink-jemalloc PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(dxlink-jemalloc PRIVATE LINKER:--allow-multiple-definition)
