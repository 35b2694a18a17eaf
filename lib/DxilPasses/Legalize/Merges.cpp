// Turns phi(op(a), op(b)) into op(phi(a, b)), for values that DXIL cannot
// merge.
#include "DXIL/ImportedForm.h"
#include "DxilPasses/Legalize/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;
using legalize::isMerge;

/// The operands that \p Merge chooses from.
static auto getChoices(Instruction &Merge) {
  return drop_begin(Merge.operands(), isa<SelectInst>(Merge));
}

/// A library names a resource by loading its variable, which nothing writes.
static bool isResource(const Value *Object) {
  const auto *Variable = dyn_cast<GlobalVariable>(Object);
  return Variable && Variable->isDeclaration() &&
         Variable->getAddressSpace() == 0;
}

/// True if \p V can be computed again anywhere, given its operands.
static bool isRepeatable(const Value *V) {
  if (const auto *Load = dyn_cast<LoadInst>(V)) {
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Load->getPointerOperand(), Objects);
    return Load->isSimple() && !Load->getType()->isPointerTy() &&
           all_of(Objects, isResource);
  }
  if (const OpInfo *Op = getOpInfo(V))
    return Op->Effects == OpEffects::Pure && !Op->has(OpTrait::Convergent);
  return isa<GEPOperator, BitCastInst>(V);
}

namespace {
/// The phis and selects behind one of them, and the other values that they
/// choose from. A loop makes a cycle of these, so they are rewritten together.
struct MergeGroup {
  explicit MergeGroup(Instruction &Root);
  bool areSourcesAlike() const;
  /// A copy of the group that merges operand \p Index of the sources.
  DenseMap<Value *, Value *> mergeOperand(unsigned Index) const;

  SetVector<Instruction *> Merges;
  SetVector<Value *> Sources;
};
} // namespace

MergeGroup::MergeGroup(Instruction &Root) {
  Merges.insert(&Root);
  for (size_t Next = 0; Next < Merges.size(); ++Next)
    for (Value *Choice : getChoices(*Merges[Next]))
      if (isMerge(Choice))
        Merges.insert(cast<Instruction>(Choice));
      else if (!isa<UndefValue>(Choice))
        Sources.insert(Choice);
}

/// Whether a phi or select may choose between \p A and \p B, which are the same
/// operand of two sources.
static bool canMerge(const Use &A, const Use &B) {
  if (A.get() == B.get())
    return true;
  if (A->getType() != B->getType())
    return false;
  // What names a variable, an op or a field, or must be constant, may not
  // differ.
  if (isa<GlobalValue>(A) && isa<GlobalValue>(B))
    return false;
  unsigned Index = A.getOperandNo();
  if (std::optional<OpCall> Call = OpCall::match(A.getUser())) {
    bool IsOpcode = Index == 0;
    return !IsOpcode && !Call->describe(A).MustBeConstant &&
           !isa<ConstantAggregate, ConstantAggregateZero>(A);
  }
  const auto *Address = dyn_cast<GEPOperator>(A.getUser());
  return !Address || Index == 0 ||
         !std::next(gep_type_begin(Address), Index - 1).isStruct();
}

static bool areAlike(const Operator &A, const Operator &B) {
  if (A.getOpcode() != B.getOpcode() ||
      A.getNumOperands() != B.getNumOperands())
    return false;
  const auto *Address = dyn_cast<GEPOperator>(&A);
  if (Address && Address->getSourceElementType() !=
                     cast<GEPOperator>(B).getSourceElementType())
    return false;
  return std::equal(A.op_begin(), A.op_end(), B.op_begin(), canMerge);
}

bool MergeGroup::areSourcesAlike() const {
  if (Sources.empty() || !all_of(Sources, isRepeatable))
    return false;
  return all_of(Sources, [&](const Value *V) {
    return areAlike(*cast<Operator>(Sources[0]), *cast<Operator>(V));
  });
}

DenseMap<Value *, Value *> MergeGroup::mergeOperand(unsigned Index) const {
  DenseMap<Value *, Value *> Copies;
  for (Value *Source : Sources)
    Copies[Source] = cast<User>(Source)->getOperand(Index);
  Value *Sample = Copies[Sources[0]];
  for (Instruction *Merge : Merges) {
    Instruction *Copy = Merge->clone();
    Copy->mutateType(Sample->getType());
    Copy->insertBefore(Merge->getIterator());
    Copies[Merge] = Copy;
  }
  // Any value will do that is available everywhere.
  Value *ForUndefined =
      isa<Constant>(Sample) ? Sample : UndefValue::get(Sample->getType());
  for (Instruction *Merge : Merges)
    for (Use &Choice : getChoices(*cast<Instruction>(Copies[Merge]))) {
      Value *Copy = Copies.lookup(Choice);
      assert((Copy || isa<UndefValue>(Choice)) && "the group is not closed");
      Choice = Copy ? Copy : ForUndefined;
    }
  return Copies;
}

/// LLVM folds the address of an array's first element to the array. Spells it
/// out again where it is merged with the address of another element.
static void restoreZeroIndices(MergeGroup &Group) {
  const auto *Found = find_if(Group.Sources, IsaPred<GEPOperator>);
  if (Found == Group.Sources.end())
    return;
  auto *Sample = cast<GEPOperator>(*Found);
  Value *Base = Sample->getPointerOperand();
  if (!isa<Constant>(Base) || !Group.Sources.remove(Base))
    return;
  SmallVector<Value *, 4> Zeros;
  for (Value *Index : Sample->indices())
    Zeros.push_back(Constant::getNullValue(Index->getType()));
  Value *First = GetElementPtrInst::CreateInBounds(
      Sample->getSourceElementType(), Base, Zeros, "",
      Group.Merges[0]
          ->getFunction()
          ->getEntryBlock()
          .getFirstNonPHIOrDbgOrAlloca());
  for (Instruction *Merge : Group.Merges)
    Merge->replaceUsesOfWith(Base, First);
  Group.Sources.insert(First);
}

// Where every source is the same repeatable instruction on other operands, each
// merge becomes one more copy of it, on merges of those operands. The new
// merges may be of handles or pointers too, and are then sunk in turn.
bool legalize::sinkThroughMerge(Instruction &Root) {
  MergeGroup Group(Root);
  bool HasUndefined = any_of(Group.Merges, [](Instruction *Merge) {
    return any_of(getChoices(*Merge), IsaPred<UndefValue>);
  });
  if (Group.Sources.size() == 1 &&
      (!HasUndefined || isa<Constant>(Group.Sources[0]))) {
    for (Instruction *Merge : Group.Merges)
      Merge->replaceAllUsesWith(Group.Sources[0]);
    for (Instruction *Merge : Group.Merges)
      Merge->eraseFromParent();
    return true;
  }
  restoreZeroIndices(Group);
  if (!Group.areSourcesAlike())
    return false;

  auto *First = cast<User>(Group.Sources[0]);
  DenseMap<Instruction *, Instruction *> Repeats;
  for (Instruction *Merge : Group.Merges) {
    Instruction *Repeat = isa<Instruction>(First)
                              ? cast<Instruction>(First)->clone()
                              : cast<ConstantExpr>(First)->getAsInstruction();
    Repeat->insertBefore(*Merge->getInsertionPointAfterDef());
    Repeats[Merge] = Repeat;
  }

  SmallVector<WeakTrackingVH, 8> Added;
  for (const Use &Operand : First->operands()) {
    unsigned Index = Operand.getOperandNo();
    if (isa<Constant>(Operand) && all_of(Group.Sources, [&](Value *Source) {
          return cast<User>(Source)->getOperand(Index) == Operand;
        }))
      continue;
    DenseMap<Value *, Value *> Copies = Group.mergeOperand(Index);
    for (Instruction *Merge : Group.Merges) {
      Repeats[Merge]->setOperand(Index, Copies[Merge]);
      Added.emplace_back(Copies[Merge]);
    }
  }

  SmallVector<WeakTrackingVH, 8> MaybeDead(Group.Sources.begin(),
                                           Group.Sources.end());
  for (Instruction *Merge : Group.Merges) {
    MaybeDead.emplace_back(Repeats[Merge]);
    replace(*Merge, Repeats[Merge]);
  }
  for (Value *Merge : Added)
    if (Merge && isMerge(Merge) &&
        (!Merge->getType()->isIntegerTy() ||
         MergeGroup(*cast<Instruction>(Merge)).Sources.size() == 1))
      sinkThroughMerge(*cast<Instruction>(Merge));
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  return true;
}

/// Whether \p Access does the same at the end of each block before \p Phi's.
static bool canMoveToEdges(Instruction &Access, PHINode &Phi) {
  BasicBlock *Block = Phi.getParent();
  if (Access.getParent() != Block)
    return false;
  for (const Instruction &Before :
       make_range(Block->begin(), Access.getIterator()))
    if (Before.mayHaveSideEffects() ||
        (isa<StoreInst>(Access) && Before.mayReadFromMemory()))
      return false;
  if (isa<LoadInst>(Access))
    return true;
  auto *Stored = dyn_cast<Instruction>(Access.getOperand(0));
  bool IsKnownOnEdges =
      !Stored || Stored->getParent() != Block || isa<PHINode>(Stored);
  return IsKnownOnEdges && all_of(Phi.blocks(), [](const BasicBlock *From) {
           return From->getUniqueSuccessor();
         });
}

static void moveToEdges(Instruction &Access, PHINode &Phi) {
  SmallDenseMap<BasicBlock *, Instruction *, 4> Copies;
  for (BasicBlock *From : Phi.blocks()) {
    Instruction *&Copy = Copies[From];
    if (Copy)
      continue;
    Copy = Access.clone();
    for (Use &Operand : Copy->operands())
      Operand = Operand->DoPHITranslation(Phi.getParent(), From);
    Copy->insertBefore(From->getTerminator()->getIterator());
  }
  if (isa<StoreInst>(Access)) {
    Access.eraseFromParent();
    return;
  }
  PHINode *Loaded =
      IRBuilder<>(&Phi).CreatePHI(Access.getType(), Phi.getNumOperands());
  for (BasicBlock *From : Phi.blocks())
    Loaded->addIncoming(Copies[From], From);
  legalize::replace(Access, Loaded);
}

bool legalize::repeatAccess(PHINode &Phi) {
  auto *Access = Phi.hasOneUse() ? cast<Instruction>(Phi.user_back()) : nullptr;
  if (!Access || getLoadStorePointerOperand(Access) != &Phi ||
      !canMoveToEdges(*Access, Phi))
    return false;
  moveToEdges(*Access, Phi);
  Phi.eraseFromParent();
  return true;
}
