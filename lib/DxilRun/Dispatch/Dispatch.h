// Runs a compute shader's groups on a user's arguments.
#ifndef DXC_LIB_DXILRUN_DISPATCH_DISPATCH_H
#define DXC_LIB_DXILRUN_DISPATCH_DISPATCH_H

#include "DxilRun/Dispatch/Arguments.h"
#include "DxilRun/Interpreter.h"

namespace dxc::run {

struct DispatchOptions {
  Dimensions Groups = {1, 1, 1};
  /// Needed if the module is a library with several compute shaders.
  llvm::StringRef Entry;
  /// Zero for the shader's preferred size, or else the nearest to 32.
  uint32_t WaveSize = 0;
  uint64_t MaxSteps = Options().MaxSteps;
  bool Checks = true;
  /// The SV_DispatchThreadID whose values go to Trace.
  std::optional<Dimensions> TracedThread;
  llvm::raw_ostream *Trace = nullptr;
};

/// What the checks have to say.
struct CheckReport {
  static constexpr size_t MaxFaults = 20;
  std::vector<std::string> Faults, Warnings;
};

/// Leaves the results in \p Given. The first of \p Modules has the shader, and
/// the others are libraries that it may call.
llvm::Error dispatch(llvm::ArrayRef<const llvm::Module *> Modules,
                     Arguments &Given, const DispatchOptions &How,
                     CheckReport &Report);

} // namespace dxc::run

#endif
