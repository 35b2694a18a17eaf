dxc_add_library(DxilPasses DxilIR)
