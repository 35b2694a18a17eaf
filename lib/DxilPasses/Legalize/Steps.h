// The steps of the legalizer. Each returns whether it changed anything.
#ifndef DXC_LIB_DXILPASSES_LEGALIZE_STEPS_H
#define DXC_LIB_DXILPASSES_LEGALIZE_STEPS_H

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/ShaderModel.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace dxc::legalize {

class Declarations;

/// Replaces \p Old by \p New, which takes its name, and erases it.
inline void replace(llvm::Instruction &Old, llvm::Value *New) {
  if (llvm::isa<llvm::Instruction>(New) && !New->hasName())
    New->takeName(&Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// Replaces \p Call by ops or plain instructions, if we know how.
bool expandIntrinsic(llvm::IntrinsicInst &Call, ShaderModel Model);

/// The same, for one that computes a value.
bool expandArithmetic(llvm::IntrinsicInst &Call);

/// Computes in 32 or 64 bits what is computed in a width that DXIL lacks.
bool widenIntegers(llvm::Function &F);

/// Computes in 32 bits the 16-bit math that \p Conversions start or end.
bool widenShorts(llvm::Function &F,
                 llvm::ArrayRef<llvm::Instruction *> Conversions);

/// Replaces the chosen casts, of those that change the number of lanes.
bool splitBitCasts(llvm::Function &F,
                   llvm::function_ref<bool(llvm::BitCastInst &)> IsUnwanted);

/// Folds what \p I reads from a constant vector as one long integer.
bool foldLongInteger(llvm::Instruction &I);

/// Makes a byte offset, or a step past the pointee, index the object that it is
/// in, and drops accesses at constant indices outside it.
bool legalizeAddress(llvm::GetElementPtrInst &Address);

/// The same for the constant operands of \p I, which LLVM folds to byte
/// offsets.
bool legalizeConstantAddresses(llvm::Instruction &I);

/// The scalars of the variable that \p Access, a load or store of an integer,
/// covers, each with its offset in bytes. Words, where that is unknown.
llvm::SmallVector<std::pair<uint64_t, llvm::Type *>, 4>
findScalars(const llvm::Instruction &Access);

/// Whether \p Access is of an i64 that covers several scalars.
bool spansScalars(const llvm::Instruction &Access);

/// Reads a vector lane by lane, if its variable has nothing of its size there.
bool splitWidenedLoad(llvm::LoadInst &Load);

/// Moves the address of a load or store on by \p Bytes.
void offsetAddress(llvm::Use &Address, uint64_t Bytes);

/// Drops what \p I does with an undefined pointer, which is what LLVM makes of
/// an address outside its variable.
void dropAccess(llvm::Instruction &I);

/// Gives a value to each undefined operand that needs one.
bool defineOperands(llvm::Instruction &I);
bool defineOpOperands(const OpCall &Call, Declarations &Declared);

/// Computes each operand that is out of range as a constant.
bool legalizeDivisor(llvm::Instruction &I);
bool legalizeConstantOperands(const OpCall &Call, Declarations &Declared);

/// Moves a phi or select of handles or pointers up to their operands.
bool sinkThroughMerge(llvm::Instruction &Merge);

/// Makes a phi or select of addresses in one variable choose their offsets.
bool mergeOffsets(llvm::Instruction &Merge);

/// Moves the one load or store through \p Phi to the blocks that choose its
/// address, if no other access lies between.
bool repeatAccess(llvm::PHINode &Phi);

/// Leaves one call of each op that a shader may have only once.
bool mergeMeshCalls(llvm::Module &M);

/// Leaves extractvalue only on the results of ops, and no insertvalue.
bool splitAggregates(llvm::Function &F);

inline bool isMerge(const llvm::Value *V) {
  return llvm::isa<llvm::PHINode, llvm::SelectInst>(V);
}

} // namespace dxc::legalize

#endif
