if(DXC_HAVE_SPIRV)
  dxc_add_library(DxilSpirvBridge DxilSpirv)
endif()
