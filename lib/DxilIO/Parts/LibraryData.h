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

} // namespace dxc

#endif
