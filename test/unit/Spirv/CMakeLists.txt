if(DXC_HAVE_SPIRV)
  dxc_add_unit_tests(SpirvTests DxilSpirvKernel DxilSpirvRun)
endif()
