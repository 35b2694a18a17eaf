#include "Support/StagedFile.h"
#include "Support/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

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

/// For writing if that is allowed, and else for reading; -1 if neither is.
static int openExisting(StringRef Path) {
  int File = -1;
  bool Failed =
      sys::fs::openFileForWrite(Path, File, sys::fs::CD_OpenExisting) &&
      sys::fs::openFileForRead(Path, File);
  return Failed ? -1 : File;
}

/// \p Name in the folder of \p Path.
static SmallString<128> getSibling(StringRef Path, StringRef Name) {
  SmallString<128> Sibling = sys::path::parent_path(Path);
  sys::path::append(Sibling, Name);
  return Sibling;
}

SmallString<128> dxc::findReplacedFile(StringRef Path) {
  sys::fs::file_status Status;
  std::error_code Absence = sys::fs::status(Path, Status, /*Follow=*/false);
  bool IsLink = sys::fs::is_symlink_file(Status);
  if (IsLink)
    Absence = sys::fs::status(Path, Status);
  bool IsReplaced = Absence ? Absence == std::errc::no_such_file_or_directory
                            : sys::fs::is_regular_file(Status);
  if (Path == "-" || !IsReplaced)
    return {};
  // This ends, as status has failed on a cycle.
  SmallString<128> Target = Path;
  while (IsLink && !Target.empty() && sys::fs::is_symlink_file(Target))
    Target = os::followLink(Target);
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
  return os::tryLock(File) && !sys::fs::status(File, Opened) &&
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
    int File = openExisting(Name);
    if (File < 0)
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
  File = os::openUnnamed(getSibling(Target, "."));
  if (File >= 0) {
    os::tryLock(File);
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
  // A network file system reports a full disk only on closing.
  return Temporary.empty() ? std::error_code() : os::getPendingError(File);
}

void StagedFile::backdateOld() const {
  // Windows changes the dates only of a file that is open for writing.
  int Old = Target.empty() ? -1 : openExisting(Target);
  if (Old < 0)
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
    std::error_code Failure = os::giveName(File, Target);
    if (Failure != std::errc::file_exists)
      return Failure;
    Failure =
        nameTemporary([&](StringRef Name) { return os::giveName(File, Name); });
    if (Failure)
      return Failure;
  }
  std::error_code Failure = sys::fs::rename(Temporary, Target);
  if (!Failure)
    Temporary.clear();
  return Failure;
}
