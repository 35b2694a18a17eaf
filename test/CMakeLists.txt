find_package(GTest REQUIRED)
find_program(DXC_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit
  COMMAND ${DXC_LIT} -sv --show-unsupported ${CMAKE_CURRENT_BINARY_DIR})

# dxc_add_unit_tests(NAME [LIBRARY...]): the GoogleTest files of the current folder.
function(dxc_add_unit_tests name)
  dxc_add_program(${name} ${ARGN} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/test)
endfunction()

dxc_add_subdirectories(test/unit)
add_subdirectory(fuzz)

# Built here too, so that they are linted and the tests can load them.
add_subdirectory(../examples/precise-outputs precise-outputs)
add_subdirectory(../examples/count-blocks count-blocks)
