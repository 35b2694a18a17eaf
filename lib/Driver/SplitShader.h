// A shader whose reflection and debug info dxc wrote to files of their own.
#ifndef DXC_LIB_DRIVER_SPLITSHADER_H
#define DXC_LIB_DRIVER_SPLITSHADER_H

#include "DxilContainer/Container.h"

namespace dxc {

/// Each is empty if there is none.
struct SplitShader {
  std::string Container;
  /// As -Fd, -Fre and -Fsh write them.
  std::string Pdb, Reflection, Hash;
  /// In the container's ILDN part.
  std::string DebugName;

  /// One container with everything, so that passes change all of it.
  llvm::Expected<std::string> join() const;

  /// Splits \p Whole, which passes made of join's result, as this one is split.
  llvm::Expected<SplitShader> splitLikeThis(llvm::StringRef Whole) const;
};

/// What -Fre writes for \p Full.
std::string writeReflection(const Container &Full);

} // namespace dxc

#endif
