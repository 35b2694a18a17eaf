// Runs a list of passes on a module, one at a time and watched.
#ifndef DXC_LIB_DRIVER_PIPELINE_H
#define DXC_LIB_DRIVER_PIPELINE_H

#include "Driver/PassList.h"
#include "Support/Diagnostic.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

struct Analyses;

/// All of LLVM's passes and a user's plugins, in a program that has them.
class ExtraPasses {
public:
  virtual ~ExtraPasses() = default;
  virtual void registerAnalyses(Analyses &Managers) = 0;
  virtual llvm::Error add(llvm::ModulePassManager &Manager,
                          const PassSpec &Pass) = 0;
};

struct PipelineOptions {
  std::vector<PassSpec> Passes;
  ExtraPasses *Extra = nullptr;
  bool VerifyEach = false;
  bool CheckEach = false;
  bool PrintChanged = false;
  bool PrintAfterAll = false;
  bool TimePasses = false;
  bool Statistics = false;
  /// For -print-module.
  llvm::raw_ostream *Output = &llvm::nulls();
  /// For what the flags above print.
  llvm::raw_ostream *Log = &llvm::nulls();
  std::function<void(const Diagnostic &)> OnWarning;
};

/// True if \p Pass can run only with ExtraPasses.
bool needsExtraPasses(const PassSpec &Pass);

enum class Change { None, Metadata, Code };

class Pipeline {
public:
  /// Fails on an unknown pass or argument, before any input is read.
  static llvm::Expected<Pipeline> create(const PipelineOptions &Options);

  /// Stops after the first pass that reports an error.
  llvm::Expected<Change> run(llvm::Module &M);

private:
  explicit Pipeline(const PipelineOptions &Options) : Options(&Options) {}

  const PipelineOptions *Options;
  /// One for each pass.
  std::vector<llvm::ModulePassManager> Steps;
};

} // namespace dxc

#endif
