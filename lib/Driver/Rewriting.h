// The steps of writing a finished shader again. They are apart from Optimize.h
// so that dxlink lacks the registry's stock passes, each of which sets up its
// options at every start.
#ifndef DXC_LIB_DRIVER_REWRITING_H
#define DXC_LIB_DRIVER_REWRITING_H

#include "DxilContainer/Container.h"

#include "llvm/IR/Module.h"

namespace dxc {

/// Makes \p M valid DXIL again after passes changed its code.
llvm::Error finishModule(llvm::Module &M);

/// \p Input is a container that can be read. Its signature is not trusted: with
/// \p Validate a signed one must be valid, and without, the copy is unsigned.
llvm::Expected<std::string> copyContainer(llvm::StringRef Input, bool Validate);

/// The name of a PDB that was written with \p Old and does not match \p New.
/// \p M is the module of either.
std::optional<llvm::StringRef>
findStalePdb(const Container &Old, const Container &New, const llvm::Module &M);

} // namespace dxc

#endif
