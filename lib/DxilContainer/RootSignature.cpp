#include "DxilContainer/RootSignature.h"

#include "DxilContainer/ByteReader.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

enum : uint32_t { Version10 = 1, Version11 };
enum : uint32_t { Table, Constants, RootCBV, RootSRV, RootUAV };
constexpr uint64_t ParameterSize = 12;

static RootParameter readTable(ByteReader &In, bool HasFlags) {
  RootParameter Result;
  Result.IsTable = true;
  uint32_t Count = In.u32();
  In.seek(In.u32());
  while (Result.Ranges.size() != Count && !In.overran())
    Result.Ranges.push_back({DescriptorKind(In.u32()), In.u32(), In.u32(),
                             In.u32(), HasFlags ? In.u32() : 0, In.u32()});
  return Result;
}

static RootParameter readRootValue(ByteReader &In, uint32_t Type,
                                   bool HasFlags) {
  DescriptorRange Range;
  Range.Kind = Type == RootSRV   ? DescriptorKind::SRV
               : Type == RootUAV ? DescriptorKind::UAV
                                 : DescriptorKind::CBV;
  Range.Register = In.u32();
  Range.Space = In.u32();
  if (Type == Constants)
    In.u32(); // How many there are.
  else if (HasFlags)
    Range.Flags = In.u32();
  RootParameter Result;
  Result.Ranges.push_back(Range);
  return Result;
}

static StaticSampler readSampler(ByteReader &In) {
  StaticSampler S;
  S.Filter = In.u32();
  S.AddressModes = {In.u32(), In.u32(), In.u32()};
  S.LodBias = In.f32();
  S.MaxAnisotropy = In.u32();
  S.Comparison = In.u32();
  S.BorderColor = In.u32();
  S.MinLod = In.f32();
  S.MaxLod = In.f32();
  S.Binding.Kind = DescriptorKind::Sampler;
  S.Binding.Register = In.u32();
  S.Binding.Space = In.u32();
  S.VisibleTo = Visibility(In.u32());
  return S;
}

Expected<RootSignature> RootSignature::parse(StringRef Bytes) {
  ByteReader In(Bytes);
  uint32_t Version = In.u32();
  uint32_t ParameterCount = In.u32(), ParameterOffset = In.u32();
  uint32_t SamplerCount = In.u32(), SamplerOffset = In.u32();
  RootSignature Result;
  Result.Flags = In.u32();
  if (!In.overran() && Version != Version10 && Version != Version11)
    return makeError("the root signature is not of version 1.0 or 1.1");

  size_t Ranges = 0;
  for (uint32_t I = 0; I != ParameterCount && !In.overran(); ++I) {
    In.seek(ParameterOffset + I * ParameterSize);
    uint32_t Type = In.u32();
    auto VisibleTo = Visibility(In.u32());
    In.seek(In.u32());
    if (Type > RootUAV)
      return makeError("root parameter {0} is of the unknown type {1}", I,
                       Type);
    RootParameter &Added = Result.Parameters.emplace_back(
        Type == Table ? readTable(In, Version == Version11)
                      : readRootValue(In, Type, Version == Version11));
    Added.VisibleTo = VisibleTo;
    // Tables can share their ranges, but soundly only one for each stage.
    Ranges += Added.Ranges.size();
    if (Ranges > Bytes.size())
      return makeError("the root signature is corrupted: it has more ranges "
                       "than bytes");
  }

  for (uint32_t Offset : {ParameterOffset, SamplerOffset}) {
    In.seek(Offset);
    In.bytes(0); // Even an empty list must lie inside.
  }
  while (Result.Samplers.size() != SamplerCount && !In.overran())
    Result.Samplers.push_back(readSampler(In));
  if (In.overran())
    return makeError("the root signature is corrupted: an offset leads out of "
                     "its {0} bytes",
                     Bytes.size());
  return Result;
}
