// A few bytes can describe a type that no pass could take apart.
#ifndef DXC_LIB_DXILIO_READ_SIZECHECKER_H
#define DXC_LIB_DXILIO_READ_SIZECHECKER_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace dxc::legacy {

/// Checks types, values and variables against Limits.h.
class SizeChecker {
public:
  llvm::Error checkGlobals(const llvm::Module &M);
  llvm::Error checkBody(const llvm::Function &F);
  /// For a type whose values the shader does not hold.
  llvm::Error checkType(llvm::Type *T) { return check(T, UINT64_MAX, ""); }

private:
  /// Both saturate.
  struct Size {
    uint64_t Nodes = 1, Scalars = 1;
  };
  Size measure(llvm::Type *T, unsigned Depth);
  llvm::Error check(llvm::Type *T, uint64_t MostScalars, llvm::StringRef What);
  llvm::Error checkInstruction(const llvm::Instruction &I);

  llvm::DenseMap<llvm::Type *, Size> Sizes;
};

} // namespace dxc::legacy

#endif
