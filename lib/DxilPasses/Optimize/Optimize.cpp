#include "DxilPasses/Optimize/Optimize.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/WellFormed.h"
#include "DxilAnalysis/ShaderInfoAnalysis.h"
#include "DxilPasses/Optimize/DeadCode.h"
#include "DxilPasses/Optimize/GuardedPasses.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize;

static bool hasVariables(const Function &F) {
  return any_of(F.getEntryBlock(), IsaPred<AllocaInst>);
}

static bool simplify(Function &F, FunctionAnalysisManager &Analyses,
                     LoopPolicy &Loops) {
  // Each round can take one level of a loop nest, or of indices into memory.
  constexpr unsigned MostRounds = 16;
  bool Changed = false, MayHaveMore = true;
  for (unsigned Round = 0; MayHaveMore && Round < MostRounds; ++Round) {
    bool Promoted = hasVariables(F) && splitVariables(F, Analyses);
    bool Folded = numberValues(F, Analyses.getResult<DominatorTreeAnalysis>(F));
    Folded |= eraseDeadCode(F, Dead::ValuesAndWrites);
    // Only new constants or fewer values give the later steps more to do.
    bool IsFresh = Round == 0 || Promoted || Folded;
    bool Reshaped = IsFresh && simplifyBranches(F, Analyses);
    Reshaped |= F.size() > 1 && simplifyLoops(F, Analyses, Loops);
    MayHaveMore = Reshaped || ((Promoted || Folded) && hasVariables(F));
    Changed |= Promoted || Folded || Reshaped;
  }
  return Changed;
}

/// All that \p F may compute the position of a vertex from.
static SetVector<const Value *> findPositionMath(Function &F,
                                                 ModuleAnalysisManager &Outer) {
  SetVector<const Value *> Found;
  Expected<const ShaderInfo &> Info = getShaderInfo(*F.getParent(), Outer);
  if (errorToBool(Info.takeError()))
    return Found;
  for (const EntryPoint &Shader : Info->getShaders())
    if (Shader.Function == &F && Shader.Kind != Stage::Pixel &&
        Shader.Kind != Stage::Compute)
      for (const Instruction &I : instructions(F))
        if (auto Access = getSignatureAccess(I, Shader.IO, Shader.Kind);
            Access && Access->Stored &&
            Shader.IO[Access->Kind][Access->Element].Kind == Semantic::Position)
          Found.insert(Access->Stored);
  // It may also come through memory, or depend on a branch.
  if (!Found.empty())
    for (const Instruction &I : instructions(F))
      if (isa<StoreInst>(I) || I.isTerminator())
        Found.insert(&I);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    if (const auto *I = dyn_cast<Instruction>(Found[Next]))
      Found.insert_range(I->operand_values());
  return Found;
}

/// The steps that pay only once the code is simple.
static bool polish(Function &F, FunctionAnalysisManager &Analyses,
                   ModuleAnalysisManager &Outer) {
  // How a sum is regrouped depends on the rest of the shader, and a depth pass
  // must get the same position as the pass that shades.
  std::optional<SetVector<const Value *>> Position;
  auto IsPinned = [&](const Instruction &I) {
    if (!Position)
      Position = findPositionMath(F, Outer);
    return Position->contains(&I);
  };
  bool Changed = selectFromArrays(F);
  Changed |= F.size() > 1 && shortenBranches(F);
  if (Changed)
    Analyses.invalidate(F, PreservedAnalyses::none());
  Changed |= mergeBufferAccesses(F);
  Changed |= regroup(F, IsPinned);
  // New instructions may take the addresses of those that regroup has erased.
  Position.reset();
  Changed |= shortenMadChains(F, IsPinned);
  return Changed;
}

/// Merges what the last steps have made equal.
static void cleanUp(Function &F, FunctionAnalysisManager &Analyses) {
  // What is dead would count as a second use.
  eraseDeadCode(F, Dead::ValuesAndWrites);
  if (numberValues(F, Analyses.getResult<DominatorTreeAnalysis>(F)))
    eraseDeadCode(F, Dead::ValuesAndWrites);
}

PreservedAnalyses OptimizePass::run(Module &M, ModuleAnalysisManager &Outer) {
  ShaderModel Model;
  if (report(M.getContext(), getModelOrDefault(M).moveInto(Model)))
    return PreservedAnalyses::all();
  FunctionAnalysisManager &Analyses =
      Outer.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  constexpr unsigned FirstModelWithDynamicOffsets = 7;
  LoopPolicy Loops{Model.Minor < FirstModelWithDynamicOffsets};
  auto OptimizeFunctions = [&] {
    bool Changed = false;
    for (Function &F : M)
      if (!F.empty())
        Changed |= simplify(F, Analyses, Loops);
    return Changed;
  };
  bool Changed = simplifyStatics(M, Model.isLibrary());
  Changed |= OptimizeFunctions();
  if (Changed && simplifyStatics(M, Model.isLibrary()))
    OptimizeFunctions();
  bool ChangedTables = simplifyTables(M, Outer);
  // What one round has shared or flattened, the next may regroup.
  unsigned MostRounds = Effort == Full ? 2 : 0;
  for (Function &F : make_filter_range(M, std::not_fn(&Function::empty))) {
    unsigned Rounds = 0;
    for (; Rounds != MostRounds && polish(F, Analyses, Outer); ++Rounds)
      cleanUp(F, Analyses);
    if (ChangedTables && !Rounds)
      cleanUp(F, Analyses);
    Changed |= ChangedTables || Rounds;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
