dxc_add_program(dxopt-llvm DxoptMain DxilPassBuilder)
target_include_directories(dxopt-llvm PRIVATE ../dxopt)
set_target_properties(dxopt-llvm PROPERTIES DXC_SHARED_LLVM ON)
