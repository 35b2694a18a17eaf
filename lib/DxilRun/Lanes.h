// Sets of the lanes of a wave, and what one lane holds.
#ifndef DXC_LIB_DXILRUN_LANES_H
#define DXC_LIB_DXILRUN_LANES_H

#include "llvm/ADT/bit.h"

#include <cstdint>

namespace dxc::run {

constexpr unsigned MinWaveSize = 4, MaxWaveSize = 128;

/// Iterating gives the numbers of its lanes, lowest first.
class LaneMask {
public:
  LaneMask() = default;
  LaneMask(uint64_t Low, uint64_t High) : Low(Low), High(High) {}

  static LaneMask only(unsigned Lane) {
    uint64_t Bit = uint64_t(1) << (Lane % 64);
    return Lane < 64 ? LaneMask(Bit, 0) : LaneMask(0, Bit);
  }
  static LaneMask quadOf(unsigned Lane) {
    return below(Lane / 4 * 4 + 4) & ~below(Lane / 4 * 4);
  }
  /// The lanes below \p Count.
  static LaneMask below(unsigned Count) {
    if (Count >= MaxWaveSize)
      return ~LaneMask();
    uint64_t Part = (uint64_t(1) << (Count % 64)) - 1;
    return Count < 64 ? LaneMask(Part, 0) : LaneMask(UINT64_MAX, Part);
  }

  explicit operator bool() const { return Low | High; }
  bool has(unsigned Lane) const {
    return (Lane < 64 ? Low : High) >> (Lane % 64) & 1;
  }
  void set(unsigned Lane, bool Value = true) {
    // Most calls change nothing.
    if (has(Lane) != Value)
      (Lane < 64 ? Low : High) ^= uint64_t(1) << (Lane % 64);
  }
  unsigned count() const { return llvm::popcount(Low) + llvm::popcount(High); }
  /// MaxWaveSize if there is none.
  unsigned first() const {
    return Low ? llvm::countr_zero(Low) : 64 + llvm::countr_zero(High);
  }
  /// The bits of 32 lanes, as in a ballot.
  uint32_t word(unsigned I) const { return (I < 2 ? Low : High) >> I % 2 * 32; }

  LaneMask operator~() const { return {~Low, ~High}; }
  LaneMask operator&(LaneMask R) const { return {Low & R.Low, High & R.High}; }
  LaneMask operator|(LaneMask R) const { return {Low | R.Low, High | R.High}; }
  LaneMask &operator&=(LaneMask R) { return *this = *this & R; }
  LaneMask &operator|=(LaneMask R) { return *this = *this | R; }
  bool operator==(LaneMask R) const { return Low == R.Low && High == R.High; }
  bool operator!=(LaneMask R) const { return !(*this == R); }

  // A mask is its own iterator: it stands at its first lane.
  LaneMask begin() const { return *this; }
  LaneMask end() const { return {}; }
  unsigned operator*() const { return first(); }
  LaneMask &operator++() {
    uint64_t &Part = Low ? Low : High;
    Part &= Part - 1;
    return *this;
  }

private:
  uint64_t Low = 0, High = 0;
};

/// A number, or a handle, a pointer or another object. A narrow one has zeros
/// in its high bits.
struct Scalar {
  uint64_t Bits = 0;
  bool IsUndefined = false;

  static Scalar undefined() { return {0, true}; }
};

} // namespace dxc::run

#endif
