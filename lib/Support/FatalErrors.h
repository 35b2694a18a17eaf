// LLVM ends the process on some errors, and a library must not.
#ifndef DXC_LIB_SUPPORT_FATALERRORS_H
#define DXC_LIB_SUPPORT_FATALERRORS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace dxc {

/// Runs \p Job, and returns what it gives to llvm::report_fatal_error as an
/// error. Its local objects are then abandoned, not destroyed, so it must own
/// every context and module that it changes, and hold no lock while LLVM runs.
llvm::Error catchFatalErrors(llvm::function_ref<llvm::Error()> Job);

} // namespace dxc

#endif
