// One sweep in dominance order that folds each instruction and then looks for
// an equal one above it, so that a constant runs through a whole inlined call
// at once.
//
// Memory is told apart only by time: each write starts a new epoch, and two
// reads are equal only within one. Edges that a folded condition rules out are
// noted and not removed, which keeps the dominator tree right.
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Fold.h"
#include "DxilPasses/Optimize/Forks.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

namespace {
class ValueNumbering {
public:
  ValueNumbering(Function &F, DominatorTree &Dominators)
      : F(F), Guards(F), Dominators(Dominators),
        Query(F.getDataLayout(), nullptr, &Dominators),
        Builder(F.getContext(), ConstantFolder(),
                IRBuilderCallbackInserter(
                    [this](Instruction *I) { Built.push_back(I); })) {}

  bool run();

private:
  void visit(Instruction &I);
  void noteStore(StoreInst &Store);
  Value *findStored(const Instruction &I) const;
  Value *fold(Instruction &I, const OpInfo *Op);
  Instruction *findEqual(Instruction &I, const OpInfo *Op);
  unsigned findStartEpoch(const BasicBlock &Block);
  void useEarlierTest(BasicBlock &Block);
  void markDeadEdges(BasicBlock &Block);
  bool isDeadEdge(const BasicBlock *From, const BasicBlock *To) const {
    auto Exit = OnlyExit.find(From);
    return Exit != OnlyExit.end() && Exit->second != To;
  }
  Value *foldPhi(PHINode &Phi);
  Value *findCondition(const PHINode &Phi) const;

  Function &F;
  GuardedOperators Guards;
  DominatorTree &Dominators;
  optimize::NearForks Forks{Dominators};
  SimplifyQuery Query;
  /// What the last rewrite has inserted, still to be visited.
  SmallVector<Instruction *, 4> Built;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder;
  struct Entry {
    Instruction *I;
    /// Zero for a value that does not depend on memory.
    unsigned Epoch;
    /// The entry before it with the same hash; zero is none.
    unsigned Earlier;
  };
  static constexpr unsigned UsualSize = 512;
  SmallVector<Entry, UsualSize> Seen = {Entry()};
  DenseMap<hash_code, unsigned> Latest{UsualSize};
  /// Nothing is written between two points of one epoch.
  unsigned Epoch = 0, LastEpoch = 0;
  DenseMap<const BasicBlock *, unsigned> EpochAtEnd;
  /// The store that began each epoch, if one did.
  DenseMap<unsigned, StoreInst *> FirstStore;
  /// The block's last store, until anything could read it.
  StoreInst *Unread = nullptr;
  /// The only successor that a visited block can reach; null if it never runs.
  DenseMap<const BasicBlock *, const BasicBlock *> OnlyExit;
  bool Changed = false;
};
} // namespace

namespace {
/// Two runs of operands, one after the other, that may be swapped.
struct Symmetry {
  unsigned Start = 0, Length = 0;

  bool isInFirst(unsigned Position) const { return Position - Start < Length; }
  bool isInSecond(unsigned Position) const {
    return isInFirst(Position - Length);
  }
  unsigned swap(unsigned Position) const {
    if (isInFirst(Position))
      return Position + Length;
    return isInSecond(Position) ? Position - Length : Position;
  }
};
} // namespace

static Symmetry findSymmetry(const Instruction &I, const OpInfo *Op) {
  if (!Op)
    return {0, I.isCommutative()};
  // An op's opcode comes first.
  if (is_contained({OpCode::Dot2, OpCode::Dot3, OpCode::Dot4}, Op->Code))
    return {1, (Op->NumOperands - 1U) / 2};
  return {1, Op->has(OpProperty::Commutative)};
}

static hash_code hashValue(const Instruction &I, Symmetry Pair,
                           unsigned Epoch) {
  auto Mix = [](const void *Pointer, uint64_t Salt) {
    return densemap::detail::mix(uint64_t(uintptr_t(Pointer)) ^ Salt << 48);
  };
  const auto *Extract = dyn_cast<ExtractValueInst>(&I);
  uint64_t Hash = Mix(I.getType(), I.getOpcode()) + Epoch +
                  (Extract ? uint64_t(Extract->getIndices()[0]) << 32 : 0);
  unsigned Position = 0;
  for (const Value *Operand : I.operand_values()) {
    // Both runs are hashed as the first, and a sum has no order.
    uint64_t Part =
        Mix(Operand, Position - (Pair.isInSecond(Position) ? Pair.Length : 0));
    Hash += Part ^ Part >> 29;
    ++Position;
  }
  return size_t(Hash >> 1);
}

static bool hasSameOperands(const User &A, const User &B, Symmetry Pair) {
  return equal(A.operand_values(), B.operand_values()) ||
         all_of(seq(A.getNumOperands()), [&](unsigned I) {
           return A.getOperand(I) == B.getOperand(Pair.swap(I));
         });
}

// These three ask about binary operators first, as most of a shader is those.

/// Whether an equal instruction can stand in for \p I.
static bool isMergeable(const Instruction &I, const OpInfo *Op) {
  if (Op)
    return Op->Effects < OpEffects::Writes;
  return I.isBinaryOp() ||
         !(I.mayHaveSideEffects() || isa<AllocaInst, PHINode>(I));
}

static bool startsEpoch(const Instruction &I, const OpInfo *Op) {
  if (Op)
    return Op->Effects >= OpEffects::Writes;
  return !I.isBinaryOp() && I.mayWriteToMemory() && !I.isLifetimeStartOrEnd();
}

static bool ignoresMemory(const Instruction &I, const OpInfo *Op) {
  if (Op && Op->Effects != OpEffects::Pure) {
    // With -res-may-alias, a buffer may also be written as a UAV.
    auto Texture = optimize::findTexture(OpCall(I, *Op));
    return Texture && !Texture->IsUAV;
  }
  if (Op)
    return true;
  if (I.isBinaryOp() || !I.mayReadFromMemory())
    return true;
  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *Source = dyn_cast_or_null<GlobalVariable>(
      Load ? Load->getPointerOperand()->stripInBoundsOffsets() : nullptr);
  return Source && Source->isConstant() && !Source->isExternallyInitialized();
}

Instruction *ValueNumbering::findEqual(Instruction &I, const OpInfo *Op) {
  if (!isMergeable(I, Op))
    return nullptr;
  const auto *Call = dyn_cast<CallInst>(&I);
  bool IgnoresMemory = ignoresMemory(I, Op);
  unsigned Now = IgnoresMemory ? 0 : Epoch;
  Symmetry Pair = findSymmetry(I, Op);
  assert(Epoch && "zero is for what ignores memory");
  unsigned &Last = Latest[hashValue(I, Pair, Now)];
  // The latest is the likeliest to dominate; the limit keeps the sweep linear.
  constexpr unsigned MostTried = 8;
  BasicBlock *Block = I.getParent();
  for (unsigned At = Last, Tried = 0; At && Tried != MostTried;
       At = Seen[At].Earlier, ++Tried) {
    Instruction *Other = Seen[At].I;
    if (Seen[At].Epoch != Now ||
        !Other->isSameOperationAs(&I, Instruction::CompareIgnoringAlignment) ||
        !hasSameOperands(*Other, I, Pair))
      continue;
    BasicBlock *Theirs = Other->getParent();
    if (Theirs == Block)
      return Other;
    if (Call && Call->isConvergent())
      continue;
    if (Dominators.dominates(Theirs, Block))
      return Other;
    BasicBlock *Fork = optimize::findCommonFork(*Other, *Block);
    if (!Fork && IgnoresMemory)
      Fork = Forks.findNear(*Other, I);
    if (Fork && (IgnoresMemory || EpochAtEnd.lookup(Fork) == Now)) {
      Other->moveBefore(Fork->getTerminator()->getIterator());
      Other->applyMergedLocation(Other->getDebugLoc(), I.getDebugLoc());
      return Other;
    }
  }
  Seen.push_back({&I, Now, std::exchange(Last, Seen.size())});
  return nullptr;
}

/// The one value that reaches \p Phi by the edges that can be taken.
Value *ValueNumbering::foldPhi(PHINode &Phi) {
  Value *Only = nullptr;
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    if (Incoming == &Phi || isDeadEdge(From, Phi.getParent()))
      continue;
    if (Only && Only != Incoming)
      return nullptr;
    Only = Incoming;
  }
  return Only && Dominators.dominates(Only, &Phi) ? Only : nullptr;
}

/// The condition of a branch, if \p Phi only tells which way that went.
Value *ValueNumbering::findCondition(const PHINode &Phi) const {
  if (!Phi.getType()->isIntegerTy(1))
    return nullptr;
  BasicBlock *Fork = Dominators.getNode(Phi.getParent())->getIDom()->getBlock();
  auto *Branch = dyn_cast<BranchInst>(Fork->getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return nullptr;
  auto Agrees = [&](const Use &Incoming) {
    const auto *Flag = dyn_cast<ConstantInt>(Incoming);
    return Flag
               ? Dominators.dominates(
                     BasicBlockEdge(Fork, Branch->getSuccessor(Flag->isZero())),
                     Incoming)
               : Incoming == Branch->getCondition();
  };
  return all_of(Phi.incoming_values(), Agrees) ? Branch->getCondition()
                                               : nullptr;
}

static bool isSamePlace(const StoreInst *Store, const Instruction &Access) {
  return Store &&
         Store->getPointerOperand() == getLoadStorePointerOperand(&Access) &&
         getLoadStoreType(Store) == getLoadStoreType(&Access);
}

void ValueNumbering::noteStore(StoreInst &Store) {
  if (isSamePlace(Unread, Store)) {
    Unread->eraseFromParent();
    Changed = true;
  }
  FirstStore[Epoch] = Unread = &Store;
}

Value *ValueNumbering::findStored(const Instruction &I) const {
  const auto *Load = dyn_cast<LoadInst>(&I);
  StoreInst *Store =
      Load && Load->isSimple() ? FirstStore.lookup(Epoch) : nullptr;
  return isSamePlace(Store, I) ? Store->getValueOperand() : nullptr;
}

Value *ValueNumbering::fold(Instruction &I, const OpInfo *Op) {
  Value *Equal = nullptr;
  if (Op) {
    auto &Call = cast<CallInst>(I);
    // DXC's inliner leaves nounwind on calls, which would set equal ones apart.
    if (!Call.getAttributes().isEmpty())
      Call.removeFnAttr(Attribute::NoUnwind);
    Equal = optimize::evaluateOp(*Op, Call);
  } else if (auto *Phi = dyn_cast<PHINode>(&I)) {
    Equal = foldPhi(*Phi);
    if (!Equal)
      Equal = findCondition(*Phi);
  } else {
    Equal = findStored(I);
  }
  if (!Equal && !Op)
    Equal = foldInstruction(I, Query);
  return Equal ? Equal : optimize::combine(I, Op, Builder);
}

void ValueNumbering::visit(Instruction &I) {
  const OpInfo *Op = getOpInfo(&I);
  if (startsEpoch(I, Op))
    Epoch = ++LastEpoch;
  if (auto *Store = dyn_cast<StoreInst>(&I); Store && Store->isSimple())
    noteStore(*Store);
  else if (Unread && I.mayReadOrWriteMemory() && !findStored(I))
    Unread = nullptr;
  if (I.use_empty())
    return;
  Value *Equal = fold(I, Op);
  // Each change may take an operand one step back along a chain of any length.
  constexpr unsigned MostChanges = 4;
  for (unsigned Changes = 1; Equal == &I; ++Changes) {
    Changed = true;
    Equal = Changes == MostChanges ? nullptr : fold(I, Op);
  }
  if (!Equal) {
    Equal = findEqual(I, Op);
    if (!Equal)
      return;
    cast<Instruction>(Equal)->andIRFlags(&I);
  }
  I.replaceAllUsesWith(Equal);
  I.eraseFromParent();
  Changed = true;
  for (Instruction *New : std::exchange(Built, {}))
    visit(*New);
}

/// That of its predecessors, if all have been visited and end in the same.
unsigned ValueNumbering::findStartEpoch(const BasicBlock &Block) {
  unsigned Common = 0;
  for (const BasicBlock *From : predecessors(&Block)) {
    unsigned Theirs = EpochAtEnd.lookup(From);
    if (!Theirs || (Common && Common != Theirs))
      return ++LastEpoch;
    Common = Theirs;
  }
  return Common ? Common : ++LastEpoch;
}

/// A loop's guard, say, is often tested again before the next loop.
void ValueNumbering::useEarlierTest(BasicBlock &Block) {
  constexpr unsigned MostSteps = 8;
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      !isa<Instruction>(Branch->getCondition()) ||
      Branch->getCondition()->hasOneUse())
    return;
  const DomTreeNode *Above = Dominators[&Block]->getIDom();
  for (unsigned Steps = 0; Above && Steps != MostSteps;
       ++Steps, Above = Above->getIDom()) {
    auto *Test = dyn_cast<BranchInst>(Above->getBlock()->getTerminator());
    if (!Test || !Test->isConditional() ||
        Test->getCondition() != Branch->getCondition())
      continue;
    for (bool Holds : {true, false})
      if (BasicBlockEdge Taken(Test->getParent(), Test->getSuccessor(!Holds));
          Dominators.dominates(Taken, &Block)) {
        Branch->setCondition(ConstantInt::getBool(F.getContext(), Holds));
        Changed = true;
        return;
      }
  }
}

void ValueNumbering::markDeadEdges(BasicBlock &Block) {
  Instruction *End = Block.getTerminator();
  auto *Condition = dyn_cast_or_null<ConstantInt>(
      End->getNumSuccessors() > 1 ? End->getOperand(0) : nullptr);
  if (auto *Switch = dyn_cast<SwitchInst>(End); Switch && Condition)
    OnlyExit[&Block] = Switch->findCaseValue(Condition)->getCaseSuccessor();
  else if (Condition)
    OnlyExit[&Block] = End->getSuccessor(Condition->isZero());
}

bool ValueNumbering::run() {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (!Block->isEntryBlock() &&
        all_of(predecessors(Block), [&](const BasicBlock *From) {
          return isDeadEdge(From, Block);
        })) {
      OnlyExit[Block] = nullptr;
      continue;
    }
    Changed |=
        isa<PHINode>(Block->front()) && EliminateDuplicatePHINodes(Block);
    Epoch = findStartEpoch(*Block);
    Unread = nullptr;
    for (Instruction &I : make_early_inc_range(*Block))
      visit(Guards.reveal(I));
    EpochAtEnd[Block] = Epoch;
    useEarlierTest(*Block);
    markDeadEdges(*Block);
  }
  return Changed;
}

bool optimize::numberValues(Function &F, DominatorTree &Dominators) {
  return ValueNumbering(F, Dominators).run();
}
