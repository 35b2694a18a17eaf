dxc_add_library(DxilValidate DxilIO)
