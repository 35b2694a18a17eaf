add_library(DxoptMain OBJECT)
dxc_set_up_target(DxoptMain SOURCES CommandLine.cpp Main.cpp USES DxilDriver)

dxc_add_program(dxopt SOURCES HandOver.cpp USES DxoptMain)
dxc_link_statically(dxopt)
dxc_lay_out_code(dxopt)
