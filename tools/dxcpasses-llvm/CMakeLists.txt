dxc_add_shared_library(dxcpasses-llvm
  EXPORTS DxcCreateInstance DxcCreateInstance2 USES DxilDxcPlugin DxilPassBuilder)
target_sources(dxcpasses-llvm PRIVATE ../dxcpasses/Exports.cpp)
target_include_directories(dxcpasses-llvm PRIVATE ../dxcpasses)
set_target_properties(dxcpasses-llvm PROPERTIES DXC_SHARED_LLVM ON)
