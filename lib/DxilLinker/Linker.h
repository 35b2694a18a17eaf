// Links libraries into one shader or library; see docs/linking.md.
#ifndef DXC_LIB_DXILLINKER_LINKER_H
#define DXC_LIB_DXILLINKER_LINKER_H

#include "DxilLinker/Library.h"
#include "DxilLinker/Options.h"

namespace dxc {

struct LinkedModule {
  std::unique_ptr<llvm::Module> Module;
  std::vector<std::string> Warnings;
};

/// \p Libraries, of which there is at least one, share a context, and the
/// result is in it too. Write it within the life of a FinalStructNames.
llvm::Expected<LinkedModule> linkLibraries(llvm::ArrayRef<Library *> Libraries,
                                           const LinkOptions &Options,
                                           bool Verify);

} // namespace dxc

#endif
