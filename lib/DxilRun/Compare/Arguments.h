// The arguments and results of a ray shader, or of a function that a library
// exports.
#ifndef DXC_LIB_DXILRUN_COMPARE_ARGUMENTS_H
#define DXC_LIB_DXILRUN_COMPARE_ARGUMENTS_H

#include "DxilRun/Compare/Scene.h"

namespace dxc::compare {

/// Each thread gets its own numbers, and its own memory behind a pointer.
llvm::Error giveArguments(const llvm::Function &F, run::Invocation &Wave,
                          Scene &Around);

/// Adds the result to the outcome, which already has what went to memory.
void takeResults(const llvm::Function &F, run::Invocation &Wave, Scene &Around);

} // namespace dxc::compare

#endif
