find_package(Threads REQUIRED)

# It is C, and sees only the public header, as a user's program does.
add_executable(CApiClient Client.c)
target_include_directories(CApiClient PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(CApiClient PRIVATE DxilPassesC Threads::Threads)
set_target_properties(CApiClient PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin
  # The presets have the sanitizers among the flags for C++.
  LINKER_LANGUAGE CXX)

add_test(NAME CApiClient COMMAND CApiClient WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# The client is silent if all is well, and so must the library be.
set_tests_properties(CApiClient PROPERTIES FAIL_REGULAR_EXPRESSION ".")
