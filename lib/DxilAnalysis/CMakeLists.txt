dxc_add_library(DxilAnalysis DxilIR)
