# Functions for projects that use DxilPasses. See docs/cmake.md.

# The functions keep these policies, whatever their caller's are.
cmake_policy(VERSION 3.25)

# dxil_compile(OUTPUT file SOURCE file [PROFILE profile] [ENTRY name] [DEFINES name[=value]...]
#              [INCLUDE_DIRECTORIES folder...] [FLAGS flag...] [TARGET name])
# Adds a rule that compiles HLSL with DXC; by default, to a library.
function(dxil_compile)
  cmake_parse_arguments(PARSE_ARGV 0 arg ""
    "OUTPUT;SOURCE;PROFILE;ENTRY;TARGET" "DEFINES;INCLUDE_DIRECTORIES;FLAGS")
  _dxil_require_arguments(dxil_compile OUTPUT SOURCE)
  find_program(DXIL_DXC dxc HINTS ENV DXC_BIN DOC "DXC, the compiler for dxil_compile")
  if(NOT DXIL_DXC)
    message(FATAL_ERROR "dxil_compile needs dxc. Put it on PATH, or set DXIL_DXC to its path.")
  endif()
  if(NOT arg_PROFILE)
    set(arg_PROFILE lib_6_x)
  endif()

  set(inputs "${DXIL_DXC}")
  _dxil_start_rule("${arg_OUTPUT}")
  _dxil_add_input(source "${arg_SOURCE}")
  foreach(definition IN LISTS arg_DEFINES)
    _dxil_add_flags(-D "${definition}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    _dxil_add_flags(-I "${folder}")
  endforeach()

  # With -MF, dxc lists the headers and compiles nothing.
  _dxil_add_rule("Compiling ${arg_OUTPUT}" DEPFILE "${output}.d"
    COMMAND "${DXIL_DXC}" ${flags} "${source}" -no-warnings -MF "${output}.includes"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DxilPassesDepfile.cmake"
    COMMAND "${DXIL_DXC}" ${flags} "${source}" -Fo "${output}")
endfunction()

# dxil_link(OUTPUT file PROFILE profile [ENTRY name] LIBRARIES file...
#           [SET name=value...] [FLAGS flag...] [TARGET name])
# Adds a rule that links OUTPUT.
function(dxil_link)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "OUTPUT;PROFILE;ENTRY;TARGET" "LIBRARIES;SET;FLAGS")
  _dxil_require_arguments(dxil_link OUTPUT PROFILE LIBRARIES)
  set(inputs DxilPasses::dxlink)
  _dxil_start_rule("${arg_OUTPUT}")
  _dxil_add_link_arguments()
  _dxil_add_rule("Linking ${arg_OUTPUT}" COMMAND DxilPasses::dxlink ${flags} -Fo "${output}")
endfunction()

# dxil_permute(MANIFEST file OUTPUT pattern LIBRARIES file...
#              {PROFILE profile [ENTRY name] | STAGES profile:entry...}
#              [VARY "name=a;b"...] [VARY_LIBRARY "name=file;file"...]
#              [SET name=value...] [FLAGS flag...] [TARGET name])
# Adds a rule that links every permutation. The manifest stands for them all.
function(dxil_permute)
  cmake_parse_arguments(PARSE_ARGV 0 arg ""
    "MANIFEST;OUTPUT;PROFILE;ENTRY;TARGET" "LIBRARIES;STAGES;VARY;VARY_LIBRARY;SET;FLAGS")
  _dxil_require_arguments(dxil_permute MANIFEST OUTPUT LIBRARIES)
  if(NOT arg_STAGES)
    _dxil_require_arguments(dxil_permute PROFILE)
  endif()
  set(inputs DxilPasses::dxlink)
  _dxil_start_rule("${arg_MANIFEST}" FLAGS_HAVE_PATTERNS)
  _dxil_add_link_arguments()
  if(arg_STAGES)
    list(TRANSFORM arg_STAGES PREPEND --stage=)
    _dxil_add_flags(--pipeline ${arg_STAGES})
  endif()
  foreach(axis IN LISTS arg_VARY_LIBRARY)
    if(NOT axis MATCHES "^([^=]+)=(.+)")
      message(FATAL_ERROR "dxil_permute: write each VARY_LIBRARY in quotes, as \"name=a;b\"")
    endif()
    set(name "${CMAKE_MATCH_1}")
    set(choices "${CMAKE_MATCH_2}")
    set(paths)
    foreach(library IN LISTS choices)
      _dxil_add_input(path "${library}")
      list(APPEND paths "${path}")
    endforeach()
    _dxil_add_flags(--vary-library "${name}=${paths}")
  endforeach()
  foreach(axis IN LISTS arg_VARY)
    if(NOT axis MATCHES "=")
      message(FATAL_ERROR "dxil_permute: write each VARY in quotes, as \"name=a;b\"")
    endif()
    _dxil_add_flags(--vary "${axis}")
  endforeach()

  # With the cache, a change to one library of an axis relinks only what uses it.
  # OUTPUT stays as it is, so that the manifest has relative paths if it has one.
  _dxil_add_rule("Linking the permutations of ${arg_MANIFEST}"
    COMMAND DxilPasses::dxlink --cache "${CMAKE_BINARY_DIR}/CMakeFiles/dxil-cache"
            ${flags} -Fo "${arg_OUTPUT}" --manifest "${output}")
endfunction()

# dxil_add_pass_plugin(NAME source...)
# A pass plugin for dxopt, dxc and opt, which shares its host's copy of LLVM.
function(dxil_add_pass_plugin name)
  if(NOT TARGET DxilPasses::DxilIR)
    message(FATAL_ERROR "A pass plugin needs LLVM 22's headers (llvm-22-dev), and "
      "a project that enables both C and CXX")
  endif()
  if(NOT TARGET LLVM)
    message(FATAL_ERROR "A pass plugin needs an LLVM that was built as a shared library")
  endif()
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE DxilPasses::DxilAnalysis)
  set_target_properties(${name} PROPERTIES DXC_SHARED_LLVM ON)
endfunction()

# The rest is internal. These functions read the caller's arg_* variables, and
# build up a rule in its variables `output`, `other_outputs`, `inputs`, `folders`
# and `flags`.

function(_dxil_require_arguments function)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "${function} does not take '${word}'")
  endif()
  foreach(keyword IN LISTS ARGN)
    if("${arg_${keyword}}" STREQUAL "")
      message(FATAL_ERROR "${function} needs ${keyword}")
    endif()
  endforeach()
endfunction()

# Commands run in the current binary folder.
function(_dxil_in_binary_folder variable path)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

# Each argument stays one word of the command, even if it has a semicolon.
function(_dxil_add_flags)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "")
  foreach(word IN LISTS given_UNPARSED_ARGUMENTS)
    string(REPLACE ";" "$<SEMICOLON>" word "${word}")
    list(APPEND flags "${word}")
  endforeach()
  return(PROPAGATE flags)
endfunction()

# Takes in the output `file`, PROFILE, ENTRY and FLAGS, with the files that those name.
function(_dxil_start_rule file)
  _dxil_in_binary_folder(output "${file}")
  cmake_path(GET output PARENT_PATH folders)
  set(other_outputs)
  set(flags)
  if(arg_PROFILE)
    _dxil_add_flags(-T ${arg_PROFILE})
  endif()
  _dxil_add_flags(${arg_FLAGS})
  if(arg_ENTRY)
    _dxil_add_flags(-E "${arg_ENTRY}")
  endif()

  set(is_output OFF)
  foreach(word IN LISTS arg_FLAGS)
    if(NOT is_output AND word MATCHES "^(--?|/)(Fc|Fd|Fe|Fh|Fre|Frs|Fsh|MF)=?(.*)")
      set(is_output ON)
      set(word "${CMAKE_MATCH_3}")
    endif()
    if(is_output AND NOT word STREQUAL "")
      set(is_output OFF)
      if(word STREQUAL "-" OR (ARGN STREQUAL "FLAGS_HAVE_PATTERNS" AND word MATCHES "{"))
        continue()
      endif()
      _dxil_in_binary_folder(path "${word}")
      cmake_path(GET path PARENT_PATH folder)
      list(APPEND folders "${folder}")
      # -Fd FOLDER/ names the file after its hash.
      if(NOT path MATCHES "/$")
        list(APPEND other_outputs "${path}")
      endif()
    elseif(word MATCHES "^@(.+)")
      _dxil_in_binary_folder(path "${CMAKE_MATCH_1}")
      list(APPEND inputs "${path}")
    endif()
  endforeach()
  return(PROPAGATE output other_outputs inputs folders flags)
endfunction()

# Sets `variable` to the full path of `file`. As in add_custom_command, a relative
# one is in the source folder if it is there, and else in the binary folder.
function(_dxil_add_input variable file)
  cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE path)
  _dxil_in_binary_folder(built "${file}")
  get_source_file_property(is_generated "${path}" GENERATED)
  if(NOT EXISTS "${path}" AND NOT is_generated)
    set(path "${built}")
  elseif(NOT path STREQUAL built)
    get_source_file_property(is_generated "${built}" GENERATED)
    if(is_generated)
      message(WARNING "'${file}' means the file in the source folder, but a rule makes "
        "${built} too. Give a full path to choose one.")
    endif()
  endif()
  # Without its target, make would run the rule once for each that needs the file.
  get_property(owner GLOBAL PROPERTY "DXIL_TARGET_OF:${path}")
  if(owner STREQUAL "${arg_TARGET}")
    set(owner "")
  endif()
  set(inputs ${inputs} "${path}" ${owner} PARENT_SCOPE)
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

function(_dxil_add_link_arguments)
  foreach(setting IN LISTS arg_SET)
    _dxil_add_flags(--set "${setting}")
  endforeach()
  set(libraries ${arg_LIBRARIES})
  foreach(library IN LISTS libraries)
    _dxil_add_input(path "${library}")
    _dxil_add_flags("${path}")
  endforeach()
  return(PROPAGATE flags inputs)
endfunction()

# The arguments after `comment` are add_custom_command's.
function(_dxil_add_rule comment)
  add_custom_command(OUTPUT "${output}" ${other_outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    ${ARGN}
    DEPENDS ${inputs}
    COMMENT "${comment}"
    VERBATIM)
  if(NOT arg_TARGET)
    return()
  endif()
  if(NOT TARGET ${arg_TARGET})
    add_custom_target(${arg_TARGET} ALL)
  endif()
  target_sources(${arg_TARGET} PRIVATE "${output}")
  set_property(GLOBAL PROPERTY "DXIL_TARGET_OF:${output}" ${arg_TARGET})
endfunction()
