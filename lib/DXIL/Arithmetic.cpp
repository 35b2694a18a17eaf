#include "DXIL/Arithmetic.h"
#include "DXIL/ArithmeticKernels.h"

#include <functional>

using namespace llvm;
using namespace dxc;
using namespace dxc::kernels;

using Details = Operation::Details;
/// Booleans and counts are words too.
using Word = uint32_t;

template <typename Real> static constexpr double SmallestNormal = 0x1p-14;
template <> constexpr double SmallestNormal<float> = 0x1p-126;
template <> constexpr double SmallestNormal<double> = 0x1p-1022;

/// Calls \p F with a value of the C++ type that holds the float type \p T.
template <typename Function> static TypedKernel withReal(Type *T, Function F) {
  if (T->isHalfTy())
    return F(Half(0));
  if (T->isFloatTy())
    return F(0.0F);
  return T->isDoubleTy() ? F(0.0) : TypedKernel();
}

/// Likewise for an integer type, which is given as unsigned.
template <typename Function>
static TypedKernel withInteger(Type *T, Function F) {
  if (!T->isIntegerTy() || T->getIntegerBitWidth() > 64)
    return {};
  return T->getIntegerBitWidth() > 32 ? F(UINT64_C(0)) : F(UINT32_C(0));
}

template <typename Real> static Real addProduct(Real A, Real B, Real Sum) {
  // Its own statement, or the compiler might fuse it.
  Real Product = A * B;
  return Product + Sum;
}

/// A NaN gives way to the other operand, and -0 is below +0.
template <typename Real> static Real maximum(Real A, Real B) {
  return A > B || std::isnan(double(B)) || (A == B && std::signbit(double(B)))
             ? A
             : B;
}

template <typename Real> static Real minimum(Real A, Real B) {
  return A < B || std::isnan(double(B)) || (A == B && std::signbit(double(A)))
             ? A
             : B;
}

template <typename Real> static double getFraction(double X) {
  // Just below zero the difference rounds up, but frac stays below 1.
  constexpr double Last = std::is_same_v<Real, Half>    ? 1 - 0x1p-11
                          : std::is_same_v<Real, float> ? 1 - 0x1p-24
                                                        : 1 - 0x1p-53;
  return std::min(X - std::floor(X), Last);
}

template <typename Real> static TypedKernel findRealOp(OpCode Code) {
  using R = Real;
  switch (Code) {
  case OpCode::FAbs:
    return kernel<R, R>([](double X) { return std::fabs(X); });
  case OpCode::Saturate:
    return kernel<R, R>([](R X) { return X > 0 ? X < 1 ? X : R(1) : R(0); });
  case OpCode::IsNaN:
    return kernel<Word, R>([](double X) { return std::isnan(X); });
  case OpCode::IsInf:
    return kernel<Word, R>([](double X) { return std::isinf(X); });
  case OpCode::IsFinite:
    return kernel<Word, R>([](double X) { return std::isfinite(X); });
  case OpCode::IsNormal:
    return kernel<Word, R>([](double X) {
      return std::isfinite(X) && std::fabs(X) >= SmallestNormal<R>;
    });
  case OpCode::Cos:
    return kernel<R, R>([](double X) { return std::cos(X); });
  case OpCode::Sin:
    return kernel<R, R>([](double X) { return std::sin(X); });
  case OpCode::Tan:
    return kernel<R, R>([](double X) { return std::tan(X); });
  case OpCode::Acos:
    return kernel<R, R>([](double X) { return std::acos(X); });
  case OpCode::Asin:
    return kernel<R, R>([](double X) { return std::asin(X); });
  case OpCode::Atan:
    return kernel<R, R>([](double X) { return std::atan(X); });
  case OpCode::Hcos:
    return kernel<R, R>([](double X) { return std::cosh(X); });
  case OpCode::Hsin:
    return kernel<R, R>([](double X) { return std::sinh(X); });
  case OpCode::Htan:
    return kernel<R, R>([](double X) { return std::tanh(X); });
  case OpCode::Exp:
    return kernel<R, R>([](double X) { return std::exp2(X); });
  case OpCode::Log:
    return kernel<R, R>([](double X) { return std::log2(X); });
  case OpCode::Frc:
    return kernel<R, R>([](double X) { return getFraction<R>(X); });
  case OpCode::Sqrt:
    return kernel<R, R>([](double X) { return std::sqrt(X); });
  case OpCode::Rsqrt:
    return kernel<R, R>([](double X) { return 1 / std::sqrt(X); });
  case OpCode::Round_ne:
    return kernel<R, R>([](double X) { return std::rint(X); });
  case OpCode::Round_ni:
    return kernel<R, R>([](double X) { return std::floor(X); });
  case OpCode::Round_pi:
    return kernel<R, R>([](double X) { return std::ceil(X); });
  case OpCode::Round_z:
    return kernel<R, R>([](double X) { return std::trunc(X); });
  case OpCode::FMax:
    return kernel<R, R, R>([](R A, R B) { return maximum(A, B); });
  case OpCode::FMin:
    return kernel<R, R, R>([](R A, R B) { return minimum(A, B); });
  case OpCode::FMad:
    return kernel<R, R, R, R>(
        [](R A, R B, R C) { return addProduct(A, B, C); });
  case OpCode::Fma:
    return kernel<R, R, R, R>(
        [](double A, double B, double C) { return std::fma(A, B, C); });
  case OpCode::Dot2:
    return kernel<R, R, R, R, R>(
        [](R AX, R AY, R BX, R BY) { return addProduct(AY, BY, AX * BX); });
  case OpCode::Dot3:
    return kernel<R, R, R, R, R, R, R>([](R AX, R AY, R AZ, R BX, R BY, R BZ) {
      return addProduct(AZ, BZ, addProduct(AY, BY, AX * BX));
    });
  case OpCode::Dot4:
    return kernel<R, R, R, R, R, R, R, R, R>(
        [](R AX, R AY, R AZ, R AW, R BX, R BY, R BZ, R BW) {
          return addProduct(AW, BW,
                            addProduct(AZ, BZ, addProduct(AY, BY, AX * BX)));
        });
  default:
    return {};
  }
}

/// From the top of \p Width bits.
static Word findFirstFromTop(uint64_t X, unsigned Width) {
  return X ? Width - bit_width(X) : UINT32_MAX;
}

template <typename Unsigned> static TypedKernel findIntegerOp(OpCode Code) {
  using U = Unsigned;
  using S = std::make_signed_t<U>;
  switch (Code) {
  case OpCode::Bfrev:
    return withDetails<U, U>([](Details Numbers, U X) {
      return reverseBits(X) >> (sizeof(U) * 8 - Numbers.OperandBits);
    });
  case OpCode::Countbits:
    return kernel<Word, U>([](U X) { return popcount(X); });
  case OpCode::FirstbitLo:
    return kernel<Word, U>([](U X) { return X ? countr_zero(X) : -1; });
  case OpCode::FirstbitHi:
    return withDetails<Word, U>([](Details Numbers, U X) {
      return findFirstFromTop(X, Numbers.OperandBits);
    });
  case OpCode::FirstbitSHi:
    return withDetails<Word, S>([](Details Numbers, S X) {
      return findFirstFromTop(X < 0 ? ~X : X, Numbers.OperandBits);
    });
  case OpCode::IMax:
    return kernel<U, S, S>([](S A, S B) { return std::max(A, B); });
  case OpCode::IMin:
    return kernel<U, S, S>([](S A, S B) { return std::min(A, B); });
  case OpCode::UMax:
    return kernel<U, U, U>([](U A, U B) { return std::max(A, B); });
  case OpCode::UMin:
    return kernel<U, U, U>([](U A, U B) { return std::min(A, B); });
  case OpCode::IMad:
  case OpCode::UMad:
    return kernel<U, U, U, U>([](U A, U B, U C) { return A * B + C; });
  default:
    return {};
  }
}

/// The width and the offset count modulo 32, and a field ends with the word.
static Word getFieldMask(Word Width, Word Offset) {
  return maskTrailingOnes<Word>(Width % 32) << Offset % 32;
}

static Word getField(Word Width, Word Offset, Word X, bool IsSigned) {
  Word Mask = getFieldMask(Width, Offset), Field = (X & Mask) >> Offset % 32;
  return IsSigned && Mask ? SignExtend32(Field, popcount(Mask)) : Field;
}

static int32_t getByte(Word X, unsigned I, bool IsSigned) {
  return int32_t(getField(8, 8 * I, X, IsSigned));
}

static Word addByteProducts(Word Sum, Word A, Word B, bool IsSigned) {
  for (unsigned I = 0; I != 4; ++I)
    Sum += getByte(A, I, IsSigned) * getByte(B, I, IsSigned);
  return Sum;
}

static Word addMaskedDifferences(Word Reference, Word Source, Word Sum) {
  for (unsigned I = 0; I != 4; ++I)
    if (int32_t Byte = getByte(Reference, I, false))
      Sum += std::abs(Byte - getByte(Source, I, false));
  return Sum;
}

static Word packByte(Word Mode, int32_t X) {
  enum { Truncate, ClampUnsigned, ClampSigned };
  return uint8_t(Mode == ClampUnsigned ? std::clamp(X, 0, 255)
                 : Mode == ClampSigned ? std::clamp(X, -128, 127)
                                       : X);
}

template <unsigned Position> static TypedKernel unpackByte() {
  return kernel<Word, Word, Word>(
      [](Word IsSigned, Word X) { return getByte(X, Position, IsSigned); });
}

template <typename Unsigned> static TypedKernel divide() {
  using U = Unsigned;
  return kernel<U, U, U>([](U A, U B) { return B ? A / B : ~U(0); });
}

template <typename Unsigned> static TypedKernel takeRemainder() {
  using U = Unsigned;
  return kernel<U, U, U>([](U A, U B) { return B ? A % B : ~U(0); });
}

/// Drops the fraction. A NaN gives zero, and too large a value the limit.
template <typename Integer, typename Real> static TypedKernel saturate() {
  return withDetails<Integer, Real>([](Details Numbers, double X) -> Integer {
    constexpr bool IsSigned = std::is_signed_v<Integer>;
    Integer Least = IsSigned ? minIntN(Numbers.ResultBits) : 0;
    Integer Most =
        IsSigned ? maxIntN(Numbers.ResultBits) : maxUIntN(Numbers.ResultBits);
    if (std::isnan(X))
      return 0;
    return X <= double(Least) ? Least : X >= double(Most) ? Most : Integer(X);
  });
}

template <typename To, typename From> static TypedKernel convert() {
  return kernel<To, From>([](From X) { return X; });
}

/// The ops whose result is a struct.
static TypedKernel findMember(OpCode Code, unsigned Member) {
  using W = Word;
  switch (Code) {
  case OpCode::IMul:
  case OpCode::UMul:
    if (Member == 1)
      return kernel<W, W, W>(std::multiplies<>());
    if (Code == OpCode::UMul)
      return kernel<W, W, W>([](uint64_t A, W B) { return A * B >> 32; });
    return kernel<W, int32_t, int32_t>(
        [](int64_t A, int64_t B) { return A * B >> 32; });
  case OpCode::UDiv:
    return Member == 0 ? divide<W>() : takeRemainder<W>();
  case OpCode::UAddc:
    return Member == 0 ? kernel<W, W, W>(std::plus<>())
                       : kernel<W, W, W>([](W A, W B) { return A + B < A; });
  case OpCode::USubb:
    return Member == 0 ? kernel<W, W, W>(std::minus<>())
                       : kernel<W, W, W>(std::less<>());
  case OpCode::SplitDouble:
    return Member == 0
               ? convert<W, uint64_t>()
               : kernel<W, uint64_t>([](uint64_t X) { return X >> 32; });
  case OpCode::Unpack4x8:
    return std::array{unpackByte<0>, unpackByte<1>, unpackByte<2>,
                      unpackByte<3>}[Member % 4]();
  default:
    return {};
  }
}

/// The ops that have no choice of types, or none that changes their rows.
static TypedKernel findFixedOp(OpCode Code) {
  using W = Word;
  using S = int32_t;
  switch (Code) {
  case OpCode::Msad:
    return kernel<W, W, W, W>(
        [](W A, W B, W C) { return addMaskedDifferences(A, B, C); });
  case OpCode::Ibfe:
    return kernel<W, W, W, W>([](W Width, W Offset, W X) {
      return getField(Width, Offset, X, true);
    });
  case OpCode::Ubfe:
    return kernel<W, W, W, W>([](W Width, W Offset, W X) {
      return getField(Width, Offset, X, false);
    });
  case OpCode::Bfi:
    return kernel<W, W, W, W, W>([](W Width, W Offset, W Field, W X) {
      W Mask = getFieldMask(Width, Offset);
      return (Field << Offset % 32 & Mask) | (X & ~Mask);
    });
  case OpCode::MakeDouble:
    return kernel<uint64_t, W, W>(
        [](W Low, W High) { return Make_64(High, Low); });
  case OpCode::BitcastI16toF16:
  case OpCode::BitcastF16toI16:
  case OpCode::BitcastI32toF32:
  case OpCode::BitcastF32toI32:
    return convert<W, W>();
  case OpCode::BitcastI64toF64:
  case OpCode::BitcastF64toI64:
    return convert<uint64_t, uint64_t>();
  case OpCode::LegacyF32ToF16:
    return kernel<W, float>(
        [](float X) { return HalfFormat.encode(X, Rounding::TowardZero); });
  case OpCode::LegacyF16ToF32:
    return convert<float, Half>();
  case OpCode::LegacyDoubleToFloat:
    return convert<float, double>();
  case OpCode::LegacyDoubleToSInt32:
    return saturate<S, double>();
  case OpCode::LegacyDoubleToUInt32:
    return saturate<W, double>();
  case OpCode::Dot2AddHalf:
    return kernel<float, float, Half, Half, Half, Half>(
        [](float Sum, Half AX, Half AY, Half BX, Half BY) {
          return addProduct<float>(AY, BY, addProduct<float>(AX, BX, Sum));
        });
  case OpCode::Dot4AddI8Packed:
    return kernel<W, W, W, W>(
        [](W Sum, W A, W B) { return addByteProducts(Sum, A, B, true); });
  case OpCode::Dot4AddU8Packed:
    return kernel<W, W, W, W>(
        [](W Sum, W A, W B) { return addByteProducts(Sum, A, B, false); });
  case OpCode::Pack4x8:
    return kernel<W, W, S, S, S, S>([](W Mode, S A, S B, S C, S D) {
      return packByte(Mode, A) | packByte(Mode, B) << 8 |
             packByte(Mode, C) << 16 | packByte(Mode, D) << 24;
    });
  default:
    return {};
  }
}

template <typename Real> static TypedKernel findRealOperator(unsigned Opcode) {
  using R = Real;
  // A double is exact enough that rounding it again to a half does no harm.
  using Wide = std::conditional_t<std::is_same_v<R, Half>, double, R>;
  switch (Opcode) {
  case Instruction::FNeg:
    return kernel<R, R>(std::negate<Wide>());
  case Instruction::FAdd:
    return kernel<R, R, R>(std::plus<Wide>());
  case Instruction::FSub:
    return kernel<R, R, R>(std::minus<Wide>());
  case Instruction::FMul:
    return kernel<R, R, R>(std::multiplies<Wide>());
  case Instruction::FDiv:
    return kernel<R, R, R>(std::divides<Wide>());
  case Instruction::FRem:
    return kernel<R, R, R>([](double A, double B) { return std::fmod(A, B); });
  default:
    return {};
  }
}

/// Only the low bits of a shift's count matter.
template <typename Unsigned>
static unsigned limitShift(Details Numbers, Unsigned Count) {
  return Count & (bit_ceil(unsigned(Numbers.OperandBits)) - 1);
}

template <typename Unsigned>
static TypedKernel findIntegerOperator(unsigned Opcode) {
  using U = Unsigned;
  using S = std::make_signed_t<U>;
  switch (Opcode) {
  case Instruction::Add:
    return kernel<U, U, U>(std::plus<>());
  case Instruction::Sub:
    return kernel<U, U, U>(std::minus<>());
  case Instruction::Mul:
    return kernel<U, U, U>(std::multiplies<>());
  case Instruction::And:
    return kernel<U, U, U>(std::bit_and<>());
  case Instruction::Or:
    return kernel<U, U, U>(std::bit_or<>());
  case Instruction::Xor:
    return kernel<U, U, U>(std::bit_xor<>());
  case Instruction::UDiv:
    return divide<U>();
  case Instruction::URem:
    return takeRemainder<U>();
  case Instruction::SDiv:
    return kernel<U, S, S>([](S A, S B) {
      return B == 0 ? ~U(0) : B == -1 ? -U(A) : U(A / B);
    });
  case Instruction::SRem:
    return kernel<U, S, S>([](S A, S B) {
      return B == 0 ? -1 : B == -1 ? 0 : A % B;
    });
  case Instruction::Shl:
    return withDetails<U, U, U>(
        [](Details Numbers, U A, U B) { return A << limitShift(Numbers, B); });
  case Instruction::LShr:
    return withDetails<U, U, U>(
        [](Details Numbers, U A, U B) { return A >> limitShift(Numbers, B); });
  case Instruction::AShr:
    return withDetails<U, S, U>(
        [](Details Numbers, S A, U B) { return A >> limitShift(Numbers, B); });
  default:
    return {};
  }
}

static TypedKernel findCast(unsigned Opcode, Type *Source, Type *Result) {
  if (Source->isFloatingPointTy())
    return withReal(Source, [&](auto Real) {
      using From = decltype(Real);
      if (Opcode == Instruction::FPTrunc || Opcode == Instruction::FPExt)
        return withReal(Result,
                        [](auto To) { return convert<decltype(To), From>(); });
      return withInteger(Result, [&](auto Integer) {
        using To = decltype(Integer);
        return Opcode == Instruction::FPToUI ? saturate<To, From>()
               : Opcode == Instruction::FPToSI
                   ? saturate<std::make_signed_t<To>, From>()
                   : TypedKernel();
      });
    });
  return withInteger(Source, [&](auto Integer) {
    using From = decltype(Integer);
    auto Convert = [&](auto To) {
      return Opcode == Instruction::SExt || Opcode == Instruction::SIToFP
                 ? convert<decltype(To), std::make_signed_t<From>>()
                 : convert<decltype(To), From>();
    };
    return Opcode == Instruction::SIToFP || Opcode == Instruction::UIToFP
               ? withReal(Result, Convert)
               : withInteger(Result, Convert);
  });
}

/// A predicate on floats has a bit for each way that they can compare.
template <typename Real, unsigned Test> static TypedKernel compareReals() {
  return kernel<Word, Real, Real>([](Real A, Real B) {
    return ((Test & CmpInst::FCMP_OEQ) && A == B) ||
           ((Test & CmpInst::FCMP_OGT) && A > B) ||
           ((Test & CmpInst::FCMP_OLT) && A < B) ||
           ((Test & CmpInst::FCMP_UNO) && !(A >= B) && !(A < B));
  });
}

template <typename Real, size_t... Tests>
static TypedKernel findRealComparison(CmpInst::Predicate Test,
                                      std::index_sequence<Tests...>) {
  return std::array{compareReals<Real, Tests>...}[Test]();
}

template <typename Integer>
static TypedKernel findIntegerComparison(CmpInst::Predicate Test) {
  using T = Integer;
  if (ICmpInst::isGT(Test))
    return kernel<Word, T, T>(std::greater<>());
  if (ICmpInst::isGE(Test))
    return kernel<Word, T, T>(std::greater_equal<>());
  if (ICmpInst::isLT(Test))
    return kernel<Word, T, T>(std::less<>());
  if (ICmpInst::isLE(Test))
    return kernel<Word, T, T>(std::less_equal<>());
  return Test == CmpInst::ICMP_EQ ? kernel<Word, T, T>(std::equal_to<>())
                                  : kernel<Word, T, T>(std::not_equal_to<>());
}

/// Nothing unless \p Found reads and writes the rows that these types have.
static std::optional<Operation> bind(const TypedKernel &Found,
                                     ArrayRef<Type *> Operands, Type *Result) {
  auto Fits = [](Type *T, bool IsWide) {
    unsigned Bits = T->getScalarSizeInBits();
    return !T->isVectorTy() && Bits && Bits <= 64 && (Bits > 32) == IsWide;
  };
  if (!Found.Run || !Fits(Result, Found.HasWideResult) ||
      !all_of_zip(Operands, Found.HasWideOperand, Fits))
    return std::nullopt;
  return Operation(Found.Run, {uint8_t(Operands.back()->getScalarSizeInBits()),
                               uint8_t(Result->getScalarSizeInBits())});
}

std::optional<Operation> Operation::forOp(OpCode Code,
                                          ArrayRef<Type *> Operands,
                                          Type *Result, unsigned Member) {
  if (Operands.empty())
    return std::nullopt;
  TypedKernel Found = withReal(Operands.back(), [&](auto Real) {
    return findRealOp<decltype(Real)>(Code);
  });
  if (!Found.Run)
    Found = withInteger(Operands.back(), [&](auto Integer) {
      return findIntegerOp<decltype(Integer)>(Code);
    });
  if (!Found.Run)
    Found = findFixedOp(Code);
  if (!Found.Run)
    Found = findMember(Code, Member);
  return bind(Found, Operands, Result);
}

std::optional<Operation>
Operation::forInstruction(unsigned Opcode, Type *Operand, Type *Result) {
  if (Instruction::isCast(Opcode))
    return bind(findCast(Opcode, Operand, Result), Operand, Result);
  TypedKernel Found =
      Operand->isIntegerTy()
          ? withInteger(Operand,
                        [&](auto Integer) {
                          return findIntegerOperator<decltype(Integer)>(Opcode);
                        })
          : withReal(Operand, [&](auto Real) {
              return findRealOperator<decltype(Real)>(Opcode);
            });
  SmallVector<Type *, 2> Operands(Instruction::isBinaryOp(Opcode) ? 2 : 1,
                                  Operand);
  return bind(Found, Operands, Result);
}

std::optional<Operation> Operation::forComparison(CmpInst::Predicate Test,
                                                  Type *Operand) {
  TypedKernel Found;
  if (CmpInst::isFPPredicate(Test))
    Found = withReal(Operand, [&](auto Real) {
      return findRealComparison<decltype(Real)>(
          Test, std::make_index_sequence<CmpInst::LAST_FCMP_PREDICATE + 1>());
    });
  else
    Found = withInteger(Operand, [&](auto Integer) {
      using U = decltype(Integer);
      return CmpInst::isSigned(Test)
                 ? findIntegerComparison<std::make_signed_t<U>>(Test)
                 : findIntegerComparison<U>(Test);
    });
  return bind(Found, {Operand, Operand},
              Type::getInt1Ty(Operand->getContext()));
}

Operation Operation::flushing() const {
  constexpr uint32_t AllButSign = INT32_MAX;
  return {Run, {Numbers.OperandBits, Numbers.ResultBits, AllButSign}};
}

Operation Operation::forFlushing() {
  auto Flush = [](Details Numbers, Word X) { return flush(X, Numbers); };
  return Operation(withDetails<Word, Word>(Flush).Run, {32, 32}).flushing();
}

uint64_t Operation::evaluate(ArrayRef<uint64_t> Operands) const {
  assert(Operands.size() <= MaxOperands && "no operation has so many");
  uint32_t Words[MaxOperands][2], Result[2] = {};
  const uint32_t *Rows[MaxOperands];
  for (auto [I, Bits] : enumerate(Operands)) {
    Words[I][0] = Lo_32(Bits);
    Words[I][1] = Hi_32(Bits);
    Rows[I] = Words[I];
  }
  apply(Result, Rows, 1);
  return Make_64(Result[1], Result[0]);
}
