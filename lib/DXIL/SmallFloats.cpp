#include "DXIL/SmallFloats.h"

#include "llvm/ADT/bit.h"

#include <algorithm>
#include <cassert>
#include <cmath>

using namespace llvm;
using namespace dxc;

constexpr int DoubleFractionBits = 52, DoubleBias = 1023;

static double getPowerOfTwo(int Exponent) {
  return bit_cast<double>(uint64_t(Exponent + DoubleBias)
                          << DoubleFractionBits);
}

double FloatFormat::decode(uint32_t Bits) const {
  uint32_t ImplicitBit = 1U << FractionBits;
  uint32_t LastExponent = (1U << ExponentBits) - 1;
  uint32_t Fraction = Bits & (ImplicitBit - 1);
  uint32_t Exponent = Bits >> FractionBits & LastExponent;
  int Scale = int(std::max(Exponent, 1U) - LastExponent / 2 - FractionBits);
  double Value =
      (Exponent ? ImplicitBit + Fraction : Fraction) * getPowerOfTwo(Scale);
  if (Exponent == LastExponent && (HasInfinity || Fraction == ImplicitBit - 1))
    Value = Fraction ? NAN : INFINITY;
  return Bits >> (ExponentBits + FractionBits) & 1 ? -Value : Value;
}

uint32_t FloatFormat::encode(double Value, Rounding Mode) const {
  uint32_t ImplicitBit = 1U << FractionBits;
  uint32_t LastExponent = (1U << ExponentBits) - 1;
  uint32_t Infinity = LastExponent << FractionBits;
  uint32_t QuietNaN =
      Infinity | (HasInfinity ? ImplicitBit / 2 : ImplicitBit - 1);
  if (std::isnan(Value))
    return QuietNaN;

  double Magnitude = std::fabs(Value);
  int Bias = int(LastExponent / 2);
  int Exponent = std::max(
      int(bit_cast<uint64_t>(Magnitude) >> DoubleFractionBits) - DoubleBias,
      1 - Bias);
  uint32_t Bits = UINT32_MAX;
  if (Exponent <= Bias + 1) {
    double Scaled = Magnitude * getPowerOfTwo(int(FractionBits) - Exponent);
    auto Whole = uint32_t(Scaled);
    double Rest = Scaled - Whole;
    if (Mode == Rounding::NearestEven)
      Whole += Rest > 0.5 || (Rest == 0.5 && Whole % 2);
    // The leading one, or a carry out of the fraction, adds to the exponent.
    Bits = (uint32_t(Exponent + Bias - 1) << FractionBits) + Whole;
  }
  bool MayOverflow = Mode == Rounding::NearestEven || std::isinf(Value);
  uint32_t LargestFinite = (HasInfinity ? Infinity : QuietNaN) - 1;
  uint32_t Largest = HasInfinity && MayOverflow ? Infinity : LargestFinite;
  return uint32_t(std::signbit(Value)) << (ExponentBits + FractionBits) |
         std::min(Bits, Largest);
}

double dxc::decodeReal(uint64_t Bits, unsigned Width) {
  assert((Width == 16 || Width == 32 || Width == 64) && "no float of DXIL's");
  if (Width == 16)
    return HalfFormat.decode(Bits);
  return Width == 32 ? bit_cast<float>(uint32_t(Bits)) : bit_cast<double>(Bits);
}

uint64_t dxc::encodeReal(double Value, unsigned Width) {
  assert((Width == 16 || Width == 32 || Width == 64) && "no float of DXIL's");
  if (Width == 16)
    return HalfFormat.encode(Value);
  return Width == 32 ? bit_cast<uint32_t>(float(Value))
                     : bit_cast<uint64_t>(Value);
}
