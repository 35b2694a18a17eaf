#ifndef DXC_LIB_DXILPASSES_LATE_UPDATEMETADATA_H
#define DXC_LIB_DXILPASSES_LATE_UPDATEMETADATA_H

#include "DXIL/Diagnostics.h"
#include "DxilAnalysis/UpdateMetadata.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

/// updateMetadata as a pass.
struct UpdateMetadataPass : llvm::PassInfoMixin<UpdateMetadataPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    bool Changed = false;
    report(M.getContext(), updateMetadata(M).moveInto(Changed));
    return Changed ? llvm::PreservedAnalyses::none()
                   : llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

} // namespace dxc

#endif
