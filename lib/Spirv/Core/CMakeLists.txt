find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(generator ${PROJECT_SOURCE_DIR}/utils/generate_spirv_grammar.py)
set(draft ${CMAKE_CURRENT_SOURCE_DIR}/JointMatrixINTEL.json)
add_custom_command(OUTPUT Grammar.inc
  COMMAND Python3::Interpreter ${generator} ${DXC_SPIRV_GRAMMARS} ${draft} Grammar.inc
  DEPENDS ${generator} ${draft} ${DXC_SPIRV_GRAMMARS}/spirv.core.grammar.json
  VERBATIM)

dxc_add_library(DxilSpirv DxilSupport DxilSpirvTools)
target_sources(DxilSpirv PRIVATE Grammar.inc)
target_include_directories(DxilSpirv PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
