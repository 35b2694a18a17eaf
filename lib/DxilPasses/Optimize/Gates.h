// SimplifyCFG searches a block's phis for each edge into it. So while it runs,
// the edges into a crowded block go through gates, some at a time. LLVM's ways
// to add or remove one block would search the phis for each gate.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_GATES_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_GATES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace dxc {

/// Whether \p Block has phis with so many edges that it must not be searched
/// for each of them.
bool isCrowded(const llvm::BasicBlock *Block);

/// Returns the new blocks, which have only phis and a jump.
llvm::SmallVector<llvm::BasicBlock *, 0>
addGates(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Erases those of \p Gates that still only pass values on.
void removeGates(llvm::ArrayRef<llvm::BasicBlock *> Gates);

} // namespace dxc

#endif
