#include "Support/StagedFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

using namespace llvm;
using namespace dxc;

static std::error_code writeAll(raw_fd_ostream &OS, StringRef Bytes) {
  OS << Bytes;
  OS.flush();
  std::error_code Result = OS.error();
  // A stream that dies with an error pending ends the process.
  OS.clear_error();
  return Result;
}

static std::error_code closeFile(int &File) {
  raw_fd_ostream OS(std::exchange(File, -1), /*shouldClose=*/true);
  OS.close();
  return writeAll(OS, "");
}

/// \p Name in the folder of \p Path.
static SmallString<128> getSibling(StringRef Path, StringRef Name) {
  SmallString<128> Sibling = sys::path::parent_path(Path);
  sys::path::append(Sibling, Name);
  return Sibling;
}

/// Short, as the target's own name may be as long as a name can be.
static SmallString<128> makeTemporaryName(StringRef Path) {
  uint64_t Number =
      Make_64(sys::Process::getProcessId(), sys::Process::GetRandomNumber());
  return getSibling(Path, "." + utohexstr(Number) + ".tmp");
}

StagedFile::~StagedFile() {
  if (File >= 0)
    std::ignore = closeFile(File);
  if (!Temporary.empty())
    std::ignore = sys::fs::remove(Temporary);
}

#ifdef __linux__
/// A file without a name, which even a kill cannot leave behind; -1 where the
/// file system has none.
static int openUnnamed(StringRef Path) {
  static const bool CanBeNamed = sys::fs::exists("/proc/self/fd");
  return CanBeNamed ? ::open(getSibling(Path, ".").c_str(),
                             O_TMPFILE | O_WRONLY | O_CLOEXEC,
                             sys::fs::all_read | sys::fs::all_write)
                    : -1;
}

std::error_code StagedFile::link(const Twine &Name) const {
  return ::linkat(AT_FDCWD, ("/proc/self/fd/" + Twine(File)).str().c_str(),
                  AT_FDCWD, Name.str().c_str(), AT_SYMLINK_FOLLOW)
             ? errnoAsErrorCode()
             : std::error_code();
}
#else
static int openUnnamed(StringRef) { return -1; }

std::error_code StagedFile::link(const Twine &) const {
  return std::make_error_code(std::errc::not_supported);
}
#endif

std::error_code StagedFile::open() {
  File = openUnnamed(Target);
  if (File >= 0)
    return {};
  SmallString<128> Name = makeTemporaryName(Target);
  std::error_code Failure =
      sys::fs::openFileForWrite(Name, File, sys::fs::CD_CreateNew);
  if (!Failure)
    Temporary = Name;
  return Failure;
}

std::error_code StagedFile::write(StringRef Path, StringRef Bytes) {
  // Write through a link, and into a device or a pipe; do not replace them.
  sys::fs::file_status Status;
  std::error_code Absence = sys::fs::status(Path, Status);
  // A name that is too long would otherwise fail only after others committed.
  if (Absence && Absence != std::errc::no_such_file_or_directory)
    return Absence;
  bool Exists = !Absence;
  if (!Exists || !sys::fs::is_symlink_file(Path) ||
      sys::fs::real_path(Path, Target))
    Target = Path;
  if (Path == "-" || (Exists && !sys::fs::is_regular_file(Status))) {
    std::error_code Failure;
    raw_fd_ostream OS(Path, Failure);
    return Failure ? Failure : writeAll(OS, Bytes);
  }

  if (std::error_code Failure = open())
    return Failure;
  // Not every file system has permissions.
  if (Exists)
    std::ignore =
        sys::fs::setPermissions(File, Status.permissions() & sys::fs::all_all);
  raw_fd_ostream OS(File, /*shouldClose=*/false, /*unbuffered=*/true);
  if (std::error_code Failure = writeAll(OS, Bytes))
    return Failure;
  // A network file system reports a full disk only now.
  return Temporary.empty() ? std::error_code() : closeFile(File);
}

std::error_code StagedFile::commit() {
  if (File >= 0) {
    if (std::error_code Failure = link(Target);
        Failure != std::errc::file_exists)
      return Failure;
    SmallString<128> Name = makeTemporaryName(Target);
    if (std::error_code Failure = link(Name))
      return Failure;
    Temporary = Name;
  }
  if (Temporary.empty())
    return {};
  std::error_code Failure = sys::fs::rename(Temporary, Target);
  if (!Failure)
    Temporary.clear();
  return Failure;
}
