dxc_add_library(DxilDriver DxilIO DxilLinker DxilPasses)
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS DXC_VERSION="${PROJECT_VERSION}")
