// The module's metadata and the resource behind each handle, read once for all
// passes until one changes the module. Without a manager, use ShaderInfo::read
// and HandleTracer themselves.
#ifndef DXC_LIB_DXILANALYSIS_SHADERINFOANALYSIS_H
#define DXC_LIB_DXILANALYSIS_SHADERINFOANALYSIS_H

#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/Handles.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

/// The errors are those of ShaderInfo::read.
llvm::Expected<const ShaderInfo &>
getShaderInfo(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);

/// It knows no resources if getShaderInfo fails.
const HandleTracer &getHandleTracer(llvm::Module &M,
                                    llvm::ModuleAnalysisManager &Analyses);

/// For a pass to return that changed code, but no metadata, entry point or
/// variable of a resource.
llvm::PreservedAnalyses preserveOnlyShaderInfo();

} // namespace dxc

#endif
