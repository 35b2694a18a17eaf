#include "DxilLinAlg/Emulate/Transfer.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

#include <numeric>

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

/// limitOffset moves a matrix of this size to where no buffer reaches.
static constexpr uint64_t MaxUnguardedBytes = 1 << 24;

Value *emulate::limitOffset(Code &C, Value *Offset, Index Bytes) {
  return C.atMost(Offset, C.CreateAnd(C.CreateNeg(C.get(Bytes)), ~127U));
}

Placement Placement::inBuffer(Code &C, const LinAlgCall &Op,
                              const Fragment &Matrix) {
  auto Layout = MatrixLayout(*Op.constant(OperandRole::Layout));
  bool IsRowMajor =
      is_contained({MatrixLayout::RowMajor, MatrixLayout::MulOptimal,
                    MatrixLayout::OuterProductOptimal},
                   Layout);
  unsigned Lines = (IsRowMajor ? Matrix.Rows : Matrix.Columns).Extent;
  unsigned LineBytes = (IsRowMajor ? Matrix.Columns : Matrix.Rows).Extent *
                       getBytes(Matrix.Component);
  Value *Stride =
      Layout <= MatrixLayout::ColumnMajor ? Op.stride() : C.getInt32(LineBytes);
  Value *Offset = Op.start();
  uint64_t MostStride = computeKnownBits(Stride, Op.call().getDataLayout())
                            .getMaxValue()
                            .getZExtValue();
  if (MostStride * (Lines - 1) <= MaxUnguardedBytes)
    return {IsRowMajor,
            limitOffset(C, Offset, C.linear(Stride, Lines - 1, LineBytes)),
            Stride};
  Value *Nowhere = limitOffset(C, C.getInt32(UINT32_MAX), LineBytes);
  Offset = C.atMost(Offset, Nowhere);
  Value *LastLine =
      C.CreateUDiv(C.CreateSub(Nowhere, Offset),
                   C.CreateSelect(C.equals(Stride, 0U), C.getInt32(1), Stride));
  return {IsRowMajor, Offset, Stride, LastLine, Nowhere};
}

Value *Placement::getStart(Code &C, Value *Line) const {
  Value *Start = C.linear(Line, Stride, Offset);
  return LastLine ? C.CreateSelect(C.isBelow(LastLine, Line), Nowhere, Start)
                  : Start;
}

void emulate::forEachRun(Code &C, const Fragment &Matrix, const Memory &In,
                         const Placement &At, Access Kind, bool UnrollLines,
                         bool UnrollRuns,
                         function_ref<void(const Run &)> Body) {
  const Axis &Lines = At.IsRowMajor ? Matrix.Rows : Matrix.Columns;
  const Axis &Along = At.IsRowMajor ? Matrix.Columns : Matrix.Rows;
  unsigned Count = In.chooseRun(std::gcd(Along.Block, Along.Extent));
  bool Reads = Kind == Access::Read;
  auto VisitLine = [&](Value *LocalLine) {
    Value *Line = Lines.getPosition(C, LocalLine);
    Value *Start = At.getStart(C, Reads ? Lines.clamp(C, Line) : Line);
    C.when(Reads ? C.getTrue() : Lines.isInside(C, Line), [&] {
      C.repeat(Along.Block / Count, UnrollRuns, [&](Value *Number) {
        Value *Position = Along.getPosition(C, C.multiply(Number, Count));
        Run Visited{C.linear(Reads ? Along.clamp(C, Position, Count) : Position,
                             getBytes(In.Holds), Start)};
        for (unsigned I = 0; I < Count; ++I) {
          Value *Local = C.linear(Number, Count, I);
          Visited.Places.emplace_back(At.IsRowMajor ? LocalLine : Local,
                                      At.IsRowMajor ? Local : LocalLine);
        }
        C.when(Reads ? C.getTrue() : Along.isInside(C, Position),
               [&] { Body(Visited); });
      });
    });
  };
  C.when(Reads ? C.getTrue() : Matrix.Holders->IsMember,
         [&] { C.repeat(Lines.Block, UnrollLines, VisitLine); });
}
