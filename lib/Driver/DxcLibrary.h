// The entry points of a DXC library: libdxcompiler or libdxil.
#ifndef DXC_LIB_DRIVER_DXCLIBRARY_H
#define DXC_LIB_DRIVER_DXCLIBRARY_H

#include "Driver/DxcApi.h"

#include "llvm/Support/Error.h"

namespace dxc {

struct DxcLibrary {
  com::CreateInstance *Create = nullptr;
  /// May be null.
  com::CreateInstance2 *Create2 = nullptr;

  /// The library stays loaded. An error does not repeat \p Path.
  static llvm::Expected<DxcLibrary> load(llvm::StringRef Path);

  /// An error if its interfaces are not laid out as in DxcApi.h. No object of
  /// such a library may be called.
  llvm::Error checkAge() const;
};

} // namespace dxc

#endif
