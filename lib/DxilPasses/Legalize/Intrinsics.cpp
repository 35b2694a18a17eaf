// LLVM's intrinsics as DXIL ops or plain instructions.
#include "DxilPasses/Legalize/Steps.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace dxc;

static std::optional<OpCode> getEquivalentOp(Intrinsic::ID Id, Type *T) {
  bool IsDouble = T->getScalarType()->isDoubleTy();
  switch (Id) {
  case Intrinsic::fabs:
    return OpCode::FAbs;
  case Intrinsic::maxnum:
    return OpCode::FMax;
  case Intrinsic::minnum:
    return OpCode::FMin;
  default:
    break;
  }
  static constexpr std::pair<Intrinsic::ID, OpCode> NotForDoubles[] = {
      {Intrinsic::sqrt, OpCode::Sqrt},
      {Intrinsic::floor, OpCode::Round_ni},
      {Intrinsic::ceil, OpCode::Round_pi},
      {Intrinsic::trunc, OpCode::Round_z},
      {Intrinsic::roundeven, OpCode::Round_ne},
      {Intrinsic::sin, OpCode::Sin},
      {Intrinsic::cos, OpCode::Cos},
      {Intrinsic::exp2, OpCode::Exp},
      {Intrinsic::log2, OpCode::Log}};
  for (auto [From, To] : NotForDoubles)
    if (From == Id && !IsDouble)
      return To;
  return std::nullopt;
}

static Value *expandFunnelShift(IRBuilderBase &B, IntrinsicInst &Call) {
  Value *High = Call.getArgOperand(0), *Low = Call.getArgOperand(1);
  unsigned Bits = High->getType()->getScalarSizeInBits();
  Value *Width = ConstantInt::get(High->getType(), Bits);
  Value *Amount = B.CreateURem(Call.getArgOperand(2), Width);
  // Two steps, since a shift by the whole width is undefined.
  Value *Rest =
      B.CreateSub(ConstantInt::get(High->getType(), Bits - 1), Amount);
  if (Call.getIntrinsicID() == Intrinsic::fshl) {
    Value *Kept = B.CreateShl(High, Amount);
    return B.CreateOr(Kept, B.CreateLShr(B.CreateLShr(Low, 1), Rest));
  }
  Value *Kept = B.CreateLShr(Low, Amount);
  return B.CreateOr(Kept, B.CreateShl(B.CreateShl(High, 1), Rest));
}

/// DXIL's ops on bits are for 32 and 64 of them.
static Value *expandBitOp(IRBuilderBase &B, Intrinsic::ID Id, Value *X) {
  Type *T = X->getType();
  unsigned Bits = T->getScalarSizeInBits();
  if (Bits > 64)
    return nullptr;
  Type *Wide = T->getWithNewBitWidth(Bits > 32 ? 64 : 32);
  unsigned Spare = Wide->getScalarSizeInBits() - Bits;
  X = B.CreateZExt(X, Wide);
  if (Id == Intrinsic::bitreverse) {
    X = createOp(B, OpCode::Bfrev, Wide, X);
    return B.CreateTrunc(Spare ? B.CreateLShr(X, Spare) : X, T);
  }
  if (Id == Intrinsic::ctpop)
    return B.CreateZExtOrTrunc(createOp(B, OpCode::Countbits, Wide, X), T);
  bool IsLeading = Id == Intrinsic::ctlz;
  Value *First =
      createOp(B, IsLeading ? OpCode::FirstbitHi : OpCode::FirstbitLo, Wide,
               IsLeading && Spare ? B.CreateShl(X, Spare) : X);
  Value *IsZero = B.CreateIsNull(X);
  return B.CreateZExtOrTrunc(
      B.CreateSelect(IsZero, ConstantInt::get(First->getType(), Bits), First),
      T);
}

static Value *expandByteSwap(IRBuilderBase &B, Value *X) {
  unsigned Bits = X->getType()->getScalarSizeInBits();
  Value *Result = B.CreateAnd(X, 0xFF);
  for (unsigned Shift = 8; Shift != Bits; Shift += 8) {
    Value *Byte = B.CreateAnd(B.CreateLShr(X, Shift), 0xFF);
    Result = B.CreateOr(B.CreateShl(Result, 8), Byte);
  }
  return Result;
}

/// Whether \p Result, which \p Call computes, wrapped around.
static Value *testOverflow(IRBuilderBase &B, BinaryOpIntrinsic &Call,
                           Value *Result) {
  Value *X = Call.getLHS(), *Y = Call.getRHS();
  if (Call.getBinaryOp() == Instruction::Mul) {
    Type *Wide = X->getType()->getExtendedType();
    X = B.CreateIntCast(X, Wide, Call.isSigned());
    Value *Exact = B.CreateMul(X, B.CreateIntCast(Y, Wide, Call.isSigned()));
    return B.CreateICmpNE(Exact,
                          B.CreateIntCast(Result, Wide, Call.isSigned()));
  }
  bool IsSum = Call.getBinaryOp() == Instruction::Add;
  if (!Call.isSigned())
    return IsSum ? B.CreateICmpULT(Result, X) : B.CreateICmpULT(X, Y);
  Value *Fell = IsSum ? B.CreateICmpSLT(Result, X) : B.CreateICmpSGT(Result, X);
  return B.CreateXor(Fell, B.CreateIsNeg(Y));
}

static Value *expandChecked(IRBuilderBase &B, BinaryOpIntrinsic &Call) {
  Value *Result =
      B.CreateBinOp(Call.getBinaryOp(), Call.getLHS(), Call.getRHS());
  Value *Wrapped = testOverflow(B, Call, Result);
  Type *T = Result->getType();
  if (isa<WithOverflowInst>(Call)) {
    for (User *U : make_early_inc_range(Call.users()))
      if (auto *Field = dyn_cast<ExtractValueInst>(U))
        legalize::replace(*Field, Field->getIndices()[0] ? Wrapped : Result);
    Value *Pair = PoisonValue::get(Call.getType());
    if (Call.use_empty())
      return Pair;
    return B.CreateInsertValue(B.CreateInsertValue(Pair, Result, 0), Wrapped,
                               1);
  }
  Value *Limit = Call.getBinaryOp() == Instruction::Add
                     ? Constant::getAllOnesValue(T)
                     : Constant::getNullValue(T);
  if (unsigned Bits = T->getScalarSizeInBits(); Call.isSigned())
    Limit =
        B.CreateXor(B.CreateAShr(Result, Bits - 1), APInt::getSignMask(Bits));
  return B.CreateSelect(Wrapped, Limit, Result);
}

static Value *toBits(IRBuilderBase &B, Value *Real) {
  Type *T = Real->getType();
  return B.CreateBitCast(
      Real, T->getWithNewType(B.getIntNTy(T->getScalarSizeInBits())));
}

/// Compares where it can, since a min16float has no bits to look at.
static Value *expandClassTest(IRBuilderBase &B, Value *X, FPClassTest Classes) {
  Type *T = X->getType();
  const fltSemantics &Format = T->getScalarType()->getFltSemantics();
  Value *Result = nullptr;
  auto Add = [&](Value *Test) {
    Result = Result ? B.CreateOr(Result, Test) : Test;
  };
  auto Has = [&](FPClassTest Wanted) { return (Classes & Wanted) == Wanted; };
  auto AddRange = [&](const APFloat &Least, const APFloat &Most) {
    Value *IsAbove = B.CreateFCmpOGE(X, ConstantFP::get(T, Least));
    Add(B.CreateAnd(IsAbove, B.CreateFCmpOLE(X, ConstantFP::get(T, Most))));
  };
  APFloat Least = APFloat::getSmallestNormalized(Format);
  APFloat Most = APFloat::getLargest(Format);
  // A device has one kind of NaN.
  if (Classes & fcNan)
    Add(B.CreateFCmpUNO(X, X));
  for (bool Negative : {false, true})
    if (Has(Negative ? fcNegInf : fcPosInf))
      Add(B.CreateFCmpOEQ(X, ConstantFP::getInfinity(T, Negative)));
  if (Has(fcPosNormal))
    AddRange(Least, Most);
  if (Has(fcNegNormal))
    AddRange(-Most, -Least);

  FPClassTest Tiny = Classes & (fcZero | fcSubnormal);
  if (Tiny == (fcZero | fcSubnormal)) {
    Add(B.CreateFCmpOLT(createOp(B, OpCode::FAbs, T, X),
                        ConstantFP::get(T, Least)));
  } else if (Tiny == fcZero && !T->getScalarType()->isFloatTy()) {
    Add(B.CreateFCmpOEQ(X, ConstantFP::getZero(T)));
  } else if (Tiny) {
    Value *Bits = toBits(B, X);
    auto Make = [&](const APInt &N) {
      return ConstantInt::get(Bits->getType(), N);
    };
    for (bool Negative : {false, true}) {
      APInt Zero = APFloat::getZero(Format, Negative).bitcastToAPInt();
      if (Has(Negative ? fcNegZero : fcPosZero))
        Add(B.CreateICmpEQ(Bits, Make(Zero)));
      if (Has(Negative ? fcNegSubnormal : fcPosSubnormal))
        Add(B.CreateICmpULT(B.CreateSub(Bits, Make(Zero + 1)),
                            Make(Least.bitcastToAPInt() - 1)));
    }
  }
  return Result ? Result : ConstantInt::getFalse(CmpInst::makeCmpResultType(T));
}

static Value *expandCopySign(IRBuilderBase &B, Value *Magnitude, Value *Sign) {
  APInt Mask = APInt::getSignMask(Sign->getType()->getScalarSizeInBits());
  Value *Rest = B.CreateAnd(toBits(B, Magnitude), ~Mask);
  return B.CreateBitCast(B.CreateOr(Rest, B.CreateAnd(toBits(B, Sign), Mask)),
                         Sign->getType());
}

static Value *expand(IRBuilderBase &B, IntrinsicInst &Call) {
  Type *T = Call.getType();
  if (T->isVoidTy() || Call.arg_empty())
    return nullptr;
  Value *X = Call.getArgOperand(0);
  Value *Y = Call.arg_size() > 1 ? Call.getArgOperand(1) : nullptr;
  if (std::optional<OpCode> Code = getEquivalentOp(Call.getIntrinsicID(), T))
    return createOp(B, *Code, T, SmallVector<Value *, 2>(Call.args()));
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call))
    return B.CreateSelect(B.CreateICmp(Extreme->getPredicate(), X, Y), X, Y);
  if (auto *Order = dyn_cast<CmpIntrinsic>(&Call)) {
    Value *Above = B.CreateZExt(B.CreateICmp(Order->getGTPredicate(), X, Y), T);
    return B.CreateSub(
        Above, B.CreateZExt(B.CreateICmp(Order->getLTPredicate(), X, Y), T));
  }

  if (auto *Checked = dyn_cast<BinaryOpIntrinsic>(&Call))
    return expandChecked(B, *Checked);

  switch (Call.getIntrinsicID()) {
  case Intrinsic::expect:
    return X;
  case Intrinsic::abs: {
    Value *Negated = B.CreateNeg(X);
    return B.CreateSelect(B.CreateIsNeg(X), Negated, X);
  }
  case Intrinsic::fmuladd:
    return B.CreateFAddFMF(B.CreateFMulFMF(X, Y, &Call), Call.getArgOperand(2),
                           &Call);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return expandFunnelShift(B, Call);
  case Intrinsic::bitreverse:
  case Intrinsic::ctlz:
  case Intrinsic::ctpop:
  case Intrinsic::cttz:
    return expandBitOp(B, Call.getIntrinsicID(), X);
  case Intrinsic::bswap:
    return expandByteSwap(B, X);
  case Intrinsic::copysign:
    return expandCopySign(B, X, Y);
  case Intrinsic::is_fpclass:
    return expandClassTest(B, X,
                           FPClassTest(cast<ConstantInt>(Y)->getZExtValue()));
  default:
    return nullptr;
  }
}

bool legalize::expandIntrinsic(IntrinsicInst &Call, ShaderModel Model) {
  constexpr unsigned FirstModelWithLifetimes = 6;
  if (Call.isLifetimeStartOrEnd() && Model.Minor >= FirstModelWithLifetimes)
    return false;
  bool OnlyInforms = Call.isAssumeLikeIntrinsic() ||
                     Call.getIntrinsicID() == Intrinsic::donothing;
  if (OnlyInforms && Call.use_empty()) {
    Call.eraseFromParent();
    return true;
  }
  return expandArithmetic(Call);
}

bool legalize::expandArithmetic(IntrinsicInst &Call) {
  IRBuilder<> Builder(&Call);
  Value *Expanded = expand(Builder, Call);
  if (Expanded)
    replace(Call, Expanded);
  return Expanded != nullptr;
}
