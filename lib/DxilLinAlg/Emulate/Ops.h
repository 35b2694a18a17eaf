// The plain DXIL for each LinAlg op.
#ifndef DXC_LIB_DXILLINALG_EMULATE_OPS_H
#define DXC_LIB_DXILLINALG_EMULATE_OPS_H

#include "DxilAnalysis/Handles.h"
#include "DxilLinAlg/Emulate/Storage.h"
#include "DxilLinAlg/Emulate/Workspace.h"

namespace dxc::emulate {

/// A compare-and-exchange is a loop, and only this many are written out.
constexpr unsigned MaxUnrolledExchanges = 8;

/// An op, and what its code may use.
struct Site {
  Code &C;
  const LinAlgCall &Op;
  Storage &Matrices;
  Workspace &Shared;
  const HandleTracer &Resources;

  Fragment fragment(Value *Matrix) const { return Matrices.get(C, Matrix); }
  Fragment result() const { return Matrices.get(C, &Op.call()); }
};

/// An error for what the validator lets through, but has no meaning.
llvm::Error checkEmulable(const LinAlgCall &Op, const TypeTable &Types,
                          const HandleTracer &Resources);

/// Returns the op's result, or null if that is void or a matrix.
Value *emitOp(const Site &At);

// The ops on vectors.
Value *emitMatVecMul(const Site &At);
Value *emitConvert(const Site &At);
void emitVectorAccumulate(const Site &At);

/// The elements of an outer product, computed when they are asked for.
class OuterProduct {
public:
  OuterProduct(Code &C, const LinAlgCall &Op, const Fragment &Result);
  Value *get(Value *Row, Value *Column) const;

  /// Whether the vectors hold several components in each i32.
  static bool isPacked(const LinAlgCall &Op, ComponentType Component,
                       unsigned Rows, unsigned Columns);

private:
  ComponentType Input, Output;
  Products Sums;
  Array Left, Right;
};

} // namespace dxc::emulate

#endif
