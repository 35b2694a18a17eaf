dxc_add_program(dxval DxilDriver)
dxc_add_options(dxval)
dxc_link_statically(dxval)
dxc_lay_out_code(dxval)
