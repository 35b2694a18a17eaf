dxc_add_library(DxilSpirvRun DxilSpirvFromDxil)
# Where utils/install-spirv may have put lavapipe.
set_source_files_properties(Api.cpp PROPERTIES
  COMPILE_DEFINITIONS DXC_VULKAN_PREFIX="${DXC_SPIRV_PREFIX}")
