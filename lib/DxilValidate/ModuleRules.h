// Applies all rules that are about a module.
#ifndef DXC_LIB_DXILVALIDATE_MODULERULES_H
#define DXC_LIB_DXILVALIDATE_MODULERULES_H

#include "DxilIO/Parts/ContainerIO.h"
#include "DxilValidate/Findings.h"

namespace dxc {

/// Nothing, and a finding, if the metadata is too malformed to go on. Numbers
/// in the result may be out of range until checkModule has found no error.
std::optional<ShaderInfo> readForValidation(const llvm::Module &M,
                                            Findings &Found);

void checkModule(const llvm::Module &M, const ProgramContents &Program,
                 Findings &Found);

} // namespace dxc

#endif
