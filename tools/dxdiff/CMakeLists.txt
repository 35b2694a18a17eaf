dxc_add_program(dxdiff DxilDriver)
dxc_link_statically(dxdiff)
