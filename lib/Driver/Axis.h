// What --vary and --vary-library say. See docs/permutations.md.
#ifndef DXC_LIB_DRIVER_AXIS_H
#define DXC_LIB_DRIVER_AXIS_H

#include "llvm/Support/Error.h"

#include <optional>

namespace dxc {

/// Writes as %XX whatever a file system could take for more than a letter.
std::string toFileName(llvm::StringRef Value);

struct Axis {
  std::string Name;
  std::vector<std::string> Values;
  /// Each value as a part of a file's name. None has a slash or is all dots.
  std::vector<std::string> FileNames;
  /// Set if the values are libraries: their place among the inputs.
  std::optional<size_t> Library;

  /// \p Text is NAME=a;b;c.
  static llvm::Expected<Axis> parse(llvm::StringRef Text,
                                    std::optional<size_t> Library);
};

} // namespace dxc

#endif
