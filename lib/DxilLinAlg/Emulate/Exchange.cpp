#include "DxilLinAlg/Emulate/Exchange.h"

#include <numeric>

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

static constexpr uint32_t SyncTile = SyncGroup | FenceGroupShared;

static Value *shuffle(Code &C, const Team &Wave, Value *Own, Value *Row,
                      Value *Column) {
  if (Row == Wave.Row && Column == Wave.Column)
    return Own;
  return C.op(OpCode::WaveReadLaneAt, Own->getType(),
              {Own, C.linear(Row, Wave.Columns, Column)});
}

namespace {
/// Where the positions of one axis are found along another. A shuffle reads the
/// same register of every lane, and lanes may want different ones; but their
/// wishes repeat with a short period.
struct Source {
  Source(const Axis &From, const Axis &To)
      : From(From), To(To),
        Period(std::min(From.Block / std::gcd(From.Block, To.Block),
                        To.Threads)) {}

  Value *getThread(Code &C, Value *Local) const {
    return C.atMost(C.divide(To.getPosition(C, Local), From.Block),
                    From.Threads - 1);
  }
  Value *getLocal(Code &C, Value *Local, Value *Turn) const {
    return C.remainder(C.linear(Turn, To.Block, Local), From.Block);
  }
  Value *isOwnTurn(Code &C, Value *Turn) const {
    return C.equals(C.remainder(To.Thread, Period), Turn);
  }

  const Axis &From, &To;
  unsigned Period;
};
} // namespace

/// In each turn all lanes offer the same register, and those whose turn it is
/// keep what they read.
static void rearrangeInWave(Code &C, const Fragment &From, const Fragment &To,
                            bool Transpose) {
  Source Rows(From.Rows, Transpose ? To.Columns : To.Rows);
  Source Columns(From.Columns, Transpose ? To.Rows : To.Columns);
  unsigned Turns = Rows.Period * Columns.Period;
  bool Unroll = To.isSmall() && From.isSmall() &&
                To.size() * Turns <= MaxUnrolledProducts;
  C.repeat(Turns, Unroll, [&](Value *Turn) {
    Value *RowTurn = C.divide(Turn, Columns.Period);
    Value *ColumnTurn = C.remainder(Turn, Columns.Period);
    Value *IsOwn =
        C.both(Rows.isOwnTurn(C, RowTurn), Columns.isOwnTurn(C, ColumnTurn));
    To.forEach(C, [&](Value *ToRow, Value *ToColumn) {
      Value *Row = Transpose ? ToColumn : ToRow;
      Value *Column = Transpose ? ToRow : ToColumn;
      Value *Offered = From.read(C, Rows.getLocal(C, Row, RowTurn),
                                 Columns.getLocal(C, Column, ColumnTurn));
      Value *FromRow = Rows.getThread(C, Row);
      Value *Taken = shuffle(C, *From.Holders, Offered, FromRow,
                             Columns.getThread(C, Column));
      To.write(C, ToRow, ToColumn,
               C.CreateSelect(IsOwn, Taken, To.read(C, ToRow, ToColumn)));
    });
  });
}

/// Through groupshared memory, in as many panels as the room there demands: all
/// threads write their part of a panel, and then read their new part.
static void rearrangeInGroup(Code &C, Workspace &Shared, const Fragment &From,
                             const Fragment &To, bool Transpose) {
  Type *Held = From.Elements.getElementType();
  unsigned Width = To.Columns.Extent, Size = To.Rows.Extent * Width;
  unsigned Least = std::min(Size, std::max(Width, To.Rows.Extent));
  unsigned Panel = Least * Shared.reserveTile(Held, Least, Size / Least);
  C.repeat(divideCeil(Size, Panel), /*Unroll=*/false, [&](Value *Pass) {
    Value *First = C.multiply(Pass, Panel);
    C.barrier(SyncTile);
    From.forEach(C, [&](Value *LocalRow, Value *LocalColumn) {
      Value *Row = From.Rows.getPosition(C, LocalRow);
      Value *Column = From.Columns.getPosition(C, LocalColumn);
      Value *Writes =
          C.both(From.Holders->IsMember, From.Rows.isInside(C, Row));
      Writes = C.both(Writes, From.Columns.isInside(C, Column));
      if (Transpose)
        std::swap(Row, Column);
      Value *At = C.CreateSub(C.linear(Row, Width, Column), First);
      if (Panel < Size)
        Writes = C.both(Writes, C.isBelow(At, Panel));
      C.when(Writes, [&] {
        Shared.writeTile(C, At, From.read(C, LocalRow, LocalColumn));
      });
    });
    C.barrier(SyncTile);
    To.forEach(C, [&](Value *Row, Value *Column) {
      Value *Line = To.Rows.getPosition(C, Row);
      Value *At = C.CreateSub(
          C.linear(Line, Width, To.Columns.getPosition(C, Column)), First);
      Value *Taken = Shared.readTile(C, Held, C.atMost(At, Panel - 1));
      if (Panel < Size)
        Taken = C.CreateSelect(C.isBelow(At, Panel), Taken,
                               To.read(C, Row, Column));
      To.write(C, Row, Column, Taken);
    });
  });
}

Array emulate::rearrange(Code &C, Workspace &Shared, const Fragment &From,
                         const Fragment &Like, bool Transpose) {
  if (!Transpose && From.Rows.Block == Like.Rows.Block &&
      From.Columns.Block == Like.Columns.Block)
    return From.Elements;
  Fragment To = Like;
  To.Component = From.Component;
  To.allocate(C);
  C.repeat(To.size(), [&](Value *At) {
    C.write(To.Elements, At,
            Constant::getNullValue(To.Elements.getElementType()));
  });
  if (From.Holders->Scope == MatrixScope::Wave)
    rearrangeInWave(C, From, To, Transpose);
  else
    rearrangeInGroup(C, Shared, From, To, Transpose);
  return To.Elements;
}

namespace {
/// A or B, as units along K for each position along its other axis.
struct Factor {
  Factor(const Products &Sums, const Fragment &Matrix, bool IsLeft);

  Value *read(Code &C, Index Unit, Index Position) const {
    return C.read(Elements, C.linear(Unit, Outer.Block, Position));
  }

  const Axis &Outer, &K;
  /// In one thread.
  unsigned Units;
  Array Elements;
};

/// Adds, for each unit of K, the outer product of a column of A and a row of B.
class Multiplier {
public:
  Multiplier(const Products &Sums, const Fragment &A, const Fragment &B,
             const Fragment &Total)
      : C(Sums.C), Sums(Sums), Left(Sums, A, true), Right(Sums, B, false),
        Total(Total), Depth(A.Columns.Extent / Sums.PerUnit),
        Row(C.makeArray(Sums.getUnitType(), Total.Columns.Block)) {}

  void runInWave();
  void runInGroup(Workspace &Shared);

private:
  using Fetch = function_ref<Value *(Value *)>;
  void addOuterProduct(Fetch FromLeft, Fetch FromRight);
  void shuffleStep(Value *Unit, Value *UnitInPeriod);
  void stage(Workspace &Shared, const Factor &From, Value *First,
             unsigned Panel, unsigned Base);

  Code &C;
  const Products &Sums;
  Factor Left, Right;
  const Fragment &Total;
  unsigned Depth;
  Array Row;
};
} // namespace

Factor::Factor(const Products &Sums, const Fragment &Matrix, bool IsLeft)
    : Outer(IsLeft ? Matrix.Rows : Matrix.Columns),
      K(IsLeft ? Matrix.Columns : Matrix.Rows), Units(K.Block / Sums.PerUnit) {
  Code &C = Sums.C;
  Elements = C.makeArray(Sums.getUnitType(), Units * Outer.Block);
  C.repeat(Units, Matrix.isSmall(), [&](Value *Unit) {
    C.repeat(Outer.Block, Matrix.isSmall(), [&](Value *Position) {
      Values Components;
      for (unsigned I = 0; I < Sums.PerUnit; ++I) {
        Value *Along = C.linear(Unit, Sums.PerUnit, I);
        Components.push_back(IsLeft ? Matrix.read(C, Position, Along)
                                    : Matrix.read(C, Along, Position));
      }
      Value *Made = Sums.makeUnit(Components, Matrix.Component);
      C.write(Elements, C.linear(Unit, Outer.Block, Position), Made);
    });
  });
}

void Multiplier::addOuterProduct(Fetch FromLeft, Fetch FromRight) {
  C.repeat(Row.size(),
           [&](Value *Column) { C.write(Row, Column, FromRight(Column)); });
  C.repeat(Total.Rows.Block, Total.isSmall(), [&](Value *At) {
    Value *A = FromLeft(At);
    C.repeat(Row.size(), [&](Value *Column) {
      Value *Sum = Total.read(C, At, Column);
      Total.write(C, At, Column, Sums.addProduct(Sum, A, C.read(Row, Column)));
    });
  });
}

void Multiplier::shuffleStep(Value *Unit, Value *UnitInPeriod) {
  const Team &Wave = *Total.Holders;
  auto HolderOf = [&](const Factor &From) {
    return From.K.Threads > 1 ? C.divide(Unit, From.Units) : From.K.Thread;
  };
  auto Offer = [&](const Factor &From, Value *At) {
    return From.read(C, C.remainder(UnitInPeriod, From.Units), At);
  };
  Value *Column = HolderOf(Left), *Line = HolderOf(Right);
  addOuterProduct(
      [&](Value *At) {
        return shuffle(C, Wave, Offer(Left, At), Wave.Row, Column);
      },
      [&](Value *At) {
        return shuffle(C, Wave, Offer(Right, At), Line, Wave.Column);
      });
}

void Multiplier::runInWave() {
  // After a period both factors are back at their first registers, so a loop
  // over periods varies only the lanes that it reads.
  unsigned Period = std::min(std::lcm(Left.Units, Right.Units), Depth);
  if (!Total.isSmall() || Period * Total.size() > MaxUnrolledProducts)
    return C.repeat(Depth, /*Unroll=*/false,
                    [&](Value *Unit) { shuffleStep(Unit, Unit); });
  C.repeat(Depth / Period, Depth * Total.size() <= MaxUnrolledProducts,
           [&](Value *Pass) {
             for (unsigned I = 0; I < Period; ++I)
               shuffleStep(C.linear(Pass, Period, I), C.getInt32(I));
           });
  for (unsigned Unit = Depth - Depth % Period; Unit < Depth; ++Unit)
    shuffleStep(C.getInt32(Unit), C.getInt32(Unit));
}

/// Writes the \p Panel units from \p First on to the tile, a line for each.
void Multiplier::stage(Workspace &Shared, const Factor &From, Value *First,
                       unsigned Panel, unsigned Base) {
  bool Unroll = From.Elements.size() <= MaxUnrolledElements;
  C.repeat(From.Units, Unroll, [&](Value *Unit) {
    Value *Line = C.CreateSub(C.linear(From.K.Thread, From.Units, Unit), First);
    Value *Writes = Total.Holders->IsMember;
    if (Panel < Depth || From.K.isPadded())
      Writes = C.both(Writes, C.isBelow(Line, Panel));
    C.when(Writes, [&] {
      C.repeat(From.Outer.Block, Unroll, [&](Value *Local) {
        Value *Position = From.Outer.getPosition(C, Local);
        C.when(From.Outer.isInside(C, Position), [&] {
          Value *At = C.add(C.linear(Line, From.Outer.Extent, Position), Base);
          Shared.writeTile(C, At, From.read(C, Unit, Local));
        });
      });
    });
  });
}

/// For each panel of K, the group writes A's and B's parts to groupshared
/// memory, and each thread then reads the rows and columns of its block.
void Multiplier::runInGroup(Workspace &Shared) {
  Type *Unit = Sums.getUnitType();
  unsigned Panel =
      Shared.reserveTile(Unit, Left.Outer.Extent + Right.Outer.Extent, Depth);
  assert(Depth % Panel == 0);
  unsigned RightBase = Panel * Left.Outer.Extent;
  C.repeat(Depth / Panel, /*Unroll=*/false, [&](Value *Pass) {
    Value *First = C.multiply(Pass, Panel);
    C.barrier(SyncTile);
    stage(Shared, Left, First, Panel, 0);
    stage(Shared, Right, First, Panel, RightBase);
    C.barrier(SyncTile);
    bool Unroll = Panel * Total.size() <= MaxUnrolledElements;
    C.repeat(Panel, Unroll, [&](Value *Line) {
      auto Read = [&](const Axis &Outer, unsigned Base, Value *Local) {
        Value *Position = Outer.clamp(C, Outer.getPosition(C, Local));
        return Shared.readTile(
            C, Unit, C.add(C.linear(Line, Outer.Extent, Position), Base));
      };
      addOuterProduct(
          [&](Value *At) { return Read(Left.Outer, 0, At); },
          [&](Value *At) { return Read(Right.Outer, RightBase, At); });
    });
  });
}

void emulate::multiply(Code &C, Workspace &Shared, const Fragment &Result,
                       const Fragment &A, const Fragment &B,
                       const Fragment *Addend) {
  Products Sums(C, A.Component, B.Component,
                {(Addend ? *Addend : Result).Component, Result.Component},
                A.Columns.Extent);
  Fragment Total = Result;
  Total.Component = Sums.Working;
  if (Total.Component != Result.Component)
    Total.allocate(C);
  if (Addend)
    copyElements(C, Addend->Elements, Addend->Component, Total.Elements,
                 Total.Component);
  else
    C.repeat(Total.size(), [&](Value *At) {
      C.write(Total.Elements, At,
              Constant::getNullValue(Total.Elements.getElementType()));
    });

  Multiplier Steps(Sums, A, B, Total);
  if (Result.Holders->Scope == MatrixScope::Wave)
    Steps.runInWave();
  else
    Steps.runInGroup(Shared);
  copyElements(C, Total.Elements, Total.Component, Result.Elements,
               Result.Component);
}
