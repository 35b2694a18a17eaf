// Fast math, regrouped where that saves work. It goes a block at a time, so no
// work moves into a loop or a branch.
#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;
using namespace dxc::optimize;

using PinTest = function_ref<bool(const Instruction &)>;

namespace {
/// Puts off a multiplication that several values share: dot(V * S, W) is
/// dot(V, W) * S. Negating counts as multiplying by -1.
class FactorMover {
public:
  /// Each of \p Seeds is a value times \p Factor, which is null for -1.
  FactorMover(Value *Factor, ArrayRef<Instruction *> Seeds)
      : Factor(Factor), Seeds(Seeds) {}

  /// True if it saves work.
  bool plan();
  ArrayRef<Instruction *> getMoved() const { return Moved; }
  void apply();

private:
  bool isScaled(const Value *V) const { return Scaled.contains(V); }
  bool passesFactorOn(const Instruction &I) const;
  bool costsMultiplication(const Value &V) const;
  bool findScaled();
  void prune();

  Value *Factor;
  ArrayRef<Instruction *> Seeds;
  /// What is to be computed without the factor, operands first; Scaled also has
  /// the seeds.
  SmallVector<Instruction *, 16> Moved;
  SmallPtrSet<const Value *, 16> Scaled;
};
} // namespace

/// Whether \p I has the factor exactly once in each of its terms.
bool FactorMover::passesFactorOn(const Instruction &I) const {
  auto Has = [&](unsigned N) { return isScaled(I.getOperand(N)); };
  if (isa<BinaryOperator>(I) && !mayRegroup(&I))
    return false;
  switch (I.getOpcode()) {
  case Instruction::FMul:
    return Has(0) != Has(1);
  case Instruction::FDiv:
    return Has(0) && !Has(1);
  case Instruction::FAdd:
  case Instruction::FSub:
    return Has(0) && Has(1);
  default:
    break;
  }
  std::optional<OpCall> Call = OpCall::match(&I);
  if (!Call || isPrecise(I) ||
      !is_contained({OpCode::FMad, OpCode::Dot2, OpCode::Dot3, OpCode::Dot4},
                    Call->code()))
    return false;
  ArrayRef<Use> Inputs = Call->operands();
  size_t Half = Inputs.size() / 2;
  if (Call->code() == OpCode::FMad && !isScaled(Inputs.back()))
    return false;
  return all_of(seq(Half), [&](size_t N) {
    return isScaled(Inputs[N]) != isScaled(Inputs[Half + N]);
  });
}

/// Whether the user of \p U can do with its negative at no cost.
static bool takesSign(const Use &U) {
  const auto &I = *cast<Instruction>(U.getUser());
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return true;
  case Instruction::FSub:
    return U.getOperandNo() == 1;
  case Instruction::FMul:
  case Instruction::FCmp:
    return isa<ConstantFP>(I.getOperand(1));
  default:
    return false;
  }
}

/// Whether it takes an instruction to give \p V its factor.
bool FactorMover::costsMultiplication(const Value &V) const {
  return any_of(V.uses(), [&](const Use &U) {
    return !isScaled(U.getUser()) && (Factor || !takesSign(U));
  });
}

/// False if the factor gets into one term twice.
bool FactorMover::findScaled() {
  // The limits keep the time linear.
  constexpr unsigned MostPerSeed = 8, MostUses = 16;
  Scaled.insert_range(Seeds);
  auto AddUsers = [&](Instruction *I) {
    if (I->hasNUsesOrMore(MostUses))
      return;
    for (User *U : I->users())
      if (auto *User = cast<Instruction>(U);
          User->getParent() == I->getParent() && !isScaled(User) &&
          Moved.size() < MostPerSeed * Seeds.size() && passesFactorOn(*User)) {
        Scaled.insert(User);
        Moved.push_back(User);
      }
  };
  for_each(Seeds, AddUsers);
  for (size_t Next = 0; Next != Moved.size(); ++Next)
    AddUsers(Moved[Next]);
  auto HasScaledOperand = [&](const Instruction *I) {
    return any_of(I->operand_values(),
                  [&](const Value *V) { return isScaled(V); });
  };
  return none_of(Seeds, HasScaledOperand) &&
         all_of(Moved,
                [&](const Instruction *I) { return passesFactorOn(*I); });
}

/// Takes back each last step that does not pay by itself.
void FactorMover::prune() {
  for (Instruction *I : reverse(Moved)) {
    if (any_of(I->users(), [&](const User *U) { return isScaled(U); }))
      continue;
    auto CountCosts = [&] {
      return count_if(I->operand_values(), [&](const Value *V) {
        return isScaled(V) && costsMultiplication(*V);
      });
    };
    auto With = CountCosts() + costsMultiplication(*I);
    Scaled.erase(I);
    if (CountCosts() > With)
      Scaled.insert(I);
  }
  erase_if(Moved, [&](const Instruction *I) { return !isScaled(I); });
}

bool FactorMover::plan() {
  if (!findScaled())
    return false;
  prune();
  int Saved = 0;
  for (const Instruction *Seed : Seeds)
    Saved += !costsMultiplication(*Seed);
  for (const Instruction *I : Moved)
    Saved -= costsMultiplication(*I);
  return !Moved.empty() && Saved > 0;
}

void FactorMover::apply() {
  SmallDenseMap<Value *, Value *, 16> Bare;
  for (Instruction *Seed : Seeds)
    Bare[Seed] = Seed->getOperand(!Factor || Seed->getOperand(0) == Factor);
  for (Instruction *I : Moved) {
    Instruction *Copy = I->clone();
    Copy->insertBefore(I->getIterator());
    for (Use &Operand : Copy->operands())
      if (Value *New = Bare.lookup(Operand))
        Operand = New;
    Bare[I] = Copy;
  }
  for (Instruction *I : reverse(Moved)) {
    if (!I->use_empty()) {
      IRBuilder<> B(I);
      B.setFastMathFlags(getDxilFastMath());
      I->replaceAllUsesWith(
          Factor ? B.CreateFMul(Bare[I], Factor)
                 : B.CreateFSub(ConstantFP::getNegativeZero(I->getType()),
                                Bare[I]));
    }
    I->dropAllReferences();
  }
  // What is dead must not count as a use.
  for (Instruction *Seed : Seeds)
    if (Seed->use_empty())
      Seed->dropAllReferences();
}

/// A quick test of whether \p I, a value with a factor, may be needed only by
/// what can take the factor over.
static bool mayPassFactor(const Instruction &I, bool IsSign) {
  constexpr unsigned MostUses = 6;
  unsigned Uses = 0;
  for (const Use &U : I.uses()) {
    const auto &User = *cast<Instruction>(U.getUser());
    if (++Uses > MostUses || User.getParent() != I.getParent())
      return false;
    bool IsSum = User.getOpcode() == Instruction::FAdd ||
                 User.getOpcode() == Instruction::FSub;
    if (IsSign || isa<CallInst>(User))
      continue;
    if (!User.isBinaryOp() ||
        (IsSum && !isa<Instruction>(User.getOperand(!U.getOperandNo()))))
      return false;
  }
  return Uses && mayRegroup(&I);
}

static bool moveFactors(BasicBlock &Block, PinTest IsPinned,
                        SmallVectorImpl<Instruction *> &Dead) {
  SmallMapVector<Value *, SmallVector<Instruction *, 4>, 16> Groups;
  for (Instruction &I : Block) {
    // A half would overflow too soon.
    if (I.getOpcode() == Instruction::FMul && I.getType()->isFloatTy()) {
      if (I.getOperand(0) != I.getOperand(1) &&
          mayPassFactor(I, /*IsSign=*/false))
        for (Value *Factor : I.operand_values())
          if (!Factor->hasOneUse())
            Groups[Factor].push_back(&I);
    } else if (I.getOpcode() == Instruction::FSub &&
               match(I.getOperand(0), m_NegZeroFP()) &&
               mayPassFactor(I, /*IsSign=*/true)) {
      Groups[nullptr].push_back(&I);
    }
  }
  size_t DeadBefore = Dead.size();
  for (auto &[Factor, Seeds] : Groups) {
    // An earlier group may have replaced a seed, or the factor. What is
    // computed from a seed that is not pinned is not pinned either.
    size_t Fewest = Factor ? 2 : 1;
    if (Seeds.size() >= Fewest)
      erase_if(Seeds, [&, Factor = Factor](const Instruction *Seed) {
        return Seed->use_empty() || IsPinned(*Seed) ||
               (Factor && !is_contained(Seed->operand_values(), Factor));
      });
    if (Seeds.size() < Fewest)
      continue;
    FactorMover Mover(Factor, Seeds);
    if (!Mover.plan())
      continue;
    Mover.apply();
    append_range(Dead, Mover.getMoved());
    copy_if(Seeds, std::back_inserter(Dead), std::mem_fn(&Value::use_empty));
  }
  return Dead.size() != DeadBefore;
}

namespace {
/// A term that may be subtracted, or a factor that may divide.
using Leaf = PointerIntPair<Value *, 1, bool>;

/// The opcodes of one kind of tree.
struct TreeKind {
  Instruction::BinaryOps Plain, Inverse;
};

/// A sum or a product, through the parts that nothing else uses.
struct Tree {
  BinaryOperator *Root;
  TreeKind Kind;
  SmallVector<Leaf, 4> Leaves = {};
  /// The leaves that are joined directly: each such and the one after it.
  uint32_t Joined = 0;
};

/// Finds two leaves that several trees have, so that they are joined only once:
/// X * S * T and Y * S * T share S * T.
class PairSharer {
public:
  bool run(BasicBlock &Block, PinTest IsPinned);

private:
  using Pair = std::tuple<unsigned, Value *, Value *>;
  static std::optional<Pair> getPair(TreeKind Kind, Leaf A, Leaf B);
  template <typename Action> static void forEachPair(const Tree &T, Action Act);

  SmallVector<Tree, 16> Trees;
  /// The trees that have each pair.
  SmallDenseMap<Pair, unsigned, 64> Counts;
};
} // namespace

static std::optional<TreeKind> getTreeKind(const Value &V) {
  const auto *I = dyn_cast<BinaryOperator>(&V);
  if (!I)
    return std::nullopt;
  if (I->getOpcode() == Instruction::Add && I->getType()->isIntegerTy(32))
    return TreeKind{Instruction::Add, Instruction::Sub};
  if (!I->getType()->isFloatTy() || !I->hasAllowReassoc() ||
      !I->hasNoSignedZeros())
    return std::nullopt;
  switch (I->getOpcode()) {
  case Instruction::FMul:
  case Instruction::FDiv:
    return TreeKind{Instruction::FMul, Instruction::FDiv};
  case Instruction::FSub:
    if (match(I->getOperand(0), m_AnyZeroFP()))
      return std::nullopt;
    [[fallthrough]];
  case Instruction::FAdd:
    return TreeKind{Instruction::FAdd, Instruction::FSub};
  default:
    return std::nullopt;
  }
}

/// Whether \p V is only a part of the tree that uses it.
static bool isInner(const Value &V, TreeKind Kind) {
  auto IsNode = [&](const Value *Node) {
    const auto *I = dyn_cast<BinaryOperator>(Node);
    return I &&
           (I->getOpcode() == Kind.Plain || I->getOpcode() == Kind.Inverse) &&
           getTreeKind(*I);
  };
  if (!V.hasOneUse() || !IsNode(&V) || !IsNode(V.user_back()))
    return false;
  const auto &User = *cast<Instruction>(V.user_back());
  // To take a divisor apart would multiply what may overflow.
  return User.getParent() == cast<Instruction>(V).getParent() &&
         !(User.getOpcode() == Instruction::FDiv && User.getOperand(1) == &V);
}

static void addLeaves(Tree &T, BinaryOperator &Node, bool IsInverse,
                      unsigned &Room) {
  size_t First = T.Leaves.size();
  for (Use &Operand : Node.operands()) {
    bool Flips = Operand.getOperandNo() && Node.getOpcode() == T.Kind.Inverse;
    if (Room && isInner(*Operand, T.Kind))
      addLeaves(T, cast<BinaryOperator>(*Operand), IsInverse != Flips, --Room);
    else
      T.Leaves.emplace_back(Operand, IsInverse != Flips);
  }
  if (T.Leaves.size() == First + 2)
    T.Joined |= 1U << First;
}

std::optional<PairSharer::Pair> PairSharer::getPair(TreeKind Kind, Leaf A,
                                                    Leaf B) {
  // What is used once is in only one tree.
  auto IsLone = [](Leaf Each) {
    return isa<Instruction>(Each.getPointer()) &&
           Each.getPointer()->hasOneUse();
  };
  if (IsLone(A) || IsLone(B))
    return std::nullopt;
  if (A.getInt() && B.getInt() && Kind.Inverse == Instruction::FDiv)
    return std::nullopt;
  bool IsMixed = A.getInt() != B.getInt();
  if (IsMixed ? A.getInt() : std::less<>()(B.getPointer(), A.getPointer()))
    std::swap(A, B);
  return Pair(IsMixed ? Kind.Inverse : Kind.Plain, A.getPointer(),
              B.getPointer());
}

template <typename Action>
void PairSharer::forEachPair(const Tree &T, Action Act) {
  SmallVector<Pair, 32> Seen;
  for (unsigned Second : seq<unsigned>(T.Leaves.size()))
    for (unsigned First : seq(Second))
      if (auto Both = getPair(T.Kind, T.Leaves[First], T.Leaves[Second]);
          Both && !is_contained(Seen, *Both))
        Act(Seen.emplace_back(*Both), First, Second);
}

/// Builds \p T again, with two of its leaves joined first.
static void rebuild(Tree &T, unsigned First, unsigned Second) {
  IRBuilder<> B(T.Root);
  B.setFastMathFlags(getDxilFastMath());
  auto Join = [&](Leaf X, Leaf Y) {
    if (X.getInt() && !Y.getInt())
      std::swap(X, Y);
    auto Opcode = X.getInt() == Y.getInt() ? T.Kind.Plain : T.Kind.Inverse;
    return Leaf(B.CreateBinOp(Opcode, X.getPointer(), Y.getPointer()),
                X.getInt());
  };
  T.Leaves[First] = Join(T.Leaves[First], T.Leaves[Second]);
  T.Leaves.erase(T.Leaves.begin() + Second);
  auto *Start = find_if(T.Leaves, [](Leaf Each) { return !Each.getInt(); });
  std::rotate(T.Leaves.begin(), Start, Start + 1);
  Leaf Whole = T.Leaves.front();
  for (Leaf Next : drop_begin(T.Leaves))
    Whole = Join(Whole, Next);
  T.Root->replaceAllUsesWith(Whole.getPointer());
}

/// Whether no constants of \p T may overflow or underflow together.
static bool hasSafeConstants(const Tree &T) {
  SmallVector<Leaf, 2> Constants(make_filter_range(
      T.Leaves, [](Leaf Each) { return isa<Constant>(Each.getPointer()); }));
  if (Constants.size() < 2 || T.Root->getType()->isIntegerTy())
    return true;
  if (Constants.size() > 2 || Constants[0].getInt() || Constants[1].getInt())
    return false;
  auto *A = cast<Constant>(Constants[0].getPointer());
  auto *B = cast<Constant>(Constants[1].getPointer());
  return A->isNormalFP() && B->isNormalFP() &&
         ConstantFoldBinaryInstruction(T.Kind.Plain, A, B)->isNormalFP();
}

bool PairSharer::run(BasicBlock &Block, PinTest IsPinned) {
  constexpr unsigned MostInnerNodes = 6;
  SmallVector<Pair, 64> Short;
  for (Instruction &I : Block)
    if (auto Kind = I.use_empty() ? std::nullopt : getTreeKind(I);
        Kind && !isInner(I, *Kind)) {
      Tree T{cast<BinaryOperator>(&I), *Kind};
      unsigned Room = MostInnerNodes;
      addLeaves(T, *T.Root, /*IsInverse=*/false, Room);
      if (T.Leaves.size() > 2)
        Trees.push_back(std::move(T));
      else if (auto Both = getPair(T.Kind, T.Leaves[0], T.Leaves[1]))
        Short.push_back(*Both);
    }
  if (Trees.empty())
    return false;
  for (const Tree &T : Trees)
    forEachPair(T, [&](Pair Both, unsigned, unsigned) { ++Counts[Both]; });
  for (Pair Both : Short)
    if (auto Known = Counts.find(Both); Known != Counts.end())
      ++Known->second;

  bool Changed = false;
  // A tree may be a leaf of a later one, which is to see its replacement.
  for (Tree &T : reverse(Trees)) {
    // By how many share it, and then by whether it is there already.
    std::pair<unsigned, bool> Best = {1, true};
    std::pair<unsigned, unsigned> Places;
    forEachPair(T, [&](Pair Both, unsigned First, unsigned Second) {
      bool Folds =
          isa<Constant>(std::get<1>(Both)) && isa<Constant>(std::get<2>(Both));
      std::pair<unsigned, bool> Worth = {Folds ? UINT_MAX : Counts.lookup(Both),
                                         Second == First + 1 &&
                                             (T.Joined >> First & 1)};
      if (Worth > Best)
        std::tie(Best, Places) = std::pair(Worth, std::pair(First, Second));
    });
    if (Best.second || !hasSafeConstants(T) || IsPinned(*T.Root))
      continue;
    rebuild(T, Places.first, Places.second);
    Changed = true;
  }
  return Changed;
}

/// Adds to \p Roots what \p V is the sum of the squares of, if it is one.
static bool matchSquares(Value *V, SmallVectorImpl<Value *> &Roots,
                         unsigned Depth = 4) {
  Value *X = nullptr, *Y = nullptr;
  if (!Depth || !isa<BinaryOperator>(V) || !mayRegroup(V))
    return false;
  if (match(V, m_FMul(m_Value(X), m_Deferred(X)))) {
    Roots.push_back(X);
    return true;
  }
  return match(V, m_FAdd(m_Value(X), m_Value(Y))) &&
         matchSquares(X, Roots, Depth - 1) && matchSquares(Y, Roots, Depth - 1);
}

/// A dot product in \p Block that has the same terms as \p Sum, or null.
static CallInst *findEqualDot(Value *Sum, const BasicBlock &Block) {
  constexpr unsigned MostUses = 32;
  SmallVector<Value *, 8> Vector;
  if (!matchSquares(Sum, Vector) || isa<Constant>(Vector[0]) ||
      Vector[0]->hasNUsesOrMore(MostUses))
    return nullptr;
  for (User *U : Vector[0]->users()) {
    std::optional<OpCall> Dot = OpCall::match(U);
    if (!Dot || isPrecise(Dot->call()) ||
        !is_contained({OpCode::Dot2, OpCode::Dot3, OpCode::Dot4},
                      Dot->code()) ||
        Dot->call().getParent() != &Block)
      continue;
    SmallVector<Value *, 8> Inputs(Dot->operands());
    ArrayRef<Value *> Left = ArrayRef(Inputs).take_front(Inputs.size() / 2);
    if (Left == ArrayRef(Inputs).drop_front(Left.size()) &&
        std::is_permutation(Left.begin(), Left.end(), Vector.begin(),
                            Vector.end()))
      return &Dot->call();
  }
  return nullptr;
}

/// length() sums the squares that normalize() takes a dot product for.
static bool shareLengths(BasicBlock &Block, PinTest IsPinned) {
  bool Changed = false;
  for (Instruction &I : Block) {
    std::optional<OpCall> Root = OpCall::match(&I, OpCode::Sqrt);
    CallInst *Dot =
        Root && !isPrecise(I) ? findEqualDot(Root->input(), Block) : nullptr;
    if (!Dot || IsPinned(I))
      continue;
    // The dot product may come later. Value numbering merges the two.
    Root->use(OperandRole::Input) = IRBuilder<>(&I).Insert(Dot->clone());
    Changed = true;
  }
  return Changed;
}

bool optimize::regroup(Function &F, PinTest IsPinned) {
  bool Changed = false;
  // They are erased last, since IsPinned may know them by their addresses.
  SmallVector<Instruction *, 16> Dead;
  for (BasicBlock &Block : F) {
    Changed |= shareLengths(Block, IsPinned);
    Changed |= moveFactors(Block, IsPinned, Dead);
    // A temporary would have all its inline storage cleared.
    PairSharer Sharer;
    Changed |= Sharer.run(Block, IsPinned);
  }
  for (Instruction *I : Dead)
    I->eraseFromParent();
  return Changed;
}
