// Optimises the shaders of one pipeline together. See docs/pipelines.md.
#ifndef DXC_LIB_DXILSTAGES_STAGES_H
#define DXC_LIB_DXILSTAGES_STAGES_H

#include "DxilPasses/Optimize/Settings.h"
#include "DxilStages/Savings.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace dxc {

struct StageModule {
  /// For messages.
  std::string Name;
  /// Each may have a context of its own.
  llvm::Module *M;
  /// The members of cbuffers to fix first.
  FixedBuffers Fixed;

  // The rest is set by optimizeStages.
  bool HasChanged = false;
  OutputSavings Outputs;
  std::vector<std::string> Warnings;
};

struct StageOptions {
  /// The semantics of outputs that stay as they are declared.
  std::vector<std::string> Kept;
  /// Whether a pixel shader that takes in new facts is optimised again.
  bool Optimize = true;
};

/// Removes the outputs that the next stage does not read, moves constant ones
/// into it, merges equal ones, and packs the rest.
///
/// Requires: modules without guards.
/// Ensures:  the instructions behind a position stay as they are, unless they
///           read a fixed member. A module that changed needs legalising and
///           new metadata.
llvm::Error optimizeStages(llvm::MutableArrayRef<StageModule> Stages,
                           const StageOptions &Options);

} // namespace dxc

#endif
