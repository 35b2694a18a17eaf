// Checking a module's ops without DXC; see docs/verifier.md.
#ifndef DXC_LIB_DXILVALIDATE_VERIFY_H
#define DXC_LIB_DXILVALIDATE_VERIFY_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

struct Violation {
  enum KindType : uint8_t {
    /// DXC's validator rejects it for any target.
    Invalid,
    WrongStage,
    WrongModel,
    /// Only the LinAlg proposal forbids it.
    AgainstProposal,
  };
  KindType Kind;
  const llvm::Instruction *Where;
  /// Null unless Where calls an op of the table.
  const OpInfo *Op;
  std::string Message;
};

/// Every violation, in the order of the code. An error if the metadata is
/// malformed. Without !dx.shaderModel, and in lib_6_x, no stage or model is
/// wrong.
llvm::Expected<std::vector<Violation>> findViolations(const llvm::Module &M);

/// Reports each violation; those against the proposal as warnings, unless
/// \p Strict. True if there was an error.
bool reportViolations(const llvm::Module &M, bool Strict);

/// reportViolations as a pass.
struct VerifyPass : llvm::PassInfoMixin<VerifyPass> {
  explicit VerifyPass(bool Strict = false) : Strict(Strict) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    reportViolations(M, Strict);
    return llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

private:
  bool Strict;
};

} // namespace dxc

#endif
