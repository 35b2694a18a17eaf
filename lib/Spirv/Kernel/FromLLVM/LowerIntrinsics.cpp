#include "Spirv/Kernel/FromLLVM/Lowering.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;

namespace dxc::bridge {

/// The OpenCL.std instruction that does what the intrinsic does, if any.
static StringRef openCLName(Intrinsic::ID Which) {
  static constexpr std::pair<Intrinsic::ID, StringLiteral> Table[] = {
      {Intrinsic::abs, "s_abs"},         {Intrinsic::acos, "acos"},
      {Intrinsic::asin, "asin"},         {Intrinsic::atan, "atan"},
      {Intrinsic::atan2, "atan2"},       {Intrinsic::ceil, "ceil"},
      {Intrinsic::copysign, "copysign"}, {Intrinsic::cos, "cos"},
      {Intrinsic::cosh, "cosh"},         {Intrinsic::ctlz, "clz"},
      {Intrinsic::ctpop, "popcount"},    {Intrinsic::cttz, "ctz"},
      {Intrinsic::exp, "exp"},           {Intrinsic::exp10, "exp10"},
      {Intrinsic::exp2, "exp2"},         {Intrinsic::fabs, "fabs"},
      {Intrinsic::floor, "floor"},       {Intrinsic::fma, "fma"},
      {Intrinsic::fmuladd, "fma"},       {Intrinsic::ldexp, "ldexp"},
      {Intrinsic::log, "log"},           {Intrinsic::log10, "log10"},
      {Intrinsic::log2, "log2"},         {Intrinsic::maxnum, "fmax"},
      {Intrinsic::minnum, "fmin"},       {Intrinsic::nearbyint, "rint"},
      {Intrinsic::pow, "pow"},           {Intrinsic::powi, "pown"},
      {Intrinsic::rint, "rint"},         {Intrinsic::round, "round"},
      {Intrinsic::roundeven, "rint"},    {Intrinsic::sadd_sat, "s_add_sat"},
      {Intrinsic::sin, "sin"},           {Intrinsic::sinh, "sinh"},
      {Intrinsic::smax, "s_max"},        {Intrinsic::smin, "s_min"},
      {Intrinsic::sqrt, "sqrt"},         {Intrinsic::ssub_sat, "s_sub_sat"},
      {Intrinsic::tan, "tan"},           {Intrinsic::tanh, "tanh"},
      {Intrinsic::trunc, "trunc"},       {Intrinsic::uadd_sat, "u_add_sat"},
      {Intrinsic::umax, "u_max"},        {Intrinsic::umin, "u_min"},
      {Intrinsic::usub_sat, "u_sub_sat"}};
  for (auto [Candidate, Name] : Table)
    if (Candidate == Which)
      return Name;
  return "";
}

static Value *lowerToOpenCL(Rewriter &R, IntrinsicInst &Call, StringRef Name) {
  SmallVector<Value *, 3> Operands;
  auto *Vector = dyn_cast<VectorType>(Call.getType());
  for (Value *Operand : Call.args()) {
    // A boolean only says whether an edge case gives poison.
    if (Operand->getType()->isIntegerTy(1))
      continue;
    if (Vector && !Operand->getType()->isVectorTy())
      Operand = R.CreateVectorSplat(Vector->getElementCount(), Operand);
    Operands.push_back(Operand);
  }
  return R.builtin("ocl_" + Name, Call.getType(), Operands);
}

static Value *pick(Rewriter &R, CmpInst::Predicate Predicate, Value *A,
                   Value *B) {
  return R.CreateSelect(R.CreateICmp(Predicate, A, B), A, B);
}

/// Integers that OpenCL.std lacks.
static Value *lowerNarrow(Rewriter &R, IntrinsicInst &Call) {
  Value *X = Call.getArgOperand(0);
  if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&Call))
    return pick(R, MinMax->getPredicate(), X, MinMax->getRHS());
  if (Call.getIntrinsicID() == Intrinsic::abs)
    return pick(R, CmpInst::ICMP_SGT, X, R.CreateNeg(X));
  if (Call.getIntrinsicID() != Intrinsic::ctpop)
    return nullptr;
  Type *Wide = X->getType()->getWithNewBitWidth(
      storageBits(X->getType()->getScalarSizeInBits()));
  return R.CreateTrunc(R.builtin("ocl_popcount", Wide, R.CreateZExt(X, Wide)),
                       X->getType());
}

static Value *lowerFunnelShift(Rewriter &R, IntrinsicInst &Call) {
  Type *T = Call.getType();
  Value *High = Call.getArgOperand(0), *Low = Call.getArgOperand(1);
  unsigned Bits = T->getScalarSizeInBits();
  Value *Count = R.CreateURem(Call.getArgOperand(2), ConstantInt::get(T, Bits));
  // In two steps, as a shift by the whole width is undefined.
  Value *Rest = R.CreateSub(ConstantInt::get(T, Bits - 1), Count);
  if (Call.getIntrinsicID() == Intrinsic::fshl)
    return R.CreateOr(R.CreateShl(High, Count),
                      R.CreateLShr(R.CreateLShr(Low, 1), Rest));
  return R.CreateOr(R.CreateShl(R.CreateShl(High, 1), Rest),
                    R.CreateLShr(Low, Count));
}

/// Reverses the order of the groups of \p Unit bits, by swapping halves.
static Value *reverseGroups(Rewriter &R, Value *X, unsigned Unit) {
  unsigned Bits = X->getType()->getScalarSizeInBits();
  if (!isPowerOf2_32(Bits))
    return nullptr;
  for (unsigned Half = Bits / 2; Half >= Unit; Half /= 2) {
    APInt Low = APInt::getSplat(Bits, APInt::getLowBitsSet(2 * Half, Half));
    Value *Up = R.CreateShl(R.CreateAnd(X, Low), Half);
    X = R.CreateOr(Up, R.CreateAnd(R.CreateLShr(X, Half), Low));
  }
  return X;
}

static Value *lowerWithOverflow(Rewriter &R, WithOverflowInst &Call) {
  Value *A = Call.getLHS(), *B = Call.getRHS();
  Type *T = A->getType();
  Value *Result = R.CreateBinOp(Call.getBinaryOp(), A, B), *Overflow = nullptr;
  bool Adds = Call.getBinaryOp() == Instruction::Add;
  if (Call.getBinaryOp() == Instruction::Mul) {
    Value *High =
        R.builtin(Call.isSigned() ? "ocl_s_mul_hi" : "ocl_u_mul_hi", T, {A, B});
    Overflow =
        Call.isSigned()
            ? R.CreateICmpNE(High,
                             R.CreateAShr(Result, T->getScalarSizeInBits() - 1))
            : R.CreateIsNotNull(High);
  } else if (Call.isSigned()) {
    Value *Moved =
        Adds ? R.CreateICmpSLT(Result, A) : R.CreateICmpSGT(Result, A);
    Overflow = R.CreateXor(Moved, R.CreateIsNeg(B));
  } else {
    Overflow = Adds ? R.CreateICmpULT(Result, A) : R.CreateICmpULT(A, B);
  }
  Value *Pair =
      R.CreateInsertValue(PoisonValue::get(Call.getType()), Result, 0);
  return R.CreateInsertValue(Pair, Overflow, 1);
}

static Value *bitsOf(Rewriter &R, Value *X) {
  Type *T = X->getType();
  return R.CreateBitCast(
      X, T->getWithNewType(R.getIntNTy(T->getScalarSizeInBits())));
}

/// Each class is a range of magnitudes, with or without a sign.
static Value *lowerClassTest(Rewriter &R, Value *X, uint64_t Classes) {
  const fltSemantics &Format = X->getType()->getScalarType()->getFltSemantics();
  APInt Normal = APFloat::getSmallestNormalized(Format).bitcastToAPInt();
  APInt Infinity = APFloat::getInf(Format).bitcastToAPInt();
  APInt Quiet = APFloat::getQNaN(Format).bitcastToAPInt();
  APInt Zero = APInt::getZero(Normal.getBitWidth());
  APInt Sign = APInt::getSignMask(Normal.getBitWidth());
  const struct {
    FPClassTest Positive, Negative;
    APInt Begin, End;
  } Ranges[] = {{fcPosZero, fcNegZero, Zero, Zero + 1},
                {fcPosSubnormal, fcNegSubnormal, Zero + 1, Normal},
                {fcPosNormal, fcNegNormal, Normal, Infinity},
                {fcPosInf, fcNegInf, Infinity, Infinity + 1},
                {fcSNan, fcSNan, Infinity + 1, Quiet},
                {fcQNan, fcQNan, Quiet, Sign}};
  Value *Bits = bitsOf(R, X);
  Type *T = Bits->getType();
  Value *Result = ConstantInt::getFalse(CmpInst::makeCmpResultType(T));
  for (const auto &Range : Ranges)
    for (bool IsNegative : {false, true})
      if (Classes & (IsNegative ? Range.Negative : Range.Positive)) {
        Value *Distance = R.CreateSub(
            Bits,
            ConstantInt::get(T, IsNegative ? Range.Begin | Sign : Range.Begin));
        Result = R.CreateOr(
            R.CreateICmpULT(Distance,
                            ConstantInt::get(T, Range.End - Range.Begin)),
            Result);
      }
  return Result;
}

/// Unlike fmin and fmax, these pass NaN on and put -0 below +0.
static Value *lowerIEEEMinMax(Rewriter &R, Value *A, Value *B, bool IsMax) {
  Value *TieGoesToA = R.CreateXor(
      R.CreateIsNeg(bitsOf(R, A)),
      ConstantInt::getBool(CmpInst::makeCmpResultType(A->getType()), IsMax));
  Value *Better = IsMax ? R.CreateFCmpOGT(A, B) : R.CreateFCmpOLT(A, B);
  Value *TakeA = R.CreateSelect(R.CreateFCmpOEQ(A, B), TieGoesToA, Better);
  return R.CreateSelect(R.CreateOr(R.CreateFCmpUNO(A, A), TakeA), A, B);
}

static Value *lowerReduction(Rewriter &R, IntrinsicInst &Call, StringRef Name) {
  auto Opcode = StringSwitch<std::optional<Instruction::BinaryOps>>(Name)
                    .Case("add", Instruction::Add)
                    .Case("mul", Instruction::Mul)
                    .Case("and", Instruction::And)
                    .Case("or", Instruction::Or)
                    .Case("xor", Instruction::Xor)
                    .Case("fadd", Instruction::FAdd)
                    .Case("fmul", Instruction::FMul)
                    .Default(std::nullopt);
  auto Predicate = StringSwitch<std::optional<CmpInst::Predicate>>(Name)
                       .Case("smax", CmpInst::ICMP_SGT)
                       .Case("smin", CmpInst::ICMP_SLT)
                       .Case("umax", CmpInst::ICMP_UGT)
                       .Case("umin", CmpInst::ICMP_ULT)
                       .Default(std::nullopt);
  Value *Vector = Call.getArgOperand(Call.arg_size() - 1);
  auto *Shape = dyn_cast<FixedVectorType>(Vector->getType());
  if (!Shape || Shape->getNumElements() > 16 ||
      (!Opcode && !Predicate && Name != "fmax" && Name != "fmin"))
    return nullptr;
  Value *Result = Call.arg_size() == 2 ? Call.getArgOperand(0) : nullptr;
  for (unsigned Index = 0; Index != Shape->getNumElements(); ++Index) {
    Value *Next = R.CreateExtractElement(Vector, Index);
    Result = !Result  ? Next
             : Opcode ? R.CreateBinOp(*Opcode, Result, Next)
             : Predicate
                 ? pick(R, *Predicate, Result, Next)
                 : R.builtin("ocl_" + Name, Call.getType(), {Result, Next});
  }
  return Result;
}

static Value *expand(Rewriter &R, IntrinsicInst &Call) {
  Type *T = Call.getType();
  Value *X = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  Intrinsic::ID Which = Call.getIntrinsicID();
  if (StringRef Name = openCLName(Which); !Name.empty())
    return isOddInteger(T) || T->isIntOrIntVectorTy(1)
               ? lowerNarrow(R, Call)
               : lowerToOpenCL(R, Call, Name);
  if (StringRef Name = Intrinsic::getBaseName(Which);
      Name.consume_front("llvm.vector.reduce."))
    return lowerReduction(R, Call, Name);
  if (auto *Checked = dyn_cast<WithOverflowInst>(&Call))
    return lowerWithOverflow(R, *Checked);
  if (auto *Compare = dyn_cast<CmpIntrinsic>(&Call)) {
    Value *Above =
        R.CreateICmp(Compare->getGTPredicate(), X, Compare->getRHS());
    Value *Below =
        R.CreateICmp(Compare->getLTPredicate(), X, Compare->getRHS());
    Above = R.CreateZExt(Above, T);
    return R.CreateSub(Above, R.CreateZExt(Below, T));
  }
  switch (Which) {
  case Intrinsic::assume:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::sideeffect:
  case Intrinsic::var_annotation:
    return &Call;
  case Intrinsic::invariant_start:
    return PoisonValue::get(T);
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::ptr_annotation:
    return X;
  case Intrinsic::memset:
    expandMemSetAsLoop(cast<MemSetInst>(&Call));
    return &Call;
  case Intrinsic::memmove:
    return expandMemMoveAsLoop(cast<MemMoveInst>(&Call),
                               TargetTransformInfo(R.M.getDataLayout()))
               ? &Call
               : nullptr;
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return lowerFunnelShift(R, Call);
  case Intrinsic::bswap:
    return reverseGroups(R, X, 8);
  case Intrinsic::bitreverse:
    return reverseGroups(R, X, 1);
  case Intrinsic::fptosi_sat:
    return R.builtin("ConvertFToS_sat", T, X);
  case Intrinsic::fptoui_sat:
    return R.builtin("ConvertFToU_sat", T, X);
  case Intrinsic::is_fpclass:
    return lowerClassTest(
        R, X, cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue());
  case Intrinsic::maximum:
  case Intrinsic::minimum:
    return lowerIEEEMinMax(R, X, Call.getArgOperand(1),
                           Which == Intrinsic::maximum);
  default:
    return nullptr;
  }
}

Value *lowerIntrinsic(Rewriter &R, IntrinsicInst &Call) {
  if (isa<MemCpyInst>(Call))
    return nullptr;
  if (Value *New = expand(R, Call))
    return New;
  return R.refuse("the intrinsic '" + Call.getCalledFunction()->getName() +
                  "'");
}

} // namespace dxc::bridge
