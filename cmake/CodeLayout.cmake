# Lays out the machine code of the quickest programs by a profile, with LLVM's
# BOLT. Their time is spread over thousands of functions, half of them LLVM's, so
# it goes to page faults and to misses of the instruction cache. A compiler's
# profile-guided build would not reach LLVM's libraries.

find_program(DXC_BOLT llvm-bolt PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
set(can_lay_out OFF)
if(DXC_BOLT AND DXC_STATIC_PROGRAMS AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING
   AND CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64
   AND CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_EXE_LINKER_FLAGS MATCHES lld)
  set(can_lay_out ON)
endif()
include(CMakeDependentOption)
cmake_dependent_option(DXC_LAY_OUT_CODE "Lay out machine code by a profile" ON can_lay_out OFF)

if(DXC_LAY_OUT_CODE)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  set(DXC_CODE_PROFILE ${PROJECT_BINARY_DIR}/code-profile.fdata)
  set(DXC_LAYOUT_SCRIPT ${PROJECT_SOURCE_DIR}/utils/code_layout.py)
  set(DXC_LAYOUT_COMMAND Python3::Interpreter -B ${DXC_LAYOUT_SCRIPT} ${DXC_BOLT} ${DXC_CODE_PROFILE})
endif()

function(dxc_lay_out_code name)
  if(NOT DXC_LAY_OUT_CODE)
    return()
  endif()
  add_dependencies(${name} code-profile)
  set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS ${DXC_CODE_PROFILE})
  target_link_options(${name} PRIVATE LINKER:--emit-relocs,--build-id)
  get_target_property(is_static ${name} DXC_STATIC)
  if(is_static)
    target_link_libraries(${name} PRIVATE DxilEntry)
  endif()
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${DXC_LAYOUT_COMMAND} apply $<TARGET_FILE:${name}>
    VERBATIM)
endfunction()
