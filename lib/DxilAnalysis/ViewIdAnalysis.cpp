// Computes ViewIdState. Each value, block and variable is a node of one graph,
// so the inputs behind all outputs are found in a single pass over it.
#include "DXIL/ViewIdState.h"
#include "DxilAnalysis/Frontiers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace dxc;

namespace {
struct Sources {
  /// The components read, by SignatureKind.
  std::array<ComponentSet, 3> Components;
  bool ViewId = false;

  void merge(const Sources &Other) {
    for (auto [Mine, Theirs] : zip(Components, Other.Components))
      Mine |= Theirs;
    ViewId |= Other.ViewId;
  }
};

struct Node {
  static constexpr unsigned Unseen = 0, Solved = UINT_MAX;

  SmallVector<Node *, 6> DependsOn;
  Sources Found;
  /// While its cycle is open, its place among the open nodes, from 1.
  unsigned Place = Unseen;
};

class DependenceGraph {
public:
  explicit DependenceGraph(const EntryPoint &Entry);

  /// Each store of an output, with all that it depends on.
  struct Output {
    SignatureAccess Access;
    Node *Value;
  };
  SmallVector<Output, 32> Outputs;

private:
  /// A block stands for the branches that decide whether it runs, and a
  /// function for its results.
  Node *getNode(const Value *V);
  Node *getMemoryNode(const Value *Variable);
  void addFunction(Function &F);
  void addControlDependences(Function &F);
  void addInstruction(Instruction &I, Node *OfBlock);
  bool addCall(const CallInst &Call, Node &N);
  void addConstantChoices(PHINode &Phi);
  void addMemory(Node *Reader, const Value *Pointer);
  void solve();

  const EntryPoint &Entry;
  SmallSetVector<Function *, 4> Functions;
  SpecificBumpPtrAllocator<Node> Nodes;
  /// Of the function being added, once a phi has needed it.
  std::optional<DominatorTree> Dominators;
  /// Counting the instructions would take longer than growing now and then.
  static constexpr unsigned UsualSize = 700;
  DenseMap<const Value *, Node *> ValueNodes{UsualSize}, MemoryNodes;
};
} // namespace

static ComponentSet getComponents(const SignatureAccess &Access,
                                  const Signatures &IO) {
  const SignatureElement &E = IO[Access.Kind][Access.Element];
  ComponentSet Set;
  if (E.isAllocated() && Access.Column < E.Columns)
    for (uint32_t Row = 0; Row != E.Rows; ++Row)
      if (Access.Row.value_or(Row) == Row)
        Set.set(4 * (E.StartRow + Row) + E.StartColumn + Access.Column);
  return Set;
}

DependenceGraph::DependenceGraph(const EntryPoint &Entry) : Entry(Entry) {
  Functions.insert(Entry.Function);
  if (Entry.PatchConstantFunction)
    Functions.insert(Entry.PatchConstantFunction);
  for (size_t I = 0; I != Functions.size(); ++I)
    if (!Functions[I]->isDeclaration())
      addFunction(*Functions[I]);
  solve();
}

Node *DependenceGraph::getNode(const Value *V) {
  Node *&N = ValueNodes[V];
  if (!N)
    N = new (Nodes.Allocate()) Node;
  return N;
}

void DependenceGraph::addFunction(Function &F) {
  Dominators.reset();
  if (F.size() > 1)
    addControlDependences(F);
  for (BasicBlock &Block : F) {
    Node *OfBlock = getNode(&Block);
    for (Instruction &I : reverse(Block))
      addInstruction(I, OfBlock);
  }
}

void DependenceGraph::addControlDependences(Function &F) {
  PostDomTreeBase<BasicBlock> Tree;
  Tree.recalculate(F);
  PostFrontiers Deciding(F, Tree);
  for (BasicBlock &Block : F)
    for (BasicBlock *Branch : Deciding.get(&Block))
      getNode(&Block)->DependsOn.push_back(getNode(Branch->getTerminator()));
}

/// Whether \p Operand matters only through \p User, and so can share its node.
static bool isPartOf(const Value *Operand, const Instruction &User) {
  const auto *I = dyn_cast<Instruction>(Operand);
  return I && I->hasOneUse() && I->getParent() == User.getParent() &&
         !isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
}

/// Notes what \p Call reads or writes. False if its operands do not count.
bool DependenceGraph::addCall(const CallInst &Call, Node &N) {
  std::optional<SignatureAccess> Access =
      getSignatureAccess(Call, Entry.IO, Entry.Kind);
  if (Access && Access->Stored) {
    // Which row or vertex is written does not count.
    N.DependsOn.push_back(getNode(Access->Stored));
    Outputs.push_back({*Access, &N});
    return false;
  }
  if (Access)
    N.Found.Components[Access->Kind] |= getComponents(*Access, Entry.IO);
  N.Found.ViewId |= isOp(&Call, OpCode::ViewID);
  return true;
}

void DependenceGraph::addInstruction(Instruction &I, Node *OfBlock) {
  Node *N = getNode(&I);
  if (N->DependsOn.empty())
    N->DependsOn.push_back(OfBlock);
  if (auto *Call = dyn_cast<CallInst>(&I); Call && !addCall(*Call, *N))
    return;

  for (Value *Operand : I.operands()) {
    if (!isa<Instruction>(Operand)) {
      auto *Callee = dyn_cast<Function>(Operand);
      if (!Callee || Callee->isDeclaration())
        continue;
      Functions.insert(Callee);
    }
    if (!isPartOf(Operand, I) || !ValueNodes.try_emplace(Operand, N).second)
      N->DependsOn.push_back(getNode(Operand));
  }
  if (isa<ReturnInst>(I))
    getNode(I.getFunction())->DependsOn.push_back(N);
  else if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    addMemory(N, I.getOperand(0));
  else if (auto *Phi = dyn_cast<PHINode>(&I))
    addConstantChoices(*Phi);
}

/// A constant has no block to depend on. It counts as assigned in the highest
/// dominator of its edge from which no other value reaches \p Phi; of two
/// constants, the first gets their common dominators.
void DependenceGraph::addConstantChoices(PHINode &Phi) {
  if (none_of(Phi.incoming_values(), IsaPred<Constant>))
    return;
  if (!Dominators)
    Dominators.emplace(*Phi.getFunction());
  SmallVector<std::pair<DomTreeNode *, Value *>, 4> Edges;
  for (auto [Block, V] : zip(Phi.blocks(), Phi.incoming_values()))
    if (DomTreeNode *From = Dominators->getNode(Block))
      Edges.emplace_back(From, V);
  if (Edges.empty())
    return;
  SmallDenseMap<DomTreeNode *, Value *, 16> Owners(Edges.begin(), Edges.end());
  // All ways meet here, so the value that has it has all that is above.
  DomTreeNode *Top = Dominators->getNode(Phi.getParent())->getIDom();

  for (auto [N, V] : Edges) {
    auto *Definition = dyn_cast<Instruction>(V);
    while (N != Top &&
           (!Definition || N->getBlock() != Definition->getParent())) {
      N = N->getIDom();
      auto [Claim, IsFirst] = Owners.try_emplace(N, V);
      if (IsFirst)
        continue;
      Value *&Owner = Claim->second;
      bool AreBothConstant =
          isa_and_nonnull<Constant>(Owner) && isa<Constant>(V);
      if (Owner != V && !AreBothConstant)
        Owner = nullptr;
      break;
    }
  }
  for (auto [N, V] : Edges) {
    if (!isa<Constant>(V))
      continue;
    if (Owners.lookup(N) == V) {
      while (N != Top && Owners.lookup(N->getIDom()) == V)
        N = N->getIDom();
      if (N == Top)
        N = Dominators->getRootNode();
    }
    getNode(&Phi)->DependsOn.push_back(getNode(N->getBlock()));
  }
}

void DependenceGraph::addMemory(Node *Reader, const Value *Pointer) {
  SmallSetVector<const Value *, 4> Pointers;
  Pointers.insert(Pointer);
  for (size_t I = 0; I != Pointers.size(); ++I) {
    const Value *V = Pointers[I];
    if (isa<GEPOperator, BitCastOperator, AddrSpaceCastOperator>(V))
      Pointers.insert(cast<User>(V)->getOperand(0));
    else if (isa<PHINode, SelectInst>(V))
      Pointers.insert_range(
          drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)));
    else
      Reader->DependsOn.push_back(getMemoryNode(V));
  }
}

/// A variable depends on every store into any part of it.
Node *DependenceGraph::getMemoryNode(const Value *Variable) {
  Node *&N = MemoryNodes[Variable];
  if (N)
    return N;
  N = new (Nodes.Allocate()) Node;
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(Variable);
  for (size_t I = 0; I != Derived.size(); ++I) {
    const Value *V = Derived[I];
    if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(V))
      N->DependsOn.push_back(getNode(V));
    else if (!isa<LoadInst>(V) && V->hasUseList())
      Derived.insert_range(V->users());
  }
  return N;
}

/// A depth-first search. The nodes of a cycle all have the same sources, which
/// gather in the first that was entered. LLVM's scc_iterator would take twice
/// as long, since it keeps its numbers in a map.
void DependenceGraph::solve() {
  struct Visit {
    Node *At;
    ArrayRef<Node *> Left;
    /// The lowest place of an open node that it reaches.
    unsigned Lowest;
  };
  Node Root;
  for (const Output &O : Outputs)
    Root.DependsOn.push_back(O.Value);
  SmallVector<Node *, 64> Open;
  SmallVector<Visit, 64> Path;
  auto Enter = [&](Node *N) {
    Open.push_back(N);
    N->Place = Open.size();
    Path.push_back({N, N->DependsOn, N->Place});
  };
  auto Absorb = [&](const Node &Dependence, unsigned Lowest) {
    Path.back().At->Found.merge(Dependence.Found);
    Path.back().Lowest = std::min(Path.back().Lowest, Lowest);
  };

  for (Enter(&Root); Path.size() > 1 || !Path.back().Left.empty();) {
    if (!Path.back().Left.empty()) {
      Node *Next = Path.back().Left.consume_front();
      if (Next->Place == Node::Unseen)
        Enter(Next);
      else
        Absorb(*Next, Next->Place);
      continue;
    }
    Visit Done = Path.pop_back_val();
    Absorb(*Done.At, Done.Lowest);
    if (Done.Lowest != Done.At->Place)
      continue;
    while (Open.size() >= Done.Lowest) {
      Node *Member = Open.pop_back_val();
      Member->Found = Done.At->Found;
      Member->Place = Node::Solved;
    }
  }
}

static void record(DependencyTable &Table, const ComponentSet &Written,
                   const ComponentSet &Read, bool ViewId) {
  if (ViewId)
    Table.DependOnViewId |= Written;
  for (unsigned Input = 0; Input != Table.Inputs; ++Input)
    if (Read[Input])
      Table.Affected[Input] |= Written;
}

ViewIdState ViewIdState::compute(const ShaderInfo &Info) {
  const EntryPoint &Entry = Info.Main;
  ViewIdState State(Entry);
  if (Entry.IO[OutputSignature].empty() && Entry.IO[PatchSignature].empty())
    return State;

  DependenceGraph Graph(Entry);
  for (const auto &[Access, Value] : Graph.Outputs) {
    unsigned Stream = Entry.IO[Access.Kind][Access.Element].Stream;
    if (Access.Kind != OutputSignature || Stream >= State.Streams.size())
      continue;
    ComponentSet Written = getComponents(Access, Entry.IO);
    const Sources &From = Value->Found;
    record(State.Streams[Stream], Written, From.Components[InputSignature],
           From.ViewId);
    if (Entry.Kind == Stage::Domain)
      record(*State.Patch, Written, From.Components[PatchSignature], false);
  }

  // Patch constants also depend on what the control points that they read do.
  const DependencyTable &Points = State.Streams[0];
  for (const auto &[Access, Value] : Graph.Outputs) {
    if (Access.Kind != PatchSignature || !State.Patch)
      continue;
    const Sources &From = Value->Found;
    const ComponentSet &PointsRead = From.Components[OutputSignature];
    ComponentSet Read = From.Components[InputSignature];
    for (unsigned Input = 0; Input != Points.Inputs; ++Input)
      Read[Input] = Read[Input] || (Points.Affected[Input] & PointsRead).any();
    record(*State.Patch, getComponents(Access, Entry.IO), Read,
           From.ViewId || (Points.DependOnViewId & PointsRead).any());
  }
  return State;
}
