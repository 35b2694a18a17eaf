dxc_add_library(DxilIO DxilIR DxilContainer)
