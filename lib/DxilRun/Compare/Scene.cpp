#include "DxilRun/Compare/Scene.h"

#include "DXIL/Layout.h"
#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Scalar;

/// Far enough from zero to count down.
constexpr uint32_t FirstCounter = 512;

/// The operand of \p By that has the value which it writes, if that is plain.
static const Value *findStored(const run::Access &By) {
  if (const auto *Store = dyn_cast_or_null<StoreInst>(By.Where))
    return Store->getValueOperand();
  std::optional<OpCall> Op = By.Where ? OpCall::match(By.Where) : std::nullopt;
  return Op && !By.IsAtomic ? Op->find(OperandRole::Stored, By.Component)
                            : nullptr;
}

/// Leaves its contents to the outcome, which outlives the run.
class Scene::Memory : public run::Storage {
public:
  Memory(Scene &Owner, const Place &Where, uint32_t Instance)
      : Owner(Owner), Where(Where), Instance(Instance) {
    Counter = FirstCounter;
  }

  Scalar read(uint64_t Offset, unsigned Bytes, const run::Access &By) override {
    if (Owner.Result.isFull())
      return {};
    return Owner.Result.read(
        {&Where, Instance, Offset}, Bytes, [&]() -> const Usage & {
          return Owner.Shared.Usages.get(By.Where, By.Component, By.Type);
        });
  }
  void write(uint64_t Offset, unsigned Bytes, Scalar Value,
             const run::Access &By) override {
    if (Owner.Result.isFull())
      return;
    Owner.Result.write(Output::make({&Where, Instance, Offset}, Value,
                                    Bytes * 8, By.Type, By.Where,
                                    findStored(By)));
  }

  Scene &Owner;
  const Place &Where;
  uint32_t Instance;
};

Scene::Scene(Catalog &Shared, const SideInfo &Info, Inputs &Given,
             Outcome &Result)
    : Given(Given), Result(Result), Shared(Shared), Info(Info) {}

Scene::~Scene() = default;

Scalar Scene::getInput(Key Name, const run::Leaf &Part, const Value *Reader,
                       unsigned Component) {
  return {Given.get(Name, Part.Bits,
                    Shared.Usages.get(Reader, Component, Part.Type))};
}

Scene::Memory &Scene::getMemory(const Place &Where, uint32_t Instance,
                                bool &IsNew) {
  std::unique_ptr<Memory> &Known = Memories[{&Where, Instance}];
  IsNew = !Known;
  if (IsNew)
    Known = std::make_unique<Memory>(*this, Where, Instance);
  return *Known;
}

run::Storage &Scene::getMemory(const Place &Where, uint32_t Instance, Type *T) {
  bool IsNew = false;
  Memory &Found = getMemory(Where, Instance, IsNew);
  DxilLayout Layout(Info.Source->Modules.front()->getDataLayout());
  Found.Size = std::max(Found.Size, Layout.getSize(T));
  return Found;
}

Place &Scene::getPlace(const run::Descriptor &Which) {
  // Small random indices would make resources of all kinds collide in a heap.
  if (!Which.Declared)
    return getPlace("the heap's " + Which.Properties.describe(), Place::Memory,
                    "byte {2} of {0} number {1}");
  Place *&Known = Declared[Which.Declared];
  if (!Known)
    Known = &getPlace(Info.getName(*Which.Declared, StageIndex), Place::Memory,
                      Which.Declared->Count == 1 ? "byte {2} of {0}"
                                                 : "byte {2} of {0}[{1}]");
  return *Known;
}

Key Scene::identify(const run::Descriptor &Which) {
  return getPlace(Which).Seed / Which.Index;
}

SmallVector<Content> Scene::classify(const run::WaveView &Wave, Type *T) const {
  size_t Count = Wave.getLeaves(T).size();
  SmallVector<Content> Kinds;
  if (Count && (Info.isResource(T) || T == getHandleType(T->getContext()))) {
    Kinds.push_back(Content::Handle);
  } else if (Count && T->isStructTy()) {
    for (Type *Member : T->subtypes())
      append_range(Kinds, classify(Wave, Member));
  } else if (Count && T->isArrayTy()) {
    SmallVector<Content> Element = classify(Wave, T->getArrayElementType());
    while (Kinds.size() < Count)
      append_range(Kinds, Element);
  } else if (T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy()) {
    Kinds.assign(Count, Content::Number);
  }
  Kinds.resize(Count, Content::Nothing);
  return Kinds;
}

Scalar Scene::makeComparable(const run::WaveView &Wave, Scalar Value,
                             Content Kind) {
  if (Kind == Content::Number)
    return Value;
  const run::Descriptor *Which =
      Kind == Content::Handle ? Wave.describe(Value) : nullptr;
  if (!Which)
    return Scalar::undefined();
  // An annotation is no change of the resource.
  return {Which->Declared ? uint32_t(identify(*Which).bits()) : Which->Index};
}

void Scene::fixByte(Inputs &Given, StringRef Buffer, uint64_t Offset,
                    uint8_t Value) {
  Given.fixByte(Key(Buffer) / 0, Offset, Value);
}

static run::TextureExtent chooseExtent(Key Dice, bool IsSmall,
                                       const ResourceProperties &Properties) {
  run::TextureExtent Extent;
  ResourceKind Kind = Properties.Kind;
  unsigned Sides = run::isCube(Kind) ? 2 : run::countDimensions(Kind);
  for (unsigned I = 0; I != Sides; ++I)
    Extent.Size[I] = (IsSmall ? 6 : 1000) + (Dice / I).below(24);
  if (run::isCube(Kind))
    Extent.Size[1] = Extent.Size[0];
  if (run::isArray(Kind))
    Extent.Layers = IsSmall ? 3 : 64;
  if (run::isCube(Kind))
    Extent.Layers *= 6;
  if (Properties.isMultisampled())
    Extent.Samples = Properties.SampleCount ? Properties.SampleCount : 4;
  else if (!Properties.IsUAV)
    Extent.Levels = IsSmall ? 3 : 10;
  return Extent;
}

void Scene::setSize(run::Storage &Contents, Key Resource,
                    const ResourceProperties &Properties) const {
  Key Dice = Given.seed(Resource);
  bool IsSmall = Given.Look.HasSmallResources;
  uint64_t Elements = (IsSmall ? 8 : 1 << 20) + Dice.below(64);
  if (Properties.Kind == ResourceKind::TypedBuffer) {
    Contents.Extent.Size[0] = Elements;
  } else if (Properties.isTyped()) {
    Contents.Extent = chooseExtent(Dice, IsSmall, Properties);
  } else {
    bool HasElements = Properties.Kind == ResourceKind::StructuredBuffer;
    // A cbuffer is never small: the compiler knows its size.
    if (!Properties.isRawOrStructured())
      Elements = 1 << 20;
    Contents.Size = Elements * (HasElements ? Properties.Stride : 64);
    return;
  }
  Contents.Size = Contents.Extent.countTexels() * Contents.Format->getBytes();
}

/// DXIL declares a 64-bit component as one word, and reads it as two.
static const run::TexelFormat &chooseFormat(const run::Descriptor &Which,
                                            const SideInfo &Info) {
  ResourceProperties Properties = Which.Properties;
  StructType *Class =
      Which.Declared ? Which.Declared->getStructType() : nullptr;
  bool IsWide = Class && Class->getNumElements()
                    ? Class->getElementType(0)->getScalarSizeInBits() == 64
                    : Properties.IsUAV && Info.HasWideAtomics;
  if (IsWide && getComponentInfo(Properties.Element).Bits == 32)
    Properties.ElementCount *= 2;
  return run::TexelFormat::getDefault(Properties);
}

run::Storage &Scene::bind(const run::Descriptor &Which) {
  Place &Where = getPlace(Which);
  bool IsNew = false;
  Memory &Contents = getMemory(Where, Which.Index, IsNew);
  // Two declarations may have one name, and only one of them a format.
  if (!IsNew && (Contents.Format || !Which.Properties.isTyped()))
    return Contents;
  if (Which.Properties.isTyped() && !Where.Format)
    Where.Format = &chooseFormat(Which, Info);
  if (Which.Properties.isTyped())
    Contents.Format = Where.Format;
  // All elements of an array have one size, so that a place can name a texel.
  setSize(Contents, Where.Seed, Which.Properties);
  Where.Stride =
      Contents.Format ? Contents.Format->getBytes() : Which.Properties.Stride;
  if (Contents.Format && Which.Properties.Kind != ResourceKind::TypedBuffer)
    Where.Extent = Contents.Extent;
  return Contents;
}

void Scene::finish() {
  for (const auto &Contents : make_second_range(Memories))
    if (Contents->Counter != FirstCounter) {
      Place &Counter =
          getPlace("the change of the counter of " + Contents->Where.Name,
                   Place::Event, "{0}");
      Result.add({{&Counter, Contents->Instance, 0},
                  {uint32_t(Contents->Counter - FirstCounter)}});
    }
}
