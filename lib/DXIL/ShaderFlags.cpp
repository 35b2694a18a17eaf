#include "DXIL/ShaderFlags.h"

using namespace llvm;
using namespace dxc;

namespace {
struct FlagInfo {
  uint64_t Mask;
  int Feature;
  unsigned Minor;
  StringLiteral Description;
};
} // namespace

constexpr FlagInfo AllFlags[] = {
#define DXIL_FLAG(Name, Bit, ...) {flag::Name, __VA_ARGS__},
#include "DXIL/ShaderFlags.def"
};

/// The flags that stand for features: 16-bit types count as one of two.
static SmallVector<const FlagInfo *, 8> getFeatureFlags(uint64_t Flags) {
  if (!(Flags & flag::LowPrecision))
    Flags &= ~flag::NativeLowPrecision;
  if (Flags & flag::NativeLowPrecision)
    Flags &= ~flag::LowPrecision;
  SmallVector<const FlagInfo *, 8> Found;
  for (const FlagInfo &Info : AllFlags)
    if (Flags & Info.Mask && Info.Feature >= 0)
      Found.push_back(&Info);
  return Found;
}

uint64_t dxc::getFeatures(uint64_t Flags) {
  uint64_t Features = 0;
  for (const FlagInfo *Info : getFeatureFlags(Flags))
    Features |= uint64_t(1) << Info->Feature;
  return Features;
}

SmallVector<unsigned, 8> dxc::getFirstModels(uint64_t Flags) {
  SmallVector<unsigned, 8> Minors;
  for (const FlagInfo *Info : getFeatureFlags(Flags))
    Minors.push_back(Info->Minor);
  return Minors;
}

SmallVector<StringRef, 8> dxc::describeFeatures(uint64_t Flags) {
  auto Found = getFeatureFlags(Flags);
  sort(Found, [](auto *A, auto *B) { return A->Feature < B->Feature; });
  SmallVector<StringRef, 8> Names;
  for (const FlagInfo *Info : Found)
    Names.push_back(Info->Description);
  return Names;
}
