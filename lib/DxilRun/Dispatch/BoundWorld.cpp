#include "DxilRun/Dispatch/BoundWorld.h"

#include "DXIL/Diagnostics.h"
#include "DxilContainer/RootSignature.h"
#include "DxilRun/Dispatch/Sampling.h"
#include "DxilRun/Interpreter/Memory.h"
#include "Support/Error.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

constexpr unsigned CounterBytes = 4;

namespace {
/// What is written is defined from then on, so that one fault is reported once.
class BoundBytes : public Storage {
public:
  explicit BoundBytes(std::string &Bytes) : Data(Bytes.data()) {
    Size = Bytes.size();
  }

  Scalar read(uint64_t Offset, unsigned Bytes, const Access &) override {
    return {readBytes(Data + Offset, Bytes)};
  }
  void write(uint64_t Offset, unsigned Bytes, Scalar Value,
             const Access &) override {
    writeBytes(Data + Offset, Bytes, Value.Bits);
  }

private:
  char *Data;
};
} // namespace

std::optional<Register> run::getRegister(const Descriptor &Which) {
  const Resource *Declared = Which.Declared;
  if (!Declared)
    return Register{Which.IsSamplerHeap ? Register::SamplerHeap
                                        : Register::ResourceHeap,
                    Which.Index};
  if (Declared->LowerBound == Resource::Unassigned)
    return std::nullopt;
  bool IsTBuffer = Declared->Properties.Kind == ResourceKind::TBuffer;
  return Register{IsTBuffer ? 't' : "tubs"[size_t(Declared->Class)],
                  Declared->LowerBound + Which.Index,
                  Declared->Space == Resource::Unassigned ? 0
                                                          : Declared->Space};
}

static std::string describeResource(const Descriptor &Which, Register Where) {
  if (!Which.Declared || Which.Declared->Name.empty())
    return "resource " + Where.str();
  return formatv("resource '{0}' ({1})", Which.Declared->Name, Where.str());
}

static Register getCounter(Register Buffer) {
  Buffer.IsCounter = true;
  return Buffer;
}

/// From the fields of D3D12_STATIC_SAMPLER_DESC.
static Sampler convert(const StaticSampler &Static) {
  enum { LinearMip = 0x1, LinearMag = 0x4, LinearMin = 0x10 };
  enum { Standard, Compares, Least, Greatest };
  enum { TransparentBlack, OpaqueBlack, OpaqueWhite };
  constexpr unsigned ReductionShift = 7;
  Sampler S;
  S.Minify = Sampler::Filter(bool(Static.Filter & LinearMin));
  S.Magnify = Sampler::Filter(bool(Static.Filter & LinearMag));
  S.BetweenLevels = Sampler::Filter(bool(Static.Filter & LinearMip));
  uint32_t Reduction = Static.Filter >> ReductionShift & 3;
  S.Combine = Reduction == Least      ? Sampler::Minimum
              : Reduction == Greatest ? Sampler::Maximum
                                      : Sampler::Average;
  // Direct3D has the same order, and counts from one.
  for (auto [Mode, Number] : zip_equal(S.Address, Static.AddressModes))
    Mode = Sampler::Addressing(
        std::min<uint32_t>(Number - 1, Sampler::MirrorOnce));
  if (Reduction == Compares)
    S.Comparison = Static.Comparison - 1;
  S.BorderColor.fill(Static.BorderColor == OpaqueWhite);
  S.BorderColor.back() = Static.BorderColor != TransparentBlack;
  S.Bias = Static.LodBias;
  S.MinLevel = Static.MinLod;
  S.MaxLevel = Static.MaxLod;
  return S;
}

Error BoundWorld::addStaticSamplers(StringRef SerializedRootSignature) {
  Expected<RootSignature> Root = RootSignature::parse(SerializedRootSignature);
  if (!Root)
    return Root.takeError();
  for (const StaticSampler &Static : Root->Samplers)
    if (Static.VisibleTo == Visibility::All)
      StaticSamplers[{'s', Static.Binding.Register, Static.Binding.Space}] =
          convert(Static);
  return Error::success();
}

Expected<Arguments::value_type &>
BoundWorld::findArgument(const Descriptor &Which) {
  std::optional<Register> Where = getRegister(Which);
  if (!Where)
    return makeError("resource '{0}' has no register\nnote: give it one, or "
                     "link the library first",
                     Which.Declared->Name);
  auto Found = Given.find(*Where);
  if (auto Static = StaticSamplers.find(*Where);
      Found == Given.end() && Static != StaticSamplers.end()) {
    Found = Given.try_emplace(*Where).first;
    Found->second.Sampling = Static->second;
  }
  if (Found == Given.end())
    return reportUnbound(describeResource(Which, *Where), *Where);
  Found->second.IsUsed = true;
  return *Found;
}

Expected<std::unique_ptr<Storage>>
BoundWorld::makeStorage(const Descriptor &Which, Register Where,
                        run::Argument &Source) {
  const ResourceProperties &Properties = Which.Properties;
  if (Properties.isTyped()) {
    const TexelFormat &Usual =
        TexelFormat::getDefault(Properties, Which.Declared);
    if (!Source.Format)
      Source.Format = &Usual;
    // DXIL's integers have no sign, so the format's decides.
    if (Source.Format->isInteger() != Usual.isInteger())
      return checkTexelKind(*Source.Format, getTexelKind(Usual));
  }
  auto Memory = std::make_unique<BoundBytes>(Source.Bytes);
  if (Error E =
          Source.getExtent(Properties.Kind, Where).moveInto(Memory->Extent))
    return E;
  Memory->Format = Source.Format;
  Memory->MappedSize = Source.MappedSize;
  if (auto Counter = Given.find(getCounter(Where)); Counter != Given.end()) {
    if (Counter->second.Bytes.size() != CounterBytes)
      return makeError("its counter must have {0} bytes", CounterBytes);
    Memory->Counter = readBytes(Counter->second.Bytes.data(), CounterBytes);
    Counter->second.IsUsed = true;
  }
  return Memory;
}

Expected<Storage &> BoundWorld::bind(const Descriptor &Which) {
  Expected<Arguments::value_type &> Found = findArgument(Which);
  if (!Found)
    return Found.takeError();
  auto &[Where, Source] = *Found;
  View &Known = Views[Where];
  if (!Known.Memory) {
    if (Error E = makeStorage(Which, Where, Source).moveInto(Known.Memory))
      return addContext(describeResource(Which, Where), std::move(E));
    Known.Kind = Which.Properties.Kind;
  }
  if (Known.Kind != Which.Properties.Kind)
    return makeError("{0} is used as two kinds of resource",
                     describeResource(Which, Where));
  return *Known.Memory;
}

void BoundWorld::saveCounters() {
  for (const auto &[Where, Known] : Views)
    if (auto Counter = Given.find(getCounter(Where));
        Known.Memory && Counter != Given.end())
      writeBytes(Counter->second.Bytes.data(), CounterBytes,
                 Known.Memory->Counter);
}

Expected<const Scene &> BoundWorld::findScene(const Descriptor &Which) {
  Expected<Arguments::value_type &> Found = findArgument(Which);
  if (!Found)
    return Found.takeError();
  auto &[Where, Source] = *Found;
  if (!Scenes.count(Where))
    if (Error E = Scene::parse(Source.Bytes).moveInto(Scenes[Where]))
      return addContext(describeResource(Which, Where), std::move(E));
  return Scenes[Where];
}

Error BoundWorld::queryInLane(const Call &Op, unsigned Lane,
                              const Descriptor *Structure) {
  if (!Op.count(OperandRole::Query)) {
    auto [Known, IsNew] = QueryNumbers.try_emplace(
        {&Op.instruction(), Op.thread(Lane)}, Queries.size());
    if (IsNew)
      Queries.emplace_back();
    Queries[Known->second] =
        RayQuery(Op.operand(OperandRole::RayFlags).bits(Lane));
    Op.result().set(Lane, {Known->second});
    return Error::success();
  }
  Scalar Number = Op.operand(OperandRole::Query).get(Lane);
  if (Number.IsUndefined || Number.Bits >= Queries.size())
    return makeErrorAt(Op.instruction(), "the ray query was never allocated");
  if (!Structure) {
    Queries[Number.Bits].execute(Op, Lane);
    return Error::success();
  }
  Expected<const Scene &> Through = findScene(*Structure);
  if (Through)
    Queries[Number.Bits].start(Op, Lane, *Through);
  return Through.takeError();
}

Error BoundWorld::sampleInLane(const Call &Op, unsigned Lane,
                               const Descriptor &Texture) {
  const Descriptor *With =
      Op.describe(Op.operand(OperandRole::Sampler).get(Lane));
  const ResourceProperties &Properties = Texture.Properties;
  if (!With || !Properties.isTyped() ||
      Properties.Kind == ResourceKind::TypedBuffer)
    return makeErrorAt(Op.instruction(), "this needs a texture and a sampler");
  Expected<Storage &> Memory = bind(Texture);
  if (!Memory)
    return Memory.takeError();
  Expected<Arguments::value_type &> Found = findArgument(*With);
  if (!Found)
    return Found.takeError();
  const Sampler &Sampling = Found->second.Sampling;
  if (Op.count(OperandRole::Compared) && !Sampling.Comparison)
    return makeError("{0} has no comparison\nnote: add one such as less-equal "
                     "to its words",
                     describeResource(*With, Found->first));
  sample(Op, Lane, *Memory, Properties.Kind, Sampling);
  return Error::success();
}

/// Direct3D's standard patterns, in sixteenths of a pixel from its centre.
static std::array<int, 2> getSamplePosition(uint32_t Count, uint64_t Index) {
  static constexpr std::array<int, 2> Patterns[] = {
      {0, 0},                                                             // 1
      {4, 4},   {-4, -4},                                                 // 2
      {-2, -6}, {6, -2},  {-6, 2},  {2, 6},                               // 4
      {1, -3},  {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7}, // 8
      {7, -7},  {1, 1},   {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},
      {5, 3},   {3, -5},  {-2, 6},  {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},
      {7, -4},  {6, 7},   {-7, -8}};
  bool IsKnown = isPowerOf2_32(Count) && Count <= 16 && Index < Count;
  return Patterns[IsKnown ? Count - 1 + Index : 0];
}

Error BoundWorld::executeInLane(const Call &Op, unsigned Lane) {
  const Descriptor *Resource = nullptr;
  if (Op.count(OperandRole::Resource)) {
    Resource = Op.describe(Op.operand(OperandRole::Resource).get(Lane));
    if (!Resource)
      return makeErrorAt(Op.instruction(), "the resource is undefined");
  }
  if (Op.op().has(OpProperty::RayQuery))
    return queryInLane(Op, Lane, Resource);
  if (Op.count(OperandRole::Sampler))
    return sampleInLane(Op, Lane, *Resource);

  Expected<Storage &> Texture = bind(*Resource);
  if (!Texture)
    return Texture.takeError();
  std::array<int, 2> Position = getSamplePosition(
      Texture->Extent.Samples, Op.operand(OperandRole::SampleIndex).bits(Lane));
  for (auto [I, Sixteenths] : enumerate(Position))
    Op.result().setReal(Lane, Sixteenths / 16.0, I);
  return Error::success();
}

Error BoundWorld::execute(Call &Op) {
  const OpInfo &Info = Op.op();
  bool IsKnown = Info.has(OpProperty::RayQuery) ||
                 Op.count(OperandRole::Sampler) ||
                 Info.Code == OpCode::Texture2DMSGetSamplePosition;
  if (!IsKnown || Info.has(OpTrait::Feedback) || !Info.allows(Stage::Compute))
    return makeErrorAt(Op.instruction(),
                       Info.Name + " cannot be run in a compute shader here");
  for (unsigned Lane : Op.lanes())
    if (Error E = executeInLane(Op, Lane))
      return E;
  return Error::success();
}
