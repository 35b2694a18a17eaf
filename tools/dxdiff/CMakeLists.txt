dxc_add_program(dxdiff DxilDriver)
dxc_add_options(dxdiff)
dxc_link_statically(dxdiff)
