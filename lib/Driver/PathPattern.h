// An output's path, with {NAME} for the value of an axis and {hash}.
#ifndef DXC_LIB_DRIVER_PATHPATTERN_H
#define DXC_LIB_DRIVER_PATHPATTERN_H

#include "Driver/Axis.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace dxc {

constexpr llvm::StringLiteral HashField = "{hash}";

class PathPattern {
public:
  /// {{ and }} stand for a brace.
  static llvm::Expected<PathPattern> parse(llvm::StringRef Text,
                                           llvm::ArrayRef<Axis> Axes);

  bool hasAxis(size_t Index) const;
  bool hasHash() const { return hasAxis(HashIndex); }

  /// \p Values has a file name for each axis.
  std::string expand(llvm::ArrayRef<llvm::StringRef> Values,
                     llvm::StringRef Hash) const;

private:
  static constexpr size_t HashIndex = ~size_t(0);

  /// The text before each field, and the field's axis.
  llvm::SmallVector<std::pair<std::string, size_t>, 1> Fields;
  std::string Tail;
};

} // namespace dxc

#endif
