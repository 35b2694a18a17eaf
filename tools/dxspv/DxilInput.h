// What from-dxil and run share: the options of a translation, and its remarks.
#ifndef DXC_TOOLS_DXSPV_DXILINPUT_H
#define DXC_TOOLS_DXSPV_DXILINPUT_H

#include "Commands.h"
#include "Spirv/FromDxil/FromDxil.h"

namespace dxc {

llvm::Expected<vulkan::TranslationOptions>
getTranslationOptions(const CommandLine &Line);

/// Prints the remarks on standard error, unless \p Line says not to.
llvm::Expected<spirv::Module>
translateDxil(llvm::Module &M, const vulkan::TranslationOptions &Options,
              const CommandLine &Line);

} // namespace dxc

#endif
