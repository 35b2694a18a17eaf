#include "Command.h"
#include "SpirvBridge/Kernels.h"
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

static Error run() {
  Expected<spirv::Module> Source = readSpirvFile(Input);
  if (!Source)
    return Source.takeError();
  LLVMContext Context;
  auto M = bridge::toLLVM(*Source, Context);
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
