// The rules about ops and matrices alone, which also suit unfinished modules
// and lib_6_x. See docs/validating.md.
#ifndef DXC_LIB_DXILVALIDATE_VERIFY_H
#define DXC_LIB_DXILVALIDATE_VERIFY_H

#include "DxilValidate/Violation.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

struct Finding;

/// In the order of the code. An error if the metadata is malformed. Without
/// !dx.shaderModel, and in lib_6_x, no stage or model is wrong. \p AddNotes
/// gives text to append to a finding's message.
llvm::Expected<std::vector<Violation>> findViolations(
    const llvm::Module &M,
    llvm::function_ref<std::string(const Finding &)> AddNotes = nullptr);

/// An error for the first thing that the legalizer had to leave in \p M, and
/// that its shader model lacks.
llvm::Error checkLegal(const llvm::Module &M, llvm::StringRef WayOut);

/// Reports each of findViolations; \p Strict makes errors of the warnings.
struct VerifyPass : llvm::PassInfoMixin<VerifyPass> {
  explicit VerifyPass(bool Strict = false) : Strict(Strict) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  bool Strict;
};

} // namespace dxc

#endif
