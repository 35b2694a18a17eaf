// Rewrites that build new instructions. InstCombine has these and many more,
// but it is slow and leaves DXIL's instruction set.
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Steps.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;

/// Integer math, or floating-point math that is not precise.
static bool mayRegroup(const Value *V) {
  const auto *Math = dyn_cast<FPMathOperator>(V);
  return !Math || (Math->hasAllowReassoc() && Math->hasNoSignedZeros());
}

static bool isZero(Value *V) {
  return match(V, m_CombineOr(m_AnyZeroFP(), m_ZeroInt()));
}

/// Zero times an infinity or a NaN is a NaN.
static bool isZeroProduct(Value *X, Value *Y) {
  return (isZero(X) && optimize::isFinite(Y)) ||
         (isZero(Y) && optimize::isFinite(X));
}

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

static Value *combineReals(BinaryOperator &I, IRBuilderBase &B) {
  Value *X = nullptr, *Y = nullptr;
  const APFloat *C = nullptr;
  if (match(&I, m_FSub(m_Value(X), m_APFloat(C))))
    return B.CreateFAdd(X, ConstantFP::get(I.getType(), neg(*C)));
  if (match(&I, m_c_FAdd(m_Value(X), m_FNeg(m_Value(Y)))))
    return B.CreateFSub(X, Y);
  if (match(&I, m_FSub(m_Value(X), m_FNeg(m_Value(Y)))))
    return B.CreateFAdd(X, Y);
  if (match(&I, m_FMul(m_FNeg(m_Value(X)), m_APFloat(C))))
    return B.CreateFMul(X, ConstantFP::get(I.getType(), neg(*C)));
  if (match(&I, m_FMul(m_FNeg(m_Value(X)), m_FNeg(m_Value(Y)))))
    return B.CreateFMul(X, Y);
  if (!mayRegroup(&I))
    return nullptr;

  if (I.getOpcode() == Instruction::FMul &&
      isZeroProduct(I.getOperand(0), I.getOperand(1)))
    return Constant::getNullValue(I.getType());
  if (match(&I, m_FDiv(m_Value(X), m_APFloat(C))) && I.hasAllowReciprocal())
    if (APFloat Inverse = APFloat::getOne(C->getSemantics()) / *C;
        C->isNormal() && Inverse.isNormal())
      return B.CreateFMul(X, ConstantFP::get(I.getType(), Inverse));
  if (I.getOpcode() == Instruction::FAdd || I.getOpcode() == Instruction::FSub)
    return factor(I, B);
  return nullptr;
}

static Value *combineIntegers(BinaryOperator &I, IRBuilderBase &B) {
  Value *X = nullptr, *Y = nullptr;
  const APInt *C = nullptr, *D = nullptr;
  Type *T = I.getType();
  if (match(&I, m_Sub(m_Value(X), m_APInt(C))))
    return B.CreateAdd(X, ConstantInt::get(T, -*C));
  if (match(&I, m_Mul(m_Value(X), m_Power2(C))))
    return B.CreateShl(X, C->logBase2());
  if (match(&I, m_UDiv(m_Value(X), m_Power2(C))))
    return B.CreateLShr(X, C->logBase2());
  if (match(&I, m_URem(m_Value(X), m_Power2(C))))
    return B.CreateAnd(X, *C - 1);
  if (match(&I, m_Mul(m_Shl(m_Value(X), m_APInt(C)), m_APInt(D))) &&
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
  if (I.getOpcode() == Instruction::Add || I.getOpcode() == Instruction::Sub)
    return factor(I, B);
  return nullptr;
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

static Value *combineSelect(SelectInst &I, IRBuilderBase &B) {
  Value *X = nullptr;
  if (match(I.getCondition(), m_Not(m_Value(X))))
    return B.CreateSelect(X, I.getFalseValue(), I.getTrueValue());
  if (I.getType()->isIntegerTy() &&
      match(&I, m_Select(m_Value(X), m_One(), m_Zero())))
    return B.CreateZExt(X, I.getType());
  return nullptr;
}

static bool isOne(Value *V) {
  return match(V, m_CombineOr(m_FPOne(), m_One()));
}

/// Drops the terms of a dot product that are zero.
static Value *combineDot(const OpCall &Call, IRBuilderBase &B) {
  // The components of one vector, then those of the other.
  ArrayRef<Use> Inputs = Call.all(OperandRole::Input);
  size_t Half = Inputs.size() / 2;
  SmallVector<Value *, 8> Left, Right;
  for (auto [X, Y] : zip(Inputs.take_front(Half), Inputs.drop_front(Half)))
    if (!isZeroProduct(X, Y)) {
      Left.push_back(X);
      Right.push_back(Y);
    }
  Type *T = Call.call().getType();
  size_t Terms = Left.size();
  if (Terms == Half)
    return nullptr;
  if (Terms < 2)
    return Terms ? B.CreateFMul(Left[0], Right[0]) : Constant::getNullValue(T);
  append_range(Left, Right);
  return createOp(B, Terms == 2 ? OpCode::Dot2 : OpCode::Dot3, T, Left);
}

static Value *combineMad(const OpCall &Call, IRBuilderBase &B) {
  Value *X = Call.input(0), *Y = Call.input(1), *Z = Call.input(2);
  bool IsReal = X->getType()->isFPOrFPVectorTy();
  if (isZeroProduct(X, Y))
    return Z;
  if (isZero(Z))
    return B.CreateBinOp(IsReal ? Instruction::FMul : Instruction::Mul, X, Y);
  if (isOne(X) || isOne(Y))
    return B.CreateBinOp(IsReal ? Instruction::FAdd : Instruction::Add,
                         isOne(X) ? Y : X, Z);
  return nullptr;
}

/// Each library annotates the handle that it was given again.
static Value *combineAnnotation(const OpCall &Outer) {
  auto Inner = OpCall::match(Outer.resource(), OpCode::AnnotateHandle);
  if (Inner && Inner->properties() == Outer.properties())
    return &Inner->call();
  return nullptr;
}

static Value *combineOp(const OpCall &Call, IRBuilderBase &B) {
  if (Call.code() == OpCode::AnnotateHandle)
    return combineAnnotation(Call);
  if (!Call.op().has(OpProperty::Arithmetic) || isPrecise(Call.call()))
    return nullptr;
  for (const Value *Operand : Call.operands())
    if (Operand->getType() != Call.call().getType())
      return nullptr;
  B.setFastMathFlags(getDxilFastMath());
  switch (Call.code()) {
  case OpCode::FAbs:
  case OpCode::Saturate:
  case OpCode::Round_ne:
  case OpCode::Round_ni:
  case OpCode::Round_pi:
  case OpCode::Round_z:
    return isOp(Call.input(), Call.code()) ? Call.input() : nullptr;
  case OpCode::FMax:
  case OpCode::FMin:
  case OpCode::IMax:
  case OpCode::IMin:
  case OpCode::UMax:
  case OpCode::UMin:
    return Call.input(0) == Call.input(1) ? Call.input(0) : nullptr;
  case OpCode::FMad:
  case OpCode::IMad:
  case OpCode::UMad:
    return combineMad(Call, B);
  case OpCode::Dot2:
  case OpCode::Dot3:
  case OpCode::Dot4:
    return combineDot(Call, B);
  default:
    return nullptr;
  }
}

Value *optimize::combine(Instruction &I, const OpInfo *Op, IRBuilderBase &B) {
  if (isa<ExtractValueInst, PHINode>(I))
    return nullptr;
  B.SetInsertPoint(&I);
  B.clearFastMathFlags();
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return combineBinary(*Binary, B);
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return combineSelect(*Select, B);
  if (Op)
    return combineOp(OpCall(I, *Op), B);
  if (Value *Index = getNonUniformIndex(&I))
    return isa<Constant>(Index) ? Index : nullptr;

  Value *X = nullptr;
  if (match(&I,
            m_SpecificICmp(ICmpInst::ICMP_EQ, m_ZExt(m_Value(X)), m_Zero())) &&
      X->getType() == I.getType())
    return B.CreateNot(X);
  if (match(&I, m_BitCast(m_BitCast(m_Value(X)))) &&
      !I.getType()->isPointerTy())
    return B.CreateBitCast(X, I.getType());
  if (match(&I, m_ZExt(m_ZExt(m_Value(X)))))
    return B.CreateZExt(X, I.getType());
  return nullptr;
}
