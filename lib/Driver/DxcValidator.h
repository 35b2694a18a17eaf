// DXC's own validator, from a library that the user names.
#ifndef DXC_LIB_DRIVER_DXCVALIDATOR_H
#define DXC_LIB_DRIVER_DXCVALIDATOR_H

#include "Driver/DxcApi.h"

#include "llvm/Support/Error.h"

namespace dxc {

class DxcValidator {
public:
  explicit DxcValidator(com::CreateInstance *Create) : Create(Create) {}

  /// \p Path is libdxcompiler or libdxil. It stays loaded.
  static llvm::Expected<DxcValidator> load(llvm::StringRef Path);

  /// An error with the validator's messages. May be called from many threads.
  llvm::Error validate(llvm::StringRef Container) const;

  /// The same, and the validator writes its digest into \p Container.
  llvm::Error sign(std::string &Container) const;

private:
  com::CreateInstance *Create;
};

} // namespace dxc

#endif
