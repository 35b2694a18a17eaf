// dxlink --vary and --pipeline: a link or a pipeline for each combination of
// values.
#ifndef DXC_TOOLS_DXLINK_PERMUTE_H
#define DXC_TOOLS_DXLINK_PERMUTE_H

#include "Driver/LinkCommand.h"

namespace dxc {

/// A link that fails does not stop the others, but then the manifest, if any,
/// is not written. Zero \p Threads is one a core. False for a failure that
/// has been printed.
llvm::Expected<bool> runPermutations(LibrarySet &Libraries, LinkCache *Cache,
                                     LinkCommand Command,
                                     llvm::StringRef ManifestPath,
                                     unsigned Threads);

} // namespace dxc

#endif
