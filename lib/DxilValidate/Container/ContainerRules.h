// The rules about a container, and about the parts beside its program.
#ifndef DXC_LIB_DXILVALIDATE_CONTAINER_CONTAINERRULES_H
#define DXC_LIB_DXILVALIDATE_CONTAINER_CONTAINERRULES_H

#include "DXIL/ShaderInfo.h"
#include "DxilContainer/Container.h"
#include "DxilValidate/Findings.h"

namespace dxc {

/// Takes \p Bytes apart, whatever their digest; nothing if that is not
/// possible. In the result, the DXIL and ILDB parts have sound program headers.
/// If it has no DXIL part, it is a root signature by itself, and has been
/// checked.
std::optional<Container> checkContainerFrame(llvm::StringRef Bytes,
                                             Findings &Found);

/// Checks the parts of \p C, which passed checkContainerFrame, against \p M.
/// That is the module of its DXIL part alone, and it broke no rule. It gains
/// the subobjects that were stripped from it.
void checkContainerParts(const Container &C, llvm::Module &M,
                         const ShaderInfo &Info, Findings &Found);

/// Warns, and returns false, if the ViewID state of a valid module is stale.
bool checkViewIdSizes(const llvm::Module &M, const ShaderInfo &Info,
                      Findings &Found);

/// Checks the root signature in \p Info, and the parts that \p M carries. The
/// other parts are derived, so they are right if the module is.
void checkCarriedParts(const llvm::Module &M, const ShaderInfo &Info,
                       Findings &Found);

} // namespace dxc

#endif
