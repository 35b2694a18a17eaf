# What cmake/CodeLayout.cmake needs.
if(NOT DXC_LAY_OUT_CODE)
  return()
endif()

set(sections ${CMAKE_CURRENT_SOURCE_DIR}/Sections.ld)
add_library(DxilEntry OBJECT Entry.cpp)
target_link_options(DxilEntry INTERFACE "SHELL:-T \"${sections}\""
  LINKER:--entry=enterProgram,-z,max-page-size=0x200000,-z,separate-code
  LINKER:--wrap=_ZN4llvm2cl6Option11addArgumentEv)
set_target_properties(DxilEntry PROPERTIES INTERFACE_LINK_DEPENDS ${sections})

# BOLT cannot count in a static program, so twins that load the C library are run instead.
dxc_add_program(dxlink-twin SOURCES ../dxlink/Static.cpp USES DxlinkMain DxilHeap)
dxc_add_program(dxopt-twin SOURCES ../dxopt/HandOver.cpp USES DxoptMain DxilHeap)
foreach(twin dxlink-twin dxopt-twin)
  set_target_properties(${twin} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_options(${twin} PRIVATE LINKER:--emit-relocs)
endforeach()

add_custom_command(OUTPUT ${DXC_CODE_PROFILE}
  COMMAND ${DXC_LAYOUT_COMMAND} train $<TARGET_FILE:dxlink-twin> $<TARGET_FILE:dxopt-twin>
  DEPENDS ${DXC_LAYOUT_SCRIPT} dxlink-twin dxopt-twin
  COMMENT "Profiling dxlink and dxopt"
  VERBATIM)
add_custom_target(code-profile DEPENDS ${DXC_CODE_PROFILE})
