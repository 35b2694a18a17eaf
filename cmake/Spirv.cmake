# Finds SPIRV-Tools and SPIRV-Headers, on the system or where utils/install-spirv
# puts them, and sets:
#   DXC_HAVE_SPIRV       whether the SPIR-V part is built
#   DXC_SPIRV_PREFIX     the prefix with SPIRV-Tools; in .deps/, Vulkan is there too
#   DXC_SPIRV_GRAMMARS   the folder with the Khronos grammars
#   DxilSpirvTools       a target with the library and both sets of headers
# The prefixes stay out of CMAKE_PREFIX_PATH: conda's has its own libstdc++ and
# zlib, which the DXIL programs must not load.

# Sets `variable` to the first prefix whose `header` mentions `word`.
function(dxc_find_recent_prefix variable header word fallback)
  foreach(prefix ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} ${fallback})
    if(EXISTS "${prefix}/include/${header}")
      file(STRINGS "${prefix}/include/${header}" found REGEX ${word})
      if(found)
        set(${variable} "${prefix}" PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
endfunction()

dxc_find_recent_prefix(DXC_SPIRV_PREFIX spirv-tools/libspirv.h
  HANDLE_UNKNOWN_OPCODES "${PROJECT_SOURCE_DIR}/.deps/spirv")
dxc_find_recent_prefix(spirv_headers_prefix spirv/unified1/spirv.hpp11
  Float8CooperativeMatrixEXT "${PROJECT_SOURCE_DIR}/.deps/spirv-headers")
if(DXC_SPIRV_PREFIX)
  find_library(spirv_tools_library SPIRV-Tools NO_CACHE NO_DEFAULT_PATH
    PATHS "${DXC_SPIRV_PREFIX}" PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib)
endif()

if(NOT spirv_tools_library OR NOT spirv_headers_prefix)
  set(DXC_HAVE_SPIRV OFF)
  string(CONCAT missing
    "dxspv, the SPIR-V program, is left out: it needs SPIRV-Tools 2026.3 and "
    "SPIRV-Headers 1.4.341 or later. Install them, or install micromamba, mamba "
    "or conda, and run utils/build again. The DXIL programs do not need them.")
  if("$ENV{CI}")
    message(FATAL_ERROR "${missing} CI is set, so everything must be built.")
  endif()
  message(WARNING "${missing}")
  return()
endif()

set(DXC_HAVE_SPIRV ON)
set(DXC_SPIRV_GRAMMARS "${spirv_headers_prefix}/include/spirv/unified1")
add_library(DxilSpirvTools INTERFACE)
target_include_directories(DxilSpirvTools SYSTEM INTERFACE
  "${spirv_headers_prefix}/include" "${DXC_SPIRV_PREFIX}/include")
if(WIN32)
  target_link_libraries(DxilSpirvTools INTERFACE "${spirv_tools_library}")
  return()
endif()
# As flags, or CMake warns that conda's zlib hides the system's; either will do.
cmake_path(GET spirv_tools_library PARENT_PATH spirv_tools_folder)
target_link_libraries(DxilSpirvTools INTERFACE
  "-Xlinker \"${spirv_tools_library}\" -Xlinker -rpath -Xlinker \"${spirv_tools_folder}\"")
