#include "Command.h"
#include "Spirv/Core/Passes.h"
#include "Spirv/Core/Tools.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using spirv::WrapScope;

static Error run();
static Command Opt("opt", "Run passes on a SPIR-V module", run);

static cl::opt<std::string> Input(cl::Positional, cl::Required, cl::sub(Opt),
                                  cl::desc("<binary or assembly>"));
static SpirvOutput Output(Opt);
static cl::opt<std::string> WrapOpKill(
    "wrap-opkill", cl::ValueOptional, cl::sub(Opt), cl::value_desc("all"),
    cl::desc("Move OpKill and OpTerminateInvocation out of the functions that "
             "continue constructs reach, or out of all functions"));
static cl::opt<bool>
    FoldCopyLogical("fold-copy-logical", cl::sub(Opt),
                    cl::desc("Fold OpCopyLogical of constructs and constants"));
static cl::opt<std::string>
    TargetEnv("target-env", cl::sub(Opt), cl::value_desc("env"),
              cl::desc("As in spirv-opt: vulkan1.3, spv1.6, ..."));
static cl::opt<bool> Validate("validate", cl::sub(Opt),
                              cl::desc("Write the result only if it is valid"));

/// The passes do not affect each other, so the order of the flags is free.
static Error transform(spirv::Module &M) {
  if (WrapOpKill.getNumOccurrences())
    if (Error E =
            wrapOpKill(M, WrapOpKill.empty() ? WrapScope::ReachedFromContinue
                                             : WrapScope::AllFunctions))
      return E;
  if (FoldCopyLogical)
    if (Error E = foldCopyLogical(M))
      return E;
  return Validate ? validate(M, TargetEnv) : Error::success();
}

static Error run() {
  if (Error E = Output.check(Input))
    return E;
  if (!WrapOpKill.empty() && WrapOpKill != "all")
    return makeError("--wrap-opkill takes 'all' or no value, not '{0}'",
                     WrapOpKill.getValue());
  Expected<spirv::Module> M = readSpirvFile(Input, TargetEnv);
  if (!M)
    return M.takeError();
  if (Error E = transform(*M))
    return addContext(Input, std::move(E));
  return Output.write(*M);
}
