dxc_add_library(DxilRun DxilAnalysis)
