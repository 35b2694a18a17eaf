#include "DxilValidate/Violation.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"

#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;
using namespace dxc;

Diagnostic Violation::toDiagnostic() const {
  std::string Text = Message;
  if (!Instruction.empty())
    Text += "\nnote: at " + Instruction;
  Text += ("\nnote: " + rule().WayOut).str();
  return {Text, File, Line, Column, Function, rule().Id.str()};
}

std::string Violation::str() const { return toDiagnostic().str(); }

namespace {
/// Finds the counterparts of a stripped program's code in its debug program.
class DebugTwins {
public:
  explicit DebugTwins(const Module *Debug) : Debug(Debug) {}
  /// \p Where itself if it has none.
  Site find(Site Where);

private:
  const Module *Debug;
  SmallPtrSet<const Function *, 4> Paired;
  DenseMap<const Instruction *, const Instruction *> Twins;
};
} // namespace

Site DebugTwins::find(Site Where) {
  const Function *Twin = Debug && Where.Function
                             ? Debug->getFunction(Where.Function->getName())
                             : nullptr;
  if (!Twin)
    return Where;
  if (!Where.Instruction)
    return *Twin;
  // Debug records are no instructions, so the two line up.
  if (Paired.insert(Twin).second)
    for (auto [A, B] : zip(instructions(Where.Function), instructions(Twin))) {
      if (A.getOpcode() != B.getOpcode())
        break;
      Twins[&A] = &B;
    }
  return *Twins.lookup_or(Where.Instruction, Where.Instruction);
}

static void setSourceLine(Violation &V, Site Where) {
  if (Where.Instruction && Where.Instruction->getDebugLoc()) {
    const DILocation *At = Where.Instruction->getDebugLoc();
    V.File = At->getFilename();
    V.Line = At->getLine();
    V.Column = At->getColumn();
  } else if (const DISubprogram *Start = Where.Function->getSubprogram()) {
    V.File = Start->getFilename();
    V.Line = Start->getLine();
  }
}

std::vector<Violation> dxc::describe(ArrayRef<Finding> Found,
                                     const Module *WithDebugInfo) {
  std::vector<Violation> Violations;
  DebugTwins Twins(WithDebugInfo);
  std::optional<ModuleSlotTracker> Slots;
  for (const Finding &Each : Found) {
    Violation &V =
        Violations.emplace_back(Violation{Each.Broken, Each.Message});
    const Function *F = Each.Where.Function;
    if (!F)
      continue;
    V.Function = GlobalValue::dropLLVMManglingEscape(getDxilName(*F));
    setSourceLine(V, Twins.find(Each.Where));
    if (!Each.Where.Instruction)
      continue;
    if (!Slots)
      Slots.emplace(F->getParent());
    V.Instruction = describe(*Each.Where.Instruction, &*Slots);
  }
  return Violations;
}

bool dxc::hasErrors(ArrayRef<Violation> Violations) {
  return any_of(Violations,
                [](const Violation &V) { return !V.rule().isWarning(); });
}

Error dxc::toError(ArrayRef<Violation> Violations) {
  Error All = Error::success();
  for (const Violation &V : Violations)
    if (!V.rule().isWarning())
      All = joinErrors(std::move(All), toError(V.toDiagnostic()));
  return All;
}
