// Guards hide from LLVM what it holds undefined and a device does not.
//
// A module at rest has them, so that any pass of LLVM's or of a user's may run
// on it. Our own passes know DXIL's rules, and run with the guards taken off.
#ifndef DXC_LIB_DXIL_GUARDS_H
#define DXC_LIB_DXIL_GUARDS_H

#include "llvm/IR/Instructions.h"

namespace dxc {

/// Gives \p F, which must have none, all its guards.
void addGuards(llvm::Function &F);
/// Only those that a pass needs which reshapes branches and folds constants.
/// False if \p F needs none.
bool addBranchGuards(llvm::Function &F);
/// Whether addGuards has run on \p F, and removeGuards has not since.
bool isGuarded(const llvm::Function &F);
/// Also removes each freeze.
void removeGuards(llvm::Function &F);

/// Whether \p F is the callee of a guard.
bool isGuardFunction(const llvm::Function &F);
/// Whether \p V is a guard that gives its operand, and is nothing in DXIL.
bool isIdentityGuard(const llvm::Value &V);

/// An instruction that is a call in the imported form.
struct GuardedOperator {
  unsigned Opcode;
  bool IsExact, HasNoUnsignedWrap, HasNoSignedWrap;
};
std::optional<GuardedOperator> getGuardedOperator(const llvm::Value &V);

/// Each replaces its instruction by the other form, and returns that.
llvm::Instruction &guardOperator(llvm::Instruction &I);
llvm::Instruction &restoreOperator(llvm::Instruction &Call,
                                   GuardedOperator Guarded);

/// The opcode that \p I has in DXIL.
unsigned getDxilOpcode(const llvm::Instruction &I);

/// Whether \p I is an integer division, a shift or a conversion to an integer
/// that LLVM may hold undefined.
bool mayBeOutOfRange(const llvm::Instruction &I);

/// Whether \p I converts from or to an i16 that stands for a min16int, which a
/// device may keep in 32 bits.
bool convertsMinimumPrecision(const llvm::Instruction &I);

/// Whether \p V is a constant with a denormal float, which a device may flush.
bool hasDenormal(const llvm::Value &V);

/// Whether \p I is float math that must flush denormals, so that even x * 1 is
/// not x.
bool mustFlush(const llvm::Instruction &I);

} // namespace dxc

#endif
