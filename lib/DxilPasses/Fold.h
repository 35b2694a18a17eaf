// LLVM's simplification of one instruction, by DXIL's rules.
#ifndef DXC_LIB_DXILPASSES_FOLD_H
#define DXC_LIB_DXILPASSES_FOLD_H

#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/IR/Constant.h"

namespace dxc {

/// A constant or an earlier value that equals \p I, or null. Calls never fold.
llvm::Value *foldInstruction(llvm::Instruction &I,
                             const llvm::SimplifyQuery &Query);

/// What \p I would give for \p Operands, or null.
llvm::Constant *foldConstants(llvm::Instruction &I,
                              llvm::ArrayRef<llvm::Constant *> Operands);

} // namespace dxc

#endif
