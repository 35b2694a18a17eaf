// From what a reader parsed to the imported form.
//
// Readers name LLVM 3.7's intrinsics dxil.llvm.*, so that LLVM leaves them to
// us.
#ifndef DXC_LIB_DXILIO_READ_IMPORT_H
#define DXC_LIB_DXILIO_READ_IMPORT_H

#include "DxilIO/Read/MetadataChecker.h"

namespace dxc::legacy {

class Importer {
public:
  explicit Importer(llvm::Module &M) : M(M) {}

  llvm::Error importGlobals(llvm::StringRef Layout);
  /// All that is done to a body, whether it is read on demand or not.
  llvm::Error importBody(llvm::Function &F);
  /// After the last body. Adds the guards, and verifies the module.
  llvm::Error finish();

private:
  llvm::Module &M;
  SizeChecker Sizes;
  MetadataChecker Checker{Sizes};
};

/// Checks a module that was stored in the imported form, and brings it to the
/// current version.
llvm::Error openStoredForm(llvm::Module &M);

} // namespace dxc::legacy

#endif
