#include "DxilRun/Compare/Inputs.h"

#include "DXIL/SmallFloats.h"

#include "llvm/Support/xxhash.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

Key::Key(StringRef Name) : Bits(xxh3_64bits(Name)) {}

template <typename T> static T pick(Key Dice, std::initializer_list<T> All) {
  return All.begin()[Dice.below(All.size())];
}

Style::Style(uint64_t Seed) {
  // The lengths share no factor, so that seeds in a row mix them all.
  static constexpr uint32_t Ranges[] = {3, 8, 16, 4, 64, 8, 1000};
  static constexpr std::pair<double, double> Reals[] = {
      {-40, 40}, {0, 1}, {-1, 1}, {0, 3}, {-4, 4}};
  static constexpr double Shares[] = {0.3, 0.02, 0.1};
  IntegerRange = Ranges[Seed % std::size(Ranges)];
  std::tie(LeastReal, MostReal) = Reals[Seed % std::size(Reals)];
  EdgeShare = Shares[Seed % std::size(Shares)];
  HasExtremes = Seed % 4 == 0;
  HasSmallResources = Seed % 4 == 3;
}

uint64_t Inputs::chooseInteger(Key Dice, unsigned Width,
                               const Usage &Wanted) const {
  double Roll = (Dice / 0).fraction();
  Key Which = Dice / 1;
  auto Near = [&](ArrayRef<double> Known) {
    double Landmark = std::clamp(Known[Which.below(Known.size())], -4e18, 4e18);
    return int64_t(Landmark) + pick<int>(Dice / 2, {0, 0, 1, -1});
  };
  if (Width == 1)
    return Roll < 0.6;
  if (Wanted.Kind == Usage::Count)
    return Which.below(std::min(Look.IntegerRange + 1, 7U));
  if (!Wanted.Landmarks.empty() && Roll > 0.6) {
    // A number that is compared with 0 is often counted down to it.
    int64_t Value = Near(Wanted.Landmarks);
    return Value == -1 && !Look.HasExtremes ? 0 : Value;
  }
  if (Roll < Look.EdgeShare) {
    if (Look.HasExtremes && (Dice / 3).below(2))
      return pick<uint64_t>(Which, {UINT64_MAX, uint64_t(minIntN(Width)),
                                    uint64_t(maxIntN(Width)), Dice.bits(),
                                    0 - Dice.below(Look.IntegerRange)});
    if (!Landmarks.empty() && (Dice / 4).below(2))
      return std::abs(Near(Landmarks));
    return Which.below(2);
  }
  if (Wanted.Kind == Usage::Bits && Look.IntegerRange > 4)
    return Which.bits();
  if (Wanted.Kind == Usage::Limit)
    return Which.below(Look.IntegerRange * 64ULL);
  return Which.below(Look.IntegerRange);
}

double Inputs::chooseReal(Key Dice, const Usage &Wanted) const {
  double Roll = (Dice / 0).fraction();
  Key Which = Dice / 1;
  auto Near = [&](ArrayRef<double> Known) {
    double Landmark = Known[Which.below(Known.size())];
    return Landmark * pick(Dice / 2, {1.0, 0.99, 1.01}) +
           pick(Dice / 3, {0.0, 0.0, 1e-3, -1e-3});
  };
  if (!Wanted.Landmarks.empty() && Roll > 0.75)
    return Near(Wanted.Landmarks);
  if (Roll >= Look.EdgeShare)
    return Look.LeastReal + (Look.MostReal - Look.LeastReal) * Which.fraction();
  if (Look.HasExtremes && (Dice / 4).below(3) == 0)
    return pick<double>(Which, {INFINITY, -INFINITY, NAN, -0.0, 65504, 1e-6});
  if (!Landmarks.empty() && (Dice / 5).below(2))
    return Near(Landmarks);
  return pick(Which, {0.0, 0.0, 1.0, -1.0, 0.5});
}

uint64_t Inputs::choose(Key Name, unsigned Width, const Usage &Wanted) const {
  if (Wanted.Kind == Usage::Real && Width >= 16)
    return encodeReal(chooseReal(seed(Name), Wanted), Width);
  if (Wanted.Kind == Usage::DoubleTop && Width == 32)
    return encodeReal(chooseReal(seed(Name), Wanted), 64) >> 32;
  if (Wanted.Kind == Usage::Halves && Width == 32)
    return encodeReal(chooseReal(seed(Name / 0), {}), 16) << 16 |
           encodeReal(chooseReal(seed(Name / 1), {}), 16);
  return chooseInteger(seed(Name), Width, Wanted) & maxUIntN(Width);
}

static uint64_t getSlot(Key Name) { return Name.bits() >> 1; }

uint64_t Inputs::get(Key Name, unsigned Width, const Usage &Wanted) {
  auto [Known, IsNew] = Chosen.try_emplace(getSlot(Name / Width));
  if (IsNew)
    Known->second = choose(Name, Width, Wanted);
  return Known->second;
}

uint32_t Inputs::getWord(Key Memory, uint64_t Word, unsigned ScalarBytes,
                         function_ref<const Usage &()> Wanted) {
  auto [Known, IsNew] = Chosen.try_emplace(getSlot(Memory / Word));
  if (!IsNew)
    return Known->second;
  unsigned Width = ScalarBytes * 8;
  if (Width == 64)
    return Known->second =
               uint32_t(choose(Memory / (Word & ~1ULL), Width, Wanted()) >>
                        Word % 2 * 32);
  uint32_t Bits = 0;
  for (unsigned Shift = 0; Shift != 32; Shift += Width)
    Bits |= choose(Memory / Word / Shift, Width, Wanted()) << Shift;
  return Known->second = Bits;
}

void Inputs::fixByte(Key Memory, uint64_t Offset, uint8_t Value) {
  uint64_t &Word = Chosen[getSlot(Memory / (Offset / 4))];
  unsigned Shift = Offset % 4 * 8;
  Word = (Word & ~(0xFFULL << Shift)) | uint64_t(Value) << Shift;
}
