// What an engine reads from Direct3D's reflection, as JSON. See
// docs/reflection.md.
#ifndef DXC_LIB_DXILIO_PARTS_REFLECTION_H
#define DXC_LIB_DXILIO_PARTS_REFLECTION_H

#include "DXIL/ShaderInfo.h"
#include "DxilContainer/Container.h"

#include "llvm/Support/JSON.h"

namespace dxc {

/// Adds to the open object of \p J. \p LibraryData is the RDAT of \p M, if
/// there is one; otherwise the code of a library says the same.
llvm::Error printReflection(const llvm::Module &M, const ShaderInfo &Info,
                            const Part *LibraryData, llvm::json::OStream &J);

} // namespace dxc

#endif
