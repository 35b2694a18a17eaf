// The optimiser computes on i1, and makes integers such as i2 and i33. The
// emitter keeps an odd one zero-extended in the next width that SPIR-V has.
#include "Spirv/Kernel/FromLLVM/Lowering.h"

using namespace llvm;

namespace dxc::bridge {

unsigned storageBits(unsigned Bits) {
  return std::max<unsigned>(8, PowerOf2Ceil(Bits));
}

bool isOddInteger(Type *T) {
  unsigned Bits = T->getScalarSizeInBits();
  return T->isIntOrIntVectorTy() && Bits > 1 && Bits != storageBits(Bits);
}

static bool isBoolean(Type *T) { return T->isIntOrIntVectorTy(1); }
static bool isNarrow(Type *T) { return isBoolean(T) || isOddInteger(T); }

static Type *widened(Type *T) {
  return T->getWithNewBitWidth(
      std::max(32U, storageBits(T->getScalarSizeInBits())));
}

static Value *widen(Rewriter &R, Value *V, bool IsSigned) {
  return R.CreateIntCast(V, widened(V->getType()), IsSigned);
}

static Value *packMask(Rewriter &R, Value *Mask, Type *Integer) {
  unsigned Count = cast<FixedVectorType>(Mask->getType())->getNumElements();
  Type *Wide = widened(Integer);
  Value *Packed = Constant::getNullValue(Wide);
  for (unsigned Bit = 0; Bit != Count; ++Bit) {
    Value *Element = R.CreateZExt(R.CreateExtractElement(Mask, Bit), Wide);
    Packed = R.CreateOr(R.CreateShl(Element, Bit), Packed);
  }
  return R.CreateTrunc(Packed, Integer);
}

static Value *unpackMask(Rewriter &R, Value *Integer, FixedVectorType *Type) {
  Value *Mask = Constant::getNullValue(Type);
  for (unsigned Bit = 0; Bit != Type->getNumElements(); ++Bit) {
    Value *Shifted = R.CreateLShr(widen(R, Integer, false), Bit);
    Mask =
        R.CreateInsertElement(Mask, R.CreateTrunc(Shifted, R.getInt1Ty()), Bit);
  }
  return Mask;
}

/// Casts between a vector of booleans and an integer with a bit for each.
static Value *lowerMaskCast(Rewriter &R, Value *From, Type *To) {
  bool Packs = To->isIntegerTy();
  auto *Mask = dyn_cast<FixedVectorType>(Packs ? From->getType() : To);
  Type *Integer = Packs ? To : From->getType();
  if (!Mask || !isBoolean(Mask) || !Integer->isIntegerTy())
    return R.refuse("a bitcast from " + typeName(From->getType()) + " to " +
                    typeName(To));
  return Packs ? packMask(R, From, To) : unpackMask(R, From, Mask);
}

static Value *widenCast(Rewriter &R, CastInst &Cast) {
  Value *From = Cast.getOperand(0);
  Type *To = Cast.getType();
  Instruction::CastOps Opcode = Cast.getOpcode();
  if (Cast.isIntegerCast() || (!isNarrow(From->getType()) && !isNarrow(To)))
    return nullptr;
  if (Opcode == Instruction::BitCast)
    return From->getType() == To ? From : lowerMaskCast(R, From, To);
  if (isNarrow(To))
    return R.CreateTrunc(R.CreateCast(Opcode, From, widened(To)), To);
  return R.CreateCast(Opcode, widen(R, From, Opcode == Instruction::SIToFP),
                      To);
}

Value *widenIntegers(Rewriter &R, Instruction &I) {
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return widenCast(R, *Cast);
  if (isa<GetElementPtrInst, ExtractElementInst, InsertElementInst, SwitchInst>(
          I)) {
    auto *Switch = dyn_cast<SwitchInst>(&I);
    if (Switch && isBoolean(Switch->getCondition()->getType())) {
      Switch->setCondition(widen(R, Switch->getCondition(), false));
      for (auto Case : Switch->cases())
        Case.setValue(R.getInt32(Case.getCaseValue()->getZExtValue()));
    }
    unsigned FirstIndex = isa<InsertElementInst>(I) ? 2 : 1;
    for (Use &Index : drop_begin(I.operands(), FirstIndex))
      if (!Switch && isNarrow(Index->getType()))
        Index = widen(R, Index, isa<GetElementPtrInst>(I));
    return nullptr;
  }

  if (!isa<BinaryOperator, ICmpInst>(I) || I.isBitwiseLogicOp() ||
      !isNarrow(I.getOperand(0)->getType()))
    return nullptr;
  auto *Compare = dyn_cast<ICmpInst>(&I);
  if (Compare && Compare->isEquality())
    return nullptr;
  bool IsSigned = Compare ? Compare->isSigned()
                          : is_contained({Instruction::SDiv, Instruction::SRem,
                                          Instruction::AShr},
                                         I.getOpcode());
  Value *Left = widen(R, I.getOperand(0), IsSigned);
  Value *Right = widen(R, I.getOperand(1), IsSigned && !I.isShift());
  if (Compare)
    return R.CreateICmp(Compare->getPredicate(), Left, Right);
  return R.CreateTrunc(
      R.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Left, Right),
      I.getType());
}

} // namespace dxc::bridge
