dxc_add_shared_library(dxcpasses
  EXPORTS DxcCreateInstance DxcCreateInstance2 USES DxilDxcPlugin)
set_source_files_properties(HandOver.cpp PROPERTIES COMPILE_DEFINITIONS
  DXC_LLVM_HOST="${CMAKE_SHARED_LIBRARY_PREFIX}dxcpasses-llvm${CMAKE_SHARED_LIBRARY_SUFFIX}")
dxc_lay_out_code(dxcpasses)
