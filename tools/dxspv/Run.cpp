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
using namespace dxc::spirv_options;

using Handler = function_ref<Error(Register, StringRef)>;

/// Splits each of the flag's values into a register and the rest.
static Error forEachValue(const CommandLine &Line, ID Flag, Handler Handle) {
  for (StringRef Value : Line.getValues(Flag)) {
    auto [Name, Rest] = Value.split(Flag == OPT_print ? ':' : '=');
    std::optional<Register> Where = Register::parse(Name);
    Error E = Where && !Rest.empty()
                  ? Handle(*Where, Rest)
                  : makeError("expected {0}\nnote: a register is such as t0, "
                              "u1,space2 or u0.counter",
                              getTable().getOptionMetaVar(Flag));
    if (E)
      return addContext(getTable().getOptionPrefixedName(Flag) + " " + Value,
                        std::move(E));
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
forEachArgument(const CommandLine &Line, ID Flag, Arguments &Given,
                function_ref<Error(vulkan::Argument &, StringRef)> Handle) {
  return forEachValue(Line, Flag, [&](Register Where, StringRef Text) {
    Expected<vulkan::Argument &> Found = lookup(Given, Where);
    return Found ? Handle(*Found, Text) : Found.takeError();
  });
}

/// A register may go back to its own file, which updates that in place.
static Error checkSaves(const CommandLine &Line,
                        const std::map<Register, StringRef> &Files) {
  return forEachValue(Line, OPT_save, [&](Register Saved, StringRef Path) {
    std::map<Register, StringRef> Others = Files;
    Others.erase(Saved);
    return Line.checkOutput(Path, to_vector(make_second_range(Others)));
  });
}

static Error readArguments(const CommandLine &Line, Arguments &Given) {
  std::map<Register, StringRef> Files;
  if (Error E =
          forEachValue(Line, OPT_bind, [&](Register Where, StringRef Text) {
            auto [Entry, IsNew] = Given.try_emplace(Where);
            if (!IsNew)
              return makeError("{0} is bound twice", Where.str());
            return Where.Letter == 's'
                       ? Entry->second.parseSampler(Text)
                       : parseContents(Text, Entry->second.Bytes, Files[Where]);
          }))
    return E;
  if (Error E = checkSaves(Line, Files))
    return E;
  if (Error E = forEachArgument(
          Line, OPT_size, Given,
          [](vulkan::Argument &A, StringRef Text) -> Error {
            if (!parseNumbers(Text, 'x', A.Size) || is_contained(A.Size, 0U))
              return makeError("expected a size such as 640x480");
            return Error::success();
          }))
    return E;
  return forEachArgument(Line, OPT_format, Given,
                         [](vulkan::Argument &A, StringRef Text) {
                           return findFormat(Text).moveInto(A.Format);
                         });
}

/// With \p Really false, only checks the flags.
static Error writeResults(const CommandLine &Line, Arguments &Given,
                          bool Really) {
  SmallVector<OutputFile, 2> Files;
  if (Error E = forEachArgument(Line, OPT_save, Given,
                                [&](vulkan::Argument &A, StringRef Path) {
                                  Files.push_back({Path.str(), A.Bytes});
                                  return Error::success();
                                }))
    return E;
  if (Error E = Really ? writeFiles(Files) : Error::success())
    return E;
  return forEachArgument(
      Line, OPT_print, Given, [&](vulkan::Argument &A, StringRef Text) {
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
                          const CommandLine &Line, Program &P) {
  Options.Shapes = Target.Shapes;
  Options.MaximalReconvergence = Target.hasMaximalReconvergence();
  // A size that the device lacks matters only if the shader uses waves, which
  // the dispatch will find out.
  if (!Options.WaveSize)
    Options.WaveSize =
        expectedToOptional(Target.chooseWaveSize(P.MinWaveSize, P.MaxWaveSize))
            .value_or(0);
  return translateDxil(*P.Dxil, Options, Line).moveInto(P.Spirv);
}

/// Lavapipe runs the shader in this process, so its faults are ours.
static void reportDriverFault(void *Input) {
  errs() << "dxspv: error: " << *static_cast<std::string *>(Input)
         << ": the Vulkan driver crashed\n  note: a shader can cause that by "
            "indexing past the resources that are bound to an array\n";
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

static Error execute(StringRef Bytes, const CommandLine &Line,
                     const TranslationOptions &Options,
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
  Expected<const Device &> Target =
      chooseDevice(*Devices, Line.getLastValue(OPT_device));
  if (!Target)
    return Target.takeError();
  if (P.Dxil)
    if (Error E = translateFor(*Target, Options, Line, P))
      return E;
  // The handler stays until the process ends.
  static std::string Input = Line.Input.str();
  sys::AddSignalHandler(reportDriverFault, &Input);
  Error E = dispatch(**Vk, *Target, P.Spirv, Given, How);
  // The driver's destructors would wait for the shader.
  if ((*Vk)->isAbandoned())
    sys::Process::Exit(reportErrors("dxspv", addContext(Input, std::move(E))),
                       /*NoCleanup=*/true);
  return E;
}

Error dxc::runOnVulkan(const CommandLine &Line) {
  Expected<TranslationOptions> Options = getTranslationOptions(Line);
  if (!Options)
    return Options.takeError();
  if (Line.has(OPT_list_devices))
    return listDevices(Options->WaveSize);

  DispatchOptions How;
  SmallVector<uint32_t, 3> Counts;
  StringRef Groups = Line.getLastValue(OPT_groups, "1");
  if (!parseNumbers(Groups, ',', Counts))
    return makeError("--groups takes up to three numbers, such as 4,2,1, not "
                     "'{0}'",
                     Groups);
  copy(Counts, How.Groups.begin());
  How.WaveSize = Options->WaveSize;
  Expected<unsigned> Seconds = Line.getNumber(OPT_timeout, 60);
  if (!Seconds)
    return Seconds.takeError();
  How.Timeout = std::chrono::seconds(*Seconds);

  auto File = readFile(Line.Input);
  if (!File)
    return File.takeError();
  Arguments Given;
  if (Error E = readArguments(Line, Given))
    return E;
  if (Error E = writeResults(Line, Given, /*Really=*/false))
    return E;
  if (Error E = execute((*File)->getBuffer(), Line, *Options, How, Given))
    return addContext(Line.Input, std::move(E));
  for (const auto &[Where, A] : Given)
    if (!A.IsUsed)
      printDiagnostic(
          errs(), "dxspv", "warning",
          (Line.Input + ": the shader does not use " + Where.str()).str());
  return writeResults(Line, Given, /*Really=*/true);
}
