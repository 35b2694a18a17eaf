// A stage that comes from libraries is first linked as it would be alone, so
// its position is that of a single link with the same constants.
#include "Driver/LinkPipeline.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/WellFormed.h"
#include "Driver/Compare.h"
#include "Driver/LinkCache.h"
#include "Driver/LinkOutputs.h"
#include "Driver/Rewriting.h"
#include "Driver/StageSettings.h"
#include "DxilAnalysis/Usage.h"
#include "DxilIO/Parts/Info.h"
#include "DxilPasses/Legalize/Unguard.h"
#include "DxilStages/Stages.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"

#include "dxc/DxilPasses/TrimTargetTypes.h"

#include <deque>

using namespace llvm;
using namespace dxc;

struct PipelineLinker::State {
  State(LibrarySet &Libraries, LinkCache *Cache)
      : Libraries(Libraries), Cache(Cache), Members(Libraries) {}

  LibrarySet &Libraries;
  LinkCache *Cache;
  MemberFinder Members;
  ValidShaders Valid;
};

namespace {
/// A stage on its way through a job.
struct Work {
  explicit Work(const StageRequest &Request) : Request(Request) {}

  /// The shader as it is on its own.
  StringRef getInput() const {
    return Request.Shader.value_or(Alone.Outputs[ContainerOutput]);
  }

  const StageRequest &Request;
  LinkResult Alone;
  MissingMembers Missing;
  LLVMContext Context;
  DiagnosticCollector Diagnostics{Context};
  std::unique_ptr<Module> M;
  FixedBuffers Fixed;
  StageResult Result;
};
} // namespace

class PipelineLinker::Job {
public:
  Job(State &Shared, const PipelineRequest &Request)
      : Shared(Shared), Request(Request), Common(Request.Common) {}

  Expected<std::vector<StageResult>> run();

private:
  Error linkAlone(Work &Stage);
  Error read(Work &Stage);
  Error checkSettingsFound() const;
  Error finishCode(Work &Stage) const;
  bool canCopy(const Work &Stage) const;
  Error write(Work &Stage, StageModule &Optimized);
  Error check() const;
  Expected<std::vector<StageResult>> optimize();
  Expected<std::vector<StageResult>> findOrOptimize();

  State &Shared;
  const PipelineRequest &Request;
  const LinkRequest &Common;
  std::deque<Work> Stages;
};

Error PipelineLinker::Job::linkAlone(Work &Stage) {
  LinkRequest Own = Common;
  append_range(Own.Libraries, Stage.Request.Libraries);
  Own.Options.Target = Stage.Request.Target;
  Own.Options.Entry = Stage.Request.Entry;
  // Nothing is stripped before the end.
  Own.Container = {};
  Own.Container.Sign = Common.Container.Sign;
  Own.Wanted = {};
  Own.Validator = nullptr;
  if (Error E = Shared.Members.findMissing(Own).moveInto(Stage.Missing))
    return E;
  dropMissing(Own.Options, Stage.Missing);
  return Shared.Libraries.link(Own).moveInto(Stage.Alone);
}

static Error checkFinished(const LinkRequest &Common, StringRef Bytes) {
  if (!looksLikeContainer(Bytes))
    return makeError(
        "this is not a compiled shader\nnote: dxc -Fo makes one of "
        "HLSL, and dxopt --emit=container of bitcode or text");
  if (Common.EmulateLinAlg || Common.EmulatedMinor ||
      Common.Options.Validator || Common.Options.ResourcesMayAlias)
    return makeError("it is finished, so --emulate-linalg, -validator-version "
                     "and -res-may-alias come too late\nnote: give them when "
                     "you make it, or link it from libraries with --stage");
  return Error::success();
}

static uint64_t countInputs(const ShaderInfo &Info) {
  uint64_t Components = 0;
  for (const SignatureElement &E : Info.Main.IO[InputSignature])
    Components += E.Rows * E.Columns;
  return Components;
}

Error PipelineLinker::Job::read(Work &Stage) {
  if (Error E = readContainerModule(Stage.getInput(), Stage.Context)
                    .moveInto(Stage.M))
    return E;
  Module &M = *Stage.M;
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  if (Info->Model.isLibrary())
    return makeError("this is a library, not a finished shader\nnote: name the "
                     "shaders in it, such as --stage vs_6_6:ENTRY --stage "
                     "ps_6_6:ENTRY");
  if (Error E = joinErrors(checkMetadata(M), checkOpDeclarations(M)))
    return E;
  Stage.Result.Kind = Info->Model.Kind;
  Stage.Result.Instructions.Before = countInstructions(M);
  Stage.Result.Resources.Before = Info->Resources.size();
  Stage.Result.Inputs.Before = countInputs(*Info);
  unguard(M);
  if (!Stage.Request.Shader)
    return Error::success();
  return parseSettings(M, Common.Options.Constants, Stage.Missing)
      .moveInto(Stage.Fixed);
}

Error PipelineLinker::Job::checkSettingsFound() const {
  Error All = Error::success();
  for (size_t I : seq(Common.Options.Constants.size()))
    if (none_of(Stages, [&](const Work &W) { return W.Missing[I].empty(); }))
      for (const Work &W : Stages)
        All = joinErrors(std::move(All),
                         makeError("{0}: {1}", W.Request.Name, W.Missing[I]));
  return All;
}

Error PipelineLinker::Job::finishCode(Work &Stage) const {
  Module &M = *Stage.M;
  if (Common.Options.KeepsUnusedResources)
    keepUnusedResources(M);
  ModuleAnalysisManager Unused;
  TrimTargetTypesPass().run(M, Unused);
  if (Stage.Diagnostics.hasErrors())
    return Stage.Diagnostics.takeErrors();
  return finishModule(M);
}

/// Whether the input is all that is wanted, if its code has not changed. Then
/// its PDB still matches.
bool PipelineLinker::Job::canCopy(const Work &Stage) const {
  const ContainerOptions &Parts = Common.Container;
  return Stage.Request.Shader &&
         !is_contained(drop_begin(Common.Wanted), true) &&
         !Parts.ReflectionPart && !Parts.ReflectionInProgram &&
         !Parts.DebugInfoPart && !Parts.HashIncludesSource &&
         !Parts.RootSignaturePart;
}

static std::optional<std::string> findLostPdb(const Work &Stage) {
  Container Old = cantFail(Container::parse(Stage.getInput()));
  Container New =
      cantFail(Container::parse(Stage.Result.Linked.Outputs[ContainerOutput]));
  std::optional<StringRef> Name = findStalePdb(Old, New, *Stage.M);
  if (!Name || !Stage.Result.Linked.Outputs[PdbOutput].empty())
    return std::nullopt;
  return formatv("{0} has changed, so the PDB {1} no longer matches it\nnote: "
                 "compile with -Zi -Qembed_debug, and give -Fd to the pipeline",
                 Stage.Request.Name, *Name);
}

Error PipelineLinker::Job::write(Work &Stage, StageModule &Optimized) {
  Module &M = *Stage.M;
  bool HasChanged = Optimized.HasChanged;
  if (Error E = HasChanged ? finishCode(Stage) : Error::success())
    return E;
  ShaderInfo Info = cantFail(ShaderInfo::read(M));
  StageResult &Result = Stage.Result;
  LinkResult &Linked = Result.Linked;
  if (!HasChanged && canCopy(Stage)) {
    bool Validates = Common.Container.Sign.value_or(true);
    std::string &Bytes = Linked.Outputs[ContainerOutput];
    if (Error E = copyContainer(Stage.getInput(), Validates).moveInto(Bytes))
      return E;
    if (Validates && Common.Validator)
      if (Error E = Common.Validator->validate(Bytes))
        return E;
    summarize(M, Info, Linked);
  } else {
    LinkRequest Own = Common;
    Own.Options.Entry = Info.Main.Name;
    if (Stage.Request.DebugName)
      Own.Container.DebugName = Stage.Request.DebugName;
    LinkedModule Whole{
        std::move(Stage.M), {}, [](const Finding &) { return ""; }};
    Error E = makeOutputs(Whole, Own, Shared.Valid, Linked);
    Stage.M = std::move(Whole.Module);
    if (E)
      return E;
  }

  if (std::optional<std::string> Warning = findLostPdb(Stage))
    Optimized.Warnings.push_back(std::move(*Warning));
  if (!Common.HidesWarnings)
    for (std::string &Warning : Optimized.Warnings)
      Linked.Warnings.push_back({std::move(Warning)});
  if (Common.WarningsAreErrors)
    if (Error E = promoteWarnings(Linked.Warnings))
      return E;
  Result.Instructions.After = Linked.Instructions;
  Result.Resources.After = Linked.Bindings.size();
  Result.Inputs.After = countInputs(Info);
  Result.Outputs = std::move(Optimized.Outputs);
  return Error::success();
}

/// A stage that was linked has been compared with its libraries by then.
Error PipelineLinker::Job::check() const {
  ComparedShaders Before("the stages alone"), After("the pipeline");
  LinkOptions Settings = Common.Options;
  MissingMembers Unneeded(Settings.Constants.size(), "no stage needs it");
  for (const Work &Stage : Stages) {
    if (Error E = Before.add(Stage.getInput()))
      return E;
    if (Error E = After.add(Stage.Result.Linked.Outputs[ContainerOutput]))
      return E;
    for (auto [Problem, Own] : zip(Unneeded, Stage.Missing))
      if (Stage.Request.Shader && Own.empty())
        Problem.clear();
  }
  dropMissing(Settings, Unneeded);
  compare::Options Options;
  Options.MatchesBySemantic = true;
  if (Error E = Before.fix(Settings.Constants, Options))
    return E;
  return addContext("--check", checkSame(Before, After, Options));
}

Expected<std::vector<StageResult>> PipelineLinker::Job::optimize() {
  std::vector<StageModule> Modules;
  for (Work &Stage : Stages) {
    if (Error E = read(Stage))
      return addContext(Stage.Request.Name, std::move(E));
    Modules.push_back(
        {Stage.Request.Name, Stage.M.get(), std::move(Stage.Fixed)});
  }
  if (Stages.size() < 2)
    return makeError("a pipeline needs at least two stages\nnote: give its "
                     "shaders in order, such as VS PS");
  if (Error E = checkSettingsFound())
    return E;
  if (Error E =
          optimizeStages(Modules, {Request.Kept, Common.Options.Optimize}))
    return E;
  for (auto [Stage, Optimized] : zip(Stages, Modules))
    if (Error E = write(Stage, Optimized))
      return addContext(Stage.Request.Name, std::move(E));
  if (Error E = Common.Check ? check() : Error::success())
    return E;
  std::vector<StageResult> Results;
  Results.reserve(Stages.size());
  for (Work &Stage : Stages)
    Results.push_back(std::move(Stage.Result));
  return Results;
}

Expected<std::vector<StageResult>> PipelineLinker::Job::findOrOptimize() {
  if (!Shared.Cache)
    return optimize();
  SmallVector<Fingerprint, 4> Shaders;
  for (const Work &Stage : Stages)
    Shaders.push_back(getFingerprint(Stage.getInput()));
  std::string Key = Shared.Cache->makeKey(Request, Shaders);
  if (auto Known = Shared.Cache->find(Key, Stages.size()))
    return std::move(*Known);
  Expected<std::vector<StageResult>> Results = optimize();
  if (Results)
    Shared.Cache->store(Key, *Results);
  return Results;
}

Expected<std::vector<StageResult>> PipelineLinker::Job::run() {
  for (const StageRequest &Each : Request.Stages) {
    Work &Stage = Stages.emplace_back(Each);
    if (Error E = Each.Shader ? checkFinished(Common, *Each.Shader)
                              : linkAlone(Stage))
      return addContext(Each.Name, std::move(E));
  }
  Expected<std::vector<StageResult>> Results = findOrOptimize();
  if (Results)
    for (auto [Result, Stage] : zip(*Results, Stages))
      append_range(Result.Linked.Warnings, Stage.Alone.Warnings);
  return Results;
}

PipelineLinker::PipelineLinker(LibrarySet &Libraries, LinkCache *Cache)
    : Shared(std::make_unique<State>(Libraries, Cache)) {}

PipelineLinker::~PipelineLinker() = default;

Expected<std::vector<StageResult>>
PipelineLinker::link(const PipelineRequest &Request) {
  constexpr size_t MostStages = 5;
  if (Request.Stages.size() > MostStages)
    return makeError("a pipeline has at most {0} stages, not {1}\nnote: give "
                     "each pipeline its own command",
                     MostStages, Request.Stages.size());
  std::vector<StageResult> Results;
  if (Error E = catchFatalErrors(
          [&] { return Job(*Shared, Request).run().moveInto(Results); }))
    return E;
  return Results;
}

std::string StageResult::describeSavings() const {
  SmallVector<std::string, 4> Figures;
  for (auto [Count, Noun] : {std::pair(Instructions, "instructions"),
                             std::pair(Resources, "resources"),
                             std::pair(Inputs, "input components"),
                             std::pair(Outputs.Components, "output components"),
                             std::pair(Outputs.Rows, "rows")})
    if (Count.Before != Count.After)
      Figures.push_back(
          formatv("{0} -> {1} {2}", Count.Before, Count.After, Noun));
  std::string Text = Figures.empty() ? "nothing to save" : join(Figures, ", ");
  for (auto [Names, Reason] :
       {std::pair(&Outputs.Unread, "removed, as never read"),
        std::pair(&Outputs.Constant, "moved into the next stage, as constant"),
        std::pair(&Outputs.Merged, "merged with an equal output")})
    if (!Names->empty())
      Text += formatv("\nnote: {0}: {1}", Reason, join(*Names, ", "));
  return Text;
}
