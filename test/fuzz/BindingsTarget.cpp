// Runs a shader of features.hlsl on the flags of dxrun. A job's file, if it has
// one, is the scene.
#include "Jobs.h"
#include "Oracles.h"
#include "Targets.h"

#include "DxilRun/Dispatch/Dispatch.h"
#include "DxilRun/Dispatch/Flags.h"
#include "DxilRun/Dispatch/Numbers.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;
using namespace dxc::run;

constexpr uint64_t MaxSteps = 20000, MostZeros = 4096;

/// Whether --bind would read a file, or make a large buffer.
static bool isOutOfReach(StringRef Binding) {
  auto [Name, Text] = Binding.split('=');
  std::optional<Register> Where = Register::parse(Name);
  if (!Where || Where->isSampler())
    return false;
  if (uint64_t Zeros = 0; !Text.getAsInteger(10, Zeros))
    return Zeros > MostZeros && Zeros <= UINT32_MAX;
  auto [Type, List] = Text.split(':');
  return !NumberType::parse(Type) || List.empty();
}

static bool addFlag(StringRef Name, StringRef Value, BindingFlags &Flags,
                    DispatchOptions &How) {
  const std::pair<StringRef, BindingFlags::List *> Lists[] = {
      {"--bind", &Flags.Bind},       {"--size", &Flags.Size},
      {"--format", &Flags.Format},   {"--levels", &Flags.Levels},
      {"--samples", &Flags.Samples}, {"--mapped", &Flags.Mapped},
      {"--print", &Flags.Print}};
  for (auto [Flag, List] : Lists)
    if (Name == Flag) {
      List->push_back(Value);
      return List != &Flags.Bind || !isOutOfReach(Value);
    }
  if (Name == "--trace")
    return !errorToBool(
        parseDimensions(Name, Value, 0).moveInto(How.TracedThread));
  if (Name == "--wave-size")
    return !Value.getAsInteger(10, How.WaveSize);
  How.Entry = Value;
  return Name == "-E";
}

/// What --print shows, --bind must take back.
static void requireRoundTrip(NumberType Type, StringRef Bytes) {
  Bytes = Bytes.take_front(32);
  Bytes = Bytes.drop_back(Bytes.size() % Type.Bytes);
  std::string List;
  raw_string_ostream OS(List);
  Type.print(OS, Bytes, /*Columns=*/1);
  if (List.empty() || StringRef(List).contains("nan"))
    return;
  List.pop_back();
  replace(List, '\n', ',');
  std::string Again;
  requireSuccess(Type.encode(List).moveInto(Again));
  require(Again == Bytes, "these numbers are read back as others: " + List);
}

bool fuzz::runBindings(StringRef Input) {
  static LLVMContext Context;
  static const Shader Features =
      cantFail(readShader(loadFile("DxilRun/Inputs/features.dxil"), Context));
  Job Given = Job::parse(Input);
  BindingFlags Flags;
  DispatchOptions How;
  How.MaxSteps = MaxSteps;
  How.Trace = &nulls();
  for (StringRef Line : split(Given.Command, '\n'))
    if (auto [Name, Value] = Line.split(' ');
        !Line.empty() && !addFlag(Name, Value, Flags, How))
      return false;
  std::optional<Arguments> Bound = expectedToOptional(Flags.readArguments());
  if (!Bound)
    return false;
  if (!Given.Files.empty())
    (*Bound)[{'t', 3}].Bytes = Given.Files.front();
  CheckReport Report;
  if (errorToBool(dispatch(Features.Module.get(), *Bound, How, Report)))
    return false;
  for (StringRef Printed : Flags.Print) {
    auto [Name, Format] = Printed.split(':');
    requireRoundTrip(*NumberType::parse(Format.split(':').first),
                     Bound->at(*Register::parse(Name)).Bytes);
  }
  return true;
}

std::vector<std::string> fuzz::makeBindingSeeds() {
  std::vector<std::string> Seeds;
  for (const Job &Each : loadJobs("bindings.jobs"))
    Seeds.push_back(Each.write());
  return Seeds;
}
