#include "DXIL/Names.h"
#include "DxilAnalysis/BackEdges.h"
#include "DxilAnalysis/LoopForest.h"
#include "DxilValidate/Code/CodeRules.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace dxc;

static void checkExits(Subject &S, const Function &F, const LoopForest &Loops) {
  auto GetNest = [&](const BasicBlock *Block) -> const BasicBlock * {
    const LoopForest::Node *Around = Loops.getLoopFor(Block);
    return Around ? Around->Outermost->Header : nullptr;
  };
  SmallPtrSet<const BasicBlock *, 8> CanBeLeft;
  for (const BasicBlock &Block : F)
    for (const BasicBlock *Next : successors(&Block))
      if (GetNest(&Block) != GetNest(Next))
        CanBeLeft.insert(GetNest(&Block));
  for (const BasicBlock &Block : F)
    if (GetNest(&Block) == &Block)
      S.Found.require(CanBeLeft.contains(&Block), Rule::DeadLoop,
                      *Block.getTerminator());
}

void dxc::checkLoops(Subject &S, const Function &F) {
  BackEdges Edges(F);
  if (Edges.empty())
    return;
  DominatorTree Dominators(const_cast<Function &>(F));
  if (const BasicBlock *From = Edges.findIrreducible(Dominators))
    return S.Found.add(Rule::Reducible, *From->getTerminator());
  checkExits(S, F, LoopForest(Dominators));
}

/// A depth-first search, in which a call of a function on the path closes a
/// cycle. It has its own stack, as calls may be nested to any depth.
void dxc::checkRecursion(Subject &S) {
  enum class Mark { OnPath, Done };
  DenseMap<const Function *, Mark> Marks;
  SmallVector<std::pair<const Function *, size_t>, 8> Path;
  auto Enter = [&](const Function &F) {
    auto [Known, IsNew] = Marks.try_emplace(&F, Mark::OnPath);
    if (IsNew)
      Path.emplace_back(&F, 0);
    else if (Known->second == Mark::OnPath)
      S.Found.add(Rule::NoRecursion, F, "'{0}' calls itself",
                  demangle(F.getName()));
  };
  for (const Function &Root : S.M) {
    // Only a function that is called can be in a cycle.
    if (Root.isDeclaration() || Root.use_empty())
      continue;
    for (Enter(Root); !Path.empty();) {
      auto &[F, Next] = Path.back();
      ArrayRef<const Function *> Callees = S.Reach.getCallees(*F);
      if (Next != Callees.size())
        Enter(*Callees[Next++]);
      else
        Marks[Path.pop_back_val().first] = Mark::Done;
    }
  }
}
