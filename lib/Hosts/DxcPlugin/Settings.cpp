#include "Hosts/DxcPlugin/Settings.h"
#include "Driver/Optimize.h"
#include "DxilContainer/Program.h"
#include "Hosts/DxcPlugin/EditedResult.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/FloatEnvironment.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::plugin;
using com::Output;

static Expected<std::vector<PassSpec>> parsePasses(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  Expected<WordList> Words = splitWords(Text, Saver);
  return Words ? PassList::parse(*Words) : Words.takeError();
}

Settings Settings::fromEnvironment() {
  Settings Result;
  std::optional<std::string> Text = sys::Process::GetEnv("DXC_PASSES");
  Result.IsDefault = !Text;
  Result.Problem = toString(addContext(
      "DXC_PASSES",
      parsePasses(Text.value_or("-dxil-late")).moveInto(Result.Passes)));

  std::string Paths = sys::Process::GetEnv("DXC_PASS_PLUGINS").value_or("");
  for (StringRef Path : split(Paths, sys::EnvPathSeparator))
    if (!Path.empty())
      Result.Plugins.push_back(Path.str());
  return Result;
}

bool Settings::needsExtraPasses() const {
  return !Plugins.empty() || any_of(Passes, dxc::needsExtraPasses);
}

/// The late pipeline is for LinAlg. It finds nothing to do in a shader of an
/// older model that DXC has validated, and reading that is a tenth of a
/// compile.
static bool isFinishedWithoutLinAlg(StringRef Bytes) {
  auto Parts = expectedToOptional(Container::parseFrame(Bytes));
  auto Code = Parts ? expectedToOptional(getProgram(*Parts)) : std::nullopt;
  return Code && Parts->Signing != DigestKind::Unsigned && Code->Major == 6 &&
         Code->Minor < getOpInfo(OpCode::LinAlgFillMatrix).MinMinor;
}

static Error edit(EditedResult &Edited, const Settings &Wanted,
                  const DxcValidator &Validator) {
  if (!Wanted.Problem.empty())
    return createStringError(Wanted.Problem);
  std::unique_ptr<ExtraPasses> Extra;
  if (Wanted.LoadExtraPasses)
    if (Error E = Wanted.LoadExtraPasses(Wanted.Plugins).moveInto(Extra))
      return addContext("DXC_PASS_PLUGINS", std::move(E));
  if (Wanted.IsDefault &&
      isFinishedWithoutLinAlg(Edited.getBytes(Output::Object)))
    return Error::success();
  PipelineOptions Options;
  Options.Passes = Wanted.Passes;
  Options.Extra = Extra.get();
  Options.OnWarning = [&](const Diagnostic &Warning) {
    Edited.addMessage("warning", Warning.str());
  };
  Expected<Pipeline> Passes = Pipeline::create(Options);
  if (!Passes)
    return addContext("DXC_PASSES", Passes.takeError());

  SplitShader Old{Edited.getBytes(Output::Object), Edited.getBytes(Output::Pdb),
                  Edited.getBytes(Output::Reflection)};
  std::optional<SplitShader> New;
  if (Error E = optimizeSplitShader(Old, *Passes).moveInto(New); E || !New)
    return E;
  // The passes have read it.
  if (cantFail(Container::parseFrame(Old.Container)).Signing !=
      DigestKind::Unsigned)
    if (Error E = Validator.sign(New->Container))
      return E;
  Edited.setOutput(Output::Object, New->Container);
  Edited.setOutput(Output::Pdb, New->Pdb, New->DebugName);
  Edited.setOutput(Output::Reflection, New->Reflection);
  if (Edited.hasOutput(Output::Hash))
    Edited.setOutput(Output::Hash, New->Hash);
  return Error::success();
}

Error Settings::runPasses(EditedResult &Edited,
                          const DxcValidator &Validator) const {
  DefaultFloatEnvironment Floats;
  return catchFatalErrors([&] { return edit(Edited, *this, Validator); });
}
