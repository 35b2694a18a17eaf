// A block goes into an arm of its dominator's branch if only that arm leads to
// it, and otherwise after the branch, or after the loop that it leaves. SPIR-V
// has no jump over several levels, so lanes fall out of constructs one by one,
// and a guard keeps them out of the blocks that they are not heading for.
#include "Spirv/FromDxil/Structure.h"
#include "DxilAnalysis/LoopForest.h"
#include "Support/Error.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

#include <set>

using namespace llvm;

namespace dxc::vulkan {

/// From this depth on, blocks are guarded one after another instead of nested.
constexpr unsigned MaxNestedBlocks = 48;
/// Keeps the nesting below SPIR-V's limit of 1023.
constexpr unsigned MaxLoopDepth = 256;

namespace {

using BlockRef = const BasicBlock *;
/// Where the lanes at some point may be heading.
using Targets = SmallDenseSet<BlockRef, 4>;

/// A sequence that is being built.
struct Cursor {
  Sequence &Steps;
  unsigned Depth;
  /// Where the lanes that have left the innermost loop are heading.
  Targets &Exits;
  Targets Pending = {};
  /// The positions in reverse post-order of the blocks left to place here.
  std::set<unsigned> Ready = {};
};

class Structurer {
public:
  Structurer(const Function &F, const DominatorTree &Dominators)
      : Dominators(Dominators), Loops(Dominators) {
    for (BlockRef B : ReversePostOrderTraversal<const Function *>(&F)) {
      Facts[B].Position = Order.size();
      Order.push_back(B);
    }
  }

  Expected<Structure> run();

private:
  struct BlockFacts {
    unsigned Position = 0;
    unsigned ForwardEdges = 0;
    /// How many blocks it dominates.
    unsigned Weight = 1;
    /// What goes after the block, and after the loop that it heads.
    SmallVector<BlockRef, 2> Followers, LoopFollowers;
  };

  Error analyze();
  bool fitsInArm(BlockRef From, BlockRef To) const;
  void place(BlockRef B, Cursor &At);
  void placeBlock(BlockRef B, Cursor &At);
  void placeBranch(BlockRef B, Cursor &At);
  void placeEdge(BlockRef From, BlockRef To, Cursor &At);
  void placeGuarded(BlockRef B, Cursor &At);
  void placeReady(Cursor &At);
  void makeReady(ArrayRef<BlockRef> Blocks, Cursor &At);
  void measure(const Sequence &Steps, unsigned &Next);

  const DominatorTree &Dominators;
  LoopInfo Loops;
  std::vector<BlockRef> Order;
  DenseMap<BlockRef, BlockFacts> Facts;
  Structure Result;
};

} // namespace

Error Structurer::analyze() {
  for (BlockRef B : Order) {
    if (!isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(
            B->getTerminator()))
      return makeError("DXIL has no '{0}' instruction",
                       B->getTerminator()->getOpcodeName());
    for (BlockRef Next : successors(B))
      if (Facts[Next].Position > Facts[B].Position)
        ++Facts[Next].ForwardEdges;
      else if (!Dominators.dominates(Next, B))
        return makeError("a loop has more than one entry\n"
                         "note: DXIL's control flow must be reducible");
  }
  for (BlockRef B : reverse(drop_begin(Order))) {
    BlockRef Parent = Dominators.getNode(B)->getIDom()->getBlock();
    Facts[Parent].Weight += Facts[B].Weight;
    const Loop *Left = nullptr;
    for (const Loop *L = Loops.getLoopFor(Parent); L && !L->contains(B);
         L = L->getParentLoop())
      Left = L;
    if (Left)
      Facts[Left->getHeader()].LoopFollowers.push_back(B);
    else if (Facts[B].ForwardEdges > 1)
      Facts[Parent].Followers.push_back(B);
  }
  return Error::success();
}

/// Whether only the edge from \p From enters \p To, and it leaves no loop.
bool Structurer::fitsInArm(BlockRef From, BlockRef To) const {
  const Loop *L = Loops.getLoopFor(From);
  bool StaysInTrip = !L || (L->contains(To) && To != L->getHeader());
  return Facts.at(To).ForwardEdges == 1 && StaysInTrip;
}

void Structurer::makeReady(ArrayRef<BlockRef> Blocks, Cursor &At) {
  for (BlockRef B : Blocks)
    At.Ready.insert(Facts[B].Position);
}

void Structurer::placeEdge(BlockRef From, BlockRef To, Cursor &At) {
  const Loop *L = Loops.getLoopFor(From);
  bool Leaves = L && !L->contains(To);
  At.Steps.push_back({Leaves ? Step::Break : Step::Edge, From, To});
  (Leaves ? At.Exits : At.Pending).insert(To);
  if (fitsInArm(From, To))
    makeReady(To, At);
}

void Structurer::placeBranch(BlockRef B, Cursor &At) {
  SmallSetVector<BlockRef, 2> Distinct(succ_begin(B), succ_end(B));
  if (Distinct.size() == 1)
    return placeEdge(B, Distinct.front(), At);

  SmallVector<BlockRef, 2> Successors = Distinct.takeVector();
  auto WeightOf = [&](BlockRef To) {
    return fitsInArm(B, To) ? Facts[To].Weight : 0;
  };
  sort(Successors, [&](BlockRef X, BlockRef Y) {
    return std::pair(WeightOf(X), Facts[X].Position) <
           std::pair(WeightOf(Y), Facts[Y].Position);
  });

  // Vulkan may split the lanes of a switch's arm by their selectors.
  const auto *Switch = dyn_cast<SwitchInst>(B->getTerminator());
  BlockRef Default = Switch ? Switch->getDefaultDest() : nullptr;

  Step Branch{Step::Branch, B};
  Branch.Arms.resize(Successors.size());
  for (auto [To, Arm] : zip(Successors, Branch.Arms)) {
    Cursor Inside{Arm, At.Depth + 1, At.Exits};
    placeEdge(B, To, Inside);
    // If no other arm falls through, the largest needs no nesting.
    bool IsOnlyWayOn = To == Successors.back() && At.Pending.empty();
    if (IsOnlyWayOn || To == Default || At.Depth >= MaxNestedBlocks)
      At.Ready.merge(Inside.Ready);
    placeReady(Inside);
    At.Pending.insert_range(Inside.Pending);
  }
  At.Steps.push_back(std::move(Branch));
}

void Structurer::placeBlock(BlockRef B, Cursor &At) {
  At.Steps.push_back({Step::Code, B});
  if (succ_empty(B))
    At.Steps.push_back({Step::Return, B});
  else
    placeBranch(B, At);
  makeReady(Facts[B].Followers, At);
}

void Structurer::place(BlockRef B, Cursor &At) {
  if (!Loops.isLoopHeader(B))
    return placeBlock(B, At);

  Step Repeat{Step::Loop, B};
  Cursor Inside{Repeat.Arms.emplace_back(), At.Depth + 1, At.Pending};
  placeBlock(B, Inside);
  placeReady(Inside);
  // Lanes that left an inner loop for somewhere outside this one get here.
  Inside.Pending.erase(B);
  if (!Inside.Pending.empty())
    Result.Flagged.insert(B);
  At.Pending.insert_range(Inside.Pending);
  At.Steps.push_back(std::move(Repeat));
  makeReady(Facts[B].LoopFollowers, At);
}

void Structurer::placeGuarded(BlockRef B, Cursor &At) {
  Result.Flagged.insert(B);
  Step Guard{Step::Guard, B};
  Cursor Inside{Guard.Arms.emplace_back(), At.Depth + 1, At.Exits};
  place(B, Inside);
  if (At.Depth >= MaxNestedBlocks)
    At.Ready.merge(Inside.Ready);
  placeReady(Inside);
  At.Pending.insert_range(Inside.Pending);
  At.Steps.push_back(std::move(Guard));
}

/// In reverse post-order, so each block comes after all that lead to it. It
/// needs no guard if no lane here can be heading anywhere else.
void Structurer::placeReady(Cursor &At) {
  while (!At.Ready.empty()) {
    BlockRef B = Order[At.Ready.extract(At.Ready.begin()).value()];
    At.Pending.erase(B);
    if (At.Pending.empty())
      place(B, At);
    else
      placeGuarded(B, At);
  }
}

void Structurer::measure(const Sequence &Steps, unsigned &Next) {
  for (const Step &S : Steps) {
    if (S.Kind == Step::Code)
      Result.Scopes[S.Block].Begin = Next++;
    for (const Sequence &Arm : S.Arms)
      measure(Arm, Next);
  }
  for (const Step &S : Steps)
    if (S.Kind == Step::Code)
      Result.Scopes[S.Block].End = Next;
}

Expected<Structure> Structurer::run() {
  if (Error E = analyze())
    return E;
  Targets NoExits;
  Cursor Top{Result.Body, 0, NoExits};
  makeReady(Order.front(), Top);
  placeReady(Top);
  unsigned Next = 0;
  measure(Result.Body, Next);
  assert(Next == Order.size() && "every block is placed once");
  return std::move(Result);
}

Expected<Structure> structure(Function &F) {
  DominatorTree Dominators(F);
  if (LoopForest(Dominators).getHeight() > MaxLoopDepth)
    return makeError("loops are nested more than {0} deep", MaxLoopDepth);
  return Structurer(F, Dominators).run();
}

} // namespace dxc::vulkan
