dxc_add_program(dxlink DxilDriver)
