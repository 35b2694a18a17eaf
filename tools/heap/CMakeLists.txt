if(DXC_STATIC_PROGRAMS)
  add_library(DxilHeap OBJECT)
  dxc_set_up_target(DxilHeap DxilSupport)
  target_link_options(DxilHeap INTERFACE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()
