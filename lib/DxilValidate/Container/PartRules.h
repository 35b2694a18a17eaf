// The parts whose rules have files of their own.
#ifndef DXC_LIB_DXILVALIDATE_CONTAINER_PARTRULES_H
#define DXC_LIB_DXILVALIDATE_CONTAINER_PARTRULES_H

#include "DXIL/ShaderInfo.h"
#include "DxilValidate/Findings.h"

namespace dxc {

/// \p Derived is the PSV0 part that follows from the program. \p Stated may
/// order its strings and semantic indices differently.
void checkPipelineState(llvm::StringRef Stated, llvm::StringRef Derived,
                        const ShaderInfo &Info, Findings &Found);

/// Checks a root signature by itself, and then against \p Shader, if given.
void checkRootSignaturePart(llvm::StringRef Bytes, const ShaderInfo *Shader,
                            Findings &Found);

} // namespace dxc

#endif
