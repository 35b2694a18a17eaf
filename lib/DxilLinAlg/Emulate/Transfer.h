// Moving a fragment between registers and memory.
#ifndef DXC_LIB_DXILLINALG_EMULATE_TRANSFER_H
#define DXC_LIB_DXILLINALG_EMULATE_TRANSFER_H

#include "DxilLinAlg/Emulate/Fragment.h"
#include "DxilLinAlg/Emulate/Memory.h"

namespace dxc::emulate {

/// Where a matrix lies: in lines, which are its rows or its columns.
struct Placement {
  /// Of a descriptor op. The "optimal" layouts have no gaps between lines.
  static Placement inBuffer(Code &C, const LinAlgCall &Op,
                            const Fragment &Matrix);

  Value *getStart(Code &C, Value *Line) const;

  bool IsRowMajor;
  /// In bytes.
  Value *Offset, *Stride;
  /// Only if the stride may be so large that addresses wrap: the last line for
  /// which they do not, and an address past any buffer for those after it.
  Value *LastLine = nullptr, *Nowhere = nullptr;
};

/// Keeps an access of \p Bytes from wrapping round to the start of a buffer.
Value *limitOffset(Code &C, Value *Offset, Index Bytes);

/// Some components that lie side by side in memory.
struct Run {
  Value *Address;
  /// The row and column of each in the block.
  llvm::SmallVector<std::pair<Value *, Value *>, 16> Places;
};

enum class Access { Read, Write };

/// Visits this thread's block of \p Matrix. To read, padding is visited too,
/// with an address inside the matrix. \p In comes from withAlignmentOf.
void forEachRun(Code &C, const Fragment &Matrix, const Memory &In,
                const Placement &At, Access Kind, bool UnrollLines,
                bool UnrollRuns, function_ref<void(const Run &)> Body);

} // namespace dxc::emulate

#endif
