// The flags of dxc that shape the code, but that a link comes too late for.
#ifndef DXC_LIB_DRIVER_COMPILEFLAGS_H
#define DXC_LIB_DRIVER_COMPILEFLAGS_H

#include "Driver/Link.h"

namespace dxc {

class Library;

/// A warning about those of \p Request that \p Libraries and \p Linked, their
/// result, do not show to be in force; nothing if there are none.
std::optional<std::string>
checkCompileFlags(const LinkRequest &Request,
                  llvm::ArrayRef<Library *> Libraries,
                  const llvm::Module &Linked);

} // namespace dxc

#endif
