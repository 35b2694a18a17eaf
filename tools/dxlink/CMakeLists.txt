add_library(DxlinkMain OBJECT)
dxc_set_up_target(DxlinkMain SOURCES Batch.cpp Job.cpp Main.cpp Permute.cpp
  USES DxilDriver)

dxc_add_program(dxlink SOURCES Static.cpp USES DxlinkMain)
dxc_link_statically(dxlink)
dxc_lay_out_code(dxlink)
dxc_add_program(dxlink-dynamic SOURCES Dynamic.cpp USES DxlinkMain)
