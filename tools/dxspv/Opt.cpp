#include "Commands.h"
#include "Spirv/Core/Passes.h"
#include "Spirv/Core/Tools.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;
using spirv::WrapScope;

/// The passes do not affect each other, so the order of the flags is free.
static Error transform(spirv::Module &M, const CommandLine &Line) {
  if (Line.has(OPT_wrap_opkill) || Line.has(OPT_wrap_opkill_EQ))
    if (Error E = wrapOpKill(M, Line.has(OPT_wrap_opkill_EQ)
                                    ? WrapScope::AllFunctions
                                    : WrapScope::ReachedFromContinue))
      return E;
  if (Line.has(OPT_fold_copy_logical))
    if (Error E = foldCopyLogical(M))
      return E;
  if (Line.has(OPT_validate))
    return validate(M, Line.getLastValue(OPT_target_env));
  return Error::success();
}

Error dxc::runOpt(const CommandLine &Line) {
  for (StringRef Scope : Line.getValues(OPT_wrap_opkill_EQ))
    if (Scope != "all")
      return makeError("--wrap-opkill takes 'all' or no value, not '{0}'",
                       Scope);
  Expected<spirv::Module> M =
      readSpirvFile(Line.Input, Line.getLastValue(OPT_target_env));
  if (!M)
    return M.takeError();
  if (Error E = transform(*M, Line))
    return addContext(Line.Input, std::move(E));
  return writeSpirvFile(*M, Line);
}
