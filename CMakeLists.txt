cmake_minimum_required(VERSION 3.25)
project(DxilPasses VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "The late DXIL pipeline on current LLVM")

option(DXC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/LLVM.cmake)
include(cmake/Spirv.cmake)
include(cmake/Targets.cmake)
include(cmake/CodeLayout.cmake)
include(cmake/DxilPassesFunctions.cmake)

dxc_add_subdirectories(lib)
dxc_add_subdirectories(tools)
if(PROJECT_IS_TOP_LEVEL)
  dxc_check_layers()
endif()

include(cmake/Install.cmake)

if(DXC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
