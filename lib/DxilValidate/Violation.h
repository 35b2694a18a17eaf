// A finding in words, which outlives its module.
#ifndef DXC_LIB_DXILVALIDATE_VIOLATION_H
#define DXC_LIB_DXILVALIDATE_VIOLATION_H

#include "DxilValidate/Findings.h"
#include "Support/Diagnostic.h"

namespace dxc {

struct Violation {
  Rule Broken;
  /// Its later lines, if any, are notes.
  std::string Message;
  /// Empty where they do not apply.
  std::string Function, Instruction;
  /// In HLSL; empty without debug info. A line alone is one of DXIL's text.
  std::string File;
  unsigned Line = 0, Column = 0;

  const RuleInfo &rule() const { return getRuleInfo(Broken); }

  /// All of it, with the way out.
  Diagnostic toDiagnostic() const;
  std::string str() const;
};

/// \p WithDebugInfo, if any, is the same program as the one of the findings.
std::vector<Violation> describe(llvm::ArrayRef<Finding> Found,
                                const llvm::Module *WithDebugInfo = nullptr);

/// False if all are warnings.
bool hasErrors(llvm::ArrayRef<Violation> Violations);

/// Those that are no warnings. Success if there are none.
llvm::Error toError(llvm::ArrayRef<Violation> Violations);

} // namespace dxc

#endif
