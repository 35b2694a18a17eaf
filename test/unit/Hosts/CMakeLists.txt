dxc_add_unit_tests(HostTests DxilDriver DxilPassesC)
add_dependencies(HostTests dxcpasses dxcpasses-llvm StandInCompiler PreciseOutputs)
set_source_files_properties(DxcPluginTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "PLUGIN=\"$<TARGET_FILE:dxcpasses>\";STAND_IN=\"$<TARGET_FILE:StandInCompiler>\";EXAMPLE=\"$<TARGET_FILE:PreciseOutputs>\"")
