dxc_add_shared_library(DxilPassesC EXPORTS dxil* USES DxilDriver)
set_target_properties(DxilPassesC PROPERTIES
  OUTPUT_NAME dxilpasses ARCHIVE_OUTPUT_NAME dxilpasses-c VERSION ${PROJECT_VERSION} SOVERSION 0)
dxc_lay_out_code(DxilPassesC)
