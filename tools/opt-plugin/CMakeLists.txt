if(NOT TARGET LLVM)
  return()
endif()

dxc_add_shared_library(DxilPassesPlugin EXPORTS llvmGetPassPluginInfo USES DxilPassBuilder)
set_target_properties(DxilPassesPlugin PROPERTIES DXC_SHARED_LLVM ON)
