if(NOT DXC_HAVE_SPIRV)
  return()
endif()

dxc_add_program(dxspv DxilSpirvBridge DxilIO)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS DXSPV_VERSION="${PROJECT_VERSION}")
