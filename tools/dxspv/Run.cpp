#include "DXIL/ShaderInfo.h"
#include "DxilInput.h"
#include "Numbers.h"
#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Tools.h"
#include "Spirv/Run/Dispatch.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::vulkan;

static Error run();
static Command Run("run", "Run a DXIL or SPIR-V compute shader on Vulkan", run);

static cl::opt<std::string> Input(cl::Positional, cl::sub(Run),
                                  cl::desc("<DXIL or SPIR-V>"));
static cl::opt<std::string> Groups("groups", cl::sub(Run), cl::init("1"),
                                   cl::value_desc("X,Y,Z"),
                                   cl::desc("How many groups (default 1,1,1)"));
static cl::list<std::string>
    Binds("bind", cl::sub(Run), cl::value_desc("register=what"),
          cl::desc("A file, a number of zero bytes, numbers such as f32:1,2,3, "
                   "or a sampler such as linear,wrap"));
static cl::list<std::string> Sizes("size", cl::sub(Run),
                                   cl::value_desc("register=WxH"),
                                   cl::desc("The size of a texture"));
static cl::list<std::string>
    Formats("format", cl::sub(Run), cl::value_desc("register=format"),
            cl::desc("The format of a texture or typed buffer, such as rgba8"));
static cl::list<std::string> Saves("save", cl::sub(Run),
                                   cl::value_desc("register=file"),
                                   cl::desc("Write a resource after the run"));
static cl::list<std::string>
    Prints("print", cl::sub(Run), cl::value_desc("register:type[:columns]"),
           cl::desc("Show a resource as f16, f32, f64, i8 to i64, u8 to u64 or "
                    "x8 to x64"));
static cl::opt<bool>
    ListDevices("list-devices", cl::sub(Run),
                cl::desc("Show the devices and their matrices"));
static cl::opt<std::string>
    DeviceChoice("device", cl::sub(Run), cl::value_desc("number or name"),
                 cl::desc("Where to run (default: the first in the list)"));
static cl::opt<unsigned> Timeout("timeout", cl::sub(Run), cl::init(60),
                                 cl::value_desc("seconds"),
                                 cl::desc("When to give up (default 60)"));
static TranslationFlags Flags(Run);

using Handler = function_ref<Error(Register, StringRef)>;

/// Splits each of the flag's values into a register and the rest.
static Error forEachValue(const cl::list<std::string> &Flag, Handler Handle) {
  for (StringRef Value : Flag) {
    auto [Name, Rest] = Value.split(&Flag == &Prints ? ':' : '=');
    std::optional<Register> Where = Register::parse(Name);
    Error E = Where && !Rest.empty()
                  ? Handle(*Where, Rest)
                  : makeError("expected {0}\nnote: a register is such as t0, "
                              "u1,space2 or u0.counter",
                              Flag.ValueStr);
    if (E)
      return addContext("--" + Flag.ArgStr + " " + Value, std::move(E));
  }
  return Error::success();
}

/// Sets \p Path if \p Text names a file.
static Error parseContents(StringRef Text, std::string &Bytes,
                           StringRef &Path) {
  if (all_of(Text, isDigit)) {
    constexpr uint64_t MostZeros = 1 << 30;
    uint64_t Count = 0;
    if (Text.getAsInteger(10, Count) || Count > MostZeros)
      return makeError("at most {0} bytes can be bound", MostZeros);
    Bytes.assign(Count, 0);
    return Error::success();
  }
  auto [Prefix, List] = Text.split(':');
  if (std::optional<NumberType> Type = NumberType::parse(Prefix);
      Type && !List.empty())
    return Type->encode(List).moveInto(Bytes);
  auto File = readFile(Text);
  if (!File)
    return File.takeError();
  Bytes = (*File)->getBuffer();
  Path = Text;
  return Error::success();
}

static bool parseNumbers(StringRef Text, char Separator,
                         SmallVectorImpl<uint32_t> &Numbers) {
  Numbers.clear();
  for (StringRef Number : split(Text, Separator))
    if (Number.trim().getAsInteger(10, Numbers.emplace_back()))
      return false;
  return Numbers.size() <= 3;
}

static Expected<vulkan::Argument &> lookup(Arguments &Given, Register Where) {
  // A counter starts at zero unless it is bound itself.
  if (Where.IsCounter && Given.count({Where.Letter, Where.Number, Where.Space}))
    Given.try_emplace(Where, vulkan::Argument{std::string(4, 0)});
  auto Found = Given.find(Where);
  if (Found == Given.end())
    return makeError("{0} is not bound\nnote: add --bind {0}=...", Where.str());
  return Found->second;
}

/// Like forEachValue, for the flags that speak of a bound register.
static Error
forEachArgument(const cl::list<std::string> &Flag, Arguments &Given,
                function_ref<Error(vulkan::Argument &, StringRef)> Handle) {
  return forEachValue(Flag, [&](Register Where, StringRef Text) {
    Expected<vulkan::Argument &> Found = lookup(Given, Where);
    return Found ? Handle(*Found, Text) : Found.takeError();
  });
}

/// A register may go back to its own file, which updates that in place.
static Error checkSaves(const std::map<Register, StringRef> &Files) {
  return forEachValue(Saves, [&](Register Saved, StringRef Path) {
    std::map<Register, StringRef> Others = Files;
    Others.erase(Saved);
    SmallVector<StringRef> Inputs = {Input};
    append_range(Inputs, make_second_range(Others));
    return checkOutput(Path, Inputs);
  });
}

static Error readArguments(Arguments &Given) {
  std::map<Register, StringRef> Files;
  if (Error E = forEachValue(Binds, [&](Register Where, StringRef Text) {
        auto [Entry, IsNew] = Given.try_emplace(Where);
        if (!IsNew)
          return makeError("{0} is bound twice", Where.str());
        return Where.Letter == 's'
                   ? Entry->second.parseSampler(Text)
                   : parseContents(Text, Entry->second.Bytes, Files[Where]);
      }))
    return E;
  if (Error E = checkSaves(Files))
    return E;
  if (Error E = forEachArgument(
          Sizes, Given, [](vulkan::Argument &A, StringRef Text) -> Error {
            if (!parseNumbers(Text, 'x', A.Size) || is_contained(A.Size, 0U))
              return makeError("expected a size such as 640x480");
            return Error::success();
          }))
    return E;
  return forEachArgument(Formats, Given,
                         [](vulkan::Argument &A, StringRef Text) {
                           return findFormat(Text).moveInto(A.Format);
                         });
}

/// With \p Really false, only checks the flags.
static Error writeResults(Arguments &Given, bool Really) {
  SmallVector<OutputFile, 2> Files;
  if (Error E = forEachArgument(Saves, Given,
                                [&](vulkan::Argument &A, StringRef Path) {
                                  Files.push_back({Path.str(), A.Bytes});
                                  return Error::success();
                                }))
    return E;
  if (Error E = Really ? writeFiles(Files) : Error::success())
    return E;
  return forEachArgument(
      Prints, Given, [&](vulkan::Argument &A, StringRef Text) {
        auto [Name, Width] = Text.split(':');
        std::optional<NumberType> Type = NumberType::parse(Name);
        unsigned Columns = 8;
        if (!Type || (!Width.empty() && Width.getAsInteger(10, Columns)) ||
            !Columns)
          return makeError(
              "expected a type such as f32, i16, u8 or x32, and then "
              "perhaps a number of columns");
        if (A.Bytes.size() % Type->Bytes)
          return makeError("{0} bytes are no whole number of {1}",
                           A.Bytes.size(), Name);
        std::string Lines;
        raw_string_ostream OS(Lines);
        Type->print(OS, Really ? StringRef(A.Bytes) : "", Columns);
        return writeFile("-", Lines);
      });
}

static Error listDevices(uint32_t WaveSize) {
  Expected<std::unique_ptr<Api>> Vk = Api::open(WaveSize);
  if (!Vk)
    return Vk.takeError();
  Expected<std::vector<Device>> Devices = findDevices(**Vk);
  if (!Devices)
    return Devices.takeError();
  std::string Text;
  raw_string_ostream OS(Text);
  for (auto [Position, Each] : enumerate(*Devices))
    Each.print(OS << Position << ": ");
  return writeFile("-", Text);
}

namespace {

/// One of the two modules, and the wave sizes that it asks for.
struct Program {
  std::unique_ptr<Module> Dxil;
  spirv::Module Spirv;
  uint32_t MinWaveSize = 0, MaxWaveSize = 0;
};

} // namespace

static Error readProgram(StringRef Bytes, LLVMContext &Context, Program &P) {
  if (spirv::isBinary(Bytes) ||
      (!Bytes.starts_with("DXBC") && Bytes.contains("OpMemoryModel"))) {
    if (Error E = spirv::readModule(Bytes).moveInto(P.Spirv))
      return E;
    Expected<Interface> Notes = Interface::read(P.Spirv);
    if (Notes)
      P.MinWaveSize = Notes->MinWaveSize;
    return Notes.takeError();
  }
  Expected<Shader> Source = readShader(Bytes, Context);
  if (!Source)
    return Source.takeError();
  P.Dxil = std::move(Source->Module);
  Expected<ShaderInfo> Info = ShaderInfo::read(*P.Dxil);
  if (Info) {
    P.MinWaveSize = Info->Main.Properties.MinWaveSize;
    P.MaxWaveSize = Info->Main.Properties.MaxWaveSize;
  }
  return Info.takeError();
}

static Error translateFor(const Device &Target, TranslationOptions Options,
                          Program &P) {
  Options.Shapes = Target.Shapes;
  Options.MaximalReconvergence = Target.hasMaximalReconvergence();
  // A size that the device lacks matters only if the shader uses waves, which
  // the dispatch will find out.
  if (!Options.WaveSize)
    Options.WaveSize =
        expectedToOptional(Target.chooseWaveSize(P.MinWaveSize, P.MaxWaveSize))
            .value_or(0);
  return Flags.translate(Input, *P.Dxil, Options).moveInto(P.Spirv);
}

/// Lavapipe runs the shader in this process, so its faults are ours.
static void reportDriverFault(void *) {
  errs() << "dxspv: error: " << Input
         << ": the Vulkan driver crashed\n  note: a shader can cause that by "
            "indexing past the resources that are bound to an array\n";
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

static Error execute(StringRef Bytes, const TranslationOptions &Options,
                     const DispatchOptions &How, Arguments &Given) {
  LLVMContext Context;
  Program P;
  if (Error E = readProgram(Bytes, Context, P))
    return E;
  bool AllowsEight = P.MinWaveSize <= 8 && P.MaxWaveSize >= 8;
  Expected<std::unique_ptr<Api>> Vk =
      Api::open(Options.WaveSize ? Options.WaveSize
                : AllowsEight    ? 0
                                 : P.MinWaveSize);
  if (!Vk)
    return Vk.takeError();
  Expected<std::vector<Device>> Devices = findDevices(**Vk);
  if (!Devices)
    return Devices.takeError();
  Expected<const Device &> Target = chooseDevice(*Devices, DeviceChoice);
  if (!Target)
    return Target.takeError();
  if (P.Dxil)
    if (Error E = translateFor(*Target, Options, P))
      return E;
  sys::AddSignalHandler(reportDriverFault, nullptr);
  Error E = dispatch(**Vk, *Target, P.Spirv, Given, How);
  // The driver's destructors would wait for the shader.
  if ((*Vk)->isAbandoned())
    sys::Process::Exit(reportErrors("dxspv", addContext(Input, std::move(E))),
                       /*NoCleanup=*/true);
  return E;
}

static Error run() {
  Expected<TranslationOptions> Options = Flags.getOptions();
  if (!Options)
    return Options.takeError();
  if (ListDevices)
    return listDevices(Options->WaveSize);
  if (Input.empty())
    return makeError("no shader to run\nnote: name a DXIL or SPIR-V file");

  DispatchOptions How;
  SmallVector<uint32_t, 3> Counts;
  if (!parseNumbers(Groups, ',', Counts))
    return makeError("--groups takes up to three numbers, such as 4,2,1, not "
                     "'{0}'",
                     Groups.getValue());
  copy(Counts, How.Groups.begin());
  How.WaveSize = Options->WaveSize;
  How.Timeout = std::chrono::seconds(Timeout);

  auto File = readFile(Input);
  if (!File)
    return File.takeError();
  Arguments Given;
  if (Error E = readArguments(Given))
    return E;
  if (Error E = writeResults(Given, /*Really=*/false))
    return E;
  if (Error E = execute((*File)->getBuffer(), *Options, How, Given))
    return addContext(Input, std::move(E));
  for (const auto &[Where, A] : Given)
    if (!A.IsUsed)
      printDiagnostic(errs(), "dxspv", "warning",
                      Input + ": the shader does not use " + Where.str());
  return writeResults(Given, /*Really=*/true);
}
