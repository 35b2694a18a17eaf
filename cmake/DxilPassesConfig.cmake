# find_package(DxilPasses): the programs, the C API and the functions, and where
# LLVM 22 is found, the C++ libraries.
include("${CMAKE_CURRENT_LIST_DIR}/DxilPassesTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/DxilPassesFunctions.cmake")

# LLVM's package runs checks in C.
if(CMAKE_C_COMPILER_LOADED AND CMAKE_CXX_COMPILER_LOADED)
  find_package(LLVM 22.1 QUIET CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
  if(LLVM_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/DxilPassesLibraries.cmake")
  endif()
endif()
