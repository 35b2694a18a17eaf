# DxilLLVM: LLVM's headers and libraries.
#
# Loading the shared libLLVM takes longer than a whole small job, so LLVM is
# linked statically. A target that must share its host's copy of LLVM sets the
# property DXC_SHARED_LLVM. Where there is no shared LLVM, as with MSVC, it too is
# linked statically, and there are no plugins.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)

add_library(DxilLLVM INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(DxilLLVM INTERFACE ${llvm_definitions})
target_compile_features(DxilLLVM INTERFACE cxx_std_17)
target_include_directories(DxilLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

if(NOT MSVC AND NOT LLVM_ENABLE_RTTI)
  target_compile_options(DxilLLVM INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

set(shared 0)
if(TARGET LLVM)
  set(shared "$<BOOL:$<TARGET_PROPERTY:DXC_SHARED_LLVM>>")
endif()
target_link_libraries(DxilLLVM INTERFACE "$<${shared}:LLVM>")
foreach(component Passes AsmParser BitReader BitWriter Demangle Option)
  target_link_libraries(DxilLLVM INTERFACE "$<$<NOT:${shared}>:LLVM${component}>")
endforeach()

# LLVMSupport names these shared libraries, of which our programs use nothing.
if(LINUX)
  get_target_property(dependencies LLVMSupport INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM dependencies REPLACE "^(.*(z3|ZLIB|zstd|\\.so).*)$"
    "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:DXC_STATIC>>>:\\1>")
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${dependencies}")
endif()
