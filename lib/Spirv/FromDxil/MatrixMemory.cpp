// Moving matrices to and from buffers and groupshared memory. Cooperative loads
// and stores must be aligned and in range; otherwise lanes move their own
// elements, each checked by itself.
#include "Spirv/FromDxil/MatrixOps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace dxc::vulkan {

Id MatrixOps::Placement::addressOf(Emitter &E, Position At,
                                   unsigned ComponentBytes) const {
  if (IsColumnMajor)
    std::swap(At.Row, At.Column);
  Id Line = E.add(Offset, E.multiply(At.Row, Stride));
  return E.add(Line, E.multiply(At.Column, E.uint32(ComponentBytes)));
}

Id MatrixOps::Placement::elementAddress(Emitter &E, Position At,
                                        unsigned ComponentBytes) const {
  // A matrix has at most 2^16 lines, and a line at most 2^19 bytes.
  constexpr uint32_t Nowhere = 0xFFF00000;
  Id Address = addressOf(E, At, ComponentBytes);
  if (Memory.Class != spv::StorageClass::StorageBuffer ||
      E.known(Offset).value_or(Nowhere) +
              (E.known(Stride).value_or(Nowhere) << 16) <
          Nowhere)
    return Address;
  Id Room = E.apply(Op::OpISub, {E.uint32(Nowhere), Offset});
  Id LastLine = E.divideOrOnes(Op::OpUDiv, Room, Stride);
  Id Line = IsColumnMajor ? At.Column : At.Row;
  Id Fits = E.both(E.below(Offset, E.uint32(Nowhere)),
                   E.test(Op::OpULessThanEqual, {Line, LastLine}));
  return E.select(Fits, Address, E.uint32(Nowhere));
}

static bool isKnownMultiple(const OpCall &C, OperandRole Role, unsigned Bytes) {
  return computeKnownBits(C.use(Role), C.call().getDataLayout())
             .countMinTrailingZeros() >= Log2_32(Bytes);
}

std::optional<MatrixOps::Placement>
MatrixOps::placementOf(const OpCall &C, const Tiling &Tiles) {
  Id Offset = T.scalar(C.start());
  Id Stride = T.scalar(C.stride());
  bool IsColumnMajor = T.enumerant(C, OperandRole::Layout, 1);
  unsigned Bytes = Tiles.componentBytes();
  if (C.hasResource()) {
    std::optional<Handle> H =
        T.handle(C, OperandRole::Resource, [&](const Resource &R) {
          return R.Properties.Kind == ResourceKind::RawBuffer &&
                 (R.Class == ResourceClass::UAV ||
                  !C.call().getType()->isVoidTy());
        });
    if (!H)
      return std::nullopt;
    std::optional<Storage> AsWords;
    if (!isKnownMultiple(C, OperandRole::Start, Bytes) ||
        !isKnownMultiple(C, OperandRole::Stride, Bytes))
      AsWords = T.Resources.buffer(*H, 4);
    // Atomics need words.
    if (C.code() == OpCode::LinAlgMatrixAccumulateToDescriptor)
      Bytes = std::max(Bytes, 4U);
    return Placement{T.Resources.buffer(*H, Bytes), Offset, Stride,
                     IsColumnMajor, AsWords};
  }

  Lowered Pointer = T.get(C.memory());
  const Storage *Memory = Pointer.Memory;
  if (!Memory || !Memory->IsShared ||
      Memory->UnitBytes != (Bytes == 1 ? 4 : Bytes)) {
    T.fail("{0} needs a groupshared array of the type that it names",
           C.op().Name);
    return std::nullopt;
  }
  // Here they count components.
  Id Start = E.multiply(Pointer.Parts[0], E.uint32(Memory->UnitBytes));
  return Placement{*Memory, E.add(Start, E.multiply(Offset, E.uint32(Bytes))),
                   E.multiply(Stride, E.uint32(Bytes)), IsColumnMajor};
}

MatrixOps::Placement MatrixOps::stagingArea(const Tiling &Tiles, Extent Block) {
  unsigned Bytes = Tiles.componentBytes();
  uint32_t Count = T.Matrices.Staged.at(Bytes);
  Storage &Area = StagingAreas[Bytes];
  if (!Area.Variable)
    Area = T.Workgroup.allocate(Bytes, Count * T.Matrices.Waves, "staging");
  Id Wave = E.builtIn(spv::BuiltIn::SubgroupId);
  return {Area, E.multiply(Wave, E.uint32(Count * Bytes)),
          E.uint32(Block.Columns * Bytes)};
}

// The cooperative loads and stores around it already keep the lanes together.
// A control barrier would make lavapipe wait for the other waves too.
void MatrixOps::waitForWave() {
  E.barrier(std::nullopt, spv::Scope::Subgroup,
            spv::MemorySemanticsMask::WorkgroupMemory);
}

Id MatrixOps::isPlain(const Placement &Place, const Tiling &Tiles,
                      bool Writes) {
  unsigned Bytes = Tiles.componentBytes(), UnitBytes = Place.Memory.UnitBytes;
  Extent Lines = Extent{Tiles.Whole.Rows, Tiles.Whole.Columns}.transposedIf(
      Place.IsColumnMajor);
  unsigned TileLine =
      Tiles.Tile.transposedIf(Place.IsColumnMajor).Columns * Bytes;
  if (TileLine % UnitBytes)
    return E.boolean(false);
  unsigned Alignment = std::min<unsigned>(16, PowerOf2Ceil(TileLine));

  Id Plain = E.boolean(true), Zero = E.uint32(0);
  auto Require = [&](Id Condition) { Plain = E.both(Plain, Condition); };
  Require(E.equal(E.mask(Place.Offset, Alignment - 1), Zero));
  Require(E.equal(E.mask(Place.Stride, Alignment - 1), Zero));
  if (Writes)
    Require(E.below(Zero, Place.Stride));
  // These two keep the end from wrapping.
  Require(E.below(Place.Offset, E.uint32(1U << 31)));
  Require(E.below(Place.Stride, E.uint32((1U << 30) / Lines.Rows)));
  Id Last = Place.addressOf(
      E, {E.uint32(Tiles.Whole.Rows - 1), E.uint32(Tiles.Whole.Columns - 1)},
      Bytes);
  Require(E.below(E.divide(Last, UnitBytes), Place.Memory.Length));
  return Plain;
}

/// The pointer, and then the operands that follow the matrix.
Words MatrixOps::tileOperands(const Placement &Place, const Tiling &Tiles,
                              Position At, bool Writes) {
  const Storage &Memory = Place.Memory;
  Id Address = Place.addressOf(E, At, Tiles.componentBytes());
  // Behind an untyped pointer a stride counts bytes, and otherwise pointees.
  return {Memory.pointer(E, E.divide(Address, Memory.UnitBytes)),
          E.uint32(Place.IsColumnMajor),
          E.divide(Place.Stride, Memory.ViewedAs ? 1 : Memory.UnitBytes),
          Memory.accessOperands(E, Writes)};
}

Id MatrixOps::loadTile(const Placement &Place, const Tiling &Tiles,
                       Position At) {
  Id Type = Tiles.tileType(E);
  return E.emit(Op::OpCooperativeMatrixLoadKHR, Type,
                tileOperands(Place, Tiles, At, false));
}

void MatrixOps::storeTile(const Placement &Place, const Tiling &Tiles,
                          Position At, Id Tile) {
  Words Operands = tileOperands(Place, Tiles, At, true);
  Operands.insert(Operands.begin() + 1, Tile);
  E.emitVoid(Op::OpCooperativeMatrixStoreKHR, Operands);
}

/// The first bit of the element at \p Address in its unit.
static Id bitOffset(Emitter &E, Id Address, const Storage &Memory) {
  Id Byte = E.mask(Address, Memory.UnitBytes - 1);
  return E.multiply(Byte, E.uint32(8));
}

static Id extractElement(Emitter &E, Id Unit, Id Offset, Id Type) {
  if (E.widthOf(Type) != E.widthOf(E.typeOf(Unit)))
    Unit = E.resize(E.apply(Op::OpShiftRightLogical, {Unit, Offset}),
                    E.widthOf(Type));
  return E.bitcast(Type, Unit);
}

/// Replaces \p Bytes at \p Address atomically. \p Change gets their unit, and
/// their first bit in it.
static void updateBytes(Emitter &E, const Storage &Memory, Id Address,
                        unsigned Bytes, function_ref<Id(Id, Id)> Change) {
  Id Offset = bitOffset(E, Address, Memory);
  Memory.updateUnit(E, E.divide(Address, Memory.UnitBytes), [&](Id Pointer) {
    Id Guess = E.local(Memory.Unit);
    E.store(Guess, E.zero(Memory.Unit));
    E.loop([&](Id) {
      Id Old = E.load(Guess);
      Id New = E.toBits(Change(Old, Offset));
      if (Bytes != Memory.UnitBytes)
        New = E.apply(Op::OpBitFieldInsert,
                      {Old, E.resize(New, 32), Offset, E.uint32(Bytes * 8)});
      Id Found = emitAtomic(E, Op::OpAtomicCompareExchange, Pointer,
                            Memory.scope(E), New, Old);
      E.store(Guess, Found);
      return E.test(Op::OpINotEqual, {Found, Old});
    });
    return E.load(Guess);
  });
}

static Id loadByteByByte(Emitter &E, const Storage &AsWords, Id Address,
                         Id Type) {
  unsigned Bits = E.widthOf(Type);
  Id Whole = E.zero(E.intType(Bits));
  for (unsigned I = 0; I != Bits / 8; ++I) {
    Id At = E.add(Address, E.uint32(I));
    Id Word = AsWords.loadUnit(E, E.divide(At, 4));
    Id Byte = E.mask(
        E.apply(Op::OpShiftRightLogical, {Word, bitOffset(E, At, AsWords)}),
        0xFF);
    Whole = E.add(Whole, E.apply(Op::OpShiftLeftLogical,
                                 {E.resize(Byte, Bits), E.uint32(I * 8)}));
  }
  return E.bitcast(Type, Whole);
}

static void storeByteByByte(Emitter &E, const Storage &AsWords, Id Address,
                            Id Value) {
  Id Whole = E.toBits(Value), Count = E.uint32(E.widthOf(E.typeOf(Value)) / 8);
  E.countUp(E.uint32(0), Count, E.uint32(1), [&](Id I) {
    Id Byte =
        E.apply(Op::OpShiftRightLogical, {Whole, E.multiply(I, E.uint32(8))});
    updateBytes(E, AsWords, E.add(Address, I), 1, [&](Id, Id) { return Byte; });
  });
}

static Id isMultiple(Emitter &E, Id Address, unsigned Bytes) {
  return E.equal(E.mask(Address, Bytes - 1), E.uint32(0));
}

Id MatrixOps::loadElement(const Placement &Place, const Tiling &Tiles,
                          Position At) {
  const Storage &Memory = Place.Memory;
  Id Address = Place.elementAddress(E, At, Tiles.componentBytes());
  if (Place.AsWords)
    return loadByteByByte(E, *Place.AsWords, Address, Tiles.componentType(E));
  Id Unit = Memory.loadUnit(E, E.divide(Address, Memory.UnitBytes));
  Id Offset = bitOffset(E, Address, Memory);
  return extractElement(E, Unit, Offset, Tiles.componentType(E));
}

void MatrixOps::storeElement(const Placement &Place, const Tiling &Tiles,
                             Position At, Id Value) {
  unsigned Bytes = Tiles.componentBytes();
  if (Bytes != Place.Memory.UnitBytes)
    return updateElement(Place, Tiles, At, [&](Id) { return Value; });
  Id Address = Place.elementAddress(E, At, Bytes);
  E.choose(
      Place.AsWords ? isMultiple(E, Address, Bytes) : E.boolean(true),
      [&] { Place.Memory.store(E, E.divide(Address, Bytes), Value); },
      [&] { storeByteByByte(E, *Place.AsWords, Address, Value); });
}

void MatrixOps::updateElement(const Placement &Place, const Tiling &Tiles,
                              Position At, function_ref<Id(Id)> Change) {
  unsigned Bytes = Tiles.componentBytes();
  Id Address = Place.elementAddress(E, At, Bytes);
  Id Type = Tiles.componentType(E);
  E.choose(
      Place.AsWords ? isMultiple(E, Address, Bytes) : E.boolean(true),
      [&] {
        updateBytes(E, Place.Memory, Address, Bytes, [&](Id Unit, Id Offset) {
          return Change(extractElement(E, Unit, Offset, Type));
        });
      },
      [&] {
        Id Old = loadByteByByte(E, *Place.AsWords, Address, Type);
        storeByteByByte(E, *Place.AsWords, Address, Change(Old));
      });
}

Ids MatrixOps::load(const OpCall &C) {
  const Tiling &Tiles = tilingOf(&C.call());
  std::optional<Placement> Place = placementOf(C, Tiles);
  if (!Place)
    return {};
  Ids Variables = mapParts(T.partTypes(C.call().getType()),
                           [&](ArrayRef<Id> Type) { return E.local(Type[0]); });
  E.choose(
      isPlain(*Place, Tiles, false),
      [&] {
        for (auto [I, Variable] : enumerate(Variables))
          E.store(Variable, loadTile(*Place, Tiles, originOf(Tiles, I)));
      },
      [&] {
        for (auto [I, Variable] : enumerate(Variables)) {
          Position Origin = originOf(Tiles, I);
          E.store(Variable, buildTile(Tiles, [&](Position At) {
                    return loadElement(*Place, Tiles, sum(Origin, At));
                  }));
        }
      });
  return mapParts(Variables, [&](ArrayRef<Id> X) { return E.load(X[0]); });
}

Ids MatrixOps::store(const OpCall &C) {
  const Tiling &Tiles = tilingOf(C.matrix());
  std::optional<Placement> Place = placementOf(C, Tiles);
  if (!Place)
    return {};
  auto StoreElements = [&](Id Tile, Position Origin) {
    Id Variable = E.local(E.typeOf(Tile));
    E.store(Variable, Tile);
    E.countUp(E.uint32(0), tileLength(Tiles), E.uint32(1), [&](Id Index) {
      Position At = sum(Origin, coordinateOf(Tiles, Index));
      storeElement(*Place, Tiles, At, E.load(elementPointer(Variable, Index)));
    });
  };
  Ids Parts = T.parts(C.matrix());
  E.choose(
      isPlain(*Place, Tiles, true),
      [&] {
        for (auto [I, Tile] : enumerate(Parts))
          storeTile(*Place, Tiles, originOf(Tiles, I), Tile);
      },
      [&] {
        for (auto [I, Tile] : enumerate(Parts))
          StoreElements(Tile, originOf(Tiles, I));
      });
  return {};
}

/// Lanes may share an element, so they deal the elements out anew.
Ids MatrixOps::accumulate(const OpCall &C) {
  const Tiling &Tiles = tilingOf(C.matrix());
  std::optional<Placement> Place = placementOf(C, Tiles);
  if (!Place)
    return {};
  Placement Staged = stagingArea(Tiles, Tiles.Tile);
  Op Add = isFloatComponent(Tiles.Whole.Component) ? Op::OpFAdd : Op::OpIAdd;
  Id Lane = E.builtIn(spv::BuiltIn::SubgroupLocalInvocationId);
  Id Lanes = E.builtIn(spv::BuiltIn::SubgroupSize);
  for (auto [I, Tile] : enumerate(T.parts(C.matrix()))) {
    Position Origin = originOf(Tiles, I);
    storeTile(Staged, Tiles, originOf(Tiles, 0), Tile);
    waitForWave();
    E.countUp(Lane, E.uint32(Tiles.Tile.size()), Lanes, [&](Id Index) {
      Position At = {
          E.divide(Index, Tiles.Tile.Columns),
          E.apply(Op::OpUMod, {Index, E.uint32(Tiles.Tile.Columns)})};
      Id Value = loadElement(Staged, Tiles, At);
      updateElement(*Place, Tiles, sum(Origin, At),
                    [&](Id Old) { return E.apply(Add, {Old, Value}); });
    });
    waitForWave();
  }
  return {};
}

} // namespace dxc::vulkan
