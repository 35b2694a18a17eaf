add_library(FuzzTargets STATIC)
dxc_set_up_target(FuzzTargets
  SOURCES BindingsTarget.cpp CompareTarget.cpp Jobs.cpp Mutators.cpp
    PermutationsTarget.cpp PipelineTarget.cpp RunTarget.cpp Targets.cpp
  USES DxilDriver DxilRun)
set(definitions DXC_TEST_FOLDER="${PROJECT_SOURCE_DIR}/test")
if(DXC_HAVE_SPIRV)
  target_sources(FuzzTargets PRIVATE SpirvTargets.cpp)
  target_link_libraries(FuzzTargets PUBLIC DxilSpirvKernel DxilSpirvFromDxil)
  list(APPEND definitions DXC_HAVE_SPIRV)
endif()
set_source_files_properties(Targets.cpp PROPERTIES COMPILE_DEFINITIONS "${definitions}")

dxc_add_unit_tests(MutationTests SOURCES MutationTest.cpp USES FuzzTargets)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
  dxc_add_program(dxfuzz SOURCES Fuzzer.cpp USES FuzzTargets)
  target_link_options(dxfuzz PRIVATE -fsanitize=fuzzer)
else()
  # Compiled all the same, so that it is linted and does not rot.
  add_library(FuzzerEntry OBJECT)
  dxc_set_up_target(FuzzerEntry SOURCES Fuzzer.cpp USES FuzzTargets)
endif()
