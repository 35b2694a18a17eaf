// DXC's own validator, from a library that the user names.
#ifndef DXC_LIB_DRIVER_DXCVALIDATOR_H
#define DXC_LIB_DRIVER_DXCVALIDATOR_H

#include "llvm/Support/Error.h"

namespace dxc {

class DxcValidator {
public:
  /// \p Path is libdxcompiler or libdxil. It stays loaded.
  static llvm::Expected<DxcValidator> load(llvm::StringRef Path);

  /// An error with the validator's messages. May be called from many threads.
  llvm::Error validate(llvm::StringRef Container) const;

private:
  explicit DxcValidator(void *CreateInstance)
      : CreateInstance(CreateInstance) {}

  void *CreateInstance;
};

} // namespace dxc

#endif
