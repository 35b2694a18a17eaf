#include "DxilPasses/Pipeline/Registry.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/WellFormed.h"
#include "DxilLinAlg/Emulate/Emulate.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilPasses/Late/UpdateMetadata.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Legalize/Unguard.h"
#include "DxilPasses/Lower/Passes.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "DxilPasses/Optimize/Specialize.h"
#include "DxilPasses/Pipeline/Pipelines.h"
#include "DxilPasses/Pipeline/StockPasses.h"
#include "DxilValidate/Verify.h"
#include "Support/Error.h"
#include "Support/NearMatches.h"
#include "dxc/DxilPasses/TrimTargetTypes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

template <typename Pass>
using RunsOnModules = decltype(std::declval<Pass>().run(
    std::declval<Module &>(), std::declval<ModuleAnalysisManager &>()));

template <typename Pass>
static void addAnyPass(ModulePassManager &Manager, Pass &&P) {
  if constexpr (is_detected<RunsOnModules, Pass>::value)
    Manager.addPass(std::forward<Pass>(P));
  else
    Manager.addPass(createModuleToFunctionPassAdaptor(std::forward<Pass>(P)));
}

namespace {
struct UnguardPass : PassInfoMixin<UnguardPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    // A guard is nothing in DXIL, but an analysis may have seen one.
    Analyses.invalidate(M, PreservedAnalyses::none());
    return unguard(M) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// Runs a pass only on a module that it can rely on, and one of ours without
/// the guards.
struct CheckedPass : PassInfoMixin<CheckedPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (report(M.getContext(), checkMetadata(M)) ||
        (ChecksOps && report(M.getContext(), checkOpDeclarations(M))))
      return PreservedAnalyses::all();
    PreservedAnalyses Kept = Inner.run(M, Analyses);
    if (IsOurs && M.getNamedMetadata(FormMetadata)) {
      completeImportedForm(M);
      Analyses.invalidate(M, PreservedAnalyses::none());
    }
    return Kept;
  }
  static bool isRequired() { return true; }
  /// So that instrumentation sees through it, as through any manager.
  static StringRef name() { return "CheckedPassManager"; }

  ModulePassManager Inner;
  bool IsOurs = false, ChecksOps = false;
};
} // namespace

static EmulateLinAlgPass makeEmulator(PassArguments &Arguments) {
  std::optional<unsigned> Minor = NewestEmulatedMinor;
  if (!Arguments.getAll("shader-model").empty())
    Minor = expectedToOptional(
        parseEmulatedModel(Arguments.getText("shader-model")));
  if (!Minor)
    Arguments.reject("shader-model", "6.6 to 6.9");
  return EmulateLinAlgPass(Minor.value_or(NewestEmulatedMinor));
}

#define PASS(Name, Pass, Description, IsOurs)                                  \
  {Name, Description, IsOurs,                                                  \
   [](ModulePassManager &Manager, [[maybe_unused]] PassArguments &Arguments) { \
     addAnyPass(Manager, Pass);                                                \
   }},
static constexpr RegisteredPass Passes[] = {
#define DXIL_PASS(Name, Pass, Description) PASS(Name, Pass, Description, true)
#define STOCK_PASS(Name, Pass, Description) PASS(Name, Pass, Description, false)
#include "DxilPasses/Pipeline/PassRegistry.def"
};

static constexpr struct {
  StringLiteral Pass, Name, Description;
} KnownArguments[] = {
#define PASS_ARGUMENT(Pass, Name, Description) {Pass, Name, Description},
#include "DxilPasses/Pipeline/PassRegistry.def"
};

static constexpr struct {
  StringLiteral Name, Pass;
} Aliases[] = {
#define PASS_ALIAS(Name, Pass) {Name, Pass},
#include "DxilPasses/Pipeline/PassRegistry.def"
};

SmallVector<StringRef, 2> PassArguments::getAll(StringRef Name) const {
  SmallVector<StringRef, 2> Values;
  for (StringRef Argument : List)
    if (auto [Key, Value] = Argument.split('='); Key == Name)
      Values.push_back(Value);
  return Values;
}

StringRef PassArguments::getText(StringRef Name) const {
  SmallVector<StringRef, 2> Values = getAll(Name);
  return Values.empty() ? "" : Values.back();
}

void PassArguments::reject(StringRef Name, StringRef Expected) {
  Problem = formatv("argument '{0}' of pass '{1}' must be {2}, not '{3}'", Name,
                    Pass, Expected, getText(Name));
}

bool PassArguments::getFlag(StringRef Name, bool Default) {
  if (getAll(Name).empty())
    return Default;
  std::string Value = getText(Name).lower();
  bool IsSet = is_contained({"", "1", "t", "true"}, Value);
  if (!IsSet && !is_contained({"0", "f", "false"}, Value))
    reject(Name, "0 or 1");
  return IsSet;
}

std::optional<unsigned> PassArguments::getNumber(StringRef Name) {
  if (getAll(Name).empty())
    return std::nullopt;
  unsigned Number = 0;
  if (getText(Name).getAsInteger(0, Number))
    reject(Name, "a number");
  return Number;
}

Error PassArguments::check() const {
  SmallVector<StringRef, 4> Names;
  for (const auto &Known : KnownArguments)
    if (Known.Pass == Pass)
      Names.push_back(Known.Name);
  for (StringRef Argument : List)
    if (StringRef Key = Argument.split('=').first;
        !is_contained(Names, Key) && !is_contained(Names, "*"))
      return makeError("pass '{0}' has no argument '{1}'\nnote: it takes {2}",
                       Pass, Key, Names.empty() ? "none" : join(Names, ", "));
  return Problem.empty() ? Error::success() : createStringError(Problem);
}

const RegisteredPass *dxc::findPass(StringRef Name) {
  for (const auto &Alias : Aliases)
    if (Alias.Name == Name)
      Name = Alias.Pass;
  const RegisteredPass *Found =
      find_if(Passes, [&](const RegisteredPass &P) { return P.Name == Name; });
  return Found == std::end(Passes) ? nullptr : Found;
}

Error dxc::addPass(ModulePassManager &Manager, const RegisteredPass &Pass,
                   ArrayRef<std::string> List) {
  PassArguments Arguments(Pass.Name, List);
  CheckedPass Checked;
  // The verifier has more to say about a wrong op.
  Checked.ChecksOps = Pass.IsOurs && Pass.Name != "dxil-verify";
  Checked.IsOurs = Pass.IsOurs;
  if (Pass.IsOurs)
    Checked.Inner.addPass(UnguardPass());
  Pass.Add(Checked.Inner, Arguments);
  Manager.addPass(std::move(Checked));
  return Arguments.check();
}

Error dxc::makeUnknownPassError(StringRef Name) {
  SmallVector<StringRef, 64> Names;
  for (const RegisteredPass &Pass : Passes)
    Names.push_back(Pass.Name);
  for (const auto &Alias : Aliases)
    Names.push_back(Alias.Name);
  return makeError("there is no pass '{0}'\nnote: the nearest are {1}\n"
                   "note: dxopt -passes lists the passes",
                   Name, join(findNearest(Name, Names), ", "));
}

void dxc::printPasses(raw_ostream &OS, bool Details) {
  for (const RegisteredPass &Pass : Passes) {
    OS << Pass.Name;
    if (Details)
      OS << " - " << Pass.Description;
    OS << '\n';
    StringRef Heading = "Options:\n";
    for (const auto &Argument : KnownArguments)
      if (Details && Argument.Pass == Pass.Name)
        OS << std::exchange(Heading, "") << "  " << Argument.Name << " - "
           << Argument.Description << '\n';
    OS << (Heading.empty() ? "\n" : "");
  }
  for (const auto &Alias : Aliases) {
    OS << Alias.Name;
    if (Details)
      OS << " - DXC's name for " << Alias.Pass;
    OS << '\n';
  }
}
