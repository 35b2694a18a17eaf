#ifndef DXC_LIB_DXILPASSES_LEGALIZE_LEGALIZE_H
#define DXC_LIB_DXILPASSES_LEGALIZE_LEGALIZE_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace dxc {

/// Replaces what LLVM's passes make and DXIL lacks, and removes what they leave
/// unused and the validator refuses.
///
/// Ensures: a module that DXC validated is left as it was. What has no DXIL
/// form stays, for the writer to name.
struct LegalizePass : llvm::PassInfoMixin<LegalizePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// The legalizer's step for integers of more than 64 bits, and for integers
/// that are loaded from several scalars at once. False if nothing changed.
bool splitWideIntegers(llvm::Function &F);

/// The same, and for each cast that changes the number of lanes. DXC makes
/// those to read a part of a vector that it has in a register.
void splitReinterpretations(llvm::Function &F);

} // namespace dxc

#endif
