// llvm::CrashRecoveryContext does this only together with signal handlers,
// which are the host's to install.
#include "Support/FatalErrors.h"
#include "Support/Error.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"

#include <csetjmp>
#include <mutex>

using namespace llvm;

namespace {
struct Catcher {
  std::jmp_buf Resume;
  std::string Reason;
};
} // namespace

static thread_local Catcher *Innermost = nullptr;

static void onFatalError(void *, const char *Reason, bool) {
  if (!Innermost) {
    // As LLVM does without a handler, before it ends the process.
    errs() << "LLVM ERROR: " << Reason << '\n';
    return;
  }
  Innermost->Reason = Reason;
  std::longjmp(Innermost->Resume, 1);
}

Error dxc::catchFatalErrors(function_ref<Error()> Job) {
  static std::once_flag Installed;
  std::call_once(Installed, [] { install_fatal_error_handler(onFatalError); });
  // On the heap, since a jump may undo changes to local variables.
  auto Own = std::make_unique<Catcher>();
  SaveAndRestore Scope(Innermost, Own.get());
  if (setjmp(Own->Resume))
    return makeError("LLVM gave up: {0}", Own->Reason);
  return Job();
}
