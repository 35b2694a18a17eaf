dxc_add_program(dxlink DxilDriver)
if(LINUX)
  # Loading the C++ library is a tenth of a link.
  target_link_options(dxlink PRIVATE -static-libstdc++ -static-libgcc)
endif()
