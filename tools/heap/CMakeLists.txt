if(DXC_STATIC_PROGRAMS)
  add_library(DxilHeap OBJECT)
  dxc_set_up_target(DxilHeap DxilSupport)
endif()
