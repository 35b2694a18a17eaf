#include "Commands.h"
#include "Spirv/Kernel/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;

static Expected<bridge::Specialization>
getSpecialization(const CommandLine &Line) {
  bridge::Specialization Chosen;
  Chosen.TakeDefaults = Line.has(OPT_spec_defaults);
  for (StringRef Text : Line.getValues(OPT_spec_constant)) {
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

Error dxc::runToLLVM(const CommandLine &Line) {
  Expected<bridge::Specialization> Chosen = getSpecialization(Line);
  if (!Chosen)
    return Chosen.takeError();
  Expected<spirv::Module> Source = readSpirvFile(Line.Input);
  if (!Source)
    return Source.takeError();
  LLVMContext Context;
  auto M = bridge::toLLVM(*Source, Context, *Chosen);
  if (!M)
    return addContext(Line.Input, M.takeError());
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  StringRef Output = Line.getLastValue(OPT_o, "-");
  if (!Line.has(OPT_S) && Output.ends_with(".bc"))
    WriteBitcodeToFile(**M, OS);
  else
    (*M)->print(OS, nullptr);
  return writeFile(Output, Bytes);
}
