if(NOT DXC_HAVE_SPIRV)
  return()
endif()

dxc_add_program(dxspv DxilSpirvKernel DxilSpirvRun DxilDriver)
dxc_add_options(dxspv)
