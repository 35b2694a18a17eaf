// The rules about functions, variables and LLVM's own instructions.
#ifndef DXC_LIB_DXILVALIDATE_CODE_CODERULES_H
#define DXC_LIB_DXILVALIDATE_CODE_CODERULES_H

#include "DxilValidate/Subject.h"

namespace dxc {

/// Whether a variable, or a value that is loaded or stored, may have the typed
/// type \p T.
bool checkType(Subject &S, llvm::Type *T, Site Where);

void checkVariable(Subject &S, const llvm::GlobalVariable &Variable);

/// All about \p F but its body.
void checkDeclaration(Subject &S, const llvm::Function &F);

/// The part of that which keeps objects out of \p F's signature.
void checkPassedObjects(Subject &S, const llvm::Function &F);

/// For a call, only what holds for any callee.
void checkInstruction(Subject &S, const llvm::Instruction &I);

void checkAttachments(Subject &S, const llvm::Instruction &I);

/// The loops of \p F, which has a body.
void checkLoops(Subject &S, const llvm::Function &F);

void checkRecursion(Subject &S);

/// Compares what the code needs with what the module and its entry points
/// declare. All calls of ops must be well formed.
void checkRequirements(Subject &S);

} // namespace dxc

#endif
