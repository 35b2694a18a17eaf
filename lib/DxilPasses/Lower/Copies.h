// Copies of whole variables, made of loads and stores so that they can be
// split.
#ifndef DXC_LIB_DXILPASSES_LOWER_COPIES_H
#define DXC_LIB_DXILPASSES_LOWER_COPIES_H

#include "DxilPasses/Lower/Places.h"

namespace dxc::lower {

/// Replaces the memcpy calls that DXC leaves in some libraries.
void expandCopies(llvm::Module &M, Places &Memory);

/// A variable cannot be split while a [noinline] function gets a part of it.
/// HLSL passes copies, so this gives the function one.
void passCopies(llvm::Module &M);

} // namespace dxc::lower

#endif
