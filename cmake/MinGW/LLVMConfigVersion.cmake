include(/usr/lib/llvm-22/lib/cmake/llvm/LLVMConfigVersion.cmake)
