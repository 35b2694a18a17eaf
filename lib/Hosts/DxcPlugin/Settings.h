// The passes that the environment asks for.
#ifndef DXC_LIB_HOSTS_DXCPLUGIN_SETTINGS_H
#define DXC_LIB_HOSTS_DXCPLUGIN_SETTINGS_H

#include "Driver/DxcValidator.h"
#include "Driver/Pipeline.h"

namespace dxc::plugin {

class EditedResult;

/// DXC_PASSES and DXC_PASS_PLUGINS.
struct Settings {
  std::vector<PassSpec> Passes;
  /// DXC_PASSES is not set, so Passes are the late pipeline.
  bool IsDefault = true;
  std::vector<std::string> Plugins;
  /// A mistake in them. It fails each job, where the user will see it.
  std::string Problem;
  /// Null in the library that links only a few of LLVM's passes.
  llvm::Expected<std::unique_ptr<ExtraPasses>> (*LoadExtraPasses)(
      llvm::ArrayRef<std::string>) = nullptr;

  static Settings fromEnvironment();
  bool needsExtraPasses() const;

  /// Runs the passes on the container in \p Edited, and brings its other
  /// outputs up to date. \p Validator signs it again if it was signed.
  llvm::Error runPasses(EditedResult &Edited,
                        const DxcValidator &Validator) const;
};

} // namespace dxc::plugin

#endif
