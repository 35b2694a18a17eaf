# For utils/check-windows: Debian's GoogleTest headers, without the rest of /usr/include.
add_library(GTest::gtest INTERFACE IMPORTED)
set_target_properties(GTest::gtest PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES /usr/src/googletest/googletest/include)
add_library(GTest::gtest_main INTERFACE IMPORTED)
set_target_properties(GTest::gtest_main PROPERTIES INTERFACE_LINK_LIBRARIES GTest::gtest)
