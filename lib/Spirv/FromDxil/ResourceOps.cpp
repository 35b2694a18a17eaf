// Handles, cbuffers, and raw and structured buffers.
#include "Spirv/FromDxil/Translation.h"

using namespace llvm;

namespace dxc::vulkan {

static bool isBuffer(const Resource &R) {
  return R.Properties.isRawOrStructured() ||
         R.Properties.Kind == ResourceKind::TBuffer;
}

static bool isWritableBuffer(const Resource &R) {
  return isBuffer(R) && R.Class == ResourceClass::UAV;
}

static Lowered createHandle(Translation &T, const OpCall &C) {
  const Resource *Declared = T.Handles.trace(&C.call()).Declared;
  if (!Declared || !Declared->Count)
    return T.fail("{0} names a resource that !dx.resources lacks", C.op().Name);
  Emitter &E = T.E;
  // The operand is a register.
  Id Index = Declared->Count == 1
                 ? E.uint32(0)
                 : E.add(T.scalar(C.index()), E.uint32(-Declared->LowerBound));
  if (Declared->Count != Resource::Unbounded &&
      E.known(Index).value_or(UINT32_MAX) >= Declared->Count)
    Index = E.glsl(GLSLstd450UMin, {Index, E.uint32(Declared->Count - 1)});
  Lowered Result(Ids{Index});
  Result.Declared = Declared;
  return Result;
}

/// The type that a buffer holds a scalar of type \p Type as.
static Id storedType(Translation &T, Id Type) {
  if (T.HasNative16BitTypes || T.E.widthOf(Type) != 16)
    return Type;
  return T.E.isFloat(Type) ? T.E.floatType(32) : T.E.Word;
}

static Ids loadConstants(Translation &T, const OpCall &C) {
  Emitter &E = T.E;
  std::optional<Handle> H =
      T.handle(C, OperandRole::Resource, [](const Resource &R) {
        return R.Class == ResourceClass::CBuffer;
      });
  if (!H)
    return {};
  Ids Row = T.Resources.constantRow(*H, T.scalar(C.coordinate()));
  Ids Result = T.partTypes(C.call().getType());
  unsigned Width = 128 / Result.size();
  Ids Fields;
  for (size_t I = 0; I < Row.size(); I += divideCeil(Width, 32))
    Fields.append(Width == 64 ? Ids{E.join({Row[I], Row[I + 1]})}
                              : E.slice(Row[I], Width));
  for (auto [Part, Field] : zip(Result, Fields))
    Part = E.resize(E.bitcast(storedType(T, Part), Field), E.widthOf(Part));
  return Result;
}

namespace {

/// The scalars of one type that follow an address in a buffer.
class BufferAccess {
public:
  BufferAccess(Translation &T, const OpCall &C, Handle H, Id Type,
               bool IsAtomic = false);

  Id load(unsigned Index) const {
    return E.resize(Memory.load(E, positionOf(Index), Stored), E.widthOf(Type));
  }
  void store(unsigned Index, Id Value) const {
    Memory.store(E, positionOf(Index), E.resize(Value, E.widthOf(Stored)));
  }
  Id update(const AtomicOperands &Atomic) const {
    return Memory.updateUnit(E, Start, [&](Id Pointer) {
      return emitAtomic(E, Atomic.Opcode, Pointer, Memory.scope(E),
                        Atomic.Value, Atomic.Expected);
    });
  }

private:
  Id positionOf(unsigned Index) const {
    return E.add(Start, E.uint32(Index * Memory.unitsOf(E, Stored)));
  }

  Emitter &E;
  Id Type, Stored;
  Storage Memory;
  Id Start;
};

} // namespace

BufferAccess::BufferAccess(Translation &T, const OpCall &C, Handle H, Id Type,
                           bool IsAtomic)
    : E(T.E), Type(Type), Stored(storedType(T, Type)) {
  // Only atomics are sure to be aligned to 64 bits.
  unsigned UnitBytes = std::min(E.widthOf(Stored) / 8, IsAtomic ? 8U : 4U);
  Memory = T.Resources.buffer(H, UnitBytes);
  Id Index = T.scalar(C.coordinate(0));
  if (H->Kind == ResourceKind::RawBuffer) {
    Start = E.divide(Index, UnitBytes);
    return;
  }
  uint32_t Stride = H->Kind == ResourceKind::TBuffer ? 16 : H->Stride;
  if (!Stride || Stride % UnitBytes)
    T.fail("{0} has a stride of {1} bytes, which {2}-byte values do not fit",
           describe(*H.Declared), Stride, UnitBytes);
  Stride = std::max(1U, Stride / UnitBytes);
  Id Offset = E.divide(T.scalar(C.coordinate(1)), UnitBytes);
  Id Position = E.add(E.multiply(Index, E.uint32(Stride)), Offset);
  // An element is inside as a whole or not at all, and the product may wrap.
  Id Inside = E.below(Index, E.divide(Memory.Length, Stride));
  Start = E.select(Inside, Position, Memory.Length);
}

static bool isMemberUsed(const CallInst &Call, unsigned Member) {
  return any_of(Call.users(), [&](const User *U) {
    const auto *Extract = dyn_cast<ExtractValueInst>(U);
    return !Extract || Extract->getIndices()[0] == Member;
  });
}

static Ids loadBuffer(Translation &T, const OpCall &C) {
  std::optional<Handle> H = T.handle(C, OperandRole::Resource, isBuffer);
  if (!H)
    return {};
  Ids Result = T.partTypes(C.call().getType());
  BufferAccess Access(T, C, *H, Result[0]);
  bool IsVector = C.call().getType()->getStructElementType(0)->isVectorTy();
  for (auto [I, Part] : enumerate(drop_end(Result)))
    Part =
        IsVector || isMemberUsed(C.call(), I) ? Access.load(I) : T.E.zero(Part);
  Result.back() = T.E.uint32(FullyMapped);
  return Result;
}

static Ids storeBuffer(Translation &T, const OpCall &C) {
  std::optional<Handle> H =
      T.handle(C, OperandRole::Resource, isWritableBuffer);
  if (!H)
    return {};
  if (!T.HasNative16BitTypes && C.stored()->getType()->isIntOrIntVectorTy(16))
    return T.fail("a minimum-precision integer is stored to {0}, and DXIL does "
                  "not say whether it has a sign\n"
                  "note: compile for shader model 6.2 or later",
                  describe(*H->Declared));
  BufferAccess Access(T, C, *H, T.scalarType(C.stored()->getType()));
  if (!C.hasMask()) {
    for (auto [I, Part] : enumerate(T.parts(C.stored())))
      Access.store(I, Part);
    return {};
  }
  unsigned Mask = T.enumerant(C, OperandRole::Mask);
  for (unsigned I = 0; I != 4; ++I)
    if (Mask >> I & 1)
      Access.store(I, T.scalar(C.stored(I)));
  return {};
}

AtomicOperands getAtomicOperands(Translation &T, const OpCall &C) {
  static constexpr Op Opcodes[] = {
      Op::OpAtomicIAdd, Op::OpAtomicAnd,  Op::OpAtomicOr,
      Op::OpAtomicXor,  Op::OpAtomicSMin, Op::OpAtomicSMax,
      Op::OpAtomicUMin, Op::OpAtomicUMax, Op::OpAtomicExchange};
  Id Value = T.scalar(C.stored());
  if (C.hasCompared())
    return {Op::OpAtomicCompareExchange, Value, T.scalar(C.compared())};
  return {
      Opcodes[T.enumerant(C, OperandRole::Operation, std::size(Opcodes) - 1)],
      Value, 0};
}

static Ids updateBuffer(Translation &T, const OpCall &C) {
  std::optional<Handle> H =
      T.handle(C, OperandRole::Resource, isWritableBuffer);
  if (!H)
    return {};
  AtomicOperands Atomic = getAtomicOperands(T, C);
  return {
      BufferAccess(T, C, *H, T.E.typeOf(Atomic.Value), true).update(Atomic)};
}

static Ids updateCounter(Translation &T, const OpCall &C) {
  Emitter &E = T.E;
  std::optional<Handle> H =
      T.handle(C, OperandRole::Resource, isWritableBuffer);
  const auto *Change = dyn_cast<ConstantInt>(C.input());
  if (!H || !Change)
    return T.fail("a counter must change by a constant");
  Id Step = E.uint32(Change->getSExtValue());
  Id Old = emitAtomic(E, Op::OpAtomicIAdd, T.Resources.counterPointer(*H),
                      E.uint32(spv::Scope::QueueFamily), Step);
  // A decrement gives the new value.
  return {Change->isNegative() ? E.add(Old, Step) : Old};
}

static Ids measureBuffer(Translation &T, const OpCall &C) {
  Emitter &E = T.E;
  std::optional<Handle> H = T.handle(C, OperandRole::Resource, isBuffer);
  if (!H)
    return {};
  uint32_t Stride = std::max(1U, (*H)->Stride);
  unsigned UnitBytes = Stride % 4 == 2 ? 2 : 4;
  Id Bytes =
      E.multiply(T.Resources.buffer(*H, UnitBytes).Length, E.uint32(UnitBytes));
  return {E.divide(Bytes, Stride), E.uint32(0), E.uint32(0), E.uint32(0)};
}

std::optional<Lowered> translateResourceOp(Translation &T, const OpCall &C) {
  // Typed buffers and textures share some ops with the buffers here.
  auto UnlessTyped = [&](auto Translate) -> std::optional<Lowered> {
    const Resource *Declared = T.get(C.resource()).Declared;
    if (Declared && Declared->Properties.isTyped())
      return std::nullopt;
    return Translate(T, C);
  };
  switch (C.code()) {
  case OpCode::CreateHandle:
  case OpCode::CreateHandleFromBinding:
    return createHandle(T, C);
  case OpCode::AnnotateHandle:
    return T.get(C.resource());
  case OpCode::CBufferLoadLegacy:
    return loadConstants(T, C);
  case OpCode::BufferLoad:
    return UnlessTyped(loadBuffer);
  case OpCode::RawBufferLoad:
  case OpCode::RawBufferVectorLoad:
    return loadBuffer(T, C);
  case OpCode::BufferStore:
    return UnlessTyped(storeBuffer);
  case OpCode::RawBufferStore:
  case OpCode::RawBufferVectorStore:
    return storeBuffer(T, C);
  case OpCode::AtomicBinOp:
  case OpCode::AtomicCompareExchange:
    return UnlessTyped(updateBuffer);
  case OpCode::BufferUpdateCounter:
    return updateCounter(T, C);
  case OpCode::GetDimensions:
    return UnlessTyped(measureBuffer);
  case OpCode::CheckAccessFullyMapped:
    return Ids{T.E.equal(T.scalar(C.input()), T.E.uint32(FullyMapped))};
  default:
    return std::nullopt;
  }
}

} // namespace dxc::vulkan
