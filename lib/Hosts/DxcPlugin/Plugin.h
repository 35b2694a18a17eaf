// A stand-in for libdxcompiler that runs our passes and our linker, and
// forwards everything else. See docs/compiling.md.
#ifndef DXC_LIB_HOSTS_DXCPLUGIN_PLUGIN_H
#define DXC_LIB_HOSTS_DXCPLUGIN_PLUGIN_H

#include "Driver/DxcApi.h"
#include "Driver/DxcValidator.h"
#include "Driver/Pipeline.h"

namespace dxc::plugin {

/// What DXC_PASSES and DXC_PASS_PLUGINS ask for.
struct Settings {
  std::vector<PassSpec> Passes;
  std::vector<std::string> Plugins;
  /// A mistake in them. It fails each compile, where the user will see it.
  std::string Problem;
  /// Null in the library that links only a few of LLVM's passes.
  llvm::Expected<std::unique_ptr<ExtraPasses>> (*LoadExtraPasses)(
      llvm::ArrayRef<std::string>) = nullptr;

  static Settings fromEnvironment();
  bool needsExtraPasses() const;
};

/// DxcCreateInstance2; \p Allocator may be null.
com::Status createInstance(const Settings &Wanted, com::Unknown *Allocator,
                           const com::Guid &Class, const com::Guid &Interface,
                           void **Out);

com::Ref<com::Unknown> wrapCompiler(com::Ref<com::Unknown> Real,
                                    const Settings &Wanted,
                                    DxcValidator Validator);
com::Ref<com::Unknown> makeLinker(DxcValidator Validator);

/// Says \p E on standard error, for want of an error buffer.
com::Status failWithoutResult(llvm::Error E);

} // namespace dxc::plugin

#endif
