// Inner loops are found first. Each then stands for all its blocks, as a set of
// a union-find structure does, so no block is searched twice.
#include "DxilAnalysis/LoopForest.h"

#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace dxc;

using Node = LoopForest::Node;

/// Among the loops that have been found so far.
static Node *findOutermost(Node *Inner) {
  for (; Inner->Outermost != Inner; Inner = Inner->Outermost)
    Inner->Outermost = Inner->Outermost->Outermost;
  return Inner;
}

void LoopForest::addLoop(const BasicBlock *Header, const DominatorTree &Tree) {
  SmallVector<const BasicBlock *, 8> Pending;
  for (const BasicBlock *From : predecessors(Header))
    if (Tree.isReachableFromEntry(From) && Tree.dominates(Header, From))
      Pending.push_back(From);
  if (Pending.empty())
    return;
  Node &New = Nodes.emplace_back();
  New.Header = Header;
  Innermost[Header->getNumber()] = &New;

  // Backwards from the edges that go round, until the header.
  while (!Pending.empty()) {
    const BasicBlock *Block = Pending.pop_back_val();
    if (!Tree.isReachableFromEntry(Block))
      continue;
    Node *&Own = Innermost[Block->getNumber()];
    if (!Own) {
      Own = &New;
      append_range(Pending, predecessors(Block));
    } else if (Node *Child = findOutermost(Own); Child != &New) {
      Child->Parent = Child->Outermost = &New;
      New.Height = std::max(New.Height, Child->Height + 1);
      append_range(Pending, predecessors(Child->Header));
    }
  }
  Height = std::max(Height, New.Height);
}

LoopForest::LoopForest(const DominatorTree &Tree)
    : F(*Tree.getRoot()->getParent()), Innermost(F.getMaxBlockNumber()) {
  for (const DomTreeNode *Candidate : post_order(Tree.getRootNode()))
    addLoop(Candidate->getBlock(), Tree);
  for (Node &Each : reverse(Nodes))
    Each.Outermost = Each.Outermost->Outermost;
}

LoopInfo LoopForest::getInnerLoops(unsigned MostHeight) const {
  LoopInfo Loops;
  if (Nodes.empty())
    return Loops;
  SmallDenseMap<const Node *, Loop *, 8> Made;
  SmallVector<Loop *, 4> Outermost;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    const Node *Own = getLoopFor(Block);
    if (!Own || Own->Height > MostHeight)
      continue;
    if (Own->Header == Block) {
      Loop *New = Loops.AllocateLoop();
      Made[Own] = New;
      if (Loop *Parent = Made.lookup(Own->Parent))
        Parent->addChildLoop(New);
      else
        Outermost.push_back(New);
    }
    Loops.changeLoopFor(Block, Made[Own]);
    for (Loop *Around = Made[Own]; Around; Around = Around->getParentLoop())
      Around->addBlockEntry(Block);
  }
  // LLVM keeps these last first.
  for (Loop *Each : reverse(Outermost))
    Loops.addTopLevelLoop(Each);
  return Loops;
}
