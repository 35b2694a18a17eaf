if(NOT DXC_HAVE_SPIRV)
  return()
endif()

dxc_add_program(dxspv DxilSpirvKernel DxilSpirvRun DxilDriver)

add_custom_command(OUTPUT Options.inc
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR} -I ${PROJECT_SOURCE_DIR}/lib
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td ${PROJECT_SOURCE_DIR}/lib/Driver/Options/Spellings.td
  VERBATIM)
target_sources(dxspv PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/Options.inc)
target_include_directories(dxspv SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
