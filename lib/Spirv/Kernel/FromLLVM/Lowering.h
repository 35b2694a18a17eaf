// Rewrites LLVM IR into the subset that the emitter maps one to one:
// instructions that SPIR-V has, and calls to __spirv_* functions.
#ifndef DXC_LIB_SPIRV_KERNEL_FROMLLVM_LOWERING_H
#define DXC_LIB_SPIRV_KERNEL_FROMLLVM_LOWERING_H

#include "Spirv/Kernel/Conventions.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

namespace dxc::bridge {

llvm::Error lowerModule(llvm::Module &M);

/// Types and constants as they lie in memory, with integers for booleans.
class StoredTypes {
public:
  llvm::Type *get(llvm::Type *T, unsigned Depth = 0);
  /// Null if a boolean in it is a constant expression.
  llvm::Constant *get(llvm::Constant *C);

private:
  llvm::DenseMap<llvm::Type *, llvm::Type *> Known;
};

/// Builds the replacement of one instruction, just before it.
class Rewriter : public llvm::IRBuilder<> {
public:
  explicit Rewriter(llvm::Module &M)
      : llvm::IRBuilder<>(M.getContext()), M(M),
        SizeType(M.getDataLayout().getIntPtrType(M.getContext())) {}

  /// Calls "__spirv_" + \p Name.
  llvm::Value *builtin(const llvm::Twine &Name, llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Operands);
  template <typename T> llvm::Value *enumerant(T Value) {
    return getInt32(static_cast<uint32_t>(Value));
  }
  /// \p Order is a MemorySemantics mask; any but relaxed orders all memory.
  llvm::Value *semantics(llvm::Value *Order);
  /// Reports that \p What is not supported.
  std::nullptr_t refuse(const llvm::Twine &What);

  llvm::Module &M;
  llvm::IntegerType *const SizeType;
  FirstError Problem;
  StoredTypes Stored;

private:
  std::map<std::pair<std::string, llvm::FunctionType *>, llvm::Function *>
      Declarations;
};

// Each returns null to keep the instruction, and otherwise its replacement;
// any value will do for one without a result.
llvm::Value *lowerOpenCLCall(Rewriter &R, llvm::CallInst &Call);
llvm::Value *lowerIntrinsic(Rewriter &R, llvm::IntrinsicInst &Call);
llvm::Value *lowerAtomic(Rewriter &R, llvm::Instruction &I);
/// Leaves booleans and integers of odd widths only in extensions, truncations,
/// logic and instructions that pass values on.
llvm::Value *widenIntegers(Rewriter &R, llvm::Instruction &I);
/// LLVM gives a matrix the size of a pointer, but a device does not: turns
/// byte offsets and byte counts over matrices into members and whole values.
llvm::Value *lowerMatrixMemory(Rewriter &R, llvm::Instruction &I);

/// SPIR-V cannot select between matrices, but it can branch.
llvm::Value *lowerMatrixSelect(Rewriter &R, llvm::Instruction &I);
/// Leaves only loads and stores of stored types.
llvm::Value *lowerBooleanMemory(Rewriter &R, llvm::Instruction &I);

/// The type of the variable or element that \p Pointer was made to address;
/// null if it does not show.
llvm::Type *addressedType(const llvm::Value *Pointer);

/// Whether \p Test holds for \p T or a member of it, at any depth.
bool containsType(llvm::Type *T, llvm::function_ref<bool(llvm::Type *)> Test);

inline bool isEmptyArray(llvm::Type *T) {
  return T->isArrayTy() && !T->getArrayNumElements();
}

bool isOddInteger(llvm::Type *T);
/// The width of the SPIR-V integer that holds an integer of \p Bits.
unsigned storageBits(unsigned Bits);

} // namespace dxc::bridge

#endif
