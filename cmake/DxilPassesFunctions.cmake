# Functions for projects that use DxilPasses. See docs/c-api.md.

# dxil_link(OUTPUT file PROFILE profile [ENTRY name] LIBRARIES file...
#           [SET name=value...] [FLAGS flag...] [TARGET name])
# Adds a rule that links OUTPUT. TARGET also adds a target that is always built.
function(dxil_link)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "OUTPUT;PROFILE;ENTRY;TARGET" "LIBRARIES;SET;FLAGS")
  if(NOT arg_OUTPUT OR NOT arg_PROFILE OR NOT arg_LIBRARIES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: dxil_link(OUTPUT file PROFILE profile [ENTRY name] "
      "LIBRARIES file... [SET name=value...] [FLAGS flag...] [TARGET name])")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  set(libraries)
  foreach(library IN LISTS arg_LIBRARIES)
    cmake_path(ABSOLUTE_PATH library)
    list(APPEND libraries "${library}")
  endforeach()
  if(arg_ENTRY)
    list(APPEND arg_FLAGS -E "${arg_ENTRY}")
  endif()
  set(response_files)
  foreach(flag IN LISTS arg_FLAGS)
    if(flag MATCHES "^@(.+)")
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_1 BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
        OUTPUT_VARIABLE file)
      list(APPEND response_files "${file}")
    endif()
  endforeach()
  foreach(setting IN LISTS arg_SET)
    list(APPEND arg_FLAGS --set "${setting}")
  endforeach()

  add_custom_command(OUTPUT "${arg_OUTPUT}"
    COMMAND DxilPasses::dxlink -T ${arg_PROFILE} ${arg_FLAGS} ${libraries} -Fo "${arg_OUTPUT}"
    DEPENDS DxilPasses::dxlink ${libraries} ${response_files}
    VERBATIM)
  if(arg_TARGET)
    add_custom_target(${arg_TARGET} ALL DEPENDS "${arg_OUTPUT}")
  endif()
endfunction()

# dxil_add_pass_plugin(NAME source...)
# A pass plugin for dxopt, dxc and opt, which shares its host's copy of LLVM.
function(dxil_add_pass_plugin name)
  if(NOT TARGET DxilPasses::DxilIR)
    message(FATAL_ERROR "A pass plugin needs LLVM 22's headers (llvm-22-dev), and "
      "a project that enables both C and CXX")
  endif()
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE DxilPasses::DxilAnalysis)
  set_target_properties(${name} PROPERTIES DXC_SHARED_LLVM ON)
endfunction()
