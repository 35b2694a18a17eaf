// PSV0: what the runtime checks a pipeline against, without reading bitcode.
#ifndef DXC_LIB_DXILIO_PARTS_PIPELINESTATE_H
#define DXC_LIB_DXILIO_PARTS_PIPELINESTATE_H

#include "DXIL/ShaderInfo.h"

namespace dxc {

/// 0 to 4, by the validator version.
unsigned getPipelineStateVersion(const ShaderInfo &Info);

/// The size of the groupshared variables that the code uses.
uint64_t getUsedGroupSharedSize(const llvm::Module &M);

/// If lenient, !dx.viewIdState need not have the sizes of the signatures.
llvm::Expected<std::string>
writePipelineState(const llvm::Module &M, const ShaderInfo &Info,
                   Leniency Mode = Leniency::Strict);

} // namespace dxc

#endif
