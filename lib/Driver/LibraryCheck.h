#ifndef DXC_LIB_DRIVER_LIBRARYCHECK_H
#define DXC_LIB_DRIVER_LIBRARYCHECK_H

#include "llvm/Support/Error.h"

namespace dxc {

/// An error unless \p Bytes are a whole container whose program says that it is
/// a library. It does not read the code.
llvm::Error checkIsLibrary(llvm::StringRef Bytes);

} // namespace dxc

#endif
