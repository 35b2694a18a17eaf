#include "DxilLinker/Linker.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/TargetTypes.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilAnalysis/Usage.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilLinker/Checks.h"
#include "DxilLinker/Merge.h"
#include "DxilLinker/PassedIndices.h"
#include "DxilLinker/ResourceMerger.h"
#include "DxilLinker/Specializer.h"
#include "DxilPasses/Lower/Passes.h"
#include "DxilPasses/Lower/Steps.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "DxilPasses/Pipeline/Pipelines.h"
#include "DxilValidate/Metadata/Overlaps.h"
#include "DxilValidate/Verify.h"
#include "Support/Error.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

static Error checkOptions(const LinkOptions &Options) {
  ShaderModel Target = Options.Target;
  if (Target.isLibrary() && Target.Minor < 3)
    return makeError("{0} is not a target: libraries start at lib_6_3",
                     Target.getProfile());
  if (!Options.Validator || Options.Validator->getMajor() == 0 ||
      Target.isOffline())
    return Error::success();
  if (*Options.Validator < VersionTuple(1, Target.Minor) ||
      *Options.Validator > VersionTuple(1, ShaderModel::NewestMinor))
    return makeError(
        "{0} needs a validator version from 1.{1} to 1.{2}, not {3}",
        Target.getProfile(), Target.Minor, ShaderModel::NewestMinor,
        Options.Validator->getAsString());
  return Error::success();
}

/// Before 6.7, the offsets of a sample or a load must be literals.
static bool hasVariableOffsets(const Module &M) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (auto Op = OpCall::match(&I); Op && Op->hasVariableOffset())
        return true;
  return false;
}

namespace {
/// Takes a merged module through the passes. Between them it does what only a
/// link can: give registers, and name the library that an error comes from.
class Steps {
public:
  Steps(Module &M, const SymbolTable &Symbols, const Plan &P,
        const LinkOptions &Options)
      : M(M), Symbols(Symbols), P(P), Options(Options),
        Diagnostics(M.getContext()) {}

  Error flatten();
  Error bindResources(ShaderInfo Info);
  Error optimize(OptimizePass::EffortType Effort);
  /// True if the resource of each op is known, whatever the constants are.
  Expected<bool> lowerHandlesEarly();
  Error finish(bool HasFinalHandles, bool Verify);
  std::vector<Diagnostic> takeWarnings() { return Diagnostics.takeWarnings(); }

private:
  Error lower(bool HasFinalHandles);
  Error verify();
  Error runPasses(ModulePassManager &Passes);

  Module &M;
  const SymbolTable &Symbols;
  const Plan &P;
  const LinkOptions &Options;
  DiagnosticCollector Diagnostics;
  Analyses Managers;
};
} // namespace

Error Steps::runPasses(ModulePassManager &Passes) {
  Passes.run(M, Managers.Modules);
  Managers.Modules.clear();
  return Diagnostics.hasErrors() ? Diagnostics.takeErrors() : Error::success();
}

/// Makes straight, scalar code of the merged functions.
Error Steps::flatten() {
  ModulePassManager Passes;
  if (P.EndsShaderInCall)
    addUnlessFailed(Passes, PlanPayloadWritesPass());
  // Inlining would mix up the copies of a function's matrix handles.
  if (!P.InlinesWhileMerging) {
    addUnlessFailed(Passes, CreateMatrixHandlesPass());
    addUnlessFailed(Passes, LowerMatrixHandlesPass());
  }
  // Inlining would turn indices into byte offsets in an old library's structs.
  if (any_of(P.Contributors,
             [](Library *L) { return L->Info.Model.Minor < 6; }))
    addUnlessFailed(Passes, UnifyHandlesPass());
  // The plan has refused recursion, and what would grow too large.
  addUnlessFailed(Passes, InlinePass(/*IsChecked=*/true));
  addUnlessFailed(Passes, EmulateHelperLanesPass());
  addUnlessFailed(Passes, FlattenPass());
  // Before anything folds by fast math.
  if (P.Linked.Functions.size() > 1)
    addUnlessFailed(Passes, PropagatePrecisePass());
  addUnlessFailed(Passes, ResolvePassedIndicesPass());
  addUnlessFailed(Passes, UnifyHandlesPass());
  addUnlessFailed(Passes, createModuleToFunctionPassAdaptor(SimplifyPass()));
  addUnlessFailed(
      Passes, createModuleToFunctionPassAdaptor(HoistDerivativeInputsPass()));
  return runPasses(Passes);
}

/// Here the same resources are left as when dxl allots registers. What the
/// constants or the optimiser remove later does not move the others.
Error Steps::bindResources(ShaderInfo Info) {
  dropUnusedResources(M, Info);
  // A later link would see only what the constants leave, so the shaders of a
  // library get their registers now, unless that link is to bring more code.
  bool FixesShaders = !Options.Constants.empty() && !Info.Exported.empty() &&
                      P.Linked.Undefined.empty();
  if (!Options.Target.isLibrary() || FixesShaders)
    if (Error E = allotRegisters(Info.Resources))
      return E;
  writeResources(M, Info);
  if (Options.KeepsUnusedResources)
    keepUnusedResources(M);
  return Error::success();
}

/// Whether the code is valid only once it is optimised.
static bool needsOptimizer(Module &M) {
  ShaderInfo Info = cantFail(ShaderInfo::read(M));
  return (Info.Model.Minor < 7 && hasVariableOffsets(M)) ||
         !canFinishHandles(M, Info);
}

Error Steps::optimize(OptimizePass::EffortType Effort) {
  ModulePassManager Passes;
  if (Options.Optimize || needsOptimizer(M))
    Passes.addPass(OptimizePass(Effort));
  else if (!Options.Constants.empty())
    Passes.addPass(createModuleToFunctionPassAdaptor(SimplifyPass()));
  return runPasses(Passes);
}

Expected<bool> Steps::lowerHandlesEarly() {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  // A final handle names a register, and a constant may yet choose between two
  // resources that share one.
  if (Options.Target.isLibrary() ||
      !findRegisterOverlaps(Info->Resources).empty() ||
      !canFinishHandles(M, *Info))
    return false;
  ModulePassManager Passes;
  Passes.addPass(LowerHandlesPass());
  if (Error E = runPasses(Passes))
    return E;
  return true;
}

/// Gives handles, ops and all else the target's forms.
Error Steps::lower(bool HasFinalHandles) {
  ModulePassManager Passes;
  if (!HasFinalHandles) {
    Expected<ShaderInfo> Info = ShaderInfo::read(M);
    if (!Info)
      return Info.takeError();
    if (!dropUnusedResources(M, *Info).empty())
      writeResources(M, *Info);
    if (Error E = checkBindings(*Info, Symbols, P))
      return E;
    addUnlessFailed(Passes, LowerHandlesPass());
  }
  addUnlessFailed(Passes, LowerOpsPass());
  addLateLowering(Passes);
  return runPasses(Passes);
}

Error Steps::finish(bool HasFinalHandles, bool Verify) {
  // With constants this is a copy of the draft, which was optimised in full.
  if (Error E = optimize(Options.Constants.empty() ? OptimizePass::Full
                                                   : OptimizePass::Quick))
    return E;
  if (Error E = lower(HasFinalHandles))
    return E;
  // The validator sees the result when it is signed. A lib_6_x never is, and
  // LinAlg may be emulated by then.
  bool NeedsVerifier =
      Options.Target.isOffline() || M.getNamedMetadata(TargetTypesMetadata);
  return Verify && NeedsVerifier ? verify() : Error::success();
}

/// As VerifyPass, but it names the library that an op comes from.
Error Steps::verify() {
  Expected<std::vector<Violation>> Found = findViolations(
      M, [&](const Finding &Each) { return describeOrigin(Each, Symbols, P); });
  if (!Found)
    return Found.takeError();
  for (const Violation &V : *Found)
    report(M.getContext(), toError(V.toDiagnostic()),
           V.rule().isWarning() ? DS_Warning : DS_Error);
  return Diagnostics.hasErrors() ? Diagnostics.takeErrors() : Error::success();
}

/// A link up to where its constants count.
class Linker::Draft : public std::enable_shared_from_this<Draft> {
public:
  Draft(ArrayRef<Library *> Libraries, const LinkOptions &Options)
      : Libraries(Libraries), Key(getKeyWithoutValues(Options)) {}

  bool isFor(ArrayRef<Library *> Others, const LinkOptions &Options) const {
    return Others.equals(Libraries) && getKeyWithoutValues(Options) == Key;
  }
  Error make(const LinkOptions &Options);
  /// Without constants, this uses the draft up.
  Expected<LinkedModule> finish(const LinkOptions &Options, bool Verify);

private:
  Error merge(const LinkOptions &Options);
  Error workAhead(Steps &Run);
  Error checkAxes(const LinkOptions &Options);

  SmallVector<Library *, 4> Libraries;
  std::string Key;
  std::optional<SymbolTable> Symbols;
  std::optional<Plan> P;
  std::unique_ptr<Module> M;
  std::vector<Diagnostic> Warnings;
  // For a link with constants.
  std::unique_ptr<SettingParser> Settings;
  std::optional<Specializer> Copies;
  bool HasFinalHandles = false, HasCheckedAxes = false;
};

Error Linker::Draft::merge(const LinkOptions &Options) {
  if (Error E = checkOptions(Options))
    return E;
  if (Error E = SymbolTable::create(Libraries).moveInto(Symbols))
    return E;
  Expected<Plan> Planned = Plan::make(*Symbols, Options);
  if (!Planned)
    return Planned.takeError();
  P.emplace(std::move(*Planned));
  if (Error E = checkSignatures(*Symbols, *P, Options.Target))
    return E;
  if (Error E = checkCalls(*Symbols, *P, Options))
    return E;
  return mergeLibraries(*Symbols, *P, Options).moveInto(M);
}

/// What is done here once leaves less to do for each set of constants.
Error Linker::Draft::workAhead(Steps &Run) {
  // The second finds what the last steps of the first have opened up, which
  // each copy would otherwise find again.
  for (auto Effort : {OptimizePass::Full, OptimizePass::Quick})
    if (Error E = Run.optimize(Effort))
      return E;
  return Run.lowerHandlesEarly().moveInto(HasFinalHandles);
}

Error Linker::Draft::make(const LinkOptions &Options) {
  if (Error E = merge(Options))
    return E;
  bool HasConstants = !Options.Constants.empty();
  Steps Run(*M, *Symbols, *P, Options);
  if (Error E = Run.flatten())
    return E;
  Expected<ShaderInfo> Unbound = ShaderInfo::read(*M);
  if (!Unbound)
    return Unbound.takeError();
  // A setting may name a cbuffer that is about to be dropped.
  if (HasConstants)
    if (Error E =
            SettingParser::read(*M, Unbound->Resources).moveInto(Settings))
      return E;
  if (Error E = Run.bindResources(std::move(*Unbound)))
    return E;
  if (HasConstants) {
    if (Error E = Options.Optimize ? workAhead(Run) : Error::success())
      return E;
    Expected<ShaderInfo> Info = ShaderInfo::read(*M);
    if (!Info)
      return Info.takeError();
    Copies.emplace(*M, *Info);
  }
  for (const std::string &Warning : P->Shared.Warnings)
    Warnings.push_back({Warning});
  append_range(Warnings, Run.takeWarnings());
  return Error::success();
}

/// Two names may stand for one member, and the later setting would win. An axis
/// may only refine a part of what --set gives.
Error Linker::Draft::checkAxes(const LinkOptions &Options) {
  std::map<std::pair<StringRef, uint64_t>, StringRef> AxisOfByte;
  for (auto [Later, Setting] : enumerate(reverse(Options.Constants))) {
    bool IsAxis = Later < Options.VariedConstants, IsHidden = true;
    StringRef Name = StringRef(Setting).split('=').first, Other;
    for (const auto &[Buffer, Rows] : cantFail(Settings->parse(Setting)))
      for (const auto &[Number, Row] : Rows)
        for (uint64_t I = 0; I != CBufferRowBytes; ++I) {
          if (!Row.Bytes[I])
            continue;
          std::pair Byte(Buffer, Number * CBufferRowBytes + I);
          auto Known = AxisOfByte.find(Byte);
          IsHidden &= Known != AxisOfByte.end();
          if (Known != AxisOfByte.end())
            Other = Known->second;
          else if (IsAxis)
            AxisOfByte[Byte] = Name;
        }
    if (!Other.empty() && (IsAxis || IsHidden))
      return makeError("'{0}' sets what the axis '{1}' varies\n"
                       "note: leave out one of them",
                       Name, Other);
  }
  return Error::success();
}

Expected<LinkedModule> Linker::Draft::finish(const LinkOptions &Options,
                                             bool Verify) {
  LinkedModule Result{nullptr, Warnings};
  if (Options.Constants.empty()) {
    Result.Module = std::move(M);
  } else {
    Expected<FixedBuffers> Fixed = Settings->parse(Options.Constants);
    if (!Fixed)
      return Fixed.takeError();
    if (Error E = HasCheckedAxes || !Options.VariedConstants
                      ? Error::success()
                      : checkAxes(Options))
      return E;
    HasCheckedAxes = true;
    Result.Module = Copies->copy(*Fixed);
  }
  Steps Run(*Result.Module, *Symbols, *P, Options);
  if (Error E = Run.finish(HasFinalHandles, Verify))
    return E;
  append_range(Result.Warnings, Run.takeWarnings());
  Result.DescribeOrigin = [Self = shared_from_this()](const Finding &Found) {
    return describeOrigin(Found, *Self->Symbols, *Self->P);
  };
  return Result;
}

Linker::Linker() = default;
Linker::~Linker() = default;

void Linker::forget() { Drafts.clear(); }

Expected<LinkedModule> Linker::link(ArrayRef<Library *> Libraries,
                                    const LinkOptions &Options, bool Verify) {
  std::shared_ptr<Draft> &Last = Drafts[Options.Target.Kind];
  if (Last && Last->isFor(Libraries, Options))
    return Last->finish(Options, Verify);
  auto Next = std::make_shared<Draft>(Libraries, Options);
  if (Error E = Next->make(Options))
    return E;
  if (Options.Constants.empty())
    return Next->finish(Options, Verify);
  Last = std::move(Next);
  return Last->finish(Options, Verify);
}
