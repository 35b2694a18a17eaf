#include "DXIL/ShaderInfo.h"
#include "DxilInput.h"
#include "DxilRun/Dispatch/Flags.h"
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

static run::BindingFlags getBindingFlags(const CommandLine &Line) {
  run::BindingFlags Flags;
  Flags.Bind = Line.getValues(OPT_bind);
  Flags.Size = Line.getValues(OPT_size);
  Flags.Format = Line.getValues(OPT_format);
  Flags.Save = Line.getValues(OPT_save);
  Flags.Print = Line.getValues(OPT_print);
  Flags.Inputs = {Line.Input};
  append_range(Flags.Inputs, Line.ResponseFiles);
  return Flags;
}

Error dxc::runOnVulkan(const CommandLine &Line) {
  Expected<TranslationOptions> Options = getTranslationOptions(Line);
  if (!Options)
    return Options.takeError();
  if (Line.has(OPT_list_devices))
    return listDevices(Options->WaveSize);

  DispatchOptions How;
  if (Error E = run::parseDimensions("--groups",
                                     Line.getLastValue(OPT_groups, "1"), 1)
                    .moveInto(How.Groups))
    return E;
  How.WaveSize = Options->WaveSize;
  Expected<unsigned> Seconds = Line.getNumber(OPT_timeout, 60);
  if (!Seconds)
    return Seconds.takeError();
  How.Timeout = std::chrono::seconds(*Seconds);

  auto File = readFile(Line.Input);
  if (!File)
    return File.takeError();
  run::BindingFlags Flags = getBindingFlags(Line);
  Expected<Arguments> Given = Flags.readArguments();
  if (!Given)
    return Given.takeError();
  if (Error E = execute((*File)->getBuffer(), Line, *Options, How, *Given))
    return addContext(Line.Input, std::move(E));
  run::warnOfUnused("dxspv", Line.Input, *Given);
  return Flags.writeResults(*Given);
}
