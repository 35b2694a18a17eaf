dxc_add_program(dxrun DxilDriver DxilRun)
dxc_add_options(dxrun)
dxc_link_statically(dxrun)
