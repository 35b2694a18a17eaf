// Textures and typed buffers.
#include "Spirv/FromDxil/Translation.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::Capability;
using ImageMask = spv::ImageOperandsMask;

namespace {

/// Image operands, which must be added in the order of their bits.
class ImageOperands {
public:
  void add(ImageMask Kind, const Words &Operands = {}) {
    Mask = Mask | Kind;
    Values.add(Operands);
  }
  Words words() const {
    return Mask == ImageMask::MaskNone ? Words() : Words(Mask, Values);
  }

private:
  ImageMask Mask = ImageMask::MaskNone;
  Words Values;
};

/// One op on one image.
class ImageOp {
public:
  ImageOp(Translation &T, const OpCall &C, Handle H)
      : T(T), E(T.E), C(C), H(H), Layout(ImageLayout::of(*H.Declared)),
        IsStorage(H.Declared->Class == ResourceClass::UAV),
        HasLevels(!IsStorage && !H->isMultisampled() &&
                  Layout.Dim != spv::Dim::Buffer),
        Image(T.Resources.object(H)) {}

  Ids load();
  Ids store();
  Ids update();
  Ids measure();
  Ids sample();
  Ids gather();
  Ids levelOfDetail();

private:
  Ids position() {
    return T.scalars(C, OperandRole::Coordinate, Layout.coordinates());
  }
  /// Zero if the op lacks the operand or leaves it undefined.
  Id optional(OperandRole Role);
  Ids size(Id Level);
  Id query(Op Opcode) { return E.emit(Opcode, E.Word, Image); }
  Id contains(const Ids &Position, Id Level, Id Sample);
  Id texelVector() { return E.vectorType(Layout.texelType(E), 4); }
  ImageOperands texelOperands(Id Sample, bool Writes);
  Id sampled();
  void addOffset(ImageOperands &Operands, unsigned Count, bool MayVary);
  /// The op's result, from the four components of a texel.
  Ids resultFrom(Ids Texel);

  Translation &T;
  Emitter &E;
  const OpCall &C;
  Handle H;
  ImageLayout Layout;
  bool IsStorage, HasLevels;
  Id Image;
};

} // namespace

Id ImageOp::optional(OperandRole Role) {
  const Value *Operand = C.find(Role);
  return Operand && !isa<UndefValue>(Operand) ? T.scalar(Operand) : 0;
}

Ids ImageOp::size(Id Level) {
  E.capability(Capability::ImageQuery);
  unsigned Count = Layout.coordinates() - (Layout.Dim == spv::Dim::Cube);
  Id Type = Count == 1 ? E.Word : E.vectorType(E.Word, Count);
  return E.components(
      HasLevels ? E.emit(Op::OpImageQuerySizeLod, Type, {Image, Level})
                : E.emit(Op::OpImageQuerySize, Type, Image));
}

Id ImageOp::contains(const Ids &Position, Id Level, Id Sample) {
  Id Inside = E.boolean(true);
  if (HasLevels && E.known(Level) != 0U) {
    Inside = E.below(Level, query(Op::OpImageQueryLevels));
    Level = E.select(Inside, Level, E.uint32(0));
  }
  if (H->isMultisampled())
    Inside = E.below(Sample, query(Op::OpImageQuerySamples));
  for (auto [Coordinate, Extent] : zip(Position, size(Level)))
    Inside = E.both(Inside, E.below(Coordinate, Extent));
  return Inside;
}

ImageOperands ImageOp::texelOperands(Id Sample, bool Writes) {
  ImageOperands Operands;
  if (H->isMultisampled())
    Operands.add(ImageMask::Sample, Sample);
  if (IsStorage && H->GloballyCoherent)
    Operands.add(Writes ? ImageMask::MakeTexelAvailable
                        : ImageMask::MakeTexelVisible,
                 E.uint32(spv::Scope::QueueFamily));
  if (IsStorage)
    Operands.add(ImageMask::NonPrivateTexel);
  if (IsStorage && !Layout.IsWide)
    E.capability(Writes ? Capability::StorageImageWriteWithoutFormat
                        : Capability::StorageImageReadWithoutFormat);
  return Operands;
}

Ids ImageOp::resultFrom(Ids Texel) {
  Ids Result = T.partTypes(C.call().getType());
  for (auto [Part, Component] : zip(drop_end(Result), Texel)) {
    unsigned Width = E.widthOf(E.typeOf(Component));
    Part = E.resize(
        E.bitcast(E.isFloat(Part) ? E.floatType(Width) : E.intType(Width),
                  Component),
        E.widthOf(Part));
  }
  Result.back() = E.uint32(FullyMapped);
  return Result;
}

Ids ImageOp::load() {
  Id LevelOrSample = C.hasLevel() ? T.scalar(C.level()) : 0;
  Ids Position = position();
  if (C.hasOffset())
    for (auto [Coordinate, Offset] :
         zip(Position, T.scalars(C, OperandRole::Offset, Layout.Dimensions)))
      Coordinate = E.add(Coordinate, Offset);

  Id Inside = contains(Position, LevelOrSample, LevelOrSample);
  Ids Texel = E.components(E.orZero(Inside, [&] {
    ImageOperands Operands = texelOperands(LevelOrSample, false);
    if (HasLevels)
      Operands.add(ImageMask::Lod, LevelOrSample);
    return E.emit(IsStorage ? Op::OpImageRead : Op::OpImageFetch, texelVector(),
                  {Image, E.vector(Position), Operands.words()});
  }));
  if (Layout.IsWide) {
    Texel = E.slice(E.toBits(Texel[0]), 32);
    Texel.resize(4, E.uint32(0));
  }
  return resultFrom(Texel);
}

Ids ImageOp::store() {
  Ids Position = position();
  Ids Texel = T.scalars(C, OperandRole::Stored, 4);
  for (Id &Component : Texel)
    Component = E.resize(Component, 32, Layout.IsSigned);
  if (Layout.IsWide)
    Texel.assign(4, E.join({E.toBits(Texel[0]), E.toBits(Texel[1])}));
  for (Id &Component : Texel)
    Component = E.bitcast(Layout.texelType(E), Component);

  Id Sample = optional(OperandRole::SampleIndex);
  Sample = Sample ? Sample : E.uint32(0);
  E.ifElse(contains(Position, 0, Sample), [&] {
    E.emitVoid(Op::OpImageWrite, {Image, E.vector(Position), E.vector(Texel),
                                  texelOperands(Sample, true).words()});
  });
  return {};
}

Ids ImageOp::update() {
  AtomicOperands Atomic = getAtomicOperands(T, C);
  Id Type = E.typeOf(Atomic.Value);
  if (Layout.IsWide != (E.widthOf(Type) == 64))
    return T.fail("{0} has atomics of another width than its texels",
                  describe(*H.Declared));
  Id Texel = E.intType(E.widthOf(Type), Layout.IsSigned), Zero = E.uint32(0);
  Ids Position = position();
  return {E.orZero(contains(Position, 0, Zero), [&] {
    Id Pointer = E.emit(
        Op::OpImageTexelPointer, E.pointerType(spv::StorageClass::Image, Texel),
        {T.Resources.atomicImagePointer(H), E.vector(Position), Zero});
    Id Value = E.bitcast(Texel, Atomic.Value);
    Id Expected = Atomic.Expected ? E.bitcast(Texel, Atomic.Expected) : 0;
    Id Scope = E.uint32(spv::Scope::QueueFamily);
    return E.bitcast(Type, emitAtomic(E, Atomic.Opcode,
                                      T.Resources.markNonUniform(H, Pointer),
                                      Scope, Value, Expected));
  })};
}

Ids ImageOp::measure() {
  Id Zero = E.uint32(0), Last = Zero, Level = Zero, Exists = E.boolean(true);
  if (HasLevels) {
    Last = query(Op::OpImageQueryLevels);
    Level = T.scalar(C.level());
    Exists = E.below(Level, Last);
  } else if (H->isMultisampled()) {
    Last = query(Op::OpImageQuerySamples);
  }
  Ids Result = size(E.select(Exists, Level, Zero));
  for (Id &Extent : Result)
    Extent = E.select(Exists, Extent, Zero);
  Result.resize(3, Zero);
  Result.push_back(Last);
  return Result;
}

/// Zero after a failure.
Id ImageOp::sampled() {
  std::optional<Handle> Sampler =
      T.handle(C, OperandRole::Sampler, [](const Resource &R) {
        return R.Class == ResourceClass::Sampler;
      });
  if (!Sampler)
    return 0;
  Id Type = E.type(Op::OpTypeSampledImage, E.typeOf(Image));
  Id Both =
      E.emit(Op::OpSampledImage, Type, {Image, T.Resources.object(*Sampler)});
  return T.Resources.markNonUniform(E.known(H.Index) ? *Sampler : H, Both);
}

void ImageOp::addOffset(ImageOperands &Operands, unsigned Count, bool MayVary) {
  if (Layout.Dim == spv::Dim::Cube)
    return;
  Ids Offset = T.scalars(C, OperandRole::Offset, Count);
  if (all_of(Offset, [&](Id Part) { return E.known(Part) == 0U; }))
    return;
  bool Varies = any_of(Offset, [&](Id Part) { return !E.known(Part); });
  if (Varies && !MayVary)
    T.fail("{0} has an offset that is not constant, which Vulkan 1.3 lacks\n"
           "note: add it to the coordinates",
           C.op().Name);
  if (Varies)
    E.capability(Capability::ImageGatherExtended);
  for (Id &Part : Offset)
    Part = E.bitcast(E.intType(32, /*Signed=*/true), Part);
  Operands.add(Varies ? ImageMask::Offset : ImageMask::ConstOffset,
               E.vector(Offset));
}

Ids ImageOp::sample() {
  ImageOperands Operands;
  if (Id Bias = optional(OperandRole::Bias))
    Operands.add(ImageMask::Bias, Bias);
  bool IsImplicit = C.op().has(OpTrait::Gradient);
  if (C.hasGradientX()) {
    Operands.add(
        ImageMask::Grad,
        {E.vector(T.scalars(C, OperandRole::GradientX, Layout.Dimensions)),
         E.vector(T.scalars(C, OperandRole::GradientY, Layout.Dimensions))});
  } else if (!IsImplicit) {
    Id Level = optional(OperandRole::Level);
    Operands.add(ImageMask::Lod, Level ? Level : E.zero(E.floatType(32)));
  }
  addOffset(Operands, Layout.Dimensions, false);
  if (Id Least = optional(OperandRole::Clamp); Least && E.known(Least) != 0U) {
    E.capability(Capability::MinLod);
    Operands.add(ImageMask::MinLod, Least);
  }

  Id Position = E.vector(position());
  if (!C.hasCompared())
    return resultFrom(E.components(
        E.emit(IsImplicit ? Op::OpImageSampleImplicitLod
                          : Op::OpImageSampleExplicitLod,
               texelVector(), {sampled(), Position, Operands.words()})));
  return resultFrom(Ids(4, E.emit(IsImplicit ? Op::OpImageSampleDrefImplicitLod
                                             : Op::OpImageSampleDrefExplicitLod,
                                  Layout.texelType(E),
                                  {sampled(), Position, T.scalar(C.compared()),
                                   Operands.words()})));
}

Ids ImageOp::gather() {
  ImageOperands Operands;
  addOffset(Operands, 2, true);
  Id Position = E.vector(position()), Both = sampled();
  auto Gather = [&](Op Opcode, Id Which) {
    return E.components(E.emit(Opcode, texelVector(),
                               {Both, Position, Which, Operands.words()}));
  };
  if (C.hasCompared())
    return resultFrom(Gather(Op::OpImageDrefGather, T.scalar(C.compared())));
  unsigned Channel =
      C.hasComponent() ? T.enumerant(C, OperandRole::Component) : 0;
  Ids Texels = Gather(Op::OpImageGather, E.uint32(Channel));
  if (C.call().getType()->getStructElementType(0)->isIntegerTy(64))
    Texels = mapParts({Texels, Gather(Op::OpImageGather, E.uint32(1))},
                      [&](ArrayRef<Id> Halves) { return E.join(Halves); });
  return resultFrom(Texels);
}

Ids ImageOp::levelOfDetail() {
  E.capability(Capability::ImageQuery);
  Id Position =
      E.vector(T.scalars(C, OperandRole::Coordinate, Layout.Dimensions));
  Ids Levels =
      E.components(E.emit(Op::OpImageQueryLod, E.vectorType(E.floatType(32), 2),
                          {sampled(), Position}));
  return {E.select(T.scalar(C.isClamped()), Levels[0], Levels[1])};
}

std::optional<Ids> translateImageOp(Translation &T, const OpCall &C) {
  enum Need { Any = 0, Buffer = 1, Texture = 2, Writable = 4, Filtered = 8 };
  auto Run = [&](Ids (ImageOp::*Translate)(), unsigned Needs) {
    std::optional<Handle> H =
        T.handle(C, OperandRole::Resource, [&](const Resource &R) {
          bool IsBuffer = R.Properties.Kind == ResourceKind::TypedBuffer;
          bool IsWritable = R.Class == ResourceClass::UAV;
          bool IsCube = ImageLayout::of(R).Dim == spv::Dim::Cube;
          bool IsFiltered =
              !IsBuffer && !IsWritable && !R.Properties.isMultisampled();
          unsigned Has = (IsBuffer ? Buffer
                          : IsCube ? Any
                                   : Texture) |
                         (IsWritable && !IsCube ? Writable : Any) |
                         (IsFiltered ? Filtered : Any);
          return R.Properties.isTyped() && (Has & Needs) == Needs;
        });
    return H ? (ImageOp(T, C, *H).*Translate)() : Ids();
  };
  switch (C.code()) {
  case OpCode::BufferLoad:
    return Run(&ImageOp::load, Buffer);
  case OpCode::TextureLoad:
    return Run(&ImageOp::load, Texture);
  case OpCode::BufferStore:
    return Run(&ImageOp::store, Buffer | Writable);
  case OpCode::TextureStore:
  case OpCode::TextureStoreSample:
    return Run(&ImageOp::store, Texture | Writable);
  case OpCode::AtomicBinOp:
  case OpCode::AtomicCompareExchange:
    return Run(&ImageOp::update, Writable);
  case OpCode::GetDimensions:
    return Run(&ImageOp::measure, Any);
  case OpCode::Sample:
  case OpCode::SampleBias:
  case OpCode::SampleLevel:
  case OpCode::SampleGrad:
  case OpCode::SampleCmp:
  case OpCode::SampleCmpBias:
  case OpCode::SampleCmpGrad:
  case OpCode::SampleCmpLevel:
  case OpCode::SampleCmpLevelZero:
    return Run(&ImageOp::sample, Filtered);
  case OpCode::TextureGather:
  case OpCode::TextureGatherCmp:
  case OpCode::TextureGatherRaw:
    return Run(&ImageOp::gather, Filtered);
  case OpCode::CalculateLOD:
    return Run(&ImageOp::levelOfDetail, Filtered);
  default:
    return std::nullopt;
  }
}

} // namespace dxc::vulkan
