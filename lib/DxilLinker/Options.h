// What a link is to make.
#ifndef DXC_LIB_DXILLINKER_OPTIONS_H
#define DXC_LIB_DXILLINKER_OPTIONS_H

#include "dxc/DXIL/ShaderModel.h"

#include <string>
#include <vector>

namespace dxc {

struct LinkOptions {
  ShaderModel Target;
  /// Not used for a library.
  std::string Entry = "main";
  /// The values of -exports, each like "a,b=f;g".
  std::vector<std::string> Exports;
  bool ExportShadersOnly = false;
  /// The values of --set, each NAME=VALUE.
  std::vector<std::string> Constants;
  bool Optimize = true;
  /// The newest, if not set.
  std::optional<llvm::VersionTuple> Validator;
};

} // namespace dxc

#endif
