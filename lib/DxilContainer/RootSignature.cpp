#include "DxilContainer/RootSignature.h"

#include "Support/Error.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace dxc;

Expected<std::vector<RootRange>> dxc::getRootRanges(StringRef RootSignature,
                                                    Visibility Stage) {
  enum : uint32_t { Table, Constants, RootCBV, RootSRV, RootUAV };
  enum : uint32_t { SRV, UAV, CBuffer, Sampler };
  static constexpr uint32_t DenyFlags[] = {0,    0x2,  0x4,   0x8,
                                           0x10, 0x20, 0x100, 0x200};
  std::vector<RootRange> Ranges;
  bool Fits = true;
  auto Word = [&](uint64_t Record, uint64_t Index) -> uint64_t {
    uint64_t Offset = Record + 4 * Index;
    // No sound one has more ranges than words.
    Fits &= Offset + 4 <= RootSignature.size() &&
            Ranges.size() <= RootSignature.size();
    return Fits ? support::endian::read32le(RootSignature.data() + Offset) : 0;
  };
  auto IsVisible = [&](uint64_t To) {
    return (To == uint64_t(Visibility::All) || To == uint64_t(Stage)) &&
           !(Word(0, 5) & DenyFlags[size_t(Stage)]);
  };
  auto Add = [&](uint32_t Class, uint64_t Binding, uint64_t Count) {
    Ranges.push_back({Class, uint32_t(Word(Binding, 1)), Word(Binding, 0),
                      Word(Binding, 0) + Count - 1});
  };

  uint64_t Version = Word(0, 0);
  for (uint64_t I = 0; I < Word(0, 1); ++I) {
    uint64_t Parameter = Word(0, 2) + 12 * I;
    uint64_t Kind = Word(Parameter, 0), Payload = Word(Parameter, 2);
    if (!IsVisible(Word(Parameter, 1)))
      continue;
    if (Kind != Table)
      Add(Kind == RootSRV ? SRV : Kind == RootUAV ? UAV : CBuffer, Payload, 1);
    for (uint64_t J = 0; Kind == Table && J < Word(Payload, 0); ++J) {
      uint64_t Range = Word(Payload, 1) + (Version == 1 ? 20 : 24) * J;
      Add(Word(Range, 0), Range + 8, Word(Range, 1));
    }
  }
  for (uint64_t I = 0; I < Word(0, 3); ++I) {
    uint64_t Static = Word(0, 4) + (Version < 3 ? 52 : 56) * I;
    if (IsVisible(Word(Static, 12)))
      Add(Sampler, Static + 40, 1);
  }
  if (!Fits)
    return makeError("the root signature is corrupted: an offset leads out of "
                     "its {0} bytes",
                     RootSignature.size());
  return Ranges;
}
