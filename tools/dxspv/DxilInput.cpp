#include "DxilInput.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using vulkan::LinAlgMode;

TranslationFlags::TranslationFlags(Command &Owner)
    : UntypedPointers("untyped-pointers", cl::sub(Owner),
                      cl::desc("Use SPV_KHR_untyped_pointers for buffers and "
                               "groupshared memory")),
      LinAlg(
          "linalg", cl::sub(Owner), cl::init(LinAlgMode::Auto),
          cl::desc("What LinAlg matrices become"),
          cl::values(clEnumValN(LinAlgMode::Auto, "auto",
                                "Cooperative matrices where a shape fits, "
                                "and otherwise plain code (default)"),
                     clEnumValN(LinAlgMode::Native, "native",
                                "Cooperative matrices, or an error"),
                     clEnumValN(LinAlgMode::Emulate, "emulate", "Plain code"))),
      WaveSize("wave-size", cl::sub(Owner), cl::value_desc("lanes"),
               cl::desc("Replace the shader's WaveSize attribute")),
      Quiet("no-remarks", cl::sub(Owner),
            cl::desc("Do not say what became of each matrix type")) {}

Expected<vulkan::TranslationOptions> TranslationFlags::getOptions() const {
  if (WaveSize.getNumOccurrences() &&
      (!isPowerOf2_32(WaveSize) || WaveSize < 4 || WaveSize > 128))
    return makeError("--wave-size takes a power of two from 4 to 128, not {0}",
                     WaveSize.getValue());
  vulkan::TranslationOptions Options;
  Options.UntypedPointers = UntypedPointers;
  Options.LinAlg = LinAlg;
  Options.WaveSize = WaveSize;
  return Options;
}

Expected<spirv::Module>
TranslationFlags::translate(StringRef Path, Module &M,
                            const vulkan::TranslationOptions &Options) const {
  Expected<vulkan::TranslatedShader> Result = vulkan::translate(M, Options);
  if (!Result)
    return Result.takeError();
  if (!Quiet)
    for (const std::string &Remark : Result->Remarks)
      printDiagnostic(errs(), "dxspv", "remark", (Path + ": " + Remark).str());
  return std::move(Result->Module);
}
