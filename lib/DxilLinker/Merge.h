// Copying what a plan names into one new module.
#ifndef DXC_LIB_DXILLINKER_MERGE_H
#define DXC_LIB_DXILLINKER_MERGE_H

#include "DxilLinker/Plan.h"
#include "DxilPasses/Lower/OlderModels.h"

namespace dxc {

/// The result has its dx.* metadata, and only its roots are external. Each
/// resource has a variable of handles, though an old library's code still loads
/// structs from it.
llvm::Expected<std::unique_ptr<llvm::Module>>
mergeLibraries(const SymbolTable &Symbols, const Plan &P,
               const LinkOptions &Options);

/// Lists \p Functions in llvm.global_ctors, if there are any.
void listInitializers(llvm::Module &M,
                      llvm::ArrayRef<llvm::Function *> Functions);

} // namespace dxc

#endif
