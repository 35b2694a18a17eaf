#include "Command.h"
#include "Spirv/Kernel/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace dxc;

static Error run();
static Command
    ToLLVM("to-llvm",
           "Translate a kernel or Vulkan compute module into LLVM IR", run);

static cl::opt<std::string> Input(cl::Positional, cl::Required, cl::sub(ToLLVM),
                                  cl::desc("<binary or assembly>"));
static cl::opt<std::string>
    Output("o", cl::sub(ToLLVM), cl::init("-"), cl::value_desc("file"),
           cl::desc("Where to write: bitcode to a .bc file, else text"));
static cl::opt<bool> Text("S", cl::sub(ToLLVM),
                          cl::desc("Write text to any file"));
static cl::list<std::string>
    SpecConstants("spec-constant", cl::sub(ToLLVM), cl::value_desc("id=value"),
                  cl::desc("Fix the value of a specialization constant"));
static cl::opt<bool> SpecDefaults(
    "spec-defaults", cl::sub(ToLLVM),
    cl::desc("Fix the other specialization constants at their defaults"));

static Expected<bridge::Specialization> getSpecialization() {
  bridge::Specialization Chosen;
  Chosen.TakeDefaults = SpecDefaults;
  for (StringRef Text : SpecConstants) {
    auto [Number, Value] = Text.split('=');
    uint32_t SpecId = 0;
    if (Number.getAsInteger(10, SpecId) || Value.empty())
      return makeError(
          "--spec-constant takes an id and a value, such as 3=16, not '{0}'",
          Text);
    if (!Chosen.Values.try_emplace(SpecId, Value).second)
      return makeError("specialization constant {0} is given twice", SpecId);
  }
  return Chosen;
}

static Error run() {
  if (Error E = checkOutput(Output, StringRef(Input)))
    return E;
  Expected<bridge::Specialization> Chosen = getSpecialization();
  if (!Chosen)
    return Chosen.takeError();
  Expected<spirv::Module> Source = readSpirvFile(Input);
  if (!Source)
    return Source.takeError();
  LLVMContext Context;
  auto M = bridge::toLLVM(*Source, Context, *Chosen);
  if (!M)
    return addContext(Input, M.takeError());
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  if (!Text && StringRef(Output).ends_with(".bc"))
    WriteBitcodeToFile(**M, OS);
  else
    (*M)->print(OS, nullptr);
  return writeFile(Output, Bytes);
}
