dxc_add_unit_tests(DxilRunTests DxilRun DxilIO)
