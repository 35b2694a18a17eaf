// From links to results: one shader, the stages of a pipeline, or permutations
// of either.
#ifndef DXC_LIB_HOSTS_CAPI_LINKRESULTS_H
#define DXC_LIB_HOSTS_CAPI_LINKRESULTS_H

#include "Driver/Permutations.h"
#include "Hosts/CApi/Result.h"

namespace dxc::capi {

/// Moves the outputs and the warnings of \p Linked into \p Result.
void takeShader(LinkResult &Linked, DxilResult &Result);

/// The same into an item for each stage.
void takeStages(llvm::ArrayRef<StageRequest> Stages,
                llvm::MutableArrayRef<StageResult> Linked, DxilResult &Result);

/// Makes an item of each permutation. Zero \p Threads is one for each core.
llvm::Error linkPermutations(LibrarySet &Set, const Permutations &All,
                             unsigned Threads, DxilResult &Result);

} // namespace dxc::capi

#endif
