if(DXC_HAVE_SPIRV)
  dxc_add_subdirectories(lib/Spirv)
endif()
