#include "DxilInput.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;
using vulkan::LinAlgMode;

static Expected<LinAlgMode> parseLinAlgMode(StringRef Name) {
  if (Name == "auto")
    return LinAlgMode::Auto;
  if (Name == "native")
    return LinAlgMode::Native;
  if (Name == "emulate")
    return LinAlgMode::Emulate;
  return makeError("--linalg takes auto, native or emulate, not '{0}'", Name);
}

Expected<vulkan::TranslationOptions>
dxc::getTranslationOptions(const CommandLine &Line) {
  Expected<unsigned> Lanes = Line.getNumber(OPT_wave_size, 0);
  if (!Lanes)
    return Lanes.takeError();
  bool IsWaveSize = isPowerOf2_32(*Lanes) && *Lanes >= 4 && *Lanes <= 128;
  if (Line.has(OPT_wave_size) && !IsWaveSize)
    return makeError("--wave-size takes a power of two from 4 to 128, not {0}",
                     *Lanes);
  vulkan::TranslationOptions Options;
  Options.WaveSize = *Lanes;
  Options.UntypedPointers = Line.has(OPT_untyped_pointers);
  if (Error E = parseLinAlgMode(Line.getLastValue(OPT_linalg, "auto"))
                    .moveInto(Options.LinAlg))
    return E;
  return Options;
}

Expected<spirv::Module>
dxc::translateDxil(Module &M, const vulkan::TranslationOptions &Options,
                   const CommandLine &Line) {
  Expected<vulkan::TranslatedShader> Result = vulkan::translate(M, Options);
  if (!Result)
    return Result.takeError();
  if (!Line.has(OPT_no_remarks))
    for (const std::string &Remark : Result->Remarks)
      printDiagnostic(errs(), "dxspv", "remark",
                      (Line.Input + ": " + Remark).str());
  return std::move(Result->Module);
}
