// An IRBuilder that also writes loops, branches and private arrays.
#ifndef DXC_LIB_DXILLINALG_EMULATE_CODE_H
#define DXC_LIB_DXILLINALG_EMULATE_CODE_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/IRBuilder.h"

namespace dxc::emulate {

using llvm::ArrayRef;
using llvm::function_ref;
using llvm::Value;
using Values = llvm::SmallVector<Value *, 16>;

/// Code for more elements than this, in one thread, is a loop.
constexpr unsigned MaxUnrolledElements = 64;
/// The same for the multiply-adds of a product.
constexpr unsigned MaxUnrolledProducts = 512;

/// The bits of a barrier's mode.
enum BarrierMode : uint32_t {
  SyncGroup = 1,
  FenceBuffers = 4,
  FenceGroupShared = 8,
};

/// SROA turns it into registers if all its indices are constants.
struct Array {
  llvm::AllocaInst *Slot = nullptr;

  llvm::Type *getElementType() const {
    return Slot->getAllocatedType()->getArrayElementType();
  }
  unsigned size() const {
    return Slot->getAllocatedType()->getArrayNumElements();
  }
};

/// An i32 or a number, so that index arithmetic can mix both.
struct Index {
  Index(Value *V) : V(V) {}
  Index(uint32_t Number) : Number(Number) {}

  Value *V = nullptr;
  uint32_t Number = 0;
};

class Code : public llvm::IRBuilder<> {
public:
  /// Writes before \p Before, with its debug location.
  Code(llvm::Instruction &Before, bool HasNative16Bit)
      : IRBuilder(&Before), HasNative16Bit(HasNative16Bit) {}

  Value *op(OpCode Op, ArrayRef<llvm::Type *> Overloads = {},
            ArrayRef<Value *> Operands = {}) {
    return createOp(*this, Op, Overloads, Operands);
  }
  void barrier(uint32_t Mode) { op(OpCode::Barrier, {}, getInt32(Mode)); }

  // Unsigned arithmetic that leaves out what does nothing.
  Value *get(Index I) { return I.V ? I.V : getInt32(I.Number); }
  Value *add(Index Left, Index Right);
  Value *multiply(Index Left, Index Right);
  /// Major * Stride + Minor.
  Value *linear(Index Major, Index Stride, Index Minor) {
    return add(multiply(Major, Stride), Minor);
  }
  Value *divide(Index Left, uint32_t Right);
  Value *remainder(Index Left, uint32_t Right);
  Value *atMost(Index Left, Index Right);
  Value *isBelow(Index Left, Index Right) {
    return CreateICmpULT(get(Left), get(Right));
  }
  Value *equals(Index Left, Index Right) {
    return CreateICmpEQ(get(Left), get(Right));
  }
  Value *both(Value *Left, Value *Right);

  void when(Value *Condition, function_ref<void()> Body);
  /// Calls \p Body with 0 to Count - 1, or once with the counter of a loop.
  void repeat(unsigned Count, bool Unroll, function_ref<void(Value *)> Body);
  void repeat(unsigned Count, function_ref<void(Value *)> Body) {
    repeat(Count, Count <= MaxUnrolledElements, Body);
  }
  /// Runs \p Body again until it gives true.
  void until(function_ref<Value *()> Body);

  Array makeArray(llvm::Type *Element, unsigned Size);
  Array makeArray(ArrayRef<Value *> Elements);
  Value *read(Array From, Index At);
  void write(Array To, Index At, Value *Element);

  /// False if half and i16 are only minimum precisions.
  const bool HasNative16Bit;

private:
  llvm::BasicBlock *insertBlock();
  void emitBefore(llvm::Instruction *End, function_ref<void()> Body);
  Value *getAddress(Array In, Index At);
};

} // namespace dxc::emulate

#endif
