// Floats of any width as bits. APFloat does the same, but too slowly for an
// interpreter.
#ifndef DXC_LIB_DXIL_SMALLFLOATS_H
#define DXC_LIB_DXIL_SMALLFLOATS_H

#include <cstdint>

namespace dxc {

enum class Rounding : uint8_t { NearestEven, TowardZero };

/// A binary format that is narrower than a float, with its sign on top.
struct FloatFormat {
  unsigned ExponentBits, FractionBits;
  /// If not, the last exponent has numbers too, and all ones is the only NaN.
  /// Too large a value then becomes the largest.
  bool HasInfinity = true;

  double decode(uint32_t Bits) const;
  uint32_t encode(double Value, Rounding Mode = Rounding::NearestEven) const;
};

constexpr FloatFormat HalfFormat = {5, 10}, BFloat16Format = {8, 7},
                      E4M3Format = {4, 3, false}, E5M2Format = {5, 2};

/// For a half, a float or a double, as \p Width is 16, 32 or 64.
double decodeReal(uint64_t Bits, unsigned Width);
uint64_t encodeReal(double Value, unsigned Width);

} // namespace dxc

#endif
