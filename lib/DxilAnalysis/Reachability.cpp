#include "DxilAnalysis/Reachability.h"

#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/Caching.h"
#include "DxilAnalysis/Callers.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

ArrayRef<const Function *> Reachability::getCallees(const Function &F) {
  auto [Known, IsNew] = Callees.try_emplace(&F);
  if (IsNew) {
    SmallPtrSet<const Function *, 16> Seen;
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallInst>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && Seen.insert(Callee).second && isUserFunction(*Callee))
        Known->second.push_back(Callee);
    }
  }
  return Known->second;
}

Reachability::Functions
Reachability::findReached(ArrayRef<const Function *> Starts) {
  Functions Reached(from_range, Starts);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    Reached.insert_range(getCallees(*Reached[Next]));
  return Reached;
}

DenseMap<const Function *, StageSet>
Reachability::findStages(ArrayRef<EntryPoint> Entries) {
  // One walk for each stage, however many entry points there are.
  MapVector<StageSet, SmallVector<const Function *, 4>> StartsOfStage;
  for (const EntryPoint &Entry : Entries)
    for (const Function *F : {Entry.Function, Entry.PatchConstantFunction})
      if (F)
        StartsOfStage[toStageSet(Entry.Kind)].push_back(F);

  DenseMap<const Function *, StageSet> Stages;
  for (const auto &[Kind, Starts] : StartsOfStage)
    for (const Function *F : findReached(Starts))
      Stages[F] |= Kind;
  return Stages;
}

uint64_t Reachability::getGroupSharedBytes(const Function &F) {
  // From each variable upwards, as a library has far more functions.
  if (!GroupShared) {
    GroupShared.emplace();
    for (const GlobalVariable &Variable : M.globals())
      if (uint64_t Bytes = getGroupSharedSize(Variable)) {
        FunctionSet Users;
        addUsers(Variable, Users);
        addCallers(Users);
        for (const Function *User : Users)
          (*GroupShared)[User] += Bytes;
      }
  }
  return GroupShared->lookup(&F);
}

namespace {
struct ReachabilityAnalysis : AnalysisInfoMixin<ReachabilityAnalysis> {
  using Result = Reachability;
  Result run(Module &M, ModuleAnalysisManager &) { return Reachability(M); }

  static inline AnalysisKey Key;
};
} // namespace

Reachability &dxc::getReachability(Module &M, ModuleAnalysisManager &Analyses) {
  return getOwnResult<ReachabilityAnalysis>(M, Analyses);
}

SmallPtrSet<const BasicBlock *, 16>
dxc::findLaterBlocks(ArrayRef<const BasicBlock *> Blocks) {
  SmallPtrSet<const BasicBlock *, 16> Later;
  SmallVector<const BasicBlock *, 16> Pending(Blocks);
  while (!Pending.empty())
    for (const BasicBlock *Next : successors(Pending.pop_back_val()))
      if (Later.insert(Next).second)
        Pending.push_back(Next);
  return Later;
}
