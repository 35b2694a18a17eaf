#include "DxilAnalysis/Frontiers.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace dxc;

/// A join is in the frontier of the blocks from each of its sources up the
/// tree, as far as its own dominator. Inner loops come first, and the way then
/// skips from a block of one to its header.
template <bool IsPostDominance>
FrontiersOf<IsPostDominance>::FrontiersOf(const Function &F,
                                          const TreeType &Tree)
    : Tree(Tree), Lists(F.getMaxBlockNumber()) {
  // For a block, a member of its frontier that dominates it.
  std::vector<const DomTreeNode *> Headers(Lists.size());
  auto GetHeader = [&](const DomTreeNode *Node) -> const DomTreeNode *& {
    return Headers[Node->getBlock()->getNumber()];
  };
  auto AddEdge = [&](const DomTreeNode *From, const DomTreeNode *Join) {
    for (const DomTreeNode *Node = From; Node && Node != Join->getIDom();
         Node = Node->getIDom()) {
      while (GetHeader(Node) && GetHeader(Node) != Node)
        Node = GetHeader(Node);
      auto &List = Lists[Node->getBlock()->getNumber()];
      if (!List.empty() && List.back() == Join->getBlock())
        return;
      List.push_back(Join->getBlock());
      if (Tree.dominates(Join, Node))
        GetHeader(Node) = Join;
    }
  };
  using Backwards =
      std::conditional_t<IsPostDominance, BasicBlock *, Inverse<BasicBlock *>>;
  for (const DomTreeNode *Join : post_order(Tree.getRootNode()))
    if (Join->getBlock())
      for (BasicBlock *From : children<Backwards>(Join->getBlock()))
        AddEdge(Tree[From], Join);
}

template <bool IsPostDominance>
SmallVector<BasicBlock *, 4>
FrontiersOf<IsPostDominance>::findJoins(SmallVector<BasicBlock *, 4> Writers,
                                        const BasicBlock *Scope) const {
  SmallSetVector<BasicBlock *, 4> Joins;
  while (!Writers.empty())
    for (BasicBlock *Join : get(Writers.pop_back_val()))
      if ((!Scope || Tree.properlyDominates(Scope, Join)) && Joins.insert(Join))
        Writers.push_back(Join);
  return Joins.takeVector();
}

template class dxc::FrontiersOf<false>;
template class dxc::FrontiersOf<true>;
