#include "DxilLinker/Linker.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Layout.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilAnalysis/Usage.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilLinker/Checks.h"
#include "DxilLinker/Lower/Steps.h"
#include "DxilLinker/Merge.h"
#include "DxilLinker/ResourceMerger.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Lower/HoistDerivativeInputs.h"
#include "DxilPasses/Lower/Places.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "DxilPasses/Optimize/Specialize.h"
#include "DxilPasses/Pipeline/Pipelines.h"
#include "DxilValidate/Legality.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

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

static void forEachBody(Module &M, function_ref<void(Function &)> Run) {
  for (Function &F : M)
    if (!F.isDeclaration())
      Run(F);
}

/// Before 6.7, the offsets of a sample or a load must be literals.
static bool hasVariableOffsets(const Module &M) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      const OpInfo *Op = getOpInfo(&I);
      if (!Op || !Op->Operands.contains("offset2"))
        continue;
      for (auto [Operand, V] : zip(Op->getOperands(), drop_begin(I.operands())))
        if (Operand.Name.starts_with("offset") && !isa<Constant>(V))
          return true;
    }
  return false;
}

/// In lib_6_x, another library's function may be the one that dispatches.
static void measureMeshPayloads(Module &M, ShaderInfo &Info) {
  for (CallInst *Call : findCalls(M, OpCode::DispatchMesh)) {
    Type *Payload = getMeshPayloadType(*Call);
    for (EntryPoint &Entry : concat<EntryPoint>(
             MutableArrayRef(Info.Main), MutableArrayRef(Info.Exported))) {
      TagList Tags(M.getContext(), Entry.Tags);
      auto *State = cast_or_null<MDNode>(Tags.get(AmplificationStateTag));
      if (!Payload || !State || Entry.Function != Call->getFunction() ||
          Entry.Properties.PayloadSize)
        continue;
      uint64_t Size = DxilLayout(M.getDataLayout()).getSize(Payload);
      Entry.Tags =
          Tags.set(AmplificationStateTag,
                   withField(State, 1, makeInteger(M.getContext(), Size)))
              .node();
    }
  }
}

namespace {
class Linker {
public:
  Linker(Module &M, const SymbolTable &Symbols, const Plan &P,
         const LinkOptions &Options)
      : M(M), Symbols(Symbols), P(P), Options(Options), Target(Options.Target),
        Diagnostics(M.getContext()) {}

  Error run(bool Verify);
  std::vector<std::string> takeWarnings() { return Diagnostics.takeWarnings(); }

private:
  Error prepare();
  Error optimize();
  bool needsOptimizer();
  Error finish();
  Error runPasses(ModulePassManager &Passes);
  void publish();

  Module &M;
  const SymbolTable &Symbols;
  const Plan &P;
  const LinkOptions &Options;
  ShaderModel Target;
  DiagnosticCollector Diagnostics;
  ShaderInfo Info;
};
} // namespace

/// Passes go by the metadata, and may change it.
Error Linker::runPasses(ModulePassManager &Passes) {
  Analyses Managers;
  Passes.run(M, Managers.Modules);
  if (Diagnostics.hasErrors())
    return Diagnostics.takeErrors();
  return ShaderInfo::read(M).moveInto(Info);
}

/// Writes Info, and erases the variables that are neither used nor named.
void Linker::publish() {
  Info.write(M);
  pinResources(M);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    Variable.removeDeadConstantUsers();
    if (Variable.use_empty() && !Variable.hasAppendingLinkage())
      Variable.eraseFromParent();
  }
}

/// Makes straight, scalar code of the merged functions.
Error Linker::prepare() {
  if (P.EndsShaderInCall) {
    if (Error E = ShaderInfo::read(M).moveInto(Info))
      return E;
    if (Error E = planPayloadWrites(M, Info))
      return E;
  }
  // Inlining would mix up the copies of a function's matrix handles.
  ModulePassManager Matrices;
  Matrices.addPass(CreateMatrixHandlesPass());
  Matrices.addPass(LowerMatrixHandlesPass());
  if (Error E = P.InlinesWhileMerging ? ShaderInfo::read(M).moveInto(Info)
                                      : runPasses(Matrices))
    return E;
  // Inlining would turn indices into byte offsets in an old library's structs.
  if (any_of(P.Contributors,
             [](Library *L) { return L->Info.Model.Minor < 6; }))
    unifyHandles(M, Info);
  inlineCalls(M, Target);
  emulateHelperLanes(M, Info);
  forEachBody(M, flattenMatrixValues);
  flattenVariables(M, Target);
  forEachBody(M, splitReinterpretations);
  forEachBody(M, [&](Function &F) { scalarize(F, Target); });
  if (P.Linked.Functions.size() > 1)
    propagatePrecise(M);
  resolvePassedIndices(M, Target);
  unifyHandles(M, Info);
  forEachBody(M, simplify);
  forEachBody(M, [&](Function &F) { hoistDerivativeInputs(F, Target); });
  measureMeshPayloads(M, Info);

  if (!Options.Constants.empty()) {
    Info.write(M);
    if (Error E = specialize(M, Options.Constants).takeError())
      return E;
  }

  // Here the same resources are left as when dxl allots registers. What the
  // optimiser removes later does not move the others.
  dropUnusedResources(M, Info);
  if (!Target.isLibrary())
    if (Error E = allotRegisters(Info.Resources))
      return E;
  publish();
  return Error::success();
}

Error Linker::optimize() {
  ModulePassManager Passes;
  Passes.addPass(OptimizePass());
  return runPasses(Passes);
}

/// Whether the code is valid only once it is optimised.
bool Linker::needsOptimizer() {
  return (Target.Minor < 7 && hasVariableOffsets(M)) ||
         !canFinishHandles(M, Info);
}

/// Gives handles and ops the target's forms.
Error Linker::finish() {
  expandMatrixMarkers(M);
  dropUnusedResources(M, Info);
  if (Error E = checkBindings(Info, Symbols, P))
    return E;
  if (Error E = finishHandles(M, Info))
    return E;
  replaceNewOps(M, Info);
  eraseUnusedFunctions(M);
  publish();
  return Error::success();
}

Error Linker::run(bool Verify) {
  if (Error E = prepare())
    return E;
  if (Options.Optimize || needsOptimizer()) {
    if (Error E = optimize())
      return E;
  } else if (!Options.Constants.empty()) {
    forEachBody(M, simplify);
  }
  if (Error E = finish())
    return E;
  if (Verify)
    if (Error E = checkOps(M, Info, Symbols, P))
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
  if (Error E = checkCalls(*Symbols, *P))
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
