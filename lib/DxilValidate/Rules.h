// The validator's rules. Rules.def lists them.
#ifndef DXC_LIB_DXILVALIDATE_RULES_H
#define DXC_LIB_DXILVALIDATE_RULES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace dxc {

enum class Rule : uint16_t {
#define DXIL_RULE(Name, ...) Name,
#include "DxilValidate/Rules.def"
};

struct RuleInfo {
  llvm::StringLiteral Id;
  llvm::StringLiteral Meaning;
  llvm::StringLiteral WayOut;

  /// True for what the specifications ask and DXC's validator does not check.
  bool isWarning() const { return Id.starts_with("SPEC."); }
};

llvm::ArrayRef<RuleInfo> getAllRules();

inline const RuleInfo &getRuleInfo(Rule R) { return getAllRules()[size_t(R)]; }

} // namespace dxc

#endif
