# Debian has no LLVM for Windows. For utils/check-windows, this package has the
# headers of Debian's own, configured as on Windows, and no libraries.
set(debian_llvm /usr/lib/llvm-22)
set(overlay "${CMAKE_BINARY_DIR}/llvm-for-windows")
file(READ ${debian_llvm}/include/llvm/Config/llvm-config.h config)
string(REGEX REPLACE "#define (LLVM_ON_UNIX|HAVE_SYSEXITS_H|LLVM_ENABLE_LLVM_EXPORT_ANNOTATIONS)[^\n]*"
  "" config "${config}")
file(CONFIGURE OUTPUT "${overlay}/llvm/Config/llvm-config.h" CONTENT "${config}" @ONLY)

set(LLVM_INCLUDE_DIR ${debian_llvm}/include)
set(LLVM_INCLUDE_DIRS "$<BUILD_INTERFACE:${overlay}>" ${LLVM_INCLUDE_DIR})
set(LLVM_TOOLS_BINARY_DIR ${debian_llvm}/bin)

if(NOT TARGET LLVM)
  add_executable(llvm-tblgen IMPORTED)
  set_target_properties(llvm-tblgen PROPERTIES
    IMPORTED_LOCATION ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)
  add_library(LLVM INTERFACE IMPORTED)
endif()

# Nothing is linked, so Linux's SPIRV-Tools will do too.
list(APPEND CMAKE_FIND_LIBRARY_SUFFIXES .so)
