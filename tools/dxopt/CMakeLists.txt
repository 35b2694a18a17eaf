dxc_add_program(dxopt DxilDriver)
