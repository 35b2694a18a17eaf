// The bits of a number or a vector, as 32-bit words.
#ifndef DXC_LIB_DXILPASSES_LEGALIZE_WORDS_H
#define DXC_LIB_DXILPASSES_LEGALIZE_WORDS_H

#include "llvm/IR/IRBuilder.h"

namespace dxc::legalize {

constexpr unsigned WordBits = 32;

/// The lowest word is first. Bits beyond the value are zero.
using Words = llvm::SmallVector<llvm::Value *, 4>;

inline Words makeZeroWords(llvm::IRBuilderBase &B, uint64_t Bits) {
  return Words(llvm::divideCeil(Bits, WordBits), B.getInt32(0));
}

/// The 32 bits from \p Offset on. Those outside \p From are zero.
llvm::Value *readWord(llvm::IRBuilderBase &B, const Words &From,
                      int64_t Offset);

/// The value of type \p T, whose lanes have at most 64 bits, at \p Offset.
llvm::Value *readBits(llvm::IRBuilderBase &B, const Words &From,
                      uint64_t Offset, llvm::Type *T);

/// Puts such a value where \p To is zero.
void writeBits(llvm::IRBuilderBase &B, Words &To, uint64_t Offset,
               llvm::Value *V);

/// A bitwise operator, which builds nothing if one side is 0 or -1.
llvm::Value *combineWords(llvm::IRBuilderBase &B, unsigned Opcode,
                          llvm::Value *X, llvm::Value *Y);

} // namespace dxc::legalize

#endif
