#include "Support/StagedFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#ifdef LLVM_ON_UNIX
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#else
#include <io.h>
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

static std::error_code closeFile(int File) {
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  OS.close();
  return writeAll(OS, "");
}

/// \p Name in the folder of \p Path.
static SmallString<128> getSibling(StringRef Path, StringRef Name) {
  SmallString<128> Sibling = sys::path::parent_path(Path);
  sys::path::append(Sibling, Name);
  return Sibling;
}

#ifdef LLVM_ON_UNIX
/// Empty for a link in /proc, which stands for an open file and not a path.
static SmallString<128> followLink(SmallString<128> Link) {
  SmallString<128> Folder;
  if (!sys::fs::real_path(getSibling(Link, "."), Folder) &&
      Folder.starts_with("/proc/"))
    return {};
  char Buffer[PATH_MAX];
  ssize_t Size = ::readlink(Link.c_str(), Buffer, sizeof(Buffer));
  if (Size <= 0)
    return {};
  StringRef Next(Buffer, Size);
  if (sys::path::is_absolute(Next))
    return Next;
  return getSibling(Link, Next);
}

/// False if another writer has \p File. LLVM's lock would not keep the threads
/// of one process apart.
static bool lock(int File) {
  return ::flock(File, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}
#else
static SmallString<128> followLink(SmallString<128> Link) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(Link, Real);
  return Real;
}

static bool lock(int File) {
  return sys::fs::tryLockFile(File) != std::errc::no_lock_available;
}
#endif

SmallString<128> dxc::findReplacedFile(StringRef Path) {
  sys::fs::file_status Status;
  std::error_code Absence = sys::fs::status(Path, Status);
  bool IsReplaced = Absence ? Absence == std::errc::no_such_file_or_directory
                            : sys::fs::is_regular_file(Status);
  if (Path == "-" || !IsReplaced)
    return {};
  // This ends, as status has failed on a cycle.
  SmallString<128> Target = Path;
  while (!Target.empty() && sys::fs::is_symlink_file(Target))
    Target = followLink(Target);
  return Target;
}

/// Short, as the target's own name may be as long as a name can be. There is
/// one \p Slot for each writer of the target at one time.
static SmallString<128> getTemporaryName(StringRef Target, unsigned Slot) {
  uint64_t Hash = xxh3_64bits(sys::path::filename(Target));
  return getSibling(Target, "." + utohexstr(Hash + Slot) + ".tmp");
}

/// Locks \p File, and checks that nobody took \p Name from it before that.
static bool claim(int File, StringRef Name) {
  sys::fs::file_status Opened, Named;
  return lock(File) && !sys::fs::status(File, Opened) &&
         !sys::fs::status(Name, Named, /*Follow=*/false) &&
         sys::fs::equivalent(Opened, Named);
}

/// Removes what writers of \p Target left when they were killed.
static void removeAbandoned(StringRef Target) {
  for (unsigned Slot = 0;; ++Slot) {
    SmallString<128> Name = getTemporaryName(Target, Slot);
    if (!sys::fs::is_regular_file(Name))
      return;
    // A network file system locks only a file that is open for writing.
    int File = -1;
    if (sys::fs::openFileForWrite(Name, File, sys::fs::CD_OpenExisting) &&
        sys::fs::openFileForRead(Name, File))
      continue;
    if (claim(File, Name))
      std::ignore = sys::fs::remove(Name);
    std::ignore = closeFile(File);
  }
}

StagedFile::~StagedFile() {
  if (!Temporary.empty())
    std::ignore = sys::fs::remove(Temporary);
  if (File >= 0)
    std::ignore = closeFile(File);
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

std::error_code StagedFile::link(StringRef Name) const {
  return ::linkat(AT_FDCWD, ("/proc/self/fd/" + Twine(File)).str().c_str(),
                  AT_FDCWD, Name.str().c_str(), AT_SYMLINK_FOLLOW)
             ? errnoAsErrorCode()
             : std::error_code();
}
#else
static int openUnnamed(StringRef) { return -1; }

std::error_code StagedFile::link(StringRef) const {
  return std::make_error_code(std::errc::not_supported);
}
#endif

std::error_code
StagedFile::nameTemporary(function_ref<std::error_code(StringRef)> Create) {
  for (unsigned Slot = 0;; ++Slot) {
    SmallString<128> Name = getTemporaryName(Target, Slot);
    std::error_code Failure = Create(Name);
    if (!Failure)
      Temporary = Name;
    if (Failure != std::errc::file_exists)
      return Failure;
  }
}

std::error_code StagedFile::open() {
  File = openUnnamed(Target);
  if (File >= 0) {
    lock(File);
    return {};
  }
  return nameTemporary([&](StringRef Name) {
    std::error_code Failure =
        sys::fs::openFileForWrite(Name, File, sys::fs::CD_CreateNew);
    if (Failure || claim(File, Name))
      return Failure;
    // Another writer took it for abandoned before it was locked.
    std::ignore = closeFile(std::exchange(File, -1));
    return std::make_error_code(std::errc::file_exists);
  });
}

std::error_code StagedFile::write(StringRef Path, StringRef Bytes) {
  if (isOpen())
    return append(Bytes);
  Target = findReplacedFile(Path);
  // A path that cannot be used, such as one that is too long, fails here too:
  // before any other output is committed.
  if (Target.empty()) {
    std::error_code Failure;
    raw_fd_ostream OS(Path, Failure, sys::fs::OF_Append);
    return Failure ? Failure : writeAll(OS, Bytes);
  }

  removeAbandoned(Target);
  if (std::error_code Failure = open())
    return Failure;
  // Not every file system has permissions.
  if (ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(Target))
    std::ignore = sys::fs::setPermissions(File, *Old & sys::fs::all_all);
  return append(Bytes);
}

std::error_code StagedFile::append(StringRef Bytes) {
  raw_fd_ostream OS(File, /*shouldClose=*/false, /*unbuffered=*/true);
  if (std::error_code Failure = writeAll(OS, Bytes))
    return Failure;
  if (Temporary.empty())
    return {};
  // A network file system reports a full disk only on closing. The lock stays
  // with the original.
  int Copy = ::dup(File);
  return Copy < 0 ? errnoAsErrorCode() : closeFile(Copy);
}

void StagedFile::backdateOld() const {
  int Old = -1;
  if (Target.empty() || sys::fs::openFileForRead(Target, Old))
    return;
  // To ninja, a time of zero means that there is no file.
  std::ignore =
      sys::fs::setLastAccessAndModificationTime(Old, sys::toTimePoint(1));
  std::ignore = closeFile(Old);
}

std::error_code StagedFile::commit() {
  if (Target.empty())
    return {};
  if (File < 0)
    return sys::fs::remove(Target);
  if (Temporary.empty()) {
    // A link cannot replace a file, so that takes a name in between.
    std::error_code Failure = link(Target);
    if (Failure != std::errc::file_exists)
      return Failure;
    Failure = nameTemporary([&](StringRef Name) { return link(Name); });
    if (Failure)
      return Failure;
  }
  std::error_code Failure = sys::fs::rename(Temporary, Target);
  if (!Failure)
    Temporary.clear();
  return Failure;
}
