dxc_add_shared_library(StandInCompiler EXPORTS DxcCreateInstance USES DxilDxcPlugin)
set_target_properties(StandInCompiler PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/lib)
