// Itanium names of built-in functions. They alone say what a pointer parameter
// points to, and whether an integer is signed.
#ifndef DXC_LIB_SPIRV_KERNEL_MANGLING_H
#define DXC_LIB_SPIRV_KERNEL_MANGLING_H

#include "llvm/IR/Function.h"

namespace dxc::bridge {

struct Parameter {
  llvm::Type *Ty = nullptr;
  llvm::Type *Pointee = nullptr; ///< Null if unknown; void reads as i8.
  bool IsUnsigned = false;       ///< For a pointer, about its pointee.
  bool IsConst = false;          ///< About the pointee; only for mangle.
};

/// The identifier in a symbol, mangled or not, without LLVM's ".1" suffix.
/// The rest of the symbol need not be well formed.
llvm::StringRef baseName(llvm::StringRef Symbol);

/// One entry for each parameter of \p F. They hold only Ty if the name does
/// not demangle to as many parameters.
llvm::SmallVector<Parameter> demangleParameters(const llvm::Function &F);

std::string mangle(llvm::StringRef Name, llvm::ArrayRef<Parameter> Parameters);

/// "_Rfloat4" and the like, which tells apart functions that differ only in
/// their result.
std::string resultSuffix(llvm::Type *Result, bool IsUnsigned);

} // namespace dxc::bridge

#endif
