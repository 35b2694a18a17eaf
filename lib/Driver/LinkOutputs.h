#ifndef DXC_LIB_DRIVER_LINKOUTPUTS_H
#define DXC_LIB_DRIVER_LINKOUTPUTS_H

#include "Driver/Fingerprint.h"
#include "Driver/Link.h"
#include "DxilLinker/Linker.h"

#include "llvm/ADT/DenseSet.h"

#include <mutex>

namespace dxc {

/// The shaders that have been found valid, so that an equal one need not be
/// validated again. Many threads may share it.
class ValidShaders {
public:
  /// Calls \p Validate, unless that has succeeded for \p Key before.
  llvm::Error check(Fingerprint Key,
                    llvm::function_ref<llvm::Error()> Validate);

private:
  std::mutex Lock;
  llvm::DenseSet<Fingerprint> Known;
};

/// An error for each of \p Warnings, as -WX asks.
llvm::Error promoteWarnings(llvm::ArrayRef<Diagnostic> Warnings);

/// Gives \p Result what a manifest says of \p M: its size and its bindings.
void summarize(const llvm::Module &M, const ShaderInfo &Info,
               LinkResult &Result);

/// Summarizes a linked module, and writes it as a container and as whatever
/// else is wanted.
llvm::Error makeOutputs(const LinkedModule &Linked, const LinkRequest &Request,
                        ValidShaders &Valid, LinkResult &Result);

} // namespace dxc

#endif
