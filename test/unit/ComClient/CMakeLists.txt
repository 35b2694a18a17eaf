dxc_add_unit_tests(ComClientTests DxilDriver)
add_dependencies(ComClientTests dxcpasses StandInCompiler OldStandInCompiler)
set_source_files_properties(ComClientTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "PLUGIN=\"$<TARGET_FILE:dxcpasses>\";STAND_IN=\"$<TARGET_FILE:StandInCompiler>\";OLD_STAND_IN=\"$<TARGET_FILE:OldStandInCompiler>\"")
