// dxlink --batch: a link for each line of a file.
#ifndef DXC_TOOLS_DXLINK_BATCH_H
#define DXC_TOOLS_DXLINK_BATCH_H

#include "Driver/LinkCommand.h"

namespace dxc {

/// Each line adds to \p Defaults. Messages come in the order of the lines, and
/// a line that fails does not stop the others. Zero \p Threads is one a core.
llvm::Error runBatch(LibrarySet &Libraries, llvm::StringRef Path,
                     LinkCommand Defaults, unsigned Threads);

} // namespace dxc

#endif
