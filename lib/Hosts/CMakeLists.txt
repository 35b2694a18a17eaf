dxc_add_subdirectories(lib/Hosts)
