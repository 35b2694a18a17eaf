// An array for each matrix value, and the copies that its phis, selects, loads
// and stores become.
#ifndef DXC_LIB_DXILLINALG_EMULATE_STORAGE_H
#define DXC_LIB_DXILLINALG_EMULATE_STORAGE_H

#include "DxilLinAlg/Emulate/Fragment.h"

namespace dxc::emulate {

/// The emulated types.
using TypeTable = llvm::MapVector<llvm::Type *, MatrixType>;

/// The op that makes the matrix of \p Reader, if its operands serve as well.
/// A Thread-scope matrix that only such ops read is never held.
std::optional<LinAlgCall> getDeferredSource(const LinAlgCall &Reader);
bool isAlwaysDeferred(const llvm::Instruction &Matrix);

class Storage {
public:
  /// \p Teams is indexed by scope.
  Storage(const TypeTable &Types, ArrayRef<Team> Teams, bool HasNative16Bit)
      : Types(Types), Teams(Teams), HasNative16Bit(HasNative16Bit) {}

  /// Call this first, while the control flow is still the shader's own. \p
  /// Users are the instructions that mention an emulated type, after their
  /// operands.
  llvm::Error assign(ArrayRef<llvm::Instruction *> Users);

  /// Without elements.
  Fragment getShape(const Value *Matrix) const;
  Fragment get(Code &C, Value *Matrix);

  /// \p I is one of the users, but no op.
  llvm::Error emitCopies(llvm::Instruction &I);

private:
  struct Place {
    Array In;
    Value *Offset;
  };

  llvm::Error checkSize(const llvm::Instruction &I, llvm::Type *Holder);
  uint64_t countElements(llvm::Type *Holder) const;
  std::optional<Place> locate(Code &C, Value *Pointer);
  void emitEdgeCopies(llvm::BasicBlock &To);

  const TypeTable &Types;
  ArrayRef<Team> Teams;
  bool HasNative16Bit;
  /// For matrix values, and for the allocas that hold matrices.
  llvm::DenseMap<const Value *, Array> Arrays;
};

} // namespace dxc::emulate

#endif
