if(DXC_STATIC_PROGRAMS)
  dxc_add_unit_tests(HeapTests DxilHeap)
endif()
