// What the validator finds, while the module still exists.
#ifndef DXC_LIB_DXILVALIDATE_FINDINGS_H
#define DXC_LIB_DXILVALIDATE_FINDINGS_H

#include "DxilValidate/Rules.h"

#include "llvm/IR/Instruction.h"
#include "llvm/Support/FormatVariadic.h"

namespace dxc {

/// An instruction, a function, or with {} the module as a whole.
struct Site {
  Site() = default;
  Site(const llvm::Function &Function) : Function(&Function) {}
  Site(const llvm::Instruction &Instruction)
      : Function(Instruction.getFunction()), Instruction(&Instruction) {}

  const llvm::Function *Function = nullptr;
  const llvm::Instruction *Instruction = nullptr;
};

struct Finding {
  Rule Broken;
  Site Where;
  std::string Message;

  const RuleInfo &rule() const { return getRuleInfo(Broken); }
};

class Findings {
public:
  /// The message is the rule's meaning.
  void add(Rule Broken, Site Where);

  template <typename... Ts>
  void add(Rule Broken, Site Where, const char *Format, Ts &&...Values) {
    addFormatted(Broken, Where,
                 llvm::formatv(Format, std::forward<Ts>(Values)...));
  }

  /// Adds a finding unless \p Holds, and returns that.
  template <typename... Ts>
  bool require(bool Holds, Rule Broken, Site Where, Ts &&...Message) {
    if (!Holds)
      add(Broken, Where, std::forward<Ts>(Message)...);
    return Holds;
  }

  llvm::ArrayRef<Finding> all() const { return All; }
  /// Warnings do not count.
  size_t countErrors() const { return Errors; }

private:
  void addFormatted(Rule Broken, Site Where,
                    const llvm::formatv_object_base &Message);

  std::vector<Finding> All;
  size_t Errors = 0;
};

} // namespace dxc

#endif
