// How a matrix is spread over threads.
//
// The threads of a scope form a grid, and each holds one rectangular block of
// the matrix, its fragment. The last blocks may reach past the matrix; what is
// held there is never stored, nor summed into anything that is.
#ifndef DXC_LIB_DXILLINALG_EMULATE_FRAGMENT_H
#define DXC_LIB_DXILLINALG_EMULATE_FRAGMENT_H

#include "DxilLinAlg/Emulate/Numbers.h"

namespace dxc::emulate {

/// What Direct3D allows a thread in all: 4096 registers of four words.
constexpr unsigned MaxWordsPerThread = 16384;

struct Team {
  /// \p Size, a power of two, of the threads that \p Thread numbers take part.
  /// \p HasSpare says whether there may be more.
  Team(Code &C, MatrixScope Scope, Value *Thread, unsigned Size, bool HasSpare);

  MatrixScope Scope;
  unsigned Rows, Columns;
  /// This thread's place. A spare one repeats a member's, and writes nothing.
  Value *Row, *Column;
  Value *IsMember;
};

/// The rows, or the columns, of a fragment.
struct Axis {
  /// Of the matrix, of a block, and of the grid.
  unsigned Extent, Block, Threads;
  Value *Thread;

  bool isPadded() const { return Block * Threads != Extent; }
  /// In the matrix, for a position in this thread's block.
  Value *getPosition(Code &C, Index Local) const {
    return C.linear(Thread, Block, Local);
  }
  Value *isInside(Code &C, Value *Position) const {
    return isPadded() ? C.isBelow(Position, Extent) : C.getTrue();
  }
  /// Moves a run of \p Count that is outside back in.
  Value *clamp(Code &C, Value *Position, unsigned Count = 1) const {
    return isPadded() ? C.atMost(Position, Extent - Count) : Position;
  }
  /// How many positions of this thread's block are inside.
  Value *countInside(Code &C) const;
};

struct Fragment {
  /// Without Elements.
  Fragment(const MatrixType &Type, const Team &Holders);

  uint64_t size() const { return uint64_t(Rows.Block) * Columns.Block; }
  bool isSmall() const { return size() <= MaxUnrolledElements; }
  void allocate(Code &C) {
    Elements = C.makeArray(getHeldType(C, Component), size());
  }
  Value *read(Code &C, Index Row, Index Column) const {
    return C.read(Elements, C.linear(Row, Columns.Block, Column));
  }
  void write(Code &C, Index Row, Index Column, Value *Element) const {
    C.write(Elements, C.linear(Row, Columns.Block, Column), Element);
  }
  /// Calls \p Body with each row and column of the block.
  void forEach(Code &C, function_ref<void(Value *, Value *)> Body) const;

  ComponentType Component;
  const Team *Holders;
  Axis Rows, Columns;
  /// Row by row.
  Array Elements;
};

/// Between arrays of one size.
void copyElements(Code &C, Array From, ComponentType FromType, Array To,
                  ComponentType ToType);

} // namespace dxc::emulate

#endif
