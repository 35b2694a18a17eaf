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
  /// How many of the last are from the axes of --vary.
  size_t VariedConstants = 0;
  /// What the constants or the optimiser remove stays in the binding table.
  bool KeepsUnusedResources = false;
  bool Optimize = true;
  /// Whatever the libraries say, make no promise that the UAVs are distinct.
  bool ResourcesMayAlias = false;
  /// The user says that all libraries have one default order for matrices.
  bool SameMatrixOrder = false;
  /// That of the libraries, if not set.
  std::optional<llvm::VersionTuple> Validator;
};

/// Bytes that are equal for options that differ at most in which constants they
/// set, and to what.
std::string getKeyWithoutValues(const LinkOptions &Options);

} // namespace dxc

#endif
