#ifndef DXC_LIB_DXILPASSES_LEGALIZE_CYCLES_H
#define DXC_LIB_DXILPASSES_LEGALIZE_CYCLES_H

namespace llvm {
class Function;
} // namespace llvm

namespace dxc::legalize {

/// Gives each loop one entry. Jump threading can make loops with more, and DXC
/// lets those into libraries. False if there was none.
bool makeReducible(llvm::Function &F);

} // namespace dxc::legalize

#endif
