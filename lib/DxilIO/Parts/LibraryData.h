// RDAT: a library's resources, functions and subobjects, for the runtime.
#ifndef DXC_LIB_DXILIO_PARTS_LIBRARYDATA_H
#define DXC_LIB_DXILIO_PARTS_LIBRARYDATA_H

#include "DXIL/ShaderInfo.h"
#include "DXIL/Subobjects.h"
#include "DxilContainer/Container.h"

namespace dxc {

llvm::Expected<std::string> writeLibraryData(const llvm::Module &M,
                                             const ShaderInfo &Info);

/// The results point into \p Data.
llvm::Expected<std::vector<Subobject>> parseSubobjects(const Part &Data);

/// The name in HLSL of the function whose symbol is \p Symbol.
llvm::StringRef getUnmangledName(llvm::StringRef Symbol);

} // namespace dxc

#endif
