// The passes for LinAlg's handle form; see docs/matrix-handles.md.
#ifndef DXC_LIB_DXILLINALG_MATRIXHANDLES_MATRIXHANDLES_H
#define DXC_LIB_DXILLINALG_MATRIXHANDLES_MATRIXHANDLES_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// Stores a createMatrix in each matrix of a local or global variable, unless
/// it is given a handle before anything reads it.
///
/// Ensures: a second run changes nothing.
struct CreateMatrixHandlesPass : llvm::PassInfoMixin<CreateMatrixHandlesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Turns the handle form into the value form.
///
/// Requires: each use traces to one creation, whose annotations agree;
///           otherwise reports errors.
/// Ensures:  no handle is left, nor a write that nothing reads, except that a
///           lib_6_x whose handles other modules can reach waits for its link.
struct LowerMatrixHandlesPass : llvm::PassInfoMixin<LowerMatrixHandlesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace dxc

#endif
