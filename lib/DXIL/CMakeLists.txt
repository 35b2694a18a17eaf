dxc_add_library(DxilIR DxilSupport)
