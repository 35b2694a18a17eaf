// An output that nobody sees until it is whole.
//
// llvm::writeToOutput installs signal handlers, ends the process if a write
// fails, and leaves its temporary file behind for good after a kill. Ours has a
// name that follows from the target's, and is locked while it is in use, so the
// next writer can find it and tell that it is abandoned.
#ifndef DXC_LIB_SUPPORT_STAGEDFILE_H
#define DXC_LIB_SUPPORT_STAGEDFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallString.h"

#include <system_error>

namespace dxc {

/// Where the symbolic links at \p Path lead, even if no file is there yet.
/// Empty if that is not ours to replace: a device, a pipe, a folder, or a file
/// that the caller opened for us, such as /dev/stdout.
llvm::SmallString<128> findReplacedFile(llvm::StringRef Path);

class StagedFile {
public:
  StagedFile() = default;
  StagedFile(const StagedFile &) = delete;
  ~StagedFile();

  /// Leaves a file at \p Path as it is; a device or a pipe is written now.
  /// Another call, with the same path, appends.
  std::error_code write(llvm::StringRef Path, llvm::StringRef Bytes);
  bool isOpen() const { return File >= 0; }
  /// Instead of write: the commit is to remove the file at \p Path, if any.
  void remove(llvm::StringRef Path) { Target = findReplacedFile(Path); }
  /// Makes the file that is to be replaced look out of date to make and ninja.
  void backdateOld() const;
  std::error_code commit();

private:
  std::error_code open();
  std::error_code append(llvm::StringRef Bytes);
  /// Calls \p Create with temporary names until one is not taken.
  std::error_code
  nameTemporary(llvm::function_ref<std::error_code(llvm::StringRef)> Create);

  llvm::SmallString<128> Target;
  /// Empty while the file has no name.
  llvm::SmallString<128> Temporary;
  int File = -1;
};

} // namespace dxc

#endif
