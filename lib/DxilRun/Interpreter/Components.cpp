#include "DxilRun/Interpreter/Components.h"

#include "DXIL/SmallFloats.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static const FloatFormat *findSmallFormat(ComponentType T) {
  switch (T) {
  case ComponentType::F8E4M3FN:
    return &E4M3Format;
  case ComponentType::F8E5M2:
    return &E5M2Format;
  case ComponentType::BFloat16:
    return &BFloat16Format;
  default:
    return nullptr;
  }
}

static double decode(uint64_t Bits, ComponentType T) {
  const FloatFormat *Small = findSmallFormat(T);
  return Small ? Small->decode(Bits) : decodeReal(Bits, getBits(T));
}

static uint64_t encode(double Value, ComponentType T) {
  const FloatFormat *Small = findSmallFormat(T);
  return Small ? Small->encode(Value)
               : encodeReal(std::isnan(Value) ? NAN : Value, getBits(T));
}

static uint64_t saturate(bool IsNegative, uint64_t Magnitude, ComponentType T) {
  unsigned Bits = getBits(T);
  if (!isSignedInteger(T))
    return IsNegative ? 0 : std::min(Magnitude, maxUIntN(Bits));
  Magnitude = std::min(Magnitude, uint64_t(maxIntN(Bits)) + IsNegative);
  return (IsNegative ? -Magnitude : Magnitude) & maxUIntN(Bits);
}

Scalar run::convert(Scalar Value, ComponentType From, ComponentType To) {
  if (From == To || Value.IsUndefined)
    return Value;
  if (isFloatComponent(From)) {
    double Real = decode(Value.Bits, From);
    if (isFloatComponent(To))
      return {encode(Real, To)};
    double Whole = std::isnan(Real) ? 0 : std::rint(std::fabs(Real));
    return {
        saturate(Real < 0, Whole < 0x1p64 ? uint64_t(Whole) : UINT64_MAX, To)};
  }
  int64_t Signed = SignExtend64(Value.Bits, getBits(From));
  bool IsNegative = isSignedInteger(From) && Signed < 0;
  uint64_t Magnitude = IsNegative ? -uint64_t(Signed) : Value.Bits;
  if (!isFloatComponent(To))
    return {saturate(IsNegative, Magnitude, To)};
  // The bits that a double would round away count as one, so that the number
  // is rounded only once.
  constexpr uint64_t Lost = 0x7FF;
  if (To != ComponentType::F64 && Magnitude >> 53 && Magnitude & Lost)
    Magnitude = (Magnitude & ~Lost) | (Lost + 1);
  return {encode(IsNegative ? -double(Magnitude) : double(Magnitude), To)};
}

Components run::convert(Components List, ComponentType From, ComponentType To) {
  for (Scalar &Each : List)
    Each = convert(Each, From, To);
  return List;
}

Scalar run::add(Scalar Left, Scalar Right, ComponentType T) {
  return {isFloatComponent(T)
              ? encode(decode(Left.Bits, T) + decode(Right.Bits, T), T)
              : (Left.Bits + Right.Bits) & maxUIntN(getBits(T)),
          Left.IsUndefined || Right.IsUndefined};
}

ComponentType run::guessType(const Type *T, ComponentType Partner) {
  bool IsUnsigned = !isFloatComponent(Partner) && !isSignedInteger(Partner) &&
                    T->getScalarSizeInBits() <= getBits(Partner);
  return getComponentType(T, !IsUnsigned);
}

Components run::readVector(Values Vector, unsigned Lane, ComponentType T,
                           size_t Count) {
  unsigned Packed = getComponentsPerScalar(T), Bits = getBits(T);
  Components List(Count, Scalar::undefined());
  for (size_t I = 0; I != Count && I / Packed < Vector.size(); ++I) {
    Scalar Own = Vector.get(Lane, I / Packed);
    List[I] = Packed == 1
                  ? convert(Own, guessType(Vector.type(), T), T)
                  : Scalar{Own.Bits >> I % Packed * Bits & maxUIntN(Bits),
                           Own.IsUndefined};
  }
  return List;
}

void run::writeVector(Values Vector, unsigned Lane, ComponentType T,
                      const Components &List) {
  unsigned Packed = getComponentsPerScalar(T);
  for (unsigned I = 0; I != Vector.size(); ++I) {
    Scalar Own{0, I * Packed >= List.size()};
    for (unsigned K = 0; K != Packed && I * Packed + K < List.size(); ++K) {
      Own.Bits |= List[I * Packed + K].Bits << K * getBits(T);
      Own.IsUndefined |= List[I * Packed + K].IsUndefined;
    }
    Vector.set(Lane,
               Packed == 1 ? convert(Own, T, guessType(Vector.type(), T)) : Own,
               I);
  }
}

ProductSums::ProductSums(ComponentType Left, ComponentType Right,
                         ComponentType Result)
    : Result(Result) {
  using T = ComponentType;
  T All[] = {Left, Right, Result};
  bool IsWide = any_of(All, [](T Each) { return getBits(Each) == 64; });
  bool IsSigned = getBits(Result) == (IsWide ? 64 : 32)
                      ? isSignedInteger(Result)
                      : any_of(All, isSignedInteger);
  if (any_of(All, isFloatComponent))
    Working = is_contained(All, T::F64) ? T::F64 : T::F32;
  else if (IsWide)
    Working = IsSigned ? T::I64 : T::U64;
  else
    Working = IsSigned ? T::I32 : T::U32;
}

Components ProductSums::widen(Components List, ComponentType From) const {
  if (isFloatComponent(Working))
    return convert(std::move(List), From, Working);
  if (isSignedInteger(From))
    for (Scalar &Each : List)
      Each.Bits = SignExtend64(Each.Bits, getBits(From));
  return List;
}

template <typename Number, typename Bits>
static Scalar addProducts(Scalar Sum, const Scalar *Left, const Scalar *Right,
                          size_t Count, size_t RightStride) {
  auto Get = [](Scalar From) { return bit_cast<Number>(Bits(From.Bits)); };
  Number Total = Get(Sum);
  for (size_t I = 0; I != Count; ++I) {
    Scalar A = Left[I], B = Right[I * RightStride];
    Number Product = Get(A) * Get(B);
    Total += Product;
    Sum.IsUndefined |= A.IsUndefined || B.IsUndefined;
  }
  if constexpr (std::is_floating_point_v<Number>)
    Total = std::isnan(Total) ? NAN : Total;
  return {bit_cast<Bits>(Total), Sum.IsUndefined};
}

Scalar ProductSums::sum(Scalar Start, const Scalar *Left, const Scalar *Right,
                        size_t Count, size_t RightStride) const {
  auto *Add = Working == ComponentType::F32   ? addProducts<float, uint32_t>
              : Working == ComponentType::F64 ? addProducts<double, uint64_t>
              : getBits(Working) == 32        ? addProducts<uint32_t, uint32_t>
                                              : addProducts<uint64_t, uint64_t>;
  return convert(Add(Start, Left, Right, Count, RightStride), Working, Result);
}

Scalar ProductSums::product(Scalar Left, Scalar Right) const {
  // Only a negative zero leaves the sign of a zero product as it is.
  Scalar Zero{isFloatComponent(Working) ? encode(-0.0, Working) : 0};
  return sum(Zero, &Left, &Right, 1);
}
