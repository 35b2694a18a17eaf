// Where a pointer points, as bytes of DXIL's layout.
//
// Libraries take the same memory for a matrix, a vector, an array or an
// integer. Those casts hold in DXC's layout and not in LLVM 22's, so the types
// that an address passes through count only for the offset that they give.
#ifndef DXC_LIB_DXILPASSES_LOWER_PLACES_H
#define DXC_LIB_DXILPASSES_LOWER_PLACES_H

#include "DXIL/Layout.h"

#include "llvm/IR/IRBuilder.h"

namespace dxc::lower {

/// A constant, plus indices that are known only at run time.
struct LinearSum {
  struct Term {
    llvm::Value *Index;
    uint64_t Stride;
    /// The index is below this; 0 if nothing is known of it.
    uint64_t Count;
  };
  uint64_t Constant = 0;
  llvm::SmallVector<Term, 2> Terms;

  bool isZero() const { return Constant == 0 && Terms.empty(); }
  LinearSum operator+(uint64_t More) const { return {Constant + More, Terms}; }
  /// As an i32.
  llvm::Value *emit(llvm::IRBuilderBase &Builder) const;
};

/// How a variable is to be stored.
enum class Storage {
  /// In flat arrays of scalars.
  Scalars,
  /// In flat arrays of scalars and of vectors.
  Vectors,
  /// Whole, as its type says.
  AsDeclared,
};

/// The number that an offset falls in, once the variable is a flat array, a
/// "piece", for each path through its structs.
struct Cell {
  /// The path, which names the piece.
  llvm::SmallVector<unsigned, 4> Fields;
  /// Storage::AsDeclared has one piece, and an index for each level of it.
  llvm::SmallVector<LinearSum, 0> Path;
  uint64_t PieceLength = 1;
  /// The piece's element: a scalar, or a vector that stays whole. A boolean is
  /// an i32. Null in padding.
  llvm::Type *Element = nullptr;
  LinearSum Index;
  /// In a vector.
  LinearSum Lane;
  /// In the scalar.
  uint64_t Byte = 0;
};

class Places {
public:
  explicit Places(const llvm::DataLayout &DL) : DL(DL), Layout(DL) {}

  uint64_t getSize(llvm::Type *T) { return Layout.getSize(T); }
  /// Of member or element \p I of a struct, an array or a vector.
  uint64_t getOffset(llvm::Type *T, unsigned I);
  /// The last one that starts at \p Offset or before.
  unsigned findPart(llvm::Type *T, uint64_t Offset);

  /// Adds what \p Address adds to \p Offset, which is in a \p Whole. False if
  /// that cannot be told.
  bool advance(LinearSum &Offset, const llvm::GEPOperator &Address,
               llvm::Type *Whole);

  /// Not set if \p Offset is outside \p Whole, or if its run-time indices can
  /// lead to several pieces.
  std::optional<Cell> locate(llvm::Type *Whole, LinearSum Offset, Storage Kind);

private:
  std::optional<Cell> locateAsDeclared(llvm::Type *T, LinearSum Offset);
  uint64_t toModernOffset(llvm::Type *T, uint64_t Offset);
  uint64_t toDxilOffset(llvm::Type *T, uint64_t Offset);

  const llvm::DataLayout &DL;
  DxilLayout Layout;
};

/// Null if \p Parameter is no pointer, or its pointee was not recorded.
llvm::Type *getPointee(const llvm::Argument &Parameter);

/// What a DispatchMesh takes or a GetMeshPayload gives; null if it is
/// malformed.
llvm::Type *getMeshPayloadType(const llvm::CallInst &Call);

} // namespace dxc::lower

#endif
