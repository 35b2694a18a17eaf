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
  case Intrinsic::bitreverse:
    return T->getScalarSizeInBits() >= 16 &&
                   isPowerOf2_32(T->getScalarSizeInBits())
               ? std::optional(OpCode::Bfrev)
               : std::nullopt;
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

static Value *expandArithmetic(IRBuilderBase &B, IntrinsicInst &Call) {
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

  switch (Call.getIntrinsicID()) {
  case Intrinsic::expect:
    return X;
  case Intrinsic::abs: {
    Value *Negated = B.CreateNeg(X);
    return B.CreateSelect(B.CreateIsNeg(X), Negated, X);
  }
  case Intrinsic::usub_sat: {
    Value *Difference = B.CreateSub(X, Y);
    return B.CreateSelect(B.CreateICmpUGT(X, Y), Difference,
                          Constant::getNullValue(T));
  }
  case Intrinsic::uadd_sat: {
    Value *Sum = B.CreateAdd(X, Y);
    return B.CreateSelect(B.CreateICmpULT(Sum, X), Constant::getAllOnesValue(T),
                          Sum);
  }
  case Intrinsic::fmuladd:
    return B.CreateFAddFMF(B.CreateFMulFMF(X, Y, &Call), Call.getArgOperand(2),
                           &Call);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return expandFunnelShift(B, Call);
  case Intrinsic::ctpop:
    if (!T->isIntegerTy(32) && !T->isIntegerTy(64))
      return nullptr;
    return B.CreateZExt(createOp(B, OpCode::Countbits, T, X), T);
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
  IRBuilder<> Builder(&Call);
  Value *Expanded = expandArithmetic(Builder, Call);
  if (Expanded)
    replace(Call, Expanded);
  return Expanded != nullptr;
}
