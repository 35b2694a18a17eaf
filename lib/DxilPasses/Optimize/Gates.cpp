#include "DxilPasses/Optimize/Gates.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

constexpr size_t EdgesOfGate = 128;

bool dxc::isCrowded(const BasicBlock *Block) {
  const auto *Phi = dyn_cast<PHINode>(&Block->front());
  return Phi && Phi->getNumIncomingValues() > 2 * EdgesOfGate;
}

/// Gives each gate a phi for the values that come through it to \p Phi.
static void splitPhi(PHINode &Phi, ArrayRef<BasicBlock *> Gates,
                     const DenseMap<BasicBlock *, size_t> &GateOfSource) {
  SmallVector<PHINode *, 16> Parts;
  for (BasicBlock *Gate : Gates)
    Parts.push_back(PHINode::Create(Phi.getType(), EdgesOfGate, "",
                                    Gate->getTerminator()->getIterator()));
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks()))
    if (auto Found = GateOfSource.find(From); Found != GateOfSource.end())
      Parts[Found->second]->addIncoming(Incoming, From);
  Phi.removeIncomingValueIf(
      [&](unsigned I) {
        return GateOfSource.contains(Phi.getIncomingBlock(I));
      },
      /*DeletePHIIfEmpty=*/false);
  for (PHINode *Part : Parts)
    Phi.addIncoming(Part, Part->getParent());
}

static SmallVector<BasicBlock *, 0> gateEdges(BasicBlock &Block,
                                              ArrayRef<BasicBlock *> Sources) {
  SmallVector<BasicBlock *, 0> Gates;
  DenseMap<BasicBlock *, size_t> GateOfSource;
  for (; Sources.size() >= EdgesOfGate;
       Sources = Sources.drop_front(EdgesOfGate)) {
    auto *Gate =
        BasicBlock::Create(Block.getContext(), "", Block.getParent(), &Block);
    BranchInst::Create(&Block, Gate);
    for (BasicBlock *From : Sources.take_front(EdgesOfGate)) {
      From->getTerminator()->replaceSuccessorWith(&Block, Gate);
      GateOfSource[From] = Gates.size();
    }
    Gates.push_back(Gate);
  }
  for (PHINode &Phi : Block.phis())
    splitPhi(Phi, Gates, GateOfSource);
  return Gates;
}

SmallVector<BasicBlock *, 0> dxc::addGates(Function &F,
                                           FunctionAnalysisManager &Analyses) {
  SmallVector<std::pair<BasicBlock *, SmallVector<BasicBlock *, 0>>, 0> Crowds;
  for (BasicBlock &Block : F) {
    if (!isCrowded(&Block))
      continue;
    // A gate for edges that close a loop might be a second way into it.
    DominatorTree &Tree = Analyses.getResult<DominatorTreeAnalysis>(F);
    SmallSetVector<BasicBlock *, 0> Sources;
    for (BasicBlock *From : cast<PHINode>(Block.front()).blocks())
      if (!Tree.dominates(&Block, From))
        Sources.insert(From);
    Crowds.emplace_back(&Block, Sources.takeVector());
  }

  SmallVector<BasicBlock *, 0> Gates;
  for (auto &[Block, Sources] : Crowds)
    append_range(Gates, gateEdges(*Block, Sources));
  if (!Gates.empty())
    Analyses.invalidate(F, PreservedAnalyses::none());
  return Gates;
}

/// Whether only the phis of \p Next, for the edge from \p Gate, need its phis.
static bool onlyPassesValuesOn(BasicBlock &Gate, const BasicBlock &Next) {
  auto IsPassedOn = [&](const Use &U) {
    const auto *User = dyn_cast<PHINode>(U.getUser());
    return User && User->getParent() == &Next &&
           User->getIncomingBlock(U) == &Gate;
  };
  return &Gate != &Next && !pred_empty(&Gate) &&
         Gate.getSingleSuccessor() == &Next &&
         Gate.getFirstNonPHIIt()->isTerminator() &&
         all_of(Gate.phis(), [&](const PHINode &Phi) {
           return all_of(Phi.uses(), IsPassedOn);
         });
}

/// Gives \p Phi the values of the edges into \p Gates, in place of theirs.
static void joinPhi(PHINode &Phi, const SetVector<BasicBlock *> &Gates) {
  for (unsigned I : seq(Phi.getNumIncomingValues())) {
    BasicBlock *Gate = Phi.getIncomingBlock(I);
    if (!Gates.contains(Gate))
      continue;
    Value *Passed = Phi.getIncomingValue(I);
    if (auto *Part = dyn_cast<PHINode>(Passed);
        Part && Part->getParent() == Gate)
      for (auto [Incoming, From] : zip(Part->incoming_values(), Part->blocks()))
        Phi.addIncoming(Incoming, From);
    else
      for (BasicBlock *From : predecessors(Gate))
        Phi.addIncoming(Passed, From);
  }
  Phi.removeIncomingValueIf(
      [&](unsigned I) { return Gates.contains(Phi.getIncomingBlock(I)); },
      /*DeletePHIIfEmpty=*/false);
}

static void removeGatesBefore(BasicBlock &Next, ArrayRef<BasicBlock *> Gates) {
  // Two edges from one block must bring the same values.
  SmallPtrSet<BasicBlock *, 16> Sources(from_range, predecessors(&Next));
  SetVector<BasicBlock *> Idle;
  for (BasicBlock *Gate : Gates)
    if (onlyPassesValuesOn(*Gate, Next) &&
        none_of(predecessors(Gate),
                [&](BasicBlock *From) { return Sources.contains(From); })) {
      Sources.insert_range(predecessors(Gate));
      Idle.insert(Gate);
    }
  for (PHINode &Phi : Next.phis())
    joinPhi(Phi, Idle);
  for (BasicBlock *Gate : Idle) {
    // Without its jump, replacing it does not search the phis again.
    Gate->getTerminator()->eraseFromParent();
    Gate->replaceAllUsesWith(&Next);
    Gate->eraseFromParent();
  }
}

void dxc::removeGates(ArrayRef<BasicBlock *> Gates) {
  // One gate may now lead to another, which then stays.
  MapVector<BasicBlock *, SmallVector<BasicBlock *, 0>> ByTarget;
  for (BasicBlock *Gate : SetVector<BasicBlock *>(from_range, Gates))
    if (BasicBlock *Next = Gate->getSingleSuccessor())
      ByTarget[Next].push_back(Gate);
  for (auto &[Next, Before] : ByTarget) {
    erase_if(Before, [&](BasicBlock *Gate) { return ByTarget.contains(Gate); });
    removeGatesBefore(*Next, Before);
  }
}
