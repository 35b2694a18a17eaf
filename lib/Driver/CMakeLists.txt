dxc_add_library(DxilDriver DxilIO DxilPasses)
