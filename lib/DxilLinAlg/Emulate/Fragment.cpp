#include "DxilLinAlg/Emulate/Fragment.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

Team::Team(Code &C, MatrixScope Scope, Value *Thread, unsigned Size,
           bool HasSpare)
    : Scope(Scope), Rows(Size >> Log2_32(Size) / 2), Columns(Size / Rows) {
  assert(isPowerOf2_32(Size));
  Row = C.remainder(C.divide(Thread, Columns), Rows);
  Column = C.remainder(Thread, Columns);
  IsMember = HasSpare ? C.isBelow(Thread, Size) : C.getTrue();
}

Value *Axis::countInside(Code &C) const {
  if (!isPadded())
    return C.getInt32(Block);
  Value *First = C.atMost(getPosition(C, 0U), Extent);
  return C.atMost(C.CreateSub(C.getInt32(Extent), First), Block);
}

/// Along K, a block holds whole units of a dot product.
static Axis makeAxis(unsigned Extent, unsigned Threads, Value *Thread,
                     unsigned Packing) {
  unsigned Block = divideCeil(Extent, Threads);
  if (Extent % Packing == 0)
    Block = alignTo(Block, Packing);
  return {Extent, Block, Threads, Thread};
}

Fragment::Fragment(const MatrixType &Type, const Team &Holders)
    : Component(Type.Component), Holders(&Holders) {
  unsigned Packing = Products::getPacking(Component);
  Rows = makeAxis(Type.Rows, Holders.Rows, Holders.Row,
                  Type.Use == MatrixUse::B ? Packing : 1);
  Columns = makeAxis(Type.Columns, Holders.Columns, Holders.Column,
                     Type.Use == MatrixUse::A ? Packing : 1);
}

void Fragment::forEach(Code &C,
                       function_ref<void(Value *, Value *)> Body) const {
  C.repeat(Rows.Block, isSmall(), [&](Value *Row) {
    C.repeat(Columns.Block, isSmall(),
             [&](Value *Column) { Body(Row, Column); });
  });
}

void emulate::copyElements(Code &C, Array From, ComponentType FromType,
                           Array To, ComponentType ToType) {
  if (From.Slot != To.Slot)
    C.repeat(To.size(), [&](Value *At) {
      C.write(To, At, convert(C, C.read(From, At), FromType, ToType));
    });
}
