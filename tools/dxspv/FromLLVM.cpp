#include "Command.h"
#include "Spirv/Tools.h"
#include "SpirvBridge/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace dxc;

static Error run();
static Command
    FromLLVM("from-llvm",
             "Translate LLVM IR for spir64 into a SPIR-V kernel module", run);

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::sub(FromLLVM),
                                  cl::desc("<LLVM text or bitcode>"));
static SpirvOutput Output(FromLLVM);
static cl::opt<bool> Untyped("untyped-pointers", cl::sub(FromLLVM),
                             cl::desc("Use SPV_KHR_untyped_pointers"));
static cl::opt<bool> Validate("validate", cl::sub(FromLLVM),
                              cl::desc("Write the result only if it is valid"));

/// LLVM's readers trust their input: they recurse through named types, and
/// damaged bitcode can crash them. Then \p Context is beyond repair.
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

static Expected<spirv::Module> translate(MemoryBufferRef Bytes) {
  auto Context = std::make_unique<LLVMContext>();
  auto Source = readGuarded(Bytes, Context);
  if (!Source)
    return Source.takeError();
  Expected<spirv::Module> M = bridge::fromLLVM(
      **Source, Untyped ? bridge::Pointers::Untyped : bridge::Pointers::Typed);
  if (M && Validate)
    if (Error E = validate(*M))
      return E;
  return M;
}

static Error run() {
  auto Buffer = readFile(Input);
  if (!Buffer)
    return Buffer.takeError();
  Expected<spirv::Module> M = translate(**Buffer);
  return M ? Output.write(*M) : addContext(Input, M.takeError());
}
