#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_SPECIALIZE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_SPECIALIZE_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace dxc {

/// Replaces the reads of cbuffer members by constants. A setting is NAME=VALUE:
/// NAME is `member` or `Buffer.member`, and VALUE has a number, true or false
/// for each component, with commas between. Returns whether any read was
/// replaced.
///
/// Requires: reflection; handles that can be traced, so run it after inlining.
/// Ensures:  the layout of every cbuffer stays.
llvm::Expected<bool> specialize(llvm::Module &M,
                                llvm::ArrayRef<std::string> Settings);

/// specialize, then OptimizePass to remove what that switched off.
struct SpecializePass : llvm::PassInfoMixin<SpecializePass> {
  /// An argument without = is the next component of the one before it.
  explicit SpecializePass(llvm::ArrayRef<std::string> Arguments);
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::vector<std::string> Settings;
};

} // namespace dxc

#endif
