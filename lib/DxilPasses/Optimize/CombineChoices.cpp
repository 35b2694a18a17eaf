// Work on a choice of constants is done on each of them instead.
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Fold.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;

/// What \p I gives if its operand \p Choice is \p Chosen, if that takes no
/// work.
static Value *evaluate(Instruction &I, const Value &Choice, Value *Chosen) {
  // HLSL keeps a bool in 32 bits.
  if (Value *Flag = nullptr;
      match(&I, m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(), m_Zero())) &&
      match(Chosen, m_ZExt(m_Value(Flag))) && Flag->getType() == I.getType())
    return Flag;
  SmallVector<Constant *, 2> Operands;
  for (Value *Operand : I.operand_values()) {
    Value *Known = Operand == &Choice ? Chosen : Operand;
    if (!isa<ConstantInt, ConstantFP>(Known))
      return nullptr;
    Operands.push_back(cast<Constant>(Known));
  }
  Constant *Result = foldConstants(I, Operands);
  return isa_and_nonnull<ConstantInt, ConstantFP>(Result) ? Result : nullptr;
}

Value *optimize::combineChoice(Instruction &I, IRBuilderBase &B) {
  Value *Operand = I.getOperand(0);
  if (isa<Constant>(Operand))
    Operand = I.getOperand(I.getNumOperands() - 1);
  if (!isa<PHINode, SelectInst>(Operand) || !Operand->hasOneUse())
    return nullptr;
  auto &Choice = cast<Instruction>(*Operand);
  SmallVector<Value *, 4> Results;
  for (Value *Chosen :
       drop_begin(Choice.operand_values(), isa<SelectInst>(Choice)))
    if (!Results.emplace_back(evaluate(I, Choice, Chosen)))
      return nullptr;

  auto *Phi = dyn_cast<PHINode>(&Choice);
  if (!Phi)
    return B.CreateSelect(Choice.getOperand(0), Results[0], Results[1]);
  auto *New =
      PHINode::Create(I.getType(), Results.size(), "", Phi->getIterator());
  for (auto [Result, From] : zip(Results, Phi->blocks()))
    New->addIncoming(Result, From);
  return New;
}
