dxc_add_library(DxilDriver DxilIO DxilLinker DxilRun DxilStages)
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS DXC_VERSION="${PROJECT_VERSION}")

foreach(table Compare Link Optimize)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${table}Options.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR} ${table}.td -o ${output}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/Options
    DEPENDS Options/${table}.td Options/Spellings.td
    VERBATIM)
  target_sources(DxilDriver PRIVATE ${output})
endforeach()
target_include_directories(DxilDriver SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
