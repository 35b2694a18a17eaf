dxc_add_library(DxilDriver DxilIO DxilLinker DxilPasses)
