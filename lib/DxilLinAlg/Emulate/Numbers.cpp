#include "DxilLinAlg/Emulate/Numbers.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;
using Kind = ComponentType;

namespace {
/// A float format of fewer than 32 bits.
struct SmallFloat {
  unsigned MantissaBits;
  int Bias;
  /// The bits of what too large a magnitude becomes, and of NaN.
  uint32_t Overflow, NaN;
};
} // namespace

static SmallFloat getFormat(Kind T) {
  switch (T) {
  case Kind::F16:
    return {10, 15, 0x7C00, 0x7E00};
  case Kind::BFloat16:
    return {7, 127, 0x7F80, 0x7FC0};
  case Kind::F8E5M2:
    return {2, 15, 0x7C, 0x7E};
  default: // E4M3FN has no infinity.
    return {3, 7, 0x7E, 0x7F};
  }
}

static constexpr unsigned FloatMantissaBits = 23;
static constexpr int FloatBias = 127;

Type *emulate::getHeldType(Code &C, Kind T) {
  return getBits(T) < 32 ? C.getInt32Ty() : getNativeType(C.getContext(), T);
}

static Value *widenFloat(Code &C, Value *Bits, Kind From) {
  if (From == Kind::BFloat16)
    return C.CreateBitCast(C.CreateShl(Bits, 16), C.getFloatTy());
  auto FromHalf = [&](Value *Half) {
    return C.op(OpCode::LegacyF16ToF32, {}, Half);
  };
  if (From != Kind::F8E4M3FN)
    return FromHalf(From == Kind::F16 ? Bits : C.CreateShl(Bits, 8));
  // As a half with the same fields, it is 256 times too small.
  Value *Magnitude = C.CreateAnd(Bits, 0x7F);
  Value *Fields = C.CreateSelect(C.equals(Magnitude, 0x7F),
                                 C.getInt32(getFormat(Kind::F16).NaN),
                                 C.CreateShl(Magnitude, 7));
  Value *Half = C.CreateOr(Fields, C.CreateShl(C.CreateAnd(Bits, 0x80), 8));
  return C.CreateFMul(FromHalf(Half), ConstantFP::get(C.getFloatTy(), 256));
}

/// Rounds to an integer, ties to even.
static Value *roundEven(Code &C, Value *X) {
  if (auto *Known = dyn_cast<ConstantFP>(X)) {
    APFloat Number = Known->getValue();
    Number.roundToIntegral(RoundingMode::NearestTiesToEven);
    return ConstantFP::get(X->getType(), Number);
  }
  if (X->getType()->isFloatTy())
    return C.op(OpCode::Round_ne, X->getType(), X);
  // DXIL cannot round a double, but from 2^52 on all of them are integers.
  auto Double = [&](double N) { return ConstantFP::get(X->getType(), N); };
  Value *Large = C.CreateSelect(C.CreateFCmpOLT(X, Double(0)), Double(-0x1p52),
                                Double(0x1p52));
  Value *IsSmall =
      C.CreateFCmpOLT(C.op(OpCode::FAbs, X->getType(), X), Double(0x1p52));
  return C.CreateSelect(IsSmall, C.CreateFSub(C.CreateFAdd(X, Large), Large),
                        X);
}

/// With integers, as drivers differ in how they round to half.
static Value *narrowFloat(Code &C, Value *Float, Kind To) {
  SmallFloat Format = getFormat(To);
  unsigned Dropped = FloatMantissaBits - Format.MantissaBits;
  uint32_t Rebias = (FloatBias - Format.Bias) << FloatMantissaBits;
  Value *Bits = C.CreateBitCast(Float, C.getInt32Ty());
  Value *Magnitude = C.CreateAnd(Bits, INT32_MAX);
  Value *IsOdd = C.CreateAnd(C.CreateLShr(Magnitude, Dropped), 1);
  Value *Result = C.CreateLShr(
      C.add(C.add(Magnitude, (1U << (Dropped - 1)) - 1 - Rebias), IsOdd),
      Dropped);
  Result = C.atMost(Result, Format.Overflow);
  if (Rebias) {
    // A subnormal counts steps of the least one.
    Value *Steps = C.CreateFMul(
        C.CreateBitCast(Magnitude, C.getFloatTy()),
        ConstantFP::get(C.getFloatTy(),
                        std::ldexp(1, Format.Bias - 1 + Format.MantissaBits)));
    Result = C.CreateSelect(
        C.isBelow(Magnitude, Rebias + (1U << FloatMantissaBits)),
        C.CreateFPToUI(roundEven(C, Steps), C.getInt32Ty()), Result);
  }
  Result = C.CreateSelect(C.isBelow(0x7F800000, Magnitude),
                          C.getInt32(Format.NaN), Result);
  return C.CreateOr(Result,
                    C.CreateShl(C.CreateLShr(Bits, 31), getBits(To) - 1));
}

/// Leaves the last bit set if inexact, so that rounding again is as good as
/// rounding once.
static Value *roundDoubleToOdd(Code &C, Value *Double) {
  Value *Float = C.CreateFPTrunc(Double, C.getFloatTy());
  Value *Back = C.CreateFPExt(Float, Double->getType());
  auto Magnitude = [&](Value *X) {
    return C.op(OpCode::FAbs, X->getType(), X);
  };
  Value *IsAbove = C.CreateFCmpOGT(Magnitude(Back), Magnitude(Double));
  Value *Bits = C.CreateSub(C.CreateBitCast(Float, C.getInt32Ty()),
                            C.CreateZExt(IsAbove, C.getInt32Ty()));
  Value *IsInexact = C.CreateFCmpONE(Back, Double);
  return C.CreateBitCast(
      C.CreateOr(Bits, C.CreateZExt(IsInexact, C.getInt32Ty())),
      C.getFloatTy());
}

/// The same for an integer, which then converts to float exactly.
static Value *roundIntegerToOdd(Code &C, Value *Integer, bool IsSigned) {
  Type *T = Integer->getType();
  Value *IsNegative = IsSigned
                          ? C.CreateICmpSLT(Integer, ConstantInt::get(T, 0))
                          : C.getFalse();
  Value *Magnitude = C.CreateSelect(IsNegative, C.CreateNeg(Integer), Integer);
  for (unsigned Low = 8; Low + 16 < T->getIntegerBitWidth(); Low += 8) {
    Value *Mask = ConstantInt::get(T, maxUIntN(Low));
    Value *Sticky = C.CreateAdd(C.CreateAnd(Magnitude, Mask), Mask);
    Magnitude = C.CreateSelect(
        C.CreateICmpUGT(Magnitude, ConstantInt::get(T, maxUIntN(Low + 16))),
        C.CreateAnd(C.CreateOr(Magnitude, Sticky), C.CreateNot(Mask)),
        Magnitude);
  }
  Value *Float = C.CreateUIToFP(Magnitude, C.getFloatTy());
  return C.CreateSelect(IsNegative, C.CreateFNeg(Float), Float);
}

static APSInt getLeast(Kind T) {
  return APSInt::getMinValue(getBits(T), !isSignedInteger(T));
}

static APSInt getMost(Kind T) {
  return APSInt::getMaxValue(getBits(T), !isSignedInteger(T));
}

static Value *getNumber(Type *T, const APSInt &Number) {
  return ConstantInt::get(T, Number.extOrTrunc(T->getIntegerBitWidth()));
}

static Value *widenInteger(Code &C, Value *Held, Kind From) {
  if (getBits(From) >= 32 || !isSignedInteger(From))
    return Held;
  unsigned Spare = 32 - getBits(From);
  return C.CreateAShr(C.CreateShl(Held, Spare), Spare);
}

static Value *wrap(Code &C, Value *Integer, Kind To) {
  return getBits(To) < 32 ? C.CreateAnd(Integer, maxUIntN(getBits(To)))
                          : Integer;
}

static Value *saturateInteger(Code &C, Value *X, Kind From, Kind To) {
  bool IsSigned = isSignedInteger(From);
  if (APSInt::compareValues(getLeast(From), getLeast(To)) < 0) {
    Value *Least = getNumber(X->getType(), getLeast(To));
    X = C.CreateSelect(C.CreateICmpSLT(X, Least), Least, X);
  }
  if (APSInt::compareValues(getMost(From), getMost(To)) > 0) {
    Value *Most = getNumber(X->getType(), getMost(To));
    X = C.CreateSelect(
        C.CreateICmp(IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT, X, Most),
        Most, X);
  }
  return wrap(C, C.CreateIntCast(X, getHeldType(C, To), IsSigned), To);
}

static Value *saturateFloat(Code &C, Value *X, Kind To) {
  bool IsSigned = isSignedInteger(To);
  Type *T = getHeldType(C, To);
  double Limit = std::ldexp(1, getBits(To) - IsSigned);
  X = roundEven(C, X);
  auto Float = [&](double N) { return ConstantFP::get(X->getType(), N); };
  Value *Result = IsSigned ? C.CreateFPToSI(X, T) : C.CreateFPToUI(X, T);
  Result = C.CreateSelect(C.CreateFCmpOGE(X, Float(Limit)),
                          getNumber(T, getMost(To)), Result);
  Result = C.CreateSelect(C.CreateFCmpOLE(X, Float(IsSigned ? -Limit : 0)),
                          getNumber(T, getLeast(To)), Result);
  Result =
      C.CreateSelect(C.CreateFCmpUNO(X, X), ConstantInt::get(T, 0), Result);
  return wrap(C, Result, To);
}

Value *emulate::convert(Code &C, Value *X, Kind From, Kind To) {
  if (From == To)
    return X;
  bool IsSmall = getBits(To) < 32;
  Type *Float = IsSmall ? C.getFloatTy() : getHeldType(C, To);
  if (isFloatComponent(From)) {
    if (getBits(From) < 32)
      X = widenFloat(C, X, From);
    if (!isFloatComponent(To))
      return saturateFloat(C, X, To);
    X = IsSmall && From == Kind::F64 ? roundDoubleToOdd(C, X)
                                     : C.CreateFPCast(X, Float);
  } else {
    bool IsSigned = isSignedInteger(From);
    X = widenInteger(C, X, From);
    if (!isFloatComponent(To))
      return saturateInteger(C, X, From, To);
    // The other small floats overflow where float is still exact.
    if (To == Kind::BFloat16 && getBits(From) >= 32)
      X = roundIntegerToOdd(C, X, IsSigned);
    else
      X = IsSigned ? C.CreateSIToFP(X, Float) : C.CreateUIToFP(X, Float);
  }
  return IsSmall ? narrowFloat(C, X, To) : X;
}

Kind emulate::guessComponent(const Type *T, Kind Partner) {
  return getComponentType(T, isFloatComponent(Partner) ||
                                 isSignedInteger(Partner) ||
                                 T->getScalarSizeInBits() > getBits(Partner));
}

Value *emulate::fromScalar(Code &C, Value *Scalar) {
  if (Scalar->getType()->getScalarSizeInBits() >= 32)
    return Scalar;
  if (Scalar->getType()->isHalfTy() && !C.HasNative16Bit)
    return narrowFloat(C, C.CreateFPExt(Scalar, C.getFloatTy()), Kind::F16);
  return C.CreateZExt(C.CreateBitCast(Scalar, C.getInt16Ty()), C.getInt32Ty());
}

Value *emulate::toScalar(Code &C, Value *Held, Type *Scalar) {
  if (Scalar->getScalarSizeInBits() >= 32)
    return Held;
  if (Scalar->isHalfTy() && !C.HasNative16Bit)
    return C.CreateFPTrunc(widenFloat(C, Held, Kind::F16), Scalar);
  return C.CreateBitCast(C.CreateTrunc(Held, C.getInt16Ty()), Scalar);
}

Value *emulate::pack(Code &C, ArrayRef<Value *> Components, unsigned Bits) {
  Value *Word = Components[0];
  for (unsigned I = 1; I < Components.size(); ++I)
    Word = C.CreateOr(Word, C.CreateShl(Components[I], I * Bits));
  return Word;
}

Value *emulate::unpack(Code &C, Value *Word, unsigned Position, unsigned Bits) {
  if (Position)
    Word = C.CreateLShr(Word, Position * Bits);
  return (Position + 1) * Bits < 32 ? C.CreateAnd(Word, maxUIntN(Bits)) : Word;
}

Value *emulate::sum(Code &C, Value *Left, Value *Right, Kind T) {
  if (!isFloatComponent(T))
    return wrap(C, C.CreateAdd(Left, Right), T);
  Kind Wide = T == Kind::F64 ? T : Kind::F32;
  Left = convert(C, Left, T, Wide);
  Right = convert(C, Right, T, Wide);
  return convert(C, C.CreateFAdd(Left, Right), Wide, T);
}

unsigned Products::getPacking(Kind T) {
  return T == Kind::I8 || T == Kind::U8 ? 4 : T == Kind::F16 ? 2 : 1;
}

Products::Products(Code &C, Kind Left, Kind Right, ArrayRef<Kind> Others,
                   unsigned Packable)
    : C(C), Left(Left), Right(Right) {
  SmallVector<Kind, 4> All(Others);
  All.append({Left, Right});
  bool IsWide = any_of(All, [](Kind T) { return getBits(T) == 64; });
  // A result as wide as the sums takes them as they are.
  bool IsSigned = getBits(Others.back()) == (IsWide ? 64 : 32)
                      ? isSignedInteger(Others.back())
                      : any_of(All, isSignedInteger);
  if (any_of(All, isFloatComponent))
    Working = is_contained(All, Kind::F64) ? Kind::F64 : Kind::F32;
  else
    Working = getComponentType(C.getIntNTy(IsWide ? 64 : 32), IsSigned);

  unsigned Packing = getPacking(Left);
  bool HasOp = Left == Kind::F16 ? C.HasNative16Bit && Working == Kind::F32
                                 : getHeldType(C, Working)->isIntegerTy(32);
  if (HasOp && Packing == getPacking(Right) && Packable % Packing == 0)
    PerUnit = Packing;
}

Type *Products::getUnitType() const {
  return PerUnit > 1 ? C.getInt32Ty() : getHeldType(C, Working);
}

Value *Products::makeUnit(ArrayRef<Value *> Components, Kind T) const {
  if (PerUnit > 1)
    return pack(C, Components, getBits(T));
  if (isFloatComponent(Working))
    return convert(C, Components[0], T, Working);
  return C.CreateIntCast(widenInteger(C, Components[0], T), getUnitType(),
                         isSignedInteger(T));
}

Value *Products::addProduct(Value *Sum, Value *A, Value *B) const {
  Type *T = Sum->getType();
  if (PerUnit == 1)
    return T->isIntegerTy() ? C.CreateAdd(C.CreateMul(A, B), Sum)
                            : C.op(OpCode::FMad, T, {A, B, Sum});
  if (PerUnit == 2) {
    Values Operands = {Sum};
    for (Value *Pair : {A, B})
      for (Value *Bits : {Pair, C.CreateLShr(Pair, 16)})
        Operands.push_back(toScalar(C, Bits, C.getHalfTy()));
    return C.op(OpCode::Dot2AddHalf, T, Operands);
  }
  if (Left == Right)
    return C.op(Left == Kind::I8 ? OpCode::Dot4AddI8Packed
                                 : OpCode::Dot4AddU8Packed,
                T, {Sum, A, B});
  // An unsigned byte is the signed one with its top bit flipped, plus 128.
  if (Left == Kind::I8)
    std::swap(A, B);
  Value *Minus128 = C.getInt32(0x80808080);
  Sum = C.op(OpCode::Dot4AddI8Packed, T, {Sum, C.CreateXor(A, Minus128), B});
  return C.CreateSub(
      Sum, C.op(OpCode::Dot4AddI8Packed, T, {C.getInt32(0), Minus128, B}));
}
