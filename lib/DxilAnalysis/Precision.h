// What is precise, and what must be.
#ifndef DXC_LIB_DXILANALYSIS_PRECISION_H
#define DXC_LIB_DXILANALYSIS_PRECISION_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

/// Whether DXIL says of \p I if it is precise.
bool hasPrecision(const llvm::Instruction &I);
bool isPrecise(const llvm::Instruction &I);

/// All that a precise value is computed from: its operands, what was stored
/// where it is loaded from, and the conditions of the branches that lead to it.
/// \p Analyses keeps the answer until a pass changes the module.
const llvm::SetVector<llvm::Instruction *> &
getPreciseInputs(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);

} // namespace dxc

#endif
