// The steps of the legalizer. Each returns whether it changed anything.
#ifndef DXC_LIB_DXILPASSES_LEGALIZE_STEPS_H
#define DXC_LIB_DXILPASSES_LEGALIZE_STEPS_H

#include "dxc/DXIL/Ops.h"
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

/// Computes in 32 or 64 bits what is computed in a width that DXIL lacks.
bool widenIntegers(llvm::Function &F);

/// Reads from the vector itself what \p Cast reads from it as one long integer.
bool unpackVector(llvm::BitCastInst &Cast);

/// The same for a constant vector.
bool foldLongInteger(llvm::Instruction &I);

/// Makes a byte offset, or a step past the pointee, index the object that it is
/// in, and drops accesses at constant indices outside it.
bool legalizeAddress(llvm::GetElementPtrInst &Address);

/// The same for the constant operands of \p I, which LLVM folds to byte
/// offsets.
bool legalizeConstantAddresses(llvm::Instruction &I);

/// Drops what \p I does with an undefined pointer, which is what LLVM makes of
/// an address outside its variable.
void dropAccess(llvm::Instruction &I);

/// Gives a value to each undefined operand that needs one.
bool defineOperands(llvm::Instruction &I);
bool defineOpOperands(llvm::CallInst &Call, const OpInfo &Op,
                      Declarations &Declared);

/// Computes each operand that is out of range as a constant.
bool legalizeConstantOperands(llvm::CallInst &Call, const OpInfo &Op,
                              Declarations &Declared);

/// Moves a phi or select of handles or pointers up to their operands.
bool sinkThroughMerge(llvm::Instruction &Merge);

/// Leaves extractvalue only on the results of ops, and no insertvalue.
bool splitAggregates(llvm::Function &F);

} // namespace dxc::legalize

#endif
