// The ops that compute on matrices. MatrixMemory.cpp has those that move them.
#include "Spirv/FromDxil/MatrixOps.h"

using namespace llvm;

namespace dxc::vulkan {

/// Rounds to the nearest and saturates, as LinAlg does.
static Id convertScalar(Emitter &E, Id Value, bool FromSigned, Id Type,
                        bool ToSigned) {
  unsigned From = E.widthOf(E.typeOf(Value)), To = E.widthOf(Type);
  if (E.isFloat(E.typeOf(Value)))
    return E.isFloat(Type)
               ? E.resize(Value, To)
               : E.floatToInteger(E.glsl(GLSLstd450RoundEven, Value), To,
                                  ToSigned);
  if (E.isFloat(Type))
    return E.emit(FromSigned ? Op::OpConvertSToF : Op::OpConvertUToF, Type,
                  Value);
  if (FromSigned && (!ToSigned || To < From))
    Value = E.glsl(GLSLstd450SMax,
                   {Value, E.like(Value, ToSigned ? minIntN(To) : 0)});
  if (To - ToSigned < From - FromSigned)
    Value = E.glsl(FromSigned ? GLSLstd450SMin : GLSLstd450UMin,
                   {Value, E.like(Value, maxUIntN(To - ToSigned))});
  return E.resize(Value, To, FromSigned);
}

static bool takesSigned(const Tiling &Tiles) {
  return isFloatComponent(Tiles.Whole.Component) ||
         isSignedInteger(Tiles.Whole.Component);
}

/// DXIL's integers have no sign, so this guesses it as emulation does.
static bool isSignedScalar(Emitter &E, Id Type, const Tiling &Partner) {
  return takesSigned(Partner) || E.widthOf(Type) > Partner.componentBytes() * 8;
}

static Id toComponent(Emitter &E, Id Value, const Tiling &Tiles) {
  return convertScalar(E, Value, isSignedScalar(E, E.typeOf(Value), Tiles),
                       Tiles.componentType(E), takesSigned(Tiles));
}

MatrixOps::Position MatrixOps::originOf(const Tiling &Tiles, unsigned Tile) {
  unsigned Across = Tiles.grid().Columns;
  return {E.uint32(Tile / Across * Tiles.Tile.Rows),
          E.uint32(Tile % Across * Tiles.Tile.Columns)};
}

MatrixOps::Position MatrixOps::sum(Position A, Position B) {
  return {E.add(A.Row, B.Row), E.add(A.Column, B.Column)};
}

Id MatrixOps::tileLength(const Tiling &Tiles) {
  return E.emit(Op::OpCooperativeMatrixLengthKHR, E.Word, Tiles.tileType(E));
}

Id MatrixOps::elementPointer(Id Variable, Id Index) {
  spirv::Instruction Pointer = E.module().definition(E.typeOf(Variable));
  Id Component = E.module().definition(Pointer.operand(1)).operand(0);
  return E.emit(
      Op::OpAccessChain,
      E.pointerType(Pointer.operandAs<spv::StorageClass>(0), Component),
      {Variable, Index});
}

MatrixOps::Position MatrixOps::coordinateOf(const Tiling &Tiles, Id Index) {
  Id Type = Tiles.tileType(E);
  CoordinateTiles &Known = Coordinates[Type];
  if (!Known.Tiles)
    Known = {&Tiles,
             {E.variable(spv::StorageClass::Private, Type),
              E.variable(spv::StorageClass::Private, Type)}};
  auto Read = [&](Id Variable) {
    Id Number = E.load(elementPointer(Variable, Index));
    return E.isFloat(E.typeOf(Number))
               ? E.emit(Op::OpConvertFToU, E.Word, Number)
               : E.resize(Number, 32);
  };
  return {Read(Known.Variables.Row), Read(Known.Variables.Column)};
}

// No instruction tells which elements a lane holds. Loading 0, 1, 2... with a
// stride of zero gives each element its column, or its row.
void MatrixOps::emitPrologue() {
  const Dimensions &Group = T.Info.Main.Properties.NumThreads;
  std::map<std::pair<Id, uint32_t>, Storage> Tables;
  auto KeyOf = [&](const Tiling &Tiles) {
    return std::pair(Tiles.componentType(E),
                     std::max(Tiles.Tile.Rows, Tiles.Tile.Columns));
  };
  for (const CoordinateTiles &Wanted : make_second_range(Coordinates)) {
    std::pair<Id, uint32_t> Key = KeyOf(*Wanted.Tiles);
    if (Tables.count(Key))
      continue;
    const Storage &Table = Tables[Key] = T.Workgroup.allocate(
        Wanted.Tiles->componentBytes(), Key.second, "coordinates");
    E.countUp(E.builtIn(spv::BuiltIn::LocalInvocationIndex), Table.Length,
              E.uint32(Group[0] * Group[1] * Group[2]), [&](Id Index) {
                Table.store(E, Index,
                            convertScalar(E, Index, false, Key.first, false));
              });
  }
  E.barrier(spv::Scope::Workgroup, spv::Scope::Workgroup,
            spv::MemorySemanticsMask::WorkgroupMemory);
  Id Zero = E.uint32(0);
  for (const auto &[Tiles, Variables] : make_second_range(Coordinates))
    for (bool ForRows : {true, false})
      E.store(ForRows ? Variables.Row : Variables.Column,
              loadTile({Tables[KeyOf(*Tiles)], Zero, Zero, ForRows}, *Tiles,
                       {Zero, Zero}));
}

Id MatrixOps::buildTile(const Tiling &Tiles,
                        function_ref<Id(Position)> Compute) {
  Id Tile = E.local(Tiles.tileType(E));
  E.store(Tile, E.zero(Tiles.tileType(E)));
  E.countUp(E.uint32(0), tileLength(Tiles), E.uint32(1), [&](Id Index) {
    Id Value = Compute(coordinateOf(Tiles, Index));
    E.store(elementPointer(Tile, Index), Value);
  });
  return E.load(Tile);
}

Ids MatrixOps::convert(const Value *Matrix, const Tiling &To, bool Transpose) {
  const Tiling &From = tilingOf(Matrix);
  Ids Source = T.parts(Matrix);
  if (!needsStaging(From.Whole, To.Whole, Transpose))
    return mapParts(Source, [&](ArrayRef<Id> Tile) {
      return From.tileType(E) == To.tileType(E)
                 ? Tile[0]
                 : E.emit(Op::OpFConvert, To.tileType(E), Tile[0]);
    });

  Extent Block = stagedBlock(From, To, Transpose);
  Extent SourceBlock = Block.transposedIf(Transpose);
  Placement Written = stagingArea(From, SourceBlock), Read = Written;
  Read.IsColumnMajor = Transpose;
  // Visits the tiles of the block at Corner, with their places in the block.
  auto ForEachTile = [&](const Tiling &Tiles, Extent Corner, Extent Size,
                         function_ref<void(unsigned, Position)> Visit) {
    for (uint32_t R = 0; R != Size.Rows; R += Tiles.Tile.Rows)
      for (uint32_t C = 0; C != Size.Columns; C += Tiles.Tile.Columns)
        Visit((Corner.Rows + R) / Tiles.Tile.Rows * Tiles.grid().Columns +
                  (Corner.Columns + C) / Tiles.Tile.Columns,
              {E.uint32(R), E.uint32(C)});
  };
  auto Fetch = [&](Position Origin) {
    if (From.Whole.Component == To.Whole.Component)
      return loadTile(Read, To, Origin);
    return buildTile(To, [&](Position At) {
      return convertScalar(E, loadElement(Read, From, sum(Origin, At)),
                           takesSigned(From), To.componentType(E),
                           takesSigned(To));
    });
  };

  Ids Result(To.count());
  for (uint32_t R = 0; R != To.Whole.Rows; R += Block.Rows)
    for (uint32_t C = 0; C != To.Whole.Columns; C += Block.Columns) {
      ForEachTile(From, Extent{R, C}.transposedIf(Transpose), SourceBlock,
                  [&](unsigned Tile, Position At) {
                    storeTile(Written, From, At, Source[Tile]);
                  });
      waitForWave();
      ForEachTile(To, {R, C}, Block, [&](unsigned Tile, Position At) {
        Result[Tile] = Fetch(At);
      });
      waitForWave();
    }
  return Result;
}

Ids MatrixOps::multiply(const OpCall &C) {
  using Operands = spv::CooperativeMatrixOperandsMask;
  const Tiling &Left = tilingOf(C.factor(0)), &Sum = tilingOf(&C.call());
  Operands Signs = Operands::MaskNone;
  if (isSignedInteger(Left.Whole.Component))
    Signs = Operands::MatrixASignedComponentsKHR;
  if (isSignedInteger(tilingOf(C.factor(1)).Whole.Component))
    Signs = Signs | Operands::MatrixBSignedComponentsKHR;
  if (isSignedInteger(Sum.Whole.Component))
    Signs = Signs | Operands::MatrixCSignedComponentsKHR |
            Operands::MatrixResultSignedComponentsKHR;

  Id Type = Sum.tileType(E);
  Ids A = T.parts(C.factor(0)), B = T.parts(C.factor(1));
  Ids Result = C.hasAccumulator() ? convert(C.accumulator(), Sum, false)
                                  : Ids(Sum.count(), E.zero(Type));
  unsigned Depth = Left.grid().Columns, Across = Sum.grid().Columns;
  for (unsigned K = 0; K != Depth; ++K)
    for (auto [I, Tile] : enumerate(Result))
      Tile = E.emit(
          Op::OpCooperativeMatrixMulAddKHR, Type,
          {A[I / Across * Depth + K], B[K * Across + I % Across], Tile, Signs});
  return Result;
}

/// A lane's elements are numbered through one tile after another.
Ids MatrixOps::accessElement(const OpCall &C) {
  const Tiling &Tiles = tilingOf(C.matrix());
  Id Length = tileLength(Tiles), Index = T.scalar(C.index());
  Id Tile = E.apply(Op::OpUDiv, {Index, Length});
  Id Within = E.apply(Op::OpUMod, {Index, Length});
  if (C.code() == OpCode::LinAlgMatrixGetCoordinate) {
    unsigned Across = Tiles.grid().Columns;
    Id Column = E.apply(Op::OpUMod, {Tile, E.uint32(Across)});
    Position At =
        sum({E.multiply(E.divide(Tile, Across), E.uint32(Tiles.Tile.Rows)),
             E.multiply(Column, E.uint32(Tiles.Tile.Columns))},
            coordinateOf(Tiles, Within));
    Id Exists = E.below(Tile, E.uint32(Tiles.count())), None = E.uint32(-1);
    return {E.select(Exists, At.Row, None), E.select(Exists, At.Column, None)};
  }

  bool Sets = C.code() == OpCode::LinAlgMatrixSetElement;
  Id Value = Sets ? toComponent(E, T.scalar(C.input()), Tiles)
                  : E.zero(Tiles.componentType(E));
  Id Variable = E.local(Tiles.tileType(E));
  Ids Parts = T.parts(C.matrix());
  for (auto [I, Part] : enumerate(Parts)) {
    E.store(Variable, Part);
    Id Pointer = elementPointer(Variable, Within);
    Id IsThis = E.equal(Tile, E.uint32(I)), Old = E.load(Pointer);
    if (!Sets) {
      Value = E.select(IsThis, Old, Value);
      continue;
    }
    E.store(Pointer, E.select(IsThis, Value, Old));
    Part = E.load(Variable);
  }
  if (Sets)
    return Parts;
  Id Type = T.scalarType(C.call().getType());
  return {convertScalar(E, Value, takesSigned(Tiles), Type,
                        isSignedScalar(E, Type, Tiles))};
}

Ids MatrixOps::translate(const OpCall &C) {
  switch (C.code()) {
  case OpCode::LinAlgFillMatrix: {
    const Tiling &Tiles = tilingOf(&C.call());
    return Ids(Tiles.count(),
               E.emit(Op::OpCompositeConstruct, Tiles.tileType(E),
                      toComponent(E, T.scalar(C.input()), Tiles)));
  }
  case OpCode::LinAlgCopyConvertMatrix:
    return convert(C.source(), tilingOf(&C.call()),
                   T.enumerant(C, OperandRole::Transpose));
  case OpCode::LinAlgMatrixMultiply:
  case OpCode::LinAlgMatrixMultiplyAccumulate:
    return multiply(C);
  case OpCode::LinAlgMatrixAccumulate: {
    const Tiling &Sum = tilingOf(&C.call());
    Op Add = isFloatComponent(Sum.Whole.Component) ? Op::OpFAdd : Op::OpIAdd;
    return mapParts(
        {convert(C.accumulator(), Sum, false), convert(C.addend(), Sum, false)},
        [&](ArrayRef<Id> Tiles) { return E.apply(Add, Tiles); });
  }
  case OpCode::LinAlgMatrixLength: {
    const Tiling &Tiles = tilingOf(C.matrix());
    Id Length = tileLength(Tiles);
    return {E.multiply(Length, E.uint32(Tiles.count()))};
  }
  case OpCode::LinAlgMatrixGetCoordinate:
  case OpCode::LinAlgMatrixGetElement:
  case OpCode::LinAlgMatrixSetElement:
    return accessElement(C);
  case OpCode::LinAlgMatrixLoadFromDescriptor:
  case OpCode::LinAlgMatrixLoadFromMemory:
    return load(C);
  case OpCode::LinAlgMatrixStoreToDescriptor:
  case OpCode::LinAlgMatrixStoreToMemory:
    return store(C);
  case OpCode::LinAlgMatrixAccumulateToDescriptor:
  case OpCode::LinAlgMatrixAccumulateToMemory:
    return accumulate(C);
  case OpCode::LinAlgMatrixQueryAccumulatorLayout:
    return {E.uint32(MatrixUse::A)};
  default:
    return T.fail("{0} has no form with cooperative matrices", C.op().Name);
  }
}

} // namespace dxc::vulkan
