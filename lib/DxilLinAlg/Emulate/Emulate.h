// LinAlg as plain DXIL; see docs/emulation.md.
#ifndef DXC_LIB_DXILLINALG_EMULATE_EMULATE_H
#define DXC_LIB_DXILLINALG_EMULATE_EMULATE_H

#include "DXIL/LinAlg.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

struct EmulationOptions {
  /// Null picks all. A type that shares an op with a picked one is emulated
  /// too.
  llvm::function_ref<bool(const MatrixType &)> ShouldEmulate;
  /// The device's, if it is known. Zero makes code for each size that the
  /// shader allows.
  unsigned WaveSize = 0;
  /// Leave GetGroupWaveIndex and GetGroupWaveCount alone.
  bool KeepGroupWaveOps = false;
};

/// Rewrites the ops on the picked matrix types, and the LinAlg ops that have no
/// matrix, as ops of shader model 6.9. The module's versions stay as they are.
/// Returns the types that were emulated.
///
/// Requires: the value form, without errors from the verifier.
/// Ensures:  the metadata fits the code; a module with nothing to emulate is
///           left as it was.
llvm::Expected<llvm::SmallVector<MatrixType, 8>>
emulateLinAlg(llvm::Module &M, const EmulationOptions &Options = {});

/// The shader models 6.x that emulation can target.
constexpr unsigned OldestEmulatedMinor = 6, NewestEmulatedMinor = 9;

/// The x of "6.x"; an error unless it is one of those.
llvm::Expected<unsigned> parseEmulatedModel(llvm::StringRef Text);

/// Emulates everything, and takes \p M back to shader model 6.Minor unless it
/// is older, or lib_6_x. True if \p M may have changed.
llvm::Expected<bool> emulateForModel(llvm::Module &M, unsigned Minor);

/// emulateForModel as a pass, which lowers the handle form first.
struct EmulateLinAlgPass : llvm::PassInfoMixin<EmulateLinAlgPass> {
  explicit EmulateLinAlgPass(unsigned Minor) : Minor(Minor) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  unsigned Minor;
};

} // namespace dxc

#endif
