#include "DxilLinker/Linker.h"

#include "DXIL/Diagnostics.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilAnalysis/Usage.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilLinker/Checks.h"
#include "DxilLinker/Merge.h"
#include "DxilLinker/PassedIndices.h"
#include "DxilLinker/ResourceMerger.h"
#include "DxilPasses/Lower/Passes.h"
#include "DxilPasses/Lower/Steps.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "DxilPasses/Optimize/Specialize.h"
#include "DxilPasses/Pipeline/Pipelines.h"
#include "DxilValidate/Legality.h"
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
/// Takes the merged module through the passes. Between them it does what only a
/// link can: give registers, and name the library that an error comes from.
class Linker {
public:
  Linker(Module &M, const SymbolTable &Symbols, const Plan &P,
         const LinkOptions &Options)
      : M(M), Symbols(Symbols), P(P), Options(Options),
        Diagnostics(M.getContext()) {}

  Error run(bool Verify);
  std::vector<std::string> takeWarnings() { return Diagnostics.takeWarnings(); }

private:
  Error flatten();
  Error bindResources();
  Error optimize();
  Error lower(bool Verify);
  Error runPasses(ModulePassManager &Passes);

  Module &M;
  const SymbolTable &Symbols;
  const Plan &P;
  const LinkOptions &Options;
  DiagnosticCollector Diagnostics;
  Analyses Managers;
};
} // namespace

Error Linker::runPasses(ModulePassManager &Passes) {
  Passes.run(M, Managers.Modules);
  Managers.Modules.clear();
  return Diagnostics.hasErrors() ? Diagnostics.takeErrors() : Error::success();
}

/// Makes straight, scalar code of the merged functions.
Error Linker::flatten() {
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
  addUnlessFailed(Passes, InlinePass());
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
/// optimiser removes later does not move the others.
Error Linker::bindResources() {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  if (!Options.Constants.empty())
    if (Error E = specialize(M, Options.Constants).takeError())
      return E;
  dropUnusedResources(M, *Info);
  if (!Options.Target.isLibrary())
    if (Error E = allotRegisters(Info->Resources))
      return E;
  writeResources(M, *Info);
  return Error::success();
}

/// Whether the code is valid only once it is optimised.
static bool needsOptimizer(Module &M) {
  ShaderInfo Info = cantFail(ShaderInfo::read(M));
  return (Info.Model.Minor < 7 && hasVariableOffsets(M)) ||
         !canFinishHandles(M, Info);
}

Error Linker::optimize() {
  ModulePassManager Passes;
  if (Options.Optimize || needsOptimizer(M))
    Passes.addPass(OptimizePass());
  else if (!Options.Constants.empty())
    Passes.addPass(createModuleToFunctionPassAdaptor(SimplifyPass()));
  return runPasses(Passes);
}

/// Gives handles and ops the target's forms.
Error Linker::lower(bool Verify) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  if (!dropUnusedResources(M, *Info).empty())
    writeResources(M, *Info);
  if (Error E = checkBindings(*Info, Symbols, P))
    return E;

  ModulePassManager Passes;
  addUnlessFailed(Passes, LowerHandlesPass());
  addUnlessFailed(Passes, LowerOpsPass());
  if (Error E = runPasses(Passes); E || !Verify)
    return E;
  return checkOps(M, cantFail(ShaderInfo::read(M)), Symbols, P);
}

Error Linker::run(bool Verify) {
  if (Error E = flatten())
    return E;
  if (Error E = bindResources())
    return E;
  if (Error E = optimize())
    return E;
  if (Error E = lower(Verify))
    return E;
  ModulePassManager Late;
  if (Verify)
    addLatePipeline(Late);
  else
    addLateLowering(Late);
  if (Error E = runPasses(Late); E || !Verify)
    return E;
  return checkLegal(M,
                    "compile this shader in one piece, or for a newer model");
}

Expected<LinkedModule> dxc::linkLibraries(ArrayRef<Library *> Libraries,
                                          const LinkOptions &Options,
                                          bool Verify) {
  if (Error E = checkOptions(Options))
    return E;
  Expected<SymbolTable> Symbols = SymbolTable::create(Libraries);
  if (!Symbols)
    return Symbols.takeError();
  Expected<Plan> P = Plan::make(*Symbols, Options);
  if (!P)
    return P.takeError();
  if (Error E = checkSignatures(*Symbols, *P, Options.Target))
    return E;
  if (Error E = checkCalls(*Symbols, *P, Options))
    return E;

  LinkedModule Result;
  if (Error E = mergeLibraries(*Symbols, *P, Options).moveInto(Result.Module))
    return E;
  Linker L(*Result.Module, *Symbols, *P, Options);
  if (Error E = L.run(Verify))
    return E;
  Result.Warnings = P->Shared.Warnings;
  append_range(Result.Warnings, L.takeWarnings());
  return Result;
}
