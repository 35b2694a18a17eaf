#include "DxilAnalysis/Frontiers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace dxc;

Frontiers::Frontiers(const DominatorTree &Tree) {
  Function &F = *Tree.getRoot()->getParent();
  Lists.resize(F.getMaxBlockNumber());
  for (BasicBlock &Join : F)
    for (BasicBlock *From : predecessors(&Join))
      for (const DomTreeNode *Node = Tree[From];
           Node && Node != Tree[&Join]->getIDom(); Node = Node->getIDom()) {
        auto &List = Lists[Node->getBlock()->getNumber()];
        if (!List.empty() && List.back() == &Join)
          break;
        List.push_back(&Join);
      }
}

SmallVector<BasicBlock *, 4>
Frontiers::findJoins(SmallVector<BasicBlock *, 4> Writers,
                     function_ref<bool(BasicBlock *)> IsWanted) const {
  SmallSetVector<BasicBlock *, 4> Joins;
  while (!Writers.empty())
    for (BasicBlock *Join : Lists[Writers.pop_back_val()->getNumber()])
      if ((!IsWanted || IsWanted(Join)) && Joins.insert(Join))
        Writers.push_back(Join);
  return Joins.takeVector();
}
