// A shader may set its output counts, dispatch its meshes and get its payload
// in only one place each. Inlining, emulation and stock passes all copy calls.
#include "DXIL/Diagnostics.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilPasses/Legalize/Steps.h"
#include "DxilPasses/Lower/OlderModels.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace dxc;

/// Whether no run can make two of \p Calls, and they have one payload.
static bool areAlternatives(ArrayRef<CallInst *> Calls) {
  SmallSetVector<const BasicBlock *, 4> Blocks;
  for (CallInst *Call : Calls) {
    if (!Blocks.insert(Call->getParent()))
      return false;
    for (auto [Operand, First] : zip(Call->operands(), Calls[0]->operands()))
      if (Operand->getType()->isPointerTy() && Operand.get() != First.get())
        return false;
  }
  return none_of(
      findLaterBlocks(Blocks.getArrayRef()),
      [&](const BasicBlock *Later) { return Blocks.contains(Later); });
}

/// Gives a phi to each use that its value no longer dominates.
static void repairUses(Function &F) {
  DominatorTree Dominators(F);
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    SmallVector<Use *, 4> Broken;
    for (Use &U : I->uses())
      if (!Dominators.dominates(I, U))
        Broken.push_back(&U);
    if (Broken.empty())
      continue;
    SSAUpdater Updater;
    Updater.Initialize(I->getType(), "");
    Updater.AddAvailableValue(&F.getEntryBlock(),
                              UndefValue::get(I->getType()));
    Updater.AddAvailableValue(I->getParent(), I);
    for (Use *U : Broken)
      Updater.RewriteUse(*U);
  }
}

/// Leads all paths through one block that makes the call, and then back to
/// where each was. A group takes one path, so no lanes meet that did not.
static void funnel(ArrayRef<CallInst *> Calls) {
  assert(Calls.size() > 1);
  Function &F = *Calls[0]->getFunction();
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "", &F));
  BasicBlock *Shared = Builder.GetInsertBlock();
  auto *Only = cast<CallInst>(Calls[0]->clone());
  for (Use &Operand : Only->args()) {
    auto GetOwn = [&](CallInst *Call) {
      return Call->getOperand(Operand.getOperandNo());
    };
    if (all_equal(map_range(Calls, GetOwn)))
      continue;
    PHINode *Choice = Builder.CreatePHI(Operand->getType(), Calls.size());
    for (CallInst *Call : Calls)
      Choice->addIncoming(GetOwn(Call), Call->getParent());
    Operand = Choice;
  }
  PHINode *Origin = Builder.CreatePHI(Builder.getInt32Ty(), Calls.size());
  Builder.Insert(Only);

  SwitchInst *Back = nullptr;
  for (auto [Number, Call] : enumerate(Calls)) {
    BasicBlock *Before = Call->getParent();
    BasicBlock *After = Before->splitBasicBlock(Call);
    Call->eraseFromParent();
    Before->getTerminator()->setSuccessor(0, Shared);
    Origin->addIncoming(Builder.getInt32(Number), Before);
    if (Back)
      Back->addCase(Builder.getInt32(Number), After);
    else
      Back = Builder.CreateSwitch(Origin, After);
  }
  repairUses(F);
}

static void mergePayloads(ArrayRef<CallInst *> Calls) {
  BasicBlock &Entry = Calls[0]->getFunction()->getEntryBlock();
  Instruction *Only = Calls[0]->clone();
  Only->insertBefore(Entry.getFirstNonPHIOrDbgOrAlloca());
  for (CallInst *Call : Calls)
    legalize::replace(*Call, Only);
}

static SmallVector<OpCode, 4> getSingleCallOps() {
  SmallVector<OpCode, 4> Codes;
  for (const OpInfo &Op : getAllOps())
    if (Op.has(OpProperty::SingleCall))
      Codes.push_back(Op.Code);
  return Codes;
}

bool legalize::mergeMeshCalls(Module &M) {
  MapVector<std::pair<Function *, OpCode>, SmallVector<CallInst *, 1>> Places;
  for (CallInst *Call : lower::findCalls(M, getSingleCallOps()))
    Places[{Call->getFunction(), *getOpCode(Call)}].push_back(Call);

  bool Changed = false;
  for (auto &[Key, Calls] : Places) {
    if (Calls.size() == 1)
      continue;
    Changed = true;
    // In the order of the code, which that of uses is not.
    Calls.clear();
    for (Instruction &I : instructions(Key.first))
      if (isOp(&I, Key.second))
        Calls.push_back(cast<CallInst>(&I));
    if (Key.second == OpCode::GetMeshPayload)
      mergePayloads(Calls);
    else if (areAlternatives(Calls))
      funnel(Calls);
    else
      report(*Calls.back(), getOpInfo(Key.second).Name +
                                " may be called in only one place\nnote: work "
                                "out its arguments first, and call it once");
  }
  return Changed;
}
