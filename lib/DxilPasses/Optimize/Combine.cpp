#include "DxilPasses/Optimize/Combine.h"
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Range.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Transforms/Utils/Local.h"

#include <cfloat>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;
using namespace dxc::optimize;

/// (X op C1) op C2 is X op (C1 op C2).
static Value *mergeConstants(BinaryOperator &I, IRBuilderBase &B) {
  auto *Inner = dyn_cast<BinaryOperator>(I.getOperand(0));
  if (!Inner || Inner->getOpcode() != I.getOpcode())
    return nullptr;
  if (!I.isAssociative() || !mayRegroup(Inner))
    return nullptr;
  Constant *First = nullptr, *Second = nullptr;
  if (!match(Inner->getOperand(1), m_ImmConstant(First)) ||
      !match(I.getOperand(1), m_ImmConstant(Second)))
    return nullptr;
  if (hasDenormal(*First) || hasDenormal(*Second))
    return nullptr;
  Constant *Merged = ConstantFoldBinaryOpOperands(I.getOpcode(), First, Second,
                                                  I.getDataLayout());
  if (!Merged)
    return nullptr;
  // Two floats may overflow or underflow together where X would not have.
  bool Cancel = I.getOpcode() == Instruction::FAdd && Merged->isZeroValue();
  if (isa<FPMathOperator>(I) && !Merged->isNormalFP() && !Cancel)
    return nullptr;
  return B.CreateBinOp(I.getOpcode(), Inner->getOperand(0), Merged);
}

/// A * X + A * Y is A * (X + Y).
static Value *factor(BinaryOperator &I, IRBuilderBase &B) {
  unsigned Product =
      isa<FPMathOperator>(I) ? Instruction::FMul : Instruction::Mul;
  auto *Left = dyn_cast<BinaryOperator>(I.getOperand(0));
  auto *Right = dyn_cast<BinaryOperator>(I.getOperand(1));
  for (const BinaryOperator *Side : {Left, Right})
    if (!Side || Side->getOpcode() != Product || !Side->hasOneUse() ||
        !mayRegroup(Side))
      return nullptr;
  for (unsigned L : {0, 1})
    for (unsigned R : {0, 1})
      if (Left->getOperand(L) == Right->getOperand(R))
        return B.CreateBinOp(Left->getOpcode(),
                             B.CreateBinOp(I.getOpcode(),
                                           Left->getOperand(1 - L),
                                           Right->getOperand(1 - R)),
                             Left->getOperand(L));
  return nullptr;
}

namespace {
/// X * Scale + Offset, which Steps instructions with one constant each compute.
struct Linear {
  Value *X;
  double Scale = 1, Offset = 0;
  unsigned Steps = 0;
};
} // namespace

static Linear findLinear(BinaryOperator &Last) {
  constexpr unsigned MostSteps = 4;
  Linear Found{&Last};
  for (; Found.Steps != MostSteps; ++Found.Steps) {
    auto *I = dyn_cast<BinaryOperator>(Found.X);
    if (!I || !mayRegroup(I) || (I != &Last && !I->hasOneUse()))
      break;
    bool IsDifference = I->getOpcode() == Instruction::FSub;
    auto *C = dyn_cast<ConstantFP>(I->getOperand(!IsDifference));
    if (!C || !(C->isNormalFP() || (IsDifference && C->isZero())))
      break;
    double Scaled = Found.Scale * toDouble(*C);
    if (I->getOpcode() == Instruction::FMul)
      Found.Scale = Scaled;
    else if (IsDifference || I->getOpcode() == Instruction::FAdd)
      Found.Offset += Scaled;
    else
      break;
    Found.Scale = IsDifference ? -Found.Scale : Found.Scale;
    Found.X = I->getOperand(IsDifference);
  }
  return Found;
}

/// Such as (X * 2 - 1) * 0.5. A half has too few digits for this.
static Value *shortenLinear(BinaryOperator &I, IRBuilderBase &B) {
  auto *Before =
      dyn_cast<BinaryOperator>(I.getOperand(isa<Constant>(I.getOperand(0))));
  if (!I.getType()->isFloatTy() || !Before ||
      none_of(Before->operand_values(), IsaPred<Constant>))
    return nullptr;
  auto [X, Scale, Offset, Steps] = findLinear(I);
  unsigned Needed = std::fabs(Scale) != 1 && Offset != 0 ? 2 : 1;
  auto IsNormal = [](double Number) {
    return std::fabs(Number) >= FLT_MIN && std::fabs(Number) <= FLT_MAX;
  };
  if (Steps <= Needed || !IsNormal(Scale) || (Offset != 0 && !IsNormal(Offset)))
    return nullptr;
  if (Scale == -1)
    return B.CreateFSub(
        ConstantFP::get(I.getType(), Offset == 0 ? -0.0 : Offset), X);
  // Where denormals must be flushed, even X * 1 is work.
  if (Scale != 1 || Offset == 0)
    X = B.CreateFMul(X, ConstantFP::get(I.getType(), Scale));
  return Offset == 0 ? X
                     : B.CreateFAdd(X, ConstantFP::get(I.getType(), Offset));
}

/// These are exact, so they are for precise math too.
static Value *combineSigns(BinaryOperator &I, IRBuilderBase &B) {
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  Value *MinusX = getNegated(X), *MinusY = getNegated(Y);
  const APFloat *C = nullptr;
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    if (MinusY)
      return B.CreateFSub(X, MinusY);
    return MinusX ? B.CreateFSub(Y, MinusX) : nullptr;
  case Instruction::FSub:
    if (match(Y, m_APFloat(C)))
      return B.CreateFAdd(X, ConstantFP::get(I.getType(), neg(*C)));
    return MinusY ? B.CreateFAdd(X, MinusY) : nullptr;
  case Instruction::FMul:
    if (MinusX && match(Y, m_APFloat(C)))
      return B.CreateFMul(MinusX, ConstantFP::get(I.getType(), neg(*C)));
    return MinusX && MinusY ? B.CreateFMul(MinusX, MinusY) : nullptr;
  default:
    return nullptr;
  }
}

static Value *combineDivision(BinaryOperator &I, IRBuilderBase &B) {
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  if (const APFloat *C = nullptr;
      match(Y, m_APFloat(C)) && I.hasAllowReciprocal())
    if (APFloat Inverse = APFloat::getOne(C->getSemantics()) / *C;
        C->isNormal() && Inverse.isNormal())
      return B.CreateFMul(X, ConstantFP::get(I.getType(), Inverse));
  if (!match(X, m_FPOne()))
    return nullptr;
  std::optional<OpCall> Root = OpCall::match(Y, OpCode::Sqrt);
  return Root && !isPrecise(Root->call())
             ? createOp(B, OpCode::Rsqrt, I.getType(), Root->input())
             : nullptr;
}

static Value *combineReals(BinaryOperator &I, IRBuilderBase &B) {
  if (Value *Simpler = combineSigns(I, B))
    return Simpler;
  if (!mayRegroup(&I))
    return nullptr;
  if (I.getOpcode() == Instruction::FDiv)
    return combineDivision(I, B);
  bool IsProduct = I.getOpcode() == Instruction::FMul;
  if (none_of(I.operand_values(), IsaPred<Constant>))
    return IsProduct || I.getOpcode() == Instruction::FRem ? nullptr
                                                           : factor(I, B);

  if (IsProduct && isZeroProduct(I.getOperand(0), I.getOperand(1)))
    return Constant::getNullValue(I.getType());
  Value *X = nullptr, *Y = nullptr;
  if (Value *Negated = getNegated(&I);
      Negated && match(Negated, m_OneUse(m_FSub(m_Value(X), m_Value(Y)))) &&
      mayRegroup(Negated))
    return B.CreateFSub(Y, X);
  return shortenLinear(I, B);
}

/// For a mask or a shift by a constant.
static Value *combineBits(BinaryOperator &I, IRBuilderBase &B) {
  const auto *Right = dyn_cast<ConstantInt>(I.getOperand(1));
  if (!Right || !I.getType()->isIntegerTy(32))
    return nullptr;
  Value *X = I.getOperand(0);
  uint32_t C = Right->getZExtValue(), Needed = C;
  if (I.getOpcode() == Instruction::And) {
    if (!(findPossibleOnes(X) & ~C))
      return X;
    // A field is moved to its place by one shift.
    const APInt *Down = nullptr, *Up = nullptr;
    if (match(X, m_OneUse(m_Shl(m_OneUse(m_LShr(m_Value(X), m_APInt(Down))),
                                m_APInt(Up)))) &&
        Down->ult(32) && Up->ult(32)) {
      uint32_t Kept = UINT32_MAX >> Down->getZExtValue() << Up->getZExtValue();
      return B.CreateAnd(Up->ugt(*Down) ? B.CreateShl(X, *Up - *Down)
                                        : B.CreateLShr(X, *Down - *Up),
                         C & Kept);
    }
  } else if (I.isShift() && C < 32) {
    bool IsLeft = I.getOpcode() == Instruction::Shl;
    Needed = IsLeft ? UINT32_MAX >> C : UINT32_MAX << C;
    if (I.isLogicalShift() &&
        match(X, m_BinOp(IsLeft ? Instruction::LShr : Instruction::Shl,
                         m_Value(X), m_Specific(Right))))
      return B.CreateAnd(X, IsLeft ? UINT32_MAX << C : UINT32_MAX >> C);
  } else {
    return nullptr;
  }
  return dropUnneededBits(I.getOperandUse(0), Needed) ? &I : nullptr;
}

/// The well-known five swaps of ever smaller groups of bits.
static Value *findBitReversal(BinaryOperator &I, IRBuilderBase &B) {
  // LLVM's search is long, so first see that this is one such swap.
  uint32_t Half = findPossibleOnes(I.getOperand(0));
  if (!is_contained({0x55555555U, 0x33333333U, 0x0F0F0F0FU, 0x00FF00FFU},
                    std::min(Half, ~Half)))
    return nullptr;
  SmallVector<Instruction *, 4> Added;
  recognizeBSwapOrBitReverseIdiom(&I, /*MatchBSwaps=*/false,
                                  /*MatchBitReversals=*/true, Added);
  Value *Source = Added.size() == 1 ? Added[0]->getOperand(0) : nullptr;
  for (Instruction *Each : reverse(Added))
    Each->eraseFromParent();
  return Source ? createOp(B, OpCode::Bfrev, I.getType(), Source) : nullptr;
}

/// (X + C) * D + E is X * D + (C * D + E), as addresses often are.
static Value *mergeOffsets(BinaryOperator &I, IRBuilderBase &B) {
  Value *X = nullptr;
  const APInt *C = nullptr, *D = nullptr, *E = nullptr;
  auto *Scaled = dyn_cast<BinaryOperator>(I.getOperand(0));
  auto Sum = m_OneUse(m_Add(m_Value(X), m_APInt(C)));
  if (!match(&I, m_Add(m_OneUse(m_CombineOr(m_Mul(Sum, m_APInt(D)),
                                            m_Shl(Sum, m_APInt(D)))),
                       m_APInt(E))) ||
      (Scaled->isShift() && D->uge(D->getBitWidth())))
    return nullptr;
  APInt Offset = (Scaled->isShift() ? C->shl(*D) : *C * *D) + *E;
  return B.CreateAdd(
      B.CreateBinOp(Scaled->getOpcode(), X, Scaled->getOperand(1)),
      ConstantInt::get(I.getType(), Offset));
}

static Value *combineIntegers(BinaryOperator &I, IRBuilderBase &B) {
  Value *X = nullptr, *Y = nullptr;
  const APInt *C = nullptr, *D = nullptr;
  Type *T = I.getType();
  if (match(&I, m_Sub(m_Value(X), m_APInt(C))))
    return B.CreateAdd(X, ConstantInt::get(T, -*C));
  if (match(&I, m_Mul(m_Value(X), m_Power2(C))))
    return B.CreateShl(X, C->logBase2(), "", I.hasNoUnsignedWrap(),
                       I.hasNoSignedWrap() && !C->isNegative());
  if (match(&I, m_UDiv(m_Value(X), m_Power2(C))))
    return B.CreateLShr(X, C->logBase2());
  if (match(&I, m_URem(m_Value(X), m_Power2(C))))
    return B.CreateAnd(X, *C - 1);
  if (match(&I, m_Mul(m_Shl(m_Value(X), m_APInt(C)), m_APInt(D))) &&
      C->ult(C->getBitWidth()))
    return B.CreateMul(X, ConstantInt::get(T, D->shl(*C)));
  if (match(&I, m_Shl(m_OneUse(m_Mul(m_Value(X), m_APInt(D))), m_APInt(C))) &&
      C->ult(C->getBitWidth()))
    return B.CreateMul(X, ConstantInt::get(T, D->shl(*C)));
  if (match(&I, m_c_Add(m_Value(X), m_Neg(m_Value(Y)))))
    return B.CreateSub(X, Y);
  // A device shifts by the low bits of the count.
  if (unsigned Bits = T->getScalarSizeInBits();
      I.isShift() && Bits >= 32 && isPowerOf2_32(Bits) &&
      match(I.getOperand(1), m_APInt(C)) && C->uge(Bits))
    return B.CreateBinOp(I.getOpcode(), I.getOperand(0),
                         ConstantInt::get(T, C->urem(Bits)));
  if (I.isLogicalShift() &&
      match(&I, m_BinOp(m_BinOp(I.getOpcode(), m_Value(X), m_APInt(C)),
                        m_APInt(D))) &&
      C->getLimitedValue(64) + D->getLimitedValue(64) < C->getBitWidth())
    return B.CreateBinOp(I.getOpcode(), X, ConstantInt::get(T, *C + *D));
  if (CmpPredicate Predicate;
      match(&I, m_Not(m_OneUse(m_Cmp(Predicate, m_Value(X), m_Value(Y)))))) {
    auto *Compare = cast<CmpInst>(I.getOperand(0));
    if (isa<FCmpInst>(Compare))
      B.setFastMathFlags(Compare->getFastMathFlags());
    return B.CreateCmp(Compare->getInversePredicate(), X, Y);
  }
  // HLSL widens each bool to 32 bits before it combines them.
  if (I.isBitwiseLogicOp() &&
      match(&I, m_BinOp(m_OneUse(m_ZExt(m_Value(X))),
                        m_OneUse(m_ZExt(m_Value(Y))))) &&
      X->getType() == Y->getType())
    return B.CreateZExt(B.CreateBinOp(I.getOpcode(), X, Y), T);
  if (Value *Merged = mergeOffsets(I, B))
    return Merged;
  if (I.getOpcode() == Instruction::Add || I.getOpcode() == Instruction::Sub)
    return factor(I, B);
  if (I.getOpcode() == Instruction::Or && T->isIntegerTy(32))
    return findBitReversal(I, B);
  return combineBits(I, B);
}

static Value *combineBinary(BinaryOperator &I, IRBuilderBase &B) {
  if (isa<Constant>(I.getOperand(0)) && !isa<Constant>(I.getOperand(1)) &&
      I.isCommutative()) {
    I.swapOperands();
    return &I;
  }
  if (isa<FPMathOperator>(I))
    B.setFastMathFlags(I.getFastMathFlags());
  if (Value *Merged = mergeConstants(I, B))
    return Merged;
  return isa<FPMathOperator>(I) ? combineReals(I, B) : combineIntegers(I, B);
}

/// C ? A op X : A op Y is A op (C ? X : Y).
static Value *selectOperand(SelectInst &I, IRBuilderBase &B) {
  auto *True = dyn_cast<BinaryOperator>(I.getTrueValue());
  auto *False = dyn_cast<BinaryOperator>(I.getFalseValue());
  if (!True || !False || True->getOpcode() != False->getOpcode() ||
      !True->hasOneUse() || !False->hasOneUse() || True->isShift() ||
      True->isIntDivRem() || !mayRegroup(True) || !mayRegroup(False))
    return nullptr;
  for (unsigned Same : {0, 1})
    if (True->getOperand(Same) == False->getOperand(Same)) {
      Value *Shared = True->getOperand(Same);
      Value *Chosen = B.CreateSelect(I.getCondition(), True->getOperand(!Same),
                                     False->getOperand(!Same));
      B.setFastMathFlags(getDxilFastMath());
      return B.CreateBinOp(True->getOpcode(), Same ? Chosen : Shared,
                           Same ? Shared : Chosen);
    }
  return nullptr;
}

/// C ? X * K : X is X * (C ? K : 1), and the components of a vector share that
/// select. The same goes for a sum.
static Value *selectNeutral(SelectInst &I, IRBuilderBase &B) {
  for (bool IsTrueSide : {true, false}) {
    auto *Changed = dyn_cast<BinaryOperator>(I.getOperand(IsTrueSide ? 1 : 2));
    Value *X = I.getOperand(IsTrueSide ? 2 : 1);
    if (!Changed || !Changed->hasOneUse() || !Changed->isCommutative() ||
        !mayRegroup(Changed) || !is_contained(Changed->operand_values(), X) ||
        I.getType()->getScalarSizeInBits() != 32)
      continue;
    Value *K = Changed->getOperand(Changed->getOperand(0) == X);
    Value *Neutral = ConstantExpr::getBinOpIdentity(
        Changed->getOpcode(), I.getType(), /*AllowRHSConstant=*/false,
        /*NSZ=*/true);
    Value *Chosen = B.CreateSelect(I.getCondition(), IsTrueSide ? K : Neutral,
                                   IsTrueSide ? Neutral : K);
    B.setFastMathFlags(getDxilFastMath());
    return B.CreateBinOp(Changed->getOpcode(), X, Chosen);
  }
  return nullptr;
}

static Value *combineSelect(SelectInst &I, IRBuilderBase &B) {
  Value *X = nullptr;
  if (match(I.getCondition(), m_Not(m_Value(X))))
    return B.CreateSelect(X, I.getFalseValue(), I.getTrueValue());
  if (I.getType()->isIntegerTy() &&
      match(&I, m_Select(m_Value(X), m_One(), m_Zero())))
    return B.CreateZExt(X, I.getType());
  if (I.getType()->isIntegerTy(1) &&
      match(&I, m_Select(m_Value(X), m_Zero(), m_One())))
    return B.CreateNot(X);
  if (Value *Shared = selectOperand(I, B))
    return Shared;
  return selectNeutral(I, B);
}

static Value *combineToInteger(CastInst &I) {
  constexpr uint32_t LargestExactInFloat = (1 << 24) - 1;
  Value *X = nullptr;
  if (match(I.getOperand(0),
            m_CombineOr(m_SIToFP(m_Value(X)), m_UIToFP(m_Value(X)))) &&
      I.getSrcTy()->isFloatTy() && I.getType()->isIntegerTy(32) &&
      X->getType() == I.getType() && findPossibleOnes(X) <= LargestExactInFloat)
    return X;
  // It rounds towards zero by itself, and has no unsigned result below that.
  std::optional<OpCall> Call = OpCall::match(I.getOperand(0));
  if (!Call || !(Call->code() == OpCode::Round_z ||
                 (Call->code() == OpCode::Round_ni && isa<FPToUIInst>(I))))
    return nullptr;
  I.setOperand(0, Call->input());
  return &I;
}

/// sign(X) is (X > 0) - (X < 0) in integers, and is mostly wanted as a float.
static Value *combineSign(CastInst &I, IRBuilderBase &B) {
  Value *Plus = nullptr, *Minus = nullptr, *X = nullptr;
  if (!match(I.getOperand(0),
             m_OneUse(m_Sub(m_OneUse(m_ZExt(m_Value(Plus))),
                            m_OneUse(m_ZExt(m_Value(Minus)))))) ||
      !match(Plus,
             m_SpecificFCmp(CmpInst::FCMP_OGT, m_Value(X), m_AnyZeroFP())) ||
      !match(Minus,
             m_SpecificFCmp(CmpInst::FCMP_OLT, m_Specific(X), m_AnyZeroFP())))
    return nullptr;
  auto Real = [&](double Number) {
    return ConstantFP::get(I.getType(), Number);
  };
  return B.CreateSelect(Plus, Real(1),
                        B.CreateSelect(Minus, Real(-1), Real(0)));
}

static Value *combineCast(CastInst &I, IRBuilderBase &B) {
  Value *X = nullptr;
  switch (I.getOpcode()) {
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return combineToInteger(I);
  case Instruction::SIToFP:
    return combineSign(I, B);
  case Instruction::FPExt:
    // What was unpacked from a half fits into one.
    return match(I.getOperand(0), m_FPTrunc(m_Value(X))) &&
                   X->getType() == I.getType() &&
                   isOp(X, OpCode::LegacyF16ToF32)
               ? X
               : nullptr;
  case Instruction::Trunc:
    return I.getSrcTy()->isIntegerTy(32) && I.getType()->isIntegerTy(16) &&
                   !convertsMinimumPrecision(I) &&
                   dropUnneededBits(I.getOperandUse(0), UINT16_MAX)
               ? &I
               : nullptr;
  case Instruction::BitCast:
    return match(I.getOperand(0), m_BitCast(m_Value(X))) &&
                   !I.getType()->isPointerTy()
               ? B.CreateBitCast(X, I.getType())
               : nullptr;
  case Instruction::ZExt:
    // HLSL makes a bool of each flag again that has been through a variable.
    if (match(I.getOperand(0),
              m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(X), m_Zero())) &&
        X->getType() == I.getType() && I.getType()->isIntegerTy(32) &&
        findPossibleOnes(X) == 1)
      return X;
    return match(I.getOperand(0), m_ZExt(m_Value(X)))
               ? B.CreateZExt(X, I.getType())
               : nullptr;
  default:
    return nullptr;
  }
}

static Value *combineCompare(CmpInst &I, IRBuilderBase &B) {
  Value *X = nullptr;
  const APFloat *C = nullptr;
  if (match(&I,
            m_SpecificICmp(ICmpInst::ICMP_EQ, m_ZExt(m_Value(X)), m_Zero())) &&
      X->getType() == I.getType())
    return B.CreateNot(X);
  if (match(&I, m_FCmp(m_FNeg(m_Value(X)), m_APFloat(C))))
    return B.CreateFCmpFMF(I.getSwappedPredicate(), X,
                           ConstantFP::get(X->getType(), neg(*C)), &I);
  return nullptr;
}

Value *optimize::combine(Instruction &I, const OpInfo *Op, IRBuilderBase &B) {
  if (isa<ExtractValueInst, PHINode>(I))
    return nullptr;
  B.SetInsertPoint(&I);
  B.clearFastMathFlags();
  if (isa<BinaryOperator, CastInst, CmpInst>(I))
    if (Value *Simpler = combineChoice(I, B))
      return Simpler;
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return combineBinary(*Binary, B);
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return combineSelect(*Select, B);
  if (Op)
    return combineOp(OpCall(I, *Op), B);
  if (Value *Index = getNonUniformIndex(&I))
    return isa<Constant>(Index) ? Index : nullptr;
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return combineCast(*Cast, B);
  if (auto *Compare = dyn_cast<CmpInst>(&I))
    return combineCompare(*Compare, B);
  return nullptr;
}
