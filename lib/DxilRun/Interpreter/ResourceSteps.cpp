// Handles, and the ops that read and write buffers and textures.
#include "DXIL/Diagnostics.h"
#include "DXIL/SmallFloats.h"
#include "DxilRun/Interpreter/Combinations.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"
#include "dxc/DXIL/OpBuilder.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

/// Sets each lane's result to \p Make of the first word of its operand.
static void mapHandles(Wave &W, const Step &S, OperandRole Role,
                       function_ref<Scalar(uint32_t)> Make) {
  Values Operand = Call(W, S).operand(Role), Result = W.values(S.Result);
  bool IsUniform = Operand.leaves()[0].Bits <= 32 && W.isUniform(Operand);
  for (unsigned Lane :
       IsUniform ? LaneMask::only(W.active().first()) : W.active())
    Result.set(Lane, Operand.undefined().has(Lane) ? Scalar::undefined()
                                                   : Make(Operand.bits(Lane)));
  if (IsUniform)
    W.broadcast(S.Result);
}

static void createHandle(Wave &W, const Step &S) {
  mapHandles(W, S, OperandRole::Index, [&](uint32_t At) {
    Descriptor Which = *S.Template;
    Which.Index = At - (Which.Declared ? Which.Declared->LowerBound : 0);
    return Scalar{W.group().makeHandle(Which, S.Template)};
  });
}

static void createHandleForLib(Wave &W, const Step &S) {
  mapHandles(W, S, OperandRole::Variable,
             [](uint32_t Loaded) { return Scalar{Loaded}; });
}

static void annotateHandle(Wave &W, const Step &S) {
  Group &G = W.group();
  mapHandles(W, S, OperandRole::Resource, [&](uint32_t Handle) {
    return G.findHandle({Handle}) ? Scalar{G.annotate(Handle, *S.Template)}
                                  : Scalar::undefined();
  });
}

namespace {
/// Where a lane's access goes.
struct Target {
  enum {
    Inside,
    /// A read gives zero.
    Outside,
    /// A read is undefined.
    Unknown,
  } State = Unknown;
  const OpenHandle *Handle = nullptr;
  uint64_t Offset = 0;
  /// Where the texel, or the element of a structured buffer, ends.
  uint64_t End = UINT64_MAX;
  /// Null unless the resource is typed.
  const TexelFormat *Format = nullptr;
};

/// An op that loads, stores or updates, with its operands found once.
class ResourceAccess {
public:
  ResourceAccess(Wave &W, const Step &S);

  /// Whether one lane may read for all.
  bool isUniformRead() const;
  Target locate(unsigned Lane, bool Writes);
  /// \p Component counts scalars of the type of \p Part from \p At.
  Scalar load(unsigned Lane, const Target &At, unsigned Component,
              const Leaf &Part);
  void store(unsigned Lane, const Target &At, unsigned Component,
             const Leaf &Part, Scalar Value);

  Wave &W;
  const Step &S;
  Call Op;

private:
  uint32_t get(ArrayRef<Values> Operands, unsigned I, unsigned Lane);
  void locateTexel(unsigned Lane, Target &At);
  unsigned getStoredBytes(const Leaf &Part) const;
  bool checkElement(unsigned Lane, const Target &At, uint64_t End);

  Values Handles;
  SmallVector<Values, 3> Coordinates, Offsets;
  SmallVector<Values, 1> Level;
  bool HasUndefinedPlace = false;
};
} // namespace

ResourceAccess::ResourceAccess(Wave &W, const Step &S)
    : W(W), S(S), Op(W, S), Handles(Op.operand(OperandRole::Resource)) {
  for (auto [I, Known] : enumerate(S.Op->operands())) {
    if (Known.Role == OperandRole::Coordinate)
      Coordinates.push_back(Op.operand(I));
    else if (Known.Role == OperandRole::Offset)
      Offsets.push_back(Op.operand(I));
    else if (Known.Role == OperandRole::Level ||
             Known.Role == OperandRole::SampleIndex)
      Level.push_back(Op.operand(I));
  }
  W.checkHandles(Handles);
}

bool ResourceAccess::isUniformRead() const {
  auto IsUniform = [&](Values Operand) { return W.isUniform(Operand); };
  if (!IsUniform(Handles) || !all_of(Coordinates, IsUniform) ||
      !all_of(Offsets, IsUniform) || !all_of(Level, IsUniform))
    return false;
  // Each reader of a UAV may be in a race.
  const OpenHandle *Handle =
      W.group().findHandle(Handles.get(W.active().first()));
  return Handle && !Handle->Which.Properties.IsUAV;
}

/// Zero for an operand that the op lacks.
uint32_t ResourceAccess::get(ArrayRef<Values> Operands, unsigned I,
                             unsigned Lane) {
  if (I >= Operands.size())
    return 0;
  HasUndefinedPlace |= Operands[I].undefined().has(Lane);
  return Operands[I].bits(Lane);
}

void ResourceAccess::locateTexel(unsigned Lane, Target &At) {
  const ResourceProperties &Kind = At.Handle->Which.Properties;
  const Storage &Memory = *At.Handle->Memory;
  assert(Memory.Format && "a typed resource has a format");
  At.Format = Memory.Format;
  std::optional<uint64_t> Texel;
  if (Kind.Kind == ResourceKind::TypedBuffer) {
    Texel = get(Coordinates, 0, Lane);
  } else {
    unsigned Count = countDimensions(Kind.Kind);
    std::array<uint32_t, 3> Position = {};
    for (unsigned I = 0; I != Count; ++I)
      // An offset that is left out is undef, and has the bits of zero.
      Position[I] = get(Coordinates, I, Lane) +
                    (I < Offsets.size() ? Offsets[I].bits(Lane) : 0);
    uint32_t Layer = isArray(Kind.Kind) ? get(Coordinates, Count, Lane) : 0;
    bool HasSamples = Kind.isMultisampled();
    uint32_t Extra = HasSamples || !Kind.IsUAV ? get(Level, 0, Lane) : 0;
    Texel = Memory.Extent.locate(Position, Layer, HasSamples ? 0 : Extra,
                                 HasSamples ? Extra : 0);
  }
  At.Offset = Texel.value_or(0) * At.Format->getBytes();
  At.End = At.Offset + At.Format->getBytes();
  if (!Texel || At.End > Memory.Size)
    At.State = Target::Outside;
}

Target ResourceAccess::locate(unsigned Lane, bool Writes) {
  constexpr uint64_t RowBytes = 16;
  W.addSteps(1);
  Target At{Target::Inside, W.open(Lane, Handles.get(Lane))};
  if (!At.Handle)
    return {};
  HasUndefinedPlace = false;
  const ResourceProperties &Kind = At.Handle->Which.Properties;
  if (Kind.isTyped()) {
    locateTexel(Lane, At);
  } else if (Kind.Kind == ResourceKind::StructuredBuffer) {
    uint64_t Start = uint64_t(get(Coordinates, 0, Lane)) * Kind.Stride;
    At.Offset = Start + get(Coordinates, 1, Lane);
    At.End = Start + Kind.Stride;
    if (At.End > At.Handle->Memory->Size)
      At.State = Target::Outside;
  } else {
    bool CountsBytes = Kind.Kind == ResourceKind::RawBuffer ||
                       S.Op->Code == OpCode::CBufferLoad;
    At.Offset = get(Coordinates, 0, Lane) * (CountsBytes ? 1 : RowBytes);
  }
  if (!HasUndefinedPlace)
    return At;
  if (Writes)
    W.report(Finding::UndefinedAddress, Lane,
             "writes at an undefined place in " + describe(At.Handle->Which));
  return {};
}

unsigned ResourceAccess::getStoredBytes(const Leaf &Part) const {
  return Part.Bits == 16 && S.Home->HasMinimumPrecision ? 4 : Part.getBytes();
}

bool ResourceAccess::checkElement(unsigned Lane, const Target &At,
                                  uint64_t End) {
  if (End <= At.End)
    return true;
  W.report(Finding::OutOfBounds, Lane,
           "goes past the end of an element of " + describe(At.Handle->Which));
  return false;
}

/// Shaders read and write a texel of 64 bits as two words.
static TexelFormat getChannels(const TexelFormat &Format) {
  return Format.Bits[0] == 64 ? TexelFormat{Format.Name, Format.Kind, {32, 32}}
                              : Format;
}

/// A type that does not match the format gets the bits of a 32-bit number.
static uint64_t fromChannel(const TexelFormat &Format, unsigned Channel,
                            uint64_t Stored, const Leaf &To) {
  unsigned Bits = Format.Bits[Channel];
  unsigned Width = To.Type->isFloatingPointTy() ? To.Bits : 32;
  if (Format.Kind == TexelFormat::Signed)
    return SignExtend64(Stored, Bits);
  if (Format.isInteger() ||
      (Format.Kind == TexelFormat::Float && Bits == Width))
    return Stored;
  return encodeReal(Format.decode(Channel, Stored), Width);
}

static uint64_t toChannel(const TexelFormat &Format, unsigned Channel,
                          uint64_t Value, const Leaf &From) {
  unsigned Bits = Format.Bits[Channel];
  unsigned Width = From.Type->isFloatingPointTy() ? From.Bits : 32;
  if (Format.Kind == TexelFormat::Signed)
    return std::clamp(SignExtend64(Value, From.Bits), minIntN(Bits),
                      maxIntN(Bits)) &
           maxUIntN(Bits);
  if (Format.isInteger())
    return std::min(Value, maxUIntN(Bits));
  if (Format.Kind == TexelFormat::Float && Bits == Width)
    return Value;
  return Format.encode(Channel, decodeReal(Value, Width));
}

Scalar ResourceAccess::load(unsigned Lane, const Target &At, unsigned Component,
                            const Leaf &Part) {
  if (At.State == Target::Unknown)
    return Scalar::undefined();
  Access By{nullptr, Part.Type, 0, Component};
  if (At.Format) {
    TexelFormat Format = getChannels(*At.Format);
    if (Component >= Format.getChannels())
      return {Component != 3                   ? 0
              : Part.Type->isFloatingPointTy() ? encodeReal(1, Part.Bits)
                                               : 1};
    if (At.State == Target::Outside)
      return {};
    TexelFormat::Field Own = Format.getField(Component);
    Scalar Stored =
        W.read(Lane, *At.Handle, At.Offset + Own.Offset, Own.Bytes, By);
    return {fromChannel(Format, Component, Own.extract(Stored.Bits), Part),
            Stored.IsUndefined};
  }

  if (At.State == Target::Outside)
    return {};
  unsigned Bytes = getStoredBytes(Part);
  uint64_t Offset = At.Offset + Component * Bytes;
  if (!checkElement(Lane, At, Offset + Bytes))
    return Scalar::undefined();
  Scalar Stored = W.read(Lane, *At.Handle, Offset, Bytes, By);
  if (Part.Type->isHalfTy() && Bytes == 4)
    Stored.Bits = encodeReal(decodeReal(Stored.Bits, 32), 16);
  return Stored;
}

void ResourceAccess::store(unsigned Lane, const Target &At, unsigned Component,
                           const Leaf &Part, Scalar Value) {
  if (At.State != Target::Inside)
    return;
  Access By{nullptr, Part.Type, 0, Component};
  if (At.Format) {
    TexelFormat Format = getChannels(*At.Format);
    if (Component >= Format.getChannels())
      return;
    TexelFormat::Field Own = Format.getField(Component);
    Value.Bits = toChannel(Format, Component, Value.Bits, Part) << Own.Shift;
    if (Own.Shift) {
      // The channels before it have just been written.
      Scalar Others = W.read(Lane, *At.Handle, At.Offset, Own.Bytes, By);
      Value = {Value.Bits | Others.Bits,
               Value.IsUndefined || Others.IsUndefined};
    }
    return W.write(Lane, *At.Handle, At.Offset + Own.Offset, Own.Bytes, Value,
                   By);
  }

  unsigned Bytes = getStoredBytes(Part);
  if (Bytes != Part.getBytes())
    Value.Bits = Part.Type->isHalfTy()
                     ? encodeReal(decodeReal(Value.Bits, 16), 32)
                     : Lo_32(SignExtend64<16>(Value.Bits));
  uint64_t Offset = At.Offset + Component * Bytes;
  if (checkElement(Lane, At, Offset + Bytes))
    W.write(Lane, *At.Handle, Offset, Bytes, Value, By);
}

static void loadResource(Wave &W, const Step &S) {
  ResourceAccess From(W, S);
  Values Result = From.Op.result();
  bool HasStatus = !is_contained(
      {OpCode::CBufferLoad, OpCode::CBufferLoadLegacy}, S.Op->Code);
  unsigned Count = Result.size() - HasStatus;
  // A vector is one member.
  bool IsWhole = S.Op->Code == OpCode::RawBufferVectorLoad;
  uint64_t Wanted = S.Constant;
  if (From.Op.count(OperandRole::Mask))
    Wanted &= From.Op.operand(OperandRole::Mask).bits(W.active().first());

  bool IsUniform = From.isUniformRead();
  for (unsigned Lane :
       IsUniform ? LaneMask::only(W.active().first()) : W.active()) {
    Target At = From.locate(Lane, /*Writes=*/false);
    for (unsigned I = 0; I != Count; ++I)
      Result.set(Lane,
                 IsWhole || Wanted >> I & 1
                     ? From.load(Lane, At, I, Result.leaves()[I])
                     : Scalar::undefined(),
                 I);
    if (HasStatus)
      Result.set(Lane,
                 {At.State != Target::Inside ||
                      At.Offset < At.Handle->Memory->MappedSize,
                  At.State == Target::Unknown},
                 Count);
  }
  if (IsUniform)
    W.broadcast(S.Result);
}

static void storeResource(Wave &W, const Step &S) {
  ResourceAccess To(W, S);
  SmallVector<Values, 4> Stored;
  for (unsigned I = 0; I != To.Op.count(OperandRole::Stored); ++I)
    Stored.push_back(To.Op.operand(OperandRole::Stored, I));
  uint64_t Mask =
      To.Op.count(OperandRole::Mask)
          ? To.Op.operand(OperandRole::Mask).bits(W.active().first())
          : 1;
  for (unsigned Lane : W.live()) {
    Target At = To.locate(Lane, /*Writes=*/true);
    // There are four scalars, or one vector.
    for (auto [I, Operand] : enumerate(Stored))
      for (unsigned K = 0; Mask >> I & 1 && K != Operand.size(); ++K)
        To.store(Lane, At, I + K, Operand.leaves()[K], Operand.get(Lane, K));
  }
}

/// Nothing for an exchange, or for a number that names no operation.
static std::optional<Combination> getAtomicCombination(uint64_t Number) {
  switch (Number) {
  case uint64_t(AtomicOperation::Add):
    return Combination::Add;
  case uint64_t(AtomicOperation::And):
    return Combination::And;
  case uint64_t(AtomicOperation::Or):
    return Combination::Or;
  case uint64_t(AtomicOperation::Xor):
    return Combination::Xor;
  case uint64_t(AtomicOperation::Min):
    return Combination::Min;
  case uint64_t(AtomicOperation::Max):
    return Combination::Max;
  case uint64_t(AtomicOperation::UnsignedMin):
    return Combination::UnsignedMin;
  case uint64_t(AtomicOperation::UnsignedMax):
    return Combination::UnsignedMax;
  default:
    return std::nullopt;
  }
}

static void updateResource(Wave &W, const Step &S) {
  ResourceAccess In(W, S);
  Values Result = In.Op.result(), Given = In.Op.operand(OperandRole::Stored);
  AtomicUpdate Update;
  bool Compares = In.Op.count(OperandRole::Compared);
  if (!Compares)
    if (std::optional<Combination> Kind = getAtomicCombination(
            In.Op.operand(OperandRole::Operation).bits(W.active().first())))
      Update.Combine = *findCombination(*Kind, Given.type());

  unsigned Bytes = Given.leaves()[0].getBytes();
  Access By{nullptr, Given.type(), 0, 0, /*IsAtomic=*/true};
  for (unsigned Lane : W.active()) {
    Result.set(Lane, Scalar::undefined());
    Target At =
        W.live().has(Lane) ? In.locate(Lane, /*Writes=*/true) : Target();
    if (At.Format && At.Format->getBytes() < Bytes)
      return W.fail(makeErrorAt(
          *S.Source,
          formatv("the format {0} of {1} is too narrow for this atomic",
                  At.Format->Name, describe(At.Handle->Which))));
    // Out of bounds, Direct3D leaves the result undefined.
    if (At.State != Target::Inside ||
        At.Offset + Bytes > std::min(At.End, At.Handle->Memory->Size))
      continue;
    Update.Given = Given.get(Lane);
    if (Compares)
      Update.Expected = In.Op.operand(OperandRole::Compared).get(Lane);
    Scalar Old = W.read(Lane, *At.Handle, At.Offset, Bytes, By);
    if (std::optional<Scalar> New = Update.apply(Old))
      W.write(Lane, *At.Handle, At.Offset, Bytes, *New, By);
    Result.set(Lane, Old);
  }
}

static void updateCounter(Wave &W, const Step &S) {
  Call Op(W, S);
  Values Handles = Op.operand(OperandRole::Resource);
  W.checkHandles(Handles);
  for (unsigned Lane : W.active()) {
    Scalar Result = Scalar::undefined();
    if (const OpenHandle *Buffer =
            W.live().has(Lane) ? W.open(Lane, Handles.get(Lane)) : nullptr) {
      uint32_t &Counter = Buffer->Memory->Counter;
      bool Falls = int8_t(Op.operand(OperandRole::Input).bits(Lane)) < 0;
      Result = {Falls ? --Counter : Counter++};
    }
    Op.result().set(Lane, Result);
  }
}

static std::array<uint64_t, 4> measure(const OpenHandle &Handle,
                                       uint32_t Level) {
  const ResourceProperties &Kind = Handle.Which.Properties;
  const Storage &Memory = *Handle.Memory;
  if (Kind.Kind == ResourceKind::StructuredBuffer)
    return {Memory.Size / std::max(Kind.Stride, 1U), Kind.Stride};
  if (Kind.Kind == ResourceKind::TypedBuffer)
    return {Memory.Size / Memory.Format->getBytes()};
  if (!Kind.isTyped() && !Kind.isFeedback())
    return {Memory.Size};

  const TextureExtent &Extent = Memory.Extent;
  std::array<uint64_t, 4> Result = {
      0, 0, 0, Kind.isMultisampled() ? Extent.Samples : Extent.Levels};
  if (Level >= Extent.Levels)
    return Result;
  unsigned Count = isCube(Kind.Kind) ? 2 : countDimensions(Kind.Kind);
  std::copy_n(Extent.getSize(Level).begin(), Count, Result.begin());
  if (isArray(Kind.Kind))
    Result[Count] = Extent.Layers / (isCube(Kind.Kind) ? 6 : 1);
  return Result;
}

static void getDimensions(Wave &W, const Step &S) {
  Call Op(W, S);
  Values Handles = Op.operand(OperandRole::Resource);
  Values Level = Op.operand(OperandRole::Level);
  bool HasLevel = !isa<UndefValue>(OpCall(*S.Source, *S.Op).level());
  W.checkHandles(Handles);
  for (unsigned Lane : W.active()) {
    const OpenHandle *Handle = W.open(Lane, Handles.get(Lane));
    std::array<uint64_t, 4> Sizes = {};
    if (Handle)
      Sizes = measure(*Handle, Level.bits(Lane));
    bool IsUndefined = !Handle || (HasLevel && Level.undefined().has(Lane));
    for (auto [I, Size] : enumerate(Sizes))
      Op.result().set(Lane, {Size, IsUndefined}, I);
  }
}

static void checkMapped(Wave &W, const Step &S) {
  Call Op(W, S);
  for (unsigned Lane : W.active()) {
    Scalar Status = Op.operand(OperandRole::Input).get(Lane);
    Op.result().set(Lane, {Status.Bits != 0, Status.IsUndefined});
  }
}

Handler steps::findResourceOp(OpCode Code) {
  switch (Code) {
  case OpCode::CreateHandle:
  case OpCode::CreateHandleFromBinding:
  case OpCode::CreateHandleFromHeap:
    return createHandle;
  case OpCode::CreateHandleForLib:
    return createHandleForLib;
  case OpCode::AnnotateHandle:
    return annotateHandle;
  case OpCode::CBufferLoad:
  case OpCode::CBufferLoadLegacy:
  case OpCode::BufferLoad:
  case OpCode::RawBufferLoad:
  case OpCode::RawBufferVectorLoad:
  case OpCode::TextureLoad:
    return loadResource;
  case OpCode::BufferStore:
  case OpCode::RawBufferStore:
  case OpCode::RawBufferVectorStore:
  case OpCode::TextureStore:
  case OpCode::TextureStoreSample:
    return storeResource;
  case OpCode::AtomicBinOp:
  case OpCode::AtomicCompareExchange:
    return updateResource;
  case OpCode::BufferUpdateCounter:
    return updateCounter;
  case OpCode::GetDimensions:
    return getDimensions;
  case OpCode::CheckAccessFullyMapped:
    return checkMapped;
  default:
    return nullptr;
  }
}
