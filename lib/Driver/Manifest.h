// The file of --manifest. See docs/permutations.md.
#ifndef DXC_LIB_DRIVER_MANIFEST_H
#define DXC_LIB_DRIVER_MANIFEST_H

#include "Driver/Permutations.h"
#include "Support/StagedFile.h"

namespace dxc {

/// Written as the entries come, as there may be too many to keep. Nobody sees
/// it before the commit.
class Manifest {
public:
  /// The lists have an element for each stage.
  static std::string makeEntry(const Permutations &All, size_t Index,
                               llvm::ArrayRef<Fingerprint> Shaders,
                               llvm::ArrayRef<StageResult> Results);
  /// The whole of it at once.
  static std::string join(const Permutations &All,
                          llvm::ArrayRef<std::string> Entries);

  llvm::Error open(const Permutations &All, llvm::StringRef Path);
  void add(llvm::StringRef Entry);
  llvm::Error commit();

private:
  void flush();
  llvm::Error getError() const;

  std::string Path, Pending;
  bool HasEntries = false;
  StagedFile File;
  std::error_code Failure;
};

} // namespace dxc

#endif
