// Integers of widths that DXIL lacks, computed in the next width that it has.
#include "DxilPasses/Legalize/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

static bool hasOddWidth(const Value *V) {
  if (!V->getType()->isIntegerTy())
    return false;
  unsigned Bits = V->getType()->getIntegerBitWidth();
  return Bits < 64 && !is_contained({1U, 16U, 32U}, Bits);
}

static bool hasOddWidthOr16Bits(const Value *V) {
  return hasOddWidth(V) || V->getType()->isIntegerTy(16);
}

static bool canWiden(const Value *V) {
  return isa<BinaryOperator, ICmpInst, SelectInst, PHINode, SwitchInst,
             TruncInst, ZExtInst, SExtInst, FPToUIInst, FPToSIInst, UIToFPInst,
             SIToFPInst>(V);
}

static bool needsWidening(const Instruction &I) {
  return canWiden(&I) &&
         (hasOddWidth(&I) || any_of(I.operand_values(), hasOddWidth));
}

namespace {
/// Each narrow value gets a wide twin whose upper bits are zero.
class Widener {
public:
  Widener(LLVMContext &Context, bool (*IsNarrow)(const Value *))
      : B(Context), IsNarrow(IsNarrow) {}
  void run(Function &F, function_ref<bool(const Instruction &)> IsChosen);

private:
  Type *getWideType(const Value *V) {
    if (!IsNarrow(V))
      return V->getType();
    return B.getIntNTy(V->getType()->getIntegerBitWidth() < 32 ? 32 : 64);
  }
  Value *getUnsigned(Value *V) {
    Value *Twin = Twins.lookup(V);
    return Twin ? Twin : B.CreateZExt(V, getWideType(V));
  }
  Value *get(Value *V, bool Signed);
  Value *widen(Instruction &I);

  IRBuilder<> B;
  bool (*IsNarrow)(const Value *);
  DenseMap<Value *, Value *> Twins;
};
} // namespace

Value *Widener::get(Value *V, bool Signed) {
  Value *Wide = getUnsigned(V);
  if (!Signed || !IsNarrow(V))
    return Wide;
  unsigned Spare = Wide->getType()->getIntegerBitWidth() -
                   V->getType()->getIntegerBitWidth();
  return B.CreateAShr(B.CreateShl(Wide, Spare), Spare);
}

static bool readsSigned(const Instruction &I) {
  if (const auto *Compare = dyn_cast<ICmpInst>(&I))
    return Compare->isSigned();
  constexpr unsigned Opcodes[] = {Instruction::SDiv, Instruction::SRem,
                                  Instruction::AShr, Instruction::SExt,
                                  Instruction::SIToFP};
  return is_contained(Opcodes, I.getOpcode());
}

/// The result may have upper bits set.
Value *Widener::widen(Instruction &I) {
  Type *Wide = getWideType(&I);
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    Value *IfTrue = getUnsigned(Select->getTrueValue());
    return B.CreateSelect(Select->getCondition(), IfTrue,
                          getUnsigned(Select->getFalseValue()));
  }
  bool Signed = readsSigned(I);
  Value *First = get(I.getOperand(0), Signed);
  if (isa<TruncInst, ZExtInst, SExtInst>(I))
    return B.CreateIntCast(First, Wide, Signed);
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return B.CreateCast(Cast->getOpcode(), First, Wide);
  Value *Second = get(I.getOperand(1), Signed && !I.isShift());
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return B.CreateICmp(Compare->getPredicate(), First, Second);
  return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), First, Second);
}

void Widener::run(Function &F,
                  function_ref<bool(const Instruction &)> IsChosen) {
  SmallVector<Instruction *, 16> Narrow;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (IsChosen(I))
        Narrow.push_back(&I);

  for (Instruction *I : Narrow) {
    B.SetInsertPoint(I);
    if (auto *Switch = dyn_cast<SwitchInst>(I)) {
      Switch->setCondition(getUnsigned(Switch->getCondition()));
      for (auto Case : Switch->cases())
        Case.setValue(cast<ConstantInt>(getUnsigned(Case.getCaseValue())));
    } else if (isa<PHINode>(I)) {
      Twins[I] = B.CreatePHI(getWideType(I), I->getNumOperands());
    } else if (Value *Wide = widen(*I); IsNarrow(I)) {
      Twins[I] = B.CreateAnd(
          Wide, maskTrailingOnes<uint64_t>(I->getType()->getIntegerBitWidth()));
    } else {
      I->replaceAllUsesWith(Wide);
    }
  }
  for (Instruction *I : Narrow)
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks())) {
        auto *Twin = cast<PHINode>(Twins.lookup(Phi));
        B.SetInsertPoint(From->getTerminator());
        int Earlier = Twin->getBasicBlockIndex(From);
        Twin->addIncoming(Earlier < 0 ? getUnsigned(Incoming)
                                      : Twin->getIncomingValue(Earlier),
                          From);
      }

  erase_if(Narrow, IsaPred<SwitchInst>);
  for (Instruction *I : Narrow)
    I->dropAllReferences();
  for (Instruction *I : Narrow) {
    // A call or a store still takes the narrow value.
    if (!I->use_empty()) {
      B.SetInsertPoint(*I->getInsertionPointAfterDef());
      I->replaceAllUsesWith(B.CreateTrunc(Twins.lookup(I), I->getType()));
    }
    I->eraseFromParent();
  }
}

bool legalize::foldLongInteger(Instruction &I) {
  if (!isa<BinaryOperator, TruncInst>(I) ||
      I.getOperand(0)->getType()->getScalarSizeInBits() <= 64)
    return false;
  Constant *Folded = ConstantFoldInstruction(&I, I.getDataLayout());
  if (Folded)
    replace(I, Folded);
  return Folded != nullptr;
}

bool legalize::widenIntegers(Function &F) {
  // A truncation that only feeds an op's i8 operand is already the final form.
  if (none_of(instructions(F), [](const Instruction &I) {
        return needsWidening(I) && !isa<TruncInst>(I);
      }))
    return false;
  Widener(F.getContext(), hasOddWidth).run(F, needsWidening);
  return true;
}

bool legalize::widenShorts(Function &F, ArrayRef<Instruction *> Conversions) {
  if (Conversions.empty())
    return false;
  SmallVector<IntrinsicInst *, 4> Calls;
  for (Instruction &I : instructions(F))
    if (isa<IntrinsicInst>(I) &&
        any_of(I.operand_values(), hasOddWidthOr16Bits))
      Calls.push_back(cast<IntrinsicInst>(&I));
  for (IntrinsicInst *Call : Calls)
    expandArithmetic(*Call);

  // All the narrow math that the conversions reach, through operands and users.
  SmallSetVector<const Value *, 16> Connected(from_range, Conversions);
  for (size_t Next = 0; Next != Connected.size(); ++Next) {
    const auto *I = cast<Instruction>(Connected[Next]);
    for (const Value *Operand : I->operand_values())
      if (hasOddWidthOr16Bits(Operand) && canWiden(Operand))
        Connected.insert(Operand);
    if (hasOddWidthOr16Bits(I))
      for (const User *U : I->users())
        if (canWiden(U))
          Connected.insert(U);
  }
  Widener(F.getContext(), hasOddWidthOr16Bits)
      .run(F, [&](const Instruction &I) {
        return !I.getType()->isVectorTy() && Connected.contains(&I);
      });
  return true;
}
