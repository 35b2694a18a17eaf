dxc_add_program(dxopt-llvm DxilPassBuilder)
target_sources(dxopt-llvm PRIVATE ../dxopt/CommandLine.cpp ../dxopt/Main.cpp)
target_include_directories(dxopt-llvm PRIVATE ../dxopt)
set_target_properties(dxopt-llvm PROPERTIES DXC_SHARED_LLVM ON)
