#include "Driver/Pipeline.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/VerifyIR.h"
#include "Driver/PassChecker.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilIO/Text.h"
#include "DxilPasses/Pipeline/Registry.h"
#include "Support/Error.h"

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/ScopedPrinter.h"

#include <chrono>

using namespace llvm;
using namespace dxc;

bool dxc::needsExtraPasses(const PassSpec &Pass) {
  if (Pass.Name == PassList::PrintModule)
    return false;
  const RegisteredPass *Known = findPass(Pass.Name);
  if (!Known || Known->IsOurs)
    return !Known;
  // Arguments that DXC's pass lacks may be LLVM's.
  return errorToBool(PassArguments(Known->Name, Pass.Arguments).check());
}

static Error addStep(ModulePassManager &Step, const PassSpec &Pass,
                     ExtraPasses *Extra) {
  if (Pass.Name == PassList::PrintModule)
    return Error::success();
  if (Extra && needsExtraPasses(Pass)) {
    Error E = Extra->add(Step, Pass);
    // Ours is the better message, unless the mistake is inside brackets.
    if (!E || StringRef(Pass.Text).contains('('))
      return E;
    consumeError(std::move(E));
  }
  const RegisteredPass *Known = findPass(Pass.Name);
  return Known ? addPass(Step, *Known, Pass.Arguments)
               : makeUnknownPassError(Pass.Name);
}

Expected<Pipeline> Pipeline::create(const PipelineOptions &Options) {
  Pipeline Result(Options);
  for (const PassSpec &Pass : Options.Passes)
    if (Error E = addStep(Result.Steps.emplace_back(), Pass, Options.Extra))
      return addPlace(Pass.Where, std::move(E));
  return std::move(Result);
}

/// In DXC's dialect if that can say it; between passes it may not.
static std::string print(const Module &M) {
  return expectedToOptional(writeDxilText(M)).value_or(to_string(M));
}

namespace {
/// What the flags for watching passes print.
class Watcher {
public:
  Watcher(const PipelineOptions &Options, const Module &M);
  void afterPass(StringRef Name, Change Made, double Seconds);
  void finish();

private:
  std::array<size_t, 3> count() const;

  const PipelineOptions &Options;
  const Module &M;
  std::string LastText, Times, Counts;
  std::array<size_t, 3> LastCounts = {};
};
} // namespace

std::array<size_t, 3> Watcher::count() const {
  std::array<size_t, 3> Total = {};
  for (const Function &F : M) {
    Total[0] += F.getInstructionCount();
    Total[1] += F.size();
    Total[2] += !F.empty();
  }
  return Total;
}

Watcher::Watcher(const PipelineOptions &Options, const Module &M)
    : Options(Options), M(M) {
  if (Options.Statistics)
    LastCounts = count();
  if (!Options.PrintChanged)
    return;
  LastText = print(M);
  *Options.Log << "; *** IR Dump At Start ***\n" << LastText;
}

void Watcher::afterPass(StringRef Name, Change Made, double Seconds) {
  if (Options.PrintAfterAll || Options.PrintChanged) {
    std::string Text = print(M);
    bool Omit = !Options.PrintAfterAll && Text == LastText;
    *Options.Log << "; *** IR Dump After " << Name
                 << (Omit ? " omitted because no change ***\n"
                          : " ***\n" + Text);
    LastText = std::move(Text);
  }
  if (Options.TimePasses)
    Times += formatv("{0,10:f3}  {1}\n", Seconds * 1000, Name);
  if (Options.Statistics) {
    std::array<size_t, 3> Now = count();
    for (auto [Before, After] : zip(LastCounts, Now))
      Counts += formatv("{0,8} -> {1,-8}", Before, After);
    Counts +=
        formatv("{0,-10}{1}\n",
                std::array{"nothing", "metadata", "code"}[int(Made)], Name);
    LastCounts = Now;
  }
}

void Watcher::finish() {
  if (Options.TimePasses)
    *Options.Log << "Pass execution timing report\n        ms  pass\n" << Times;
  if (Options.Statistics)
    *Options.Log << "Statistics Collected\n    instructions           blocks"
                    "             functions     changed   pass\n"
                 << Counts;
}

static Change classify(const PreservedAnalyses &Kept, bool OnModule) {
  if (Kept.areAllPreserved())
    return Change::None;
  return OnModule && Kept.allAnalysesInSetPreserved<AllAnalysesOn<Function>>()
             ? Change::Metadata
             : Change::Code;
}

static bool isOurs(const PassSpec &Pass) {
  const RegisteredPass *Known = findPass(Pass.Name);
  return Known && Known->IsOurs;
}

Expected<Change> Pipeline::run(Module &M) {
  if (Steps.empty())
    return Change::None;
  // Managers and adaptors hide what the passes inside them said.
  Change Made = Change::None;
  PassInstrumentationCallbacks Callbacks;
  Callbacks.registerAfterPassCallback([&](StringRef Name, const Any &Unit,
                                          const PreservedAnalyses &Kept) {
    if (!isSpecialPass(Name, {"PassManager", "PassAdaptor", "WrapperPass",
                              "RepeatedPass"}))
      Made = std::max(Made, classify(Kept, any_cast<const Module *>(&Unit)));
  });
  Callbacks.registerAfterPassInvalidatedCallback(
      [&](StringRef, const PreservedAnalyses &) { Made = Change::Code; });
  Analyses Managers(&Callbacks);
  Managers.registerForStockPasses();
  if (Options->Extra)
    Options->Extra->registerAnalyses(Managers);

  std::optional<PassChecker> Checker;
  if (Options->CheckEach)
    if (Error E = PassChecker::create(M).moveInto(Checker))
      return E;
  DiagnosticCollector Diagnostics(M.getContext());
  Watcher Watch(*Options, M);
  Change Total = Change::None;
  // The module as it is now, if that is known.
  std::optional<std::string> Snapshot;
  for (auto [Step, Pass] : zip(Steps, Options->Passes)) {
    if (Pass.Name == PassList::PrintModule) {
      StringRef Banner =
          Pass.Arguments.empty() ? "" : Pass.Arguments[0].c_str();
      *Options->Output << "MODULE-PRINT" << (Banner.empty() ? "" : " ")
                       << Banner << '\n'
                       << print(M);
      continue;
    }
    // What a pass preserves says which analyses still hold, not whether it
    // changed anything. Only ours keep to the stricter meaning.
    bool Compares =
        !isOurs(Pass) && (Total != Change::Code || Options->Statistics);
    if (Compares && !Snapshot)
      Snapshot = to_string(M);
    Made = Change::None;
    size_t NumGlobals = M.size() + M.global_size();
    auto Start = std::chrono::steady_clock::now();
    Step.run(M, Managers.Modules);
    std::chrono::duration<double> Taken =
        std::chrono::steady_clock::now() - Start;
    for (const Diagnostic &Warning : Diagnostics.takeWarnings())
      if (Options->OnWarning)
        Options->OnWarning(Warning);
    if (Diagnostics.hasErrors())
      return addPlace(Pass.Where, Diagnostics.takeErrors());

    std::optional<std::string> Before = std::exchange(Snapshot, std::nullopt);
    if (Compares) {
      Snapshot = to_string(M);
      Made = Snapshot == Before ? Change::None : Change::Code;
    } else if (NumGlobals != M.size() + M.global_size()) {
      Made = Change::Code;
    }
    Total = std::max(Total, Made);
    if (Options->VerifyEach)
      if (Error E = verifyIR(M))
        return addContext("after " + Pass.Text, std::move(E));
    Watch.afterPass(Pass.Text, Made, Taken.count());
    if (Checker && Made != Change::None)
      if (Error E = Checker->check(M, Pass))
        return addContext("after " + Pass.Text, std::move(E));
  }
  Watch.finish();
  return Total;
}
