// An output that nobody sees until it is whole.
//
// llvm::writeToOutput installs signal handlers, ends the process if a write
// fails, and leaves its temporary file behind after a kill.
#ifndef DXC_LIB_SUPPORT_STAGEDFILE_H
#define DXC_LIB_SUPPORT_STAGEDFILE_H

#include "llvm/ADT/SmallString.h"

#include <system_error>

namespace dxc {

class StagedFile {
public:
  StagedFile() = default;
  StagedFile(const StagedFile &) = delete;
  ~StagedFile();

  /// Leaves a file at \p Path as it is; a device or a pipe is written now.
  std::error_code write(llvm::StringRef Path, llvm::StringRef Bytes);
  std::error_code commit();

private:
  std::error_code open();
  std::error_code link(const llvm::Twine &Name) const;

  llvm::SmallString<128> Target;
  /// Empty while the file has no name.
  llvm::SmallString<128> Temporary;
  int File = -1;
};

} // namespace dxc

#endif
