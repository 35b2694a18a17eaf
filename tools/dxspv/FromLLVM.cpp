#include "Commands.h"
#include "Spirv/Core/Sample.h"
#include "Spirv/Core/Tools.h"
#include "Spirv/Kernel/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;

/// A __spirv_ call may have any operands. Validating everything would take ten
/// times as long as the translation.
static Error check(const spirv::Module &M, const CommandLine &Line) {
  if (Line.has(OPT_validate))
    return validate(M);
  bool IsUnknownToValidator =
      any_of(M[spirv::Section::Extensions], [](spirv::Instruction Inst) {
        return Inst.string(0) == "SPV_INTEL_joint_matrix";
      });
  if (Line.has(OPT_no_validate) || IsUnknownToValidator)
    return Error::success();
  if (Error E = validate(sampleInstructions(M)))
    return makeError("{0}\nnote: correct the call that stands for this "
                     "instruction, or pass --validate=false",
                     toString(std::move(E)));
  return Error::success();
}

/// LLVM's readers trust their input: they recurse through named types, and
/// a malformed intrinsic can crash them. Then \p Context is beyond repair.
static Expected<std::unique_ptr<Module>>
readGuarded(MemoryBufferRef Bytes, std::unique_ptr<LLVMContext> &Context) {
  constexpr unsigned StackBytes = 512 << 20;
  std::optional<Expected<std::unique_ptr<Module>>> Source;
  CrashRecoveryContext().RunSafelyOnThread(
      [&] { Source.emplace(bridge::readLLVM(Bytes, *Context)); }, StackBytes);
  if (Source)
    return std::move(*Source);
  BuryPointer(std::move(Context));
  return makeError(
      "LLVM cannot read the file\nnote: it is damaged, or not valid LLVM IR");
}

static Expected<spirv::Module> translate(MemoryBufferRef Bytes,
                                         const CommandLine &Line) {
  auto Context = std::make_unique<LLVMContext>();
  auto Source = readGuarded(Bytes, Context);
  if (!Source)
    return Source.takeError();
  Expected<spirv::Module> M = bridge::fromLLVM(
      **Source, Line.has(OPT_untyped_pointers) ? bridge::Pointers::Untyped
                                               : bridge::Pointers::Typed);
  if (M)
    if (Error E = check(*M, Line))
      return E;
  return M;
}

Error dxc::runFromLLVM(const CommandLine &Line) {
  auto Buffer = readFile(Line.Input);
  if (!Buffer)
    return Buffer.takeError();
  Expected<spirv::Module> M = translate(**Buffer, Line);
  return M ? writeSpirvFile(*M, Line) : addContext(Line.Input, M.takeError());
}
