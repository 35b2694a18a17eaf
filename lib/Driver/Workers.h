// Running many jobs on all cores.
#ifndef DXC_LIB_DRIVER_WORKERS_H
#define DXC_LIB_DRIVER_WORKERS_H

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace dxc {

/// The value of -j.
llvm::Expected<unsigned> parseThreads(llvm::StringRef Text);

/// What is left of a job once its work is done. It gives the text to print.
using Conclusion = llvm::unique_function<std::string()>;

/// Starts the jobs in order, on up to \p Threads threads; zero is one a core.
/// Their conclusions run in order too, one at a time. A terminal shows the
/// progress, with the word \p Activity, unless that is empty.
///
/// With \p GuessCost, no job may wait for another: the last ones then start
/// with the dearest, so that the threads end together.
void runJobs(size_t Count, unsigned Threads, llvm::StringRef Activity,
             llvm::function_ref<Conclusion(size_t Index)> Work,
             llvm::function_ref<uint64_t(size_t Index)> GuessCost = nullptr);

} // namespace dxc

#endif
