// Our passes in llvm::PassBuilder, and its passes in our pipelines.
#ifndef DXC_LIB_HOSTS_PASSBUILDER_ALLPASSES_H
#define DXC_LIB_HOSTS_PASSBUILDER_ALLPASSES_H

#include "Driver/Pipeline.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace dxc {

/// Lets \p Builder parse the names of our passes.
void registerPasses(llvm::PassBuilder &Builder);

/// LLVM's passes, and those in the plugins at \p PluginPaths.
llvm::Expected<std::unique_ptr<ExtraPasses>>
loadAllPasses(llvm::ArrayRef<std::string> PluginPaths);

} // namespace dxc

#endif
