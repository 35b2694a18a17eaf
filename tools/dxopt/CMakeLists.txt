dxc_add_program(dxopt DxilDriver)
dxc_link_statically(dxopt)
