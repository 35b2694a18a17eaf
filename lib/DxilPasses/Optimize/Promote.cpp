// Each load asks for the nearest store or join that dominates it, and a join
// gets its phi only when it is asked. So no phi is dead, though nothing works
// out where a variable is live.
#include "DxilPasses/Optimize/Promote.h"
#include "DxilAnalysis/Frontiers.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Local.h"

#include <deque>

using namespace llvm;
using namespace dxc;

namespace {
/// A block that gives a variable a new value.
struct Definition {
  const DomTreeNode *Node;
  StoreInst *LastStore = nullptr;
  bool IsJoin = false;
  PHINode *Phi = nullptr;
};

/// A scalar, or an element of an array.
struct Variable {
  Type *T;
  TinyPtrVector<DbgVariableRecord *> Declarations;
  /// In the order of a walk down the dominator tree.
  SmallVector<Definition, 2> Definitions;
  /// From each of these numbers of that walk on, the nearest definition above.
  SmallVector<std::pair<unsigned, Definition *>, 0> Ranges;
  /// The block of a store that comes before all other accesses, if one does.
  /// Outside it there is no value to keep.
  const BasicBlock *Scope = nullptr;
  bool IsAccessed = false;
  /// The last store that the walk has passed.
  StoreInst *Latest = nullptr;
};

/// All that uses a local variable.
struct Uses {
  /// Each with its offset in bytes.
  SmallVector<std::pair<Instruction *, int64_t>, 8> Accesses;
  /// Addresses and lifetime markers, each after what it uses.
  SmallVector<Instruction *, 8> Others;
};

class Promoter {
public:
  explicit Promoter(Function &F) : F(F) {}

  void add(AllocaInst &Local, Type *Element, const Uses &Found);
  bool run();

private:
  void findStores();
  void findRanges(Variable &V);
  Definition *findAbove(Variable &V, const DomTreeNode *Node);
  PHINode *getPhi(Variable &V, Definition &Join);
  Value *getAtStart(Variable &V, const DomTreeNode *Node);
  Value *getAtEnd(Variable &V, const DomTreeNode *Node);
  void replaceLoads();
  void fillPhis();
  void simplifyPhis();

  Function &F;
  DominatorTree Tree;
  std::optional<Frontiers> Meetings;
  std::deque<Variable> Variables;
  DenseMap<const Instruction *, Variable *> Accessed;
  /// The accesses that can run, in the order of a walk down the tree.
  SmallVector<std::pair<Instruction *, Variable *>, 64> Ordered;
  SmallVector<std::pair<PHINode *, Variable *>, 16> Phis;
  /// Each after what it uses.
  SmallVector<Instruction *, 64> Dead;
};
} // namespace

/// Nothing unless each access is of one whole \p Element, at a constant place.
static std::optional<Uses> findUses(const AllocaInst &Local, Type *Element) {
  const DataLayout &Layout = Local.getDataLayout();
  if (Local.isArrayAllocation() || Element->isAggregateType())
    return std::nullopt;
  auto Step = int64_t(Layout.getTypeAllocSize(Element));
  auto Size = int64_t(Layout.getTypeAllocSize(Local.getAllocatedType()));
  Uses Found;
  SmallVector<std::pair<const Value *, int64_t>, 8> Pointers = {{&Local, 0}};
  while (!Pointers.empty()) {
    auto [Pointer, Offset] = Pointers.pop_back_val();
    for (const Use &U : Pointer->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<LoadInst>(I) || (isa<StoreInst>(I) && U.getOperandNo() == 1)) {
        bool IsElement =
            Offset == 0 ? Step <= Size
                        : Offset > 0 && Offset < Size && Offset % Step == 0;
        if (getLoadStoreType(I) != Element || I->isVolatile() || !IsElement)
          return std::nullopt;
        Found.Accesses.emplace_back(I, Offset);
        continue;
      }
      APInt More(Layout.getIndexTypeSizeInBits(Local.getType()), 0);
      if (auto *Address = dyn_cast<GEPOperator>(I);
          Address && Address->accumulateConstantOffset(Layout, More))
        Pointers.emplace_back(I, Offset + More.getSExtValue());
      else if (!I->isLifetimeStartOrEnd())
        return std::nullopt;
      Found.Others.push_back(I);
    }
  }
  return Found;
}

bool dxc::isPlainScalar(const AllocaInst &Local) {
  return findUses(Local, Local.getAllocatedType()).has_value();
}

void Promoter::add(AllocaInst &Local, Type *Element, const Uses &Found) {
  Dead.push_back(&Local);
  append_range(Dead, Found.Others);
  SmallDenseMap<int64_t, Variable *, 4> ByOffset;
  for (auto [Access, Offset] : Found.Accesses) {
    Variable *&V = ByOffset[Offset];
    if (!V)
      V = &Variables.emplace_back(Variable{Element, findDVRDeclares(&Local)});
    Accessed[Access] = V;
    Dead.push_back(Access);
  }
}

void Promoter::findStores() {
  for (const DomTreeNode *Node : depth_first(Tree.getRootNode()))
    for (Instruction &I : *Node->getBlock()) {
      Variable *V = isa<LoadInst, StoreInst>(I) ? Accessed.lookup(&I) : nullptr;
      if (!V)
        continue;
      Ordered.emplace_back(&I, V);
      if (!std::exchange(V->IsAccessed, true) && isa<StoreInst>(I))
        V->Scope = I.getParent();
      else if (V->Scope && !Tree.dominates(V->Scope, I.getParent()))
        V->Scope = nullptr;
      if (!isa<StoreInst>(I))
        continue;
      if (V->Definitions.empty() || V->Definitions.back().Node != Node)
        V->Definitions.push_back({Node});
      V->Definitions.back().LastStore = cast<StoreInst>(&I);
    }
}

void Promoter::findRanges(Variable &V) {
  if (!Meetings)
    Meetings.emplace(F, Tree);
  SmallDenseMap<BasicBlock *, size_t, 4> Known;
  SmallVector<BasicBlock *, 4> Writers;
  for (auto [Index, Store] : enumerate(V.Definitions))
    Known[Writers.emplace_back(Store.Node->getBlock())] = Index;
  for (BasicBlock *Join : Meetings->findJoins(Writers, V.Scope)) {
    auto [Place, IsNew] = Known.try_emplace(Join, V.Definitions.size());
    if (IsNew)
      V.Definitions.push_back({Tree[Join]});
    V.Definitions[Place->second].IsJoin = true;
  }
  sort(V.Definitions, [](const Definition &A, const Definition &B) {
    return A.Node->getDFSNumIn() < B.Node->getDFSNumIn();
  });

  SmallVector<Definition *, 8> Open = {nullptr};
  auto CloseBefore = [&](unsigned Number) {
    while (Open.back() && Open.back()->Node->getDFSNumOut() < Number) {
      unsigned End = Open.pop_back_val()->Node->getDFSNumOut();
      V.Ranges.emplace_back(End, Open.back());
    }
  };
  V.Ranges.emplace_back(0, nullptr);
  for (Definition &Next : V.Definitions) {
    CloseBefore(Next.Node->getDFSNumIn());
    V.Ranges.emplace_back(Next.Node->getDFSNumIn(), Open.emplace_back(&Next));
  }
  CloseBefore(UINT_MAX);
}

/// The nearest definition that dominates \p Node or is in it, if any.
Definition *Promoter::findAbove(Variable &V, const DomTreeNode *Node) {
  if (!Node)
    return nullptr;
  if (V.Ranges.empty())
    findRanges(V);
  auto *After = partition_point(V.Ranges, [&](const auto &Range) {
    return Range.first <= Node->getDFSNumIn();
  });
  return std::prev(After)->second;
}

PHINode *Promoter::getPhi(Variable &V, Definition &Join) {
  assert(Join.IsJoin);
  if (!Join.Phi) {
    BasicBlock *Block = Join.Node->getBlock();
    Join.Phi = PHINode::Create(V.T, 2, "", Block->begin());
    Phis.emplace_back(Join.Phi, &V);
  }
  return Join.Phi;
}

Value *Promoter::getAtEnd(Variable &V, const DomTreeNode *Node) {
  Definition *Above = findAbove(V, Node);
  if (!Above)
    return UndefValue::get(V.T);
  return Above->LastStore ? Above->LastStore->getValueOperand()
                          : getPhi(V, *Above);
}

Value *Promoter::getAtStart(Variable &V, const DomTreeNode *Node) {
  Definition *Above = findAbove(V, Node);
  if (Above && Above->Node == Node && Above->IsJoin)
    return getPhi(V, *Above);
  return getAtEnd(V, Node->getIDom());
}

/// In this order a stored value is final by the time that a load takes it.
void Promoter::replaceLoads() {
  for (auto [Access, V] : Ordered) {
    BasicBlock *Block = Access->getParent();
    if (auto *Store = dyn_cast<StoreInst>(Access))
      V->Latest = Store;
    else if (V->Latest && V->Latest->getParent() == Block)
      Access->replaceAllUsesWith(V->Latest->getValueOperand());
    else
      Access->replaceAllUsesWith(getAtStart(*V, Tree[Block]));
  }
}

void Promoter::fillPhis() {
  // Filling one may ask for more.
  for (size_t Next = 0; Next != Phis.size(); ++Next) {
    auto [Phi, V] = Phis[Next];
    // The list of predecessors starts with the latest.
    SmallVector<BasicBlock *, 4> Sources(predecessors(Phi->getParent()));
    for (BasicBlock *From : reverse(Sources))
      Phi->addIncoming(getAtEnd(*V, Tree[From]), From);
  }
}

/// Such as those that choose between one value and none.
void Promoter::simplifyPhis() {
  SimplifyQuery Query(F.getDataLayout(), nullptr, &Tree);
  SmallPtrSet<User *, 16> Ours(from_range, make_first_range(Phis));
  SmallSetVector<PHINode *, 16> Pending(from_range, make_first_range(Phis));
  while (!Pending.empty()) {
    PHINode *Phi = Pending.pop_back_val();
    Value *Simpler = simplifyInstruction(Phi, Query);
    if (!Simpler)
      continue;
    Ours.erase(Phi);
    for (User *U : Phi->users())
      if (Ours.contains(U))
        Pending.insert(cast<PHINode>(U));
    Phi->replaceAllUsesWith(Simpler);
    Phi->eraseFromParent();
  }
}

/// Tells debuggers of each value that a variable takes.
template <typename Setter>
static void describeValue(const Variable &V, Setter *Value) {
  for (DbgVariableRecord *Declaration : V.Declarations) {
    DIBuilder Builder(*Value->getModule(), /*AllowUnresolved=*/false);
    ConvertDebugDeclareToDebugValue(Declaration, Value, Builder);
  }
}

bool Promoter::run() {
  if (Dead.empty())
    return false;
  Tree.recalculate(F);
  Tree.updateDFSNumbers();
  findStores();
  replaceLoads();
  fillPhis();
  for (auto [Access, V] : Ordered)
    if (auto *Store = dyn_cast<StoreInst>(Access))
      describeValue(*V, Store);
  for (auto [Phi, V] : Phis)
    describeValue(*V, Phi);

  for (Instruction *I : reverse(Dead)) {
    for (DbgVariableRecord *Declaration : findDVRDeclares(I))
      Declaration->eraseFromParent();
    // A load that cannot run.
    if (!I->use_empty())
      I->replaceAllUsesWith(UndefValue::get(I->getType()));
    I->eraseFromParent();
  }
  simplifyPhis();
  return true;
}

bool dxc::promoteVariables(Function &F, Promoted Which) {
  Promoter Locals(F);
  for (Instruction &I : F.front()) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!Local)
      continue;
    Type *Element = Local->getAllocatedType();
    // SROA knows how to describe the pieces of a variable.
    if (Which == Promoted::ScalarsAndArrays && !Local->isUsedByMetadata())
      while (Element->isArrayTy())
        Element = Element->getArrayElementType();
    if (std::optional<Uses> Found = findUses(*Local, Element))
      Locals.add(*Local, Element, *Found);
  }
  return Locals.run();
}
