# How every library and program of the project is built.

if(MSVC)
  add_compile_options(/permissive- /utf-8 /bigobj /Zc:__cplusplus
    $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
else()
  # One set of flags for all code, so that all of it can share one precompiled
  # header and go into a plugin.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
    -fPIC -fno-semantic-interposition -fno-exceptions
    -ffunction-sections -fdata-sections)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # g++ objects to `return std::move(E)`, which is LLVM's idiom.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-redundant-move>)
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()

add_library(DxilPrecompiled OBJECT ${CMAKE_CURRENT_LIST_DIR}/Precompiled.cpp)
target_link_libraries(DxilPrecompiled PRIVATE DxilLLVM)
target_precompile_headers(DxilPrecompiled PRIVATE
  <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSet.h> <llvm/ADT/StringSwitch.h> <llvm/IR/Constants.h>
  <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
  <llvm/Support/CommandLine.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/MemoryBuffer.h>)

function(dxc_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()

# dxc_set_up_target(NAME [LIBRARY...]) or (NAME SOURCES FILE... USES LIBRARY...)
# Without SOURCES, the target gets all those of the current folder.
# Public headers are included as "dxc/DXIL/X.h", internal ones as "DXIL/X.h".
function(dxc_set_up_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  target_sources(${name} PRIVATE ${arg_SOURCES})
  target_include_directories(${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${name} PUBLIC ${arg_UNPARSED_ARGUMENTS} ${arg_USES} DxilLLVM)
  target_precompile_headers(${name} REUSE_FROM DxilPrecompiled)
endfunction()

# dxc_add_library(NAME [LIBRARY...])
function(dxc_add_library name)
  add_library(${name} STATIC)
  dxc_set_up_target(${name} ${ARGN})
endfunction()

# dxc_add_program(NAME [LIBRARY...])
function(dxc_add_program name)
  add_executable(${name})
  dxc_set_up_target(${name} ${ARGN})
  if(LINUX)
    # Relocations and unused libraries are paid for at every start.
    target_link_options(${name} PRIVATE -no-pie LINKER:--gc-sections,--as-needed)
  endif()
  # The limits on nesting are set for Linux's stack of 8 MiB, and Windows gives one.
  if(MSVC)
    target_link_options(${name} PRIVATE LINKER:/STACK:8388608)
  elseif(MINGW)
    target_link_options(${name} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()

# dxc_add_options(NAME): makes Options.inc of the current folder's Options.td.
function(dxc_add_options name)
  add_custom_command(OUTPUT Options.inc
    COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR} -I ${PROJECT_SOURCE_DIR}/lib
            ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
    DEPENDS Options.td ${PROJECT_SOURCE_DIR}/lib/Driver/Options/Spellings.td
    VERBATIM)
  target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/Options.inc)
  target_include_directories(${name} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Loading the C and C++ libraries is a tenth of a small job.
if(LINUX AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static DXC_STATIC_PROGRAMS)
endif()

function(dxc_link_statically name)
  if(DXC_STATIC_PROGRAMS)
    set_target_properties(${name} PROPERTIES DXC_STATIC ON)
    target_link_options(${name} PRIVATE -static -Wno-unused-command-line-argument)
    target_link_libraries(${name} PRIVATE DxilHeap)
  endif()
endfunction()

# dxc_add_shared_library(NAME EXPORTS PATTERN... USES LIBRARY...)
# Only the symbols that match a PATTERN are visible, since the host may have its
# own copy of LLVM.
function(dxc_add_shared_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXPORTS;USES")
  add_library(${name} SHARED)
  dxc_set_up_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  set_target_properties(${name} PROPERTIES
    INTERFACE_LINK_LIBRARIES "" DEFINE_SYMBOL "" BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
  if(LINUX)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${arg_EXPORTS}; local: *; };\n")
    target_link_options(${name} PRIVATE LINKER:--version-script=${script}
      LINKER:-Bsymbolic,--gc-sections,--as-needed)
    # LLVM does not free its globals, so each unloading would leak them.
    target_link_options(${name} PRIVATE LINKER:-z,nodelete)
  elseif(WIN32 AND NOT arg_EXPORTS MATCHES "[*]")
    # On 32-bit Windows, dllexport alone would decorate the name of a __stdcall function.
    set(list ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
    list(JOIN arg_EXPORTS "\n" names)
    file(CONFIGURE OUTPUT ${list} CONTENT "EXPORTS\n${names}\n")
    target_sources(${name} PRIVATE ${list})
  endif()
endfunction()

# Makes the build fail where a folder of lib/ uses a later one.
function(dxc_check_layers)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  set(checker ${PROJECT_SOURCE_DIR}/utils/check_layers.py)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS lib/*.cpp lib/*.h)
  add_custom_command(OUTPUT layers.stamp
    COMMAND Python3::Interpreter ${checker} ${PROJECT_SOURCE_DIR}/lib
    COMMAND ${CMAKE_COMMAND} -E touch layers.stamp
    DEPENDS ${checker} ${sources}
    VERBATIM)
  add_custom_target(check-layers ALL DEPENDS layers.stamp)
endfunction()
