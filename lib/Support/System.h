// What LLVM Support lacks, or what Unix does better. No other file calls the
// operating system. On Windows this one uses LLVM Support and the C library.
#ifndef DXC_LIB_SUPPORT_SYSTEM_H
#define DXC_LIB_SUPPORT_SYSTEM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/thread.h"

namespace dxc::os {

/// Where the symbolic link \p Link leads; on Unix, even if nothing is there.
/// Empty for a link in /proc, which stands for an open file and not a path.
llvm::SmallString<128> followLink(llvm::StringRef Link);

/// False if another writer, which may be another thread, has \p File.
bool tryLock(int File);

/// A file without a name in \p Folder, which even a kill cannot leave behind;
/// -1 where the file system has none.
int openUnnamed(llvm::StringRef Folder);

/// Names a file of openUnnamed's. Fails if \p Name exists.
std::error_code giveName(int File, llvm::StringRef Name);

/// The error that closing \p File would give. It stays open, and locked.
std::error_code getPendingError(int File);

/// Makes a write past the limit on file sizes an error like any other.
void surviveFileSizeLimit();

/// Addresses for \p Bytes of zeros, which take memory only once they are used,
/// and then in huge pages if they can. Null where the system has no such thing.
char *reserveMemory(size_t Bytes);

/// Has malloc keep what is freed, and not map new pages for each large block.
void keepFreedMemory();

/// Asks for huge pages where \p Block has no memory yet.
void preferHugePages(void *Block, size_t Bytes);

/// Gives reserved addresses their memory in one step, and not a fault a page.
void mapAhead(char *Start, size_t Bytes);

/// Has a new \p Helper start on another core than this thread's. Linux may
/// leave the two on one core for tens of milliseconds. It is not tied there.
void startElsewhere(llvm::thread &Helper);

/// Sets a variable of the environment, unless it has a value.
void setDefaultVariable(const char *Name, const std::string &Value);

/// Becomes \p Program, or where that cannot be done, runs it and returns its
/// exit status. \p Command starts with the name that it is to see as its own.
llvm::Expected<int> becomeProgram(const std::string &Program,
                                  llvm::ArrayRef<const char *> Command);

/// What \p Work returns in a copy of this process, where nothing that it does
/// can harm this one. Nothing if it crashes or computes for more than \p
/// Seconds, and an error if the system gives no copy. Windows has no such
/// copies: there it runs here, and only a program recovers from a crash.
llvm::Expected<std::optional<std::string>>
runInChild(llvm::function_ref<std::string()> Work, unsigned Seconds);

/// For a lock that a child needs. \p After runs in both processes.
void aroundForks(void (*Before)(), void (*After)());

} // namespace dxc::os

#endif
