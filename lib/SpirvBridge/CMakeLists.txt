if(NOT DXC_HAVE_SPIRV)
  return()
endif()

dxc_add_library(DxilSpirvBridge DxilSpirv DxilPasses)
# Where utils/install-spirv may have put lavapipe.
set_source_files_properties(Run/Api.cpp PROPERTIES
  COMPILE_DEFINITIONS DXC_VULKAN_PREFIX="${DXC_SPIRV_PREFIX}")
