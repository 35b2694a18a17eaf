#include "DxilPasses/Lower/Passes.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/Names.h"
#include "DxilAnalysis/Callers.h"
#include "DxilAnalysis/ShaderInfoAnalysis.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Lower/Places.h"
#include "DxilPasses/Lower/Steps.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

/// For a step that leaves the metadata as it is.
static PreservedAnalyses
runWithInfo(Module &M, ModuleAnalysisManager &Analyses,
            function_ref<Error(const ShaderInfo &)> Step) {
  Expected<const ShaderInfo &> Info = getShaderInfo(M, Analyses);
  report(M.getContext(), Info ? Step(*Info) : Info.takeError());
  return preserveOnlyShaderInfo();
}

/// For a step that may edit the metadata, and write it back.
static PreservedAnalyses
runWithCopyOfInfo(Module &M, ModuleAnalysisManager &Analyses,
                  function_ref<Error(ShaderInfo &)> Step) {
  runWithInfo(M, Analyses, [&](ShaderInfo Copy) { return Step(Copy); });
  return PreservedAnalyses::none();
}

/// Quicker, for a step that needs no more of the metadata.
static PreservedAnalyses runWithModel(Module &M,
                                      function_ref<Error(ShaderModel)> Step) {
  Expected<ShaderModel> Model = getShaderModel(M);
  report(M.getContext(), Model ? Step(*Model) : Model.takeError());
  return PreservedAnalyses::none();
}

PreservedAnalyses PlanPayloadWritesPass::run(Module &M,
                                             ModuleAnalysisManager &Analyses) {
  return runWithInfo(M, Analyses, [&](const ShaderInfo &Info) {
    return planPayloadWrites(M, Info);
  });
}

static FunctionSet findCalled(Module &M) {
  FunctionSet Called;
  for (Function &F : M)
    if (!F.isDeclaration() && any_of(F.users(), IsaPred<Instruction>))
      Called.insert(&F);
  return Called;
}

PreservedAnalyses InlinePass::run(Module &M, ModuleAnalysisManager &) {
  return runWithModel(M, [&](ShaderModel Model) -> Error {
    if (!IsChecked)
      if (Error E = checkInlinable(M, findCalled(M), MaxLinkedInstructions))
        return E;
    inlineCalls(M, Model);
    return Error::success();
  });
}

PreservedAnalyses EmulateHelperLanesPass::run(Module &M,
                                              ModuleAnalysisManager &Analyses) {
  return runWithInfo(M, Analyses, [&](const ShaderInfo &Info) {
    emulateHelperLanes(M, Info);
    return Error::success();
  });
}

PreservedAnalyses FlattenPass::run(Module &M, ModuleAnalysisManager &) {
  return runWithModel(M, [&](ShaderModel Model) {
    for (Function &F : M)
      flattenMatrixValues(F);
    flattenVariables(M, Model);
    for (Function &F : M)
      if (!F.isDeclaration()) {
        splitReinterpretations(F);
        scalarize(F, Model);
      }
    return Error::success();
  });
}

static Error checkHandleVariables(const ShaderInfo &Info) {
  for (const Resource &R : Info.Resources) {
    const GlobalVariable *Variable = R.getVariable();
    if (!Variable || stripArrays(Variable->getValueType()) !=
                         getHandleType(Variable->getContext()))
      return makeError(
          "resource '{0}' is not a variable of handles\nnote: this "
          "pass takes a library from lib_6_6 on; dxlink takes older ones",
          R.Name);
  }
  return Error::success();
}

PreservedAnalyses UnifyHandlesPass::run(Module &M,
                                        ModuleAnalysisManager &Analyses) {
  return runWithCopyOfInfo(M, Analyses, [&](ShaderInfo &Info) -> Error {
    if (Error E = checkHandleVariables(Info))
      return E;
    unifyHandles(M, Info);
    Info.write(M);
    return Error::success();
  });
}

PreservedAnalyses LowerHandlesPass::run(Module &M,
                                        ModuleAnalysisManager &Analyses) {
  return runWithCopyOfInfo(M, Analyses, [&](ShaderInfo &Info) -> Error {
    if (Error E = checkHandleVariables(Info))
      return E;
    for (const Resource &R : Info.Resources)
      if (!Info.Model.isLibrary() && R.LowerBound == Resource::Unassigned)
        return makeError("resource '{0}' has no register\nnote: give it one, "
                         "or let dxlink choose",
                         R.Name);
    if (Error E = finishHandles(M, Info))
      return E;
    writeResources(M, Info);
    return Error::success();
  });
}

/// In lib_6_x, another library's function may be the one that dispatches.
static void measureMeshPayloads(Module &M, ShaderInfo Info,
                                ArrayRef<CallInst *> Dispatches) {
  for (CallInst *Call : Dispatches) {
    Type *Payload = getMeshPayloadType(*Call);
    for (EntryPoint &Entry : concat<EntryPoint>(
             MutableArrayRef(Info.Main), MutableArrayRef(Info.Exported))) {
      TagList Tags(M.getContext(), Entry.Tags);
      auto *State = cast_or_null<MDNode>(Tags.get(AmplificationStateTag));
      bool LacksSize = State && !Entry.Properties.PayloadSize;
      if (!Payload || !LacksSize || Entry.Function != Call->getFunction())
        continue;
      uint64_t Size = DxilLayout(M.getDataLayout()).getSize(Payload);
      Entry.Tags =
          Tags.set(AmplificationStateTag,
                   withField(State, 1, makeInteger(M.getContext(), Size)))
              .node();
      Info.write(M);
    }
  }
}

PreservedAnalyses LowerOpsPass::run(Module &M,
                                    ModuleAnalysisManager &Analyses) {
  bool KeepsInfo = true;
  PreservedAnalyses Kept =
      runWithInfo(M, Analyses, [&](const ShaderInfo &Info) {
        replaceNewOps(M, Info);
        size_t NumFunctions = M.size();
        eraseUnusedFunctions(M);
        auto Dispatches = findCalls(M, OpCode::DispatchMesh);
        if (!Dispatches.empty())
          measureMeshPayloads(M, Info, Dispatches);
        KeepsInfo = Dispatches.empty() && M.size() == NumFunctions;
        return Error::success();
      });
  return KeepsInfo ? Kept : PreservedAnalyses::none();
}
