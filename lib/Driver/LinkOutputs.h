#ifndef DXC_LIB_DRIVER_LINKOUTPUTS_H
#define DXC_LIB_DRIVER_LINKOUTPUTS_H

#include "Driver/Link.h"
#include "DxilLinker/Linker.h"

namespace dxc {

/// Writes a linked module as a container, and as whatever else is wanted.
llvm::Error makeOutputs(const LinkedModule &Linked, const LinkRequest &Request,
                        LinkResult &Result);

} // namespace dxc

#endif
