// Reading, writing and adding to components in a buffer or groupshared array.
#ifndef DXC_LIB_DXILLINALG_EMULATE_MEMORY_H
#define DXC_LIB_DXILLINALG_EMULATE_MEMORY_H

#include "DxilLinAlg/Emulate/Numbers.h"

namespace dxc::emulate {

/// Memory is made of *cells*, the least that DXIL can access there. Addresses
/// count bytes. A run of components is either one component, or whole cells.
class Memory {
public:
  static constexpr unsigned MaxRunBytes = 16;

  static Memory inBuffer(Code &C, Value *Handle, ComponentType Holds);
  /// Requires: getSharedArray(Pointer).
  static Memory inGroupShared(Code &C, Value *Pointer, ComponentType Holds);

  /// The array of numbers that \p Pointer points into, or null.
  static llvm::GlobalVariable *getSharedArray(Value *Pointer);

  /// Emits \p Body for addresses that are sums of multiples of \p Steps. If
  /// only the running shader can tell how they are aligned, it is emitted
  /// twice. IsRare asks for short code: the proposal forbids such addresses.
  void withAlignmentOf(ArrayRef<Value *> Steps,
                       function_ref<void(Memory &, bool IsRare)> Body) const;
  bool isAligned() const { return Alignment >= getCellBytes(); }
  /// The longest run that divides \p Length.
  unsigned chooseRun(unsigned Length) const;

  Values load(Value *Address, unsigned Count);
  void store(Value *Address, ArrayRef<Value *> Run);
  /// Requires: canAddAtomically(). No atomic reaches a component that is not
  /// aligned to its size, so such a one gets a plain sum.
  void addAtomically(Value *Address, ArrayRef<Value *> Run);
  void add(Value *Address, ArrayRef<Value *> Run);

  bool canAddAtomically() const;
  /// False if an atomic sum takes a compare-and-exchange loop.
  bool hasAtomicAdd() const;

  const ComponentType Holds;

private:
  enum class Update : uint32_t { Add, And, Or };

  Memory(Code &C, ComponentType Holds) : Holds(Holds), C(C) {}

  unsigned getCellBytes() const { return Cell->getScalarSizeInBits() / 8; }
  bool isPartOfCell(size_t Count) const {
    return Count * getBytes(Holds) < getCellBytes();
  }
  bool splitsComponents() const { return Alignment < getBytes(Holds); }
  Memory alignedTo(unsigned Bytes) const;
  /// The same buffer, as integers that are small enough to be aligned.
  Memory getPieces() const;
  Value *loadPieces(Value *Address);
  void storePieces(Value *Address, Value *Component);
  Value *getCellAddress(Value *Address);
  Value *getShift(Value *Address);
  Value *getPointer(Value *Address);
  Values loadCells(Value *Address, unsigned Count);
  void storeCells(Value *Address, ArrayRef<Value *> Cells);
  Values fromCells(ArrayRef<Value *> Cells);
  Values toCells(ArrayRef<Value *> Run);
  void update(Update Kind, Value *Address, Value *Operand);
  void exchange(Value *Address, function_ref<Value *(Value *)> Change);

  Code &C;
  llvm::Type *Cell = nullptr;
  /// Divides the address of each line.
  unsigned Alignment = MaxRunBytes;
  /// Either a handle, or an array and the address in it where ours start.
  Value *Handle = nullptr;
  llvm::GlobalVariable *Shared = nullptr;
  Value *Start = nullptr;
};

} // namespace dxc::emulate

#endif
