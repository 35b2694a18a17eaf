#include "Support/System.h"
#include "Support/Error.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <cstdlib>

#ifdef LLVM_ON_UNIX
#include <csignal>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace llvm;
using namespace dxc;

#ifdef LLVM_ON_UNIX
SmallString<128> os::followLink(StringRef Link) {
  SmallString<128> Path = sys::path::parent_path(Link), Folder;
  if (!sys::fs::real_path(Path.empty() ? "." : Path.str(), Folder) &&
      Folder.starts_with("/proc/"))
    return {};
  char Buffer[PATH_MAX];
  ssize_t Size = ::readlink(Link.str().c_str(), Buffer, sizeof(Buffer));
  if (Size <= 0)
    return {};
  StringRef Next(Buffer, Size);
  if (sys::path::is_absolute(Next))
    return Next;
  sys::path::append(Path, Next);
  return Path;
}

bool os::tryLock(int File) {
  // LLVM's lock would not keep the threads of one process apart.
  return ::flock(File, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::error_code os::getPendingError(int File) {
  int Copy = ::dup(File);
  return Copy < 0 ? errnoAsErrorCode()
                  : sys::Process::SafelyCloseFileDescriptor(Copy);
}

void os::surviveFileSizeLimit() { std::signal(SIGXFSZ, SIG_IGN); }

void os::setDefaultVariable(const char *Name, const std::string &Value) {
  ::setenv(Name, Value.c_str(), /*replace=*/0);
}

Expected<int> os::becomeProgram(const std::string &Program,
                                ArrayRef<const char *> Command) {
  // A child would outlive a kill of this process, and go on writing outputs.
  SmallVector<const char *, 16> Terminated(Command);
  Terminated.push_back(nullptr);
  ::execv(Program.c_str(), const_cast<char **>(Terminated.data()));
  return makeError("cannot run {0}: {1}", Program,
                   errnoAsErrorCode().message());
}

void os::aroundForks(void (*Before)(), void (*After)()) {
  ::pthread_atfork(Before, After, After);
}

/// Writes what \p Work returns to \p Pipe, and then its size.
[[noreturn]] static void beChild(function_ref<std::string()> Work,
                                 unsigned Seconds, int Pipe) {
  // The host's crash reporter and its open files are not for this process.
  for (int Signal = 1; Signal != NSIG; ++Signal)
    std::signal(Signal, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  ::sigprocmask(SIG_SETMASK, &None, nullptr);
  rlimit NoCore = {0, 0};
  ::setrlimit(RLIMIT_CORE, &NoCore);
  rlimit Time = {Seconds, Seconds};
  ::setrlimit(RLIMIT_CPU, &Time);
  // Another thread may have held a lock at the fork, and waiting takes no time.
  ::alarm(60 * Seconds);
  Pipe = ::dup2(Pipe, 0);
  ::closefrom(Pipe + 1);

  std::string Answer = Work();
  char Size[sizeof(uint64_t)];
  support::endian::write64le(Size, Answer.size());
  Answer.append(Size, sizeof(Size));
  for (StringRef Left = Answer; !Left.empty();) {
    ssize_t Written = ::write(Pipe, Left.data(), Left.size());
    if (Written <= 0)
      ::_exit(EXIT_FAILURE);
    Left = Left.drop_front(Written);
  }
  ::_exit(EXIT_SUCCESS);
}

Expected<std::optional<std::string>>
os::runInChild(function_ref<std::string()> Work, unsigned Seconds) {
  int Ends[2];
  if (::pipe(Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  auto [Reading, Writing] = Ends;
  // A program that another thread starts must not keep the pipe open.
  for (int End : Ends)
    ::fcntl(End, F_SETFD, FD_CLOEXEC);
  pid_t Child = ::fork();
  if (Child == 0) {
    ::close(Reading);
    beChild(Work, Seconds, Writing);
  }
  std::error_code NoChild = Child < 0 ? errnoAsErrorCode() : std::error_code();
  ::close(Writing);
  SmallString<0> Received;
  Error Unread = sys::fs::readNativeFileToEOF(Reading, Received);
  ::close(Reading);
  // The host may have taken the exit status, so the size tells of success.
  if (Child > 0)
    sys::RetryAfterSignal(-1, ::waitpid, Child, nullptr, 0);
  if (Error E = joinErrors(errorCodeToError(NoChild), std::move(Unread)))
    return E;
  size_t Size = Received.size() - sizeof(uint64_t);
  if (Received.size() < sizeof(uint64_t) ||
      support::endian::read64le(&Received[Size]) != Size)
    return std::nullopt;
  return Received.substr(0, Size).str();
}
#else
Expected<std::optional<std::string>>
os::runInChild(function_ref<std::string()> Work, unsigned) {
  std::string Answer;
  if (!CrashRecoveryContext().RunSafely([&] { Answer = Work(); }))
    return std::nullopt;
  return Answer;
}

void os::aroundForks(void (*)(), void (*)()) {}

SmallString<128> os::followLink(StringRef Link) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(Link, Real);
  return Real;
}

bool os::tryLock(int File) {
  return sys::fs::tryLockFile(File) != std::errc::no_lock_available;
}

std::error_code os::getPendingError(int) { return {}; }

void os::surviveFileSizeLimit() {}

void os::setDefaultVariable(const char *Name, const std::string &Value) {
  if (!sys::Process::GetEnv(Name))
    _putenv_s(Name, Value.c_str());
}

Expected<int> os::becomeProgram(const std::string &Program,
                                ArrayRef<const char *> Command) {
  std::string Problem;
  int Status = sys::ExecuteAndWait(
      Program, SmallVector<StringRef>(Command.begin(), Command.end()),
      std::nullopt, {}, 0, 0, &Problem);
  if (Status < 0)
    return makeError("{0} failed: {1}", Program, Problem);
  return Status;
}
#endif

#ifdef __linux__
int os::openUnnamed(StringRef Folder) {
  static const bool CanBeNamed = sys::fs::exists("/proc/self/fd");
  return CanBeNamed
             ? ::open(Folder.str().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC,
                      sys::fs::all_read | sys::fs::all_write)
             : -1;
}

std::error_code os::giveName(int File, StringRef Name) {
  return ::linkat(AT_FDCWD, ("/proc/self/fd/" + Twine(File)).str().c_str(),
                  AT_FDCWD, Name.str().c_str(), AT_SYMLINK_FOLLOW)
             ? errnoAsErrorCode()
             : std::error_code();
}

char *os::reserveMemory(size_t Bytes) {
  // Under such a limit, the addresses would be missed elsewhere.
  if (rlimit Limit{};
      ::getrlimit(RLIMIT_AS, &Limit) != 0 || Limit.rlim_cur != RLIM_INFINITY)
    return nullptr;
  void *Mapped = ::mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Mapped == MAP_FAILED)
    return nullptr;
  preferHugePages(Mapped, Bytes);
  return static_cast<char *>(Mapped);
}

void os::keepFreedMemory() {
#ifdef __GLIBC__
  constexpr int HighestThreshold = 32 << 20;
  ::mallopt(M_MMAP_THRESHOLD, HighestThreshold);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
}

void os::preferHugePages(void *Block, size_t Bytes) {
  size_t IntoPage = uintptr_t(Block) % ::getpagesize();
  ::madvise(static_cast<char *>(Block) - IntoPage, IntoPage + Bytes,
            MADV_HUGEPAGE);
}

void os::mapAhead(char *Start, size_t Bytes) {
  // MADV_POPULATE_WRITE, which older headers lack and older kernels refuse.
  constexpr int PopulateForWriting = 23;
  ::madvise(Start, Bytes, PopulateForWriting);
}

void os::startElsewhere(thread &Helper) {
  cpu_set_t Allowed;
  if (::sched_getaffinity(0, sizeof(Allowed), &Allowed) != 0)
    return;
  cpu_set_t Others = Allowed;
  CPU_CLR(::sched_getcpu(), &Others);
  for (const cpu_set_t &Cores : {Others, Allowed})
    ::pthread_setaffinity_np(Helper.native_handle(), sizeof(Cores), &Cores);
}
#else
char *os::reserveMemory(size_t) { return nullptr; }

void os::keepFreedMemory() {}

void os::preferHugePages(void *, size_t) {}

void os::mapAhead(char *, size_t) {}

void os::startElsewhere(thread &) {}

int os::openUnnamed(StringRef) { return -1; }

std::error_code os::giveName(int, StringRef) {
  llvm_unreachable("every file has a name here");
}
#endif
