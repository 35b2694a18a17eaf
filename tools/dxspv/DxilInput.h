// What from-dxil and run share: reading DXIL, and the flags of its translation.
#ifndef DXC_TOOLS_DXSPV_DXILINPUT_H
#define DXC_TOOLS_DXSPV_DXILINPUT_H

#include "Command.h"
#include "Spirv/FromDxil/FromDxil.h"

namespace dxc {

class TranslationFlags {
public:
  explicit TranslationFlags(Command &Owner);
  llvm::Expected<vulkan::TranslationOptions> getOptions() const;

  /// Prints the remarks on standard error.
  llvm::Expected<spirv::Module>
  translate(llvm::StringRef Path, llvm::Module &M,
            const vulkan::TranslationOptions &Options) const;

private:
  llvm::cl::opt<bool> UntypedPointers;
  llvm::cl::opt<vulkan::LinAlgMode> LinAlg;
  llvm::cl::opt<unsigned> WaveSize;
  llvm::cl::opt<bool> Quiet;
};

} // namespace dxc

#endif
