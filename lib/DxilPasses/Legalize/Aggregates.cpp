// DXIL takes apart only what an op returns, and builds no aggregate values.
#include "DxilPasses/Legalize/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>

using namespace llvm;
using namespace dxc;

static bool isOpResult(const Type *T) {
  const auto *Struct = dyn_cast<StructType>(T);
  return Struct &&
         (Struct->isLiteral() || Struct->getName().starts_with("dx.types."));
}

static bool needsSplitting(const Instruction &I) {
  if (isa<InsertValueInst>(I))
    return true;
  const auto *Extract = dyn_cast<ExtractValueInst>(&I);
  if (!Extract)
    return false;
  const Value *Whole = Extract->getAggregateOperand();
  return !isOpResult(Whole->getType()) ||
         !isa<CallInst, AtomicCmpXchgInst>(Whole);
}

namespace {
class Splitter {
public:
  explicit Splitter(Function &F) : F(F) {}
  /// Field \p Path of \p Whole, at the place where that is defined.
  Value *getField(Value *Whole, ArrayRef<unsigned> Path);
  /// The value of \p Built, by way of memory.
  Value *rebuild(InsertValueInst &Built);
  void finishPhis();

private:
  Value *makeField(Value *Whole, ArrayRef<unsigned> Path);
  void storeFields(IRBuilderBase &B, Value *Whole, Value *Slot,
                   SmallVectorImpl<unsigned> &Path);
  BasicBlock::iterator getPlaceAfter(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return I ? *I->getInsertionPointAfterDef()
             : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  }
  Value *makeSlot(Type *T) {
    return IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(T);
  }

  Function &F;
  std::map<std::pair<Value *, std::vector<unsigned>>, Value *> Fields;
  DenseMap<Value *, Value *> Spills;
  SmallVector<std::tuple<PHINode *, PHINode *, std::vector<unsigned>>, 0> Phis;
};
} // namespace

static Value *getAddress(IRBuilderBase &B, Type *Whole, Value *Pointer,
                         ArrayRef<unsigned> Path) {
  SmallVector<Value *, 4> Indices = {B.getInt32(0)};
  for (unsigned Index : Path)
    Indices.push_back(B.getInt32(Index));
  return B.CreateInBoundsGEP(Whole, Pointer, Indices);
}

Value *Splitter::getField(Value *Whole, ArrayRef<unsigned> Path) {
  if (Path.empty())
    return Whole;
  Value *&Field = Fields[{Whole, Path}];
  if (!Field)
    Field = makeField(Whole, Path);
  return Field;
}

Value *Splitter::makeField(Value *Whole, ArrayRef<unsigned> Path) {
  while (auto *Insert = dyn_cast<InsertValueInst>(Whole)) {
    ArrayRef<unsigned> Place = Insert->getIndices();
    if (Path.take_front(Place.size()) == Place)
      return getField(Insert->getInsertedValueOperand(),
                      Path.drop_front(Place.size()));
    if (Place.take_front(Path.size()) == Path)
      break;
    Whole = Insert->getAggregateOperand();
  }
  if (auto *C = dyn_cast<Constant>(Whole))
    return getField(C->getAggregateElement(Path[0]), Path.drop_front());
  if (auto *Extract = dyn_cast<ExtractValueInst>(Whole))
    return getField(
        Extract->getAggregateOperand(),
        to_vector(concat<const unsigned>(Extract->getIndices(), Path)));

  Type *T = ExtractValueInst::getIndexedType(Whole->getType(), Path);
  if (auto *Phi = dyn_cast<PHINode>(Whole)) {
    PHINode *Field = IRBuilder<>(Phi).CreatePHI(T, Phi->getNumOperands());
    Phis.emplace_back(Phi, Field, Path);
    return Field;
  }
  if (auto *Select = dyn_cast<SelectInst>(Whole)) {
    Value *IfTrue = getField(Select->getTrueValue(), Path);
    Value *IfFalse = getField(Select->getFalseValue(), Path);
    return IRBuilder<>(Select).CreateSelect(Select->getCondition(), IfTrue,
                                            IfFalse);
  }
  if (auto *Load = dyn_cast<LoadInst>(Whole)) {
    IRBuilder<> B(Load);
    return B.CreateLoad(
        T, getAddress(B, Whole->getType(), Load->getPointerOperand(), Path));
  }

  IRBuilder<> B(&*getPlaceAfter(Whole));
  if (isOpResult(Whole->getType()))
    return B.CreateExtractValue(Whole, Path);
  auto [Spill, IsNew] = Spills.try_emplace(Whole);
  if (IsNew)
    Spill->second = B.CreateStore(Whole, makeSlot(Whole->getType()));
  auto *Store = cast<StoreInst>(Spill->second);
  B.SetInsertPoint(Store->getNextNode());
  return B.CreateLoad(
      T, getAddress(B, Whole->getType(), Store->getPointerOperand(), Path));
}

void Splitter::storeFields(IRBuilderBase &B, Value *Whole, Value *Slot,
                           SmallVectorImpl<unsigned> &Path) {
  Type *T = ExtractValueInst::getIndexedType(Whole->getType(), Path);
  if (!T->isAggregateType()) {
    Value *Field = getField(Whole, Path);
    B.CreateStore(Field, getAddress(B, Whole->getType(), Slot, Path));
    return;
  }
  uint64_t Count =
      T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
  for (Path.push_back(0); Path.back() < Count; ++Path.back())
    storeFields(B, Whole, Slot, Path);
  Path.pop_back();
}

Value *Splitter::rebuild(InsertValueInst &Built) {
  IRBuilder<> B(&Built);
  Value *Slot = makeSlot(Built.getType());
  SmallVector<unsigned, 4> Path;
  storeFields(B, &Built, Slot, Path);
  return B.CreateLoad(Built.getType(), Slot);
}

void Splitter::finishPhis() {
  while (!Phis.empty()) {
    auto [Whole, Field, Path] = Phis.pop_back_val();
    for (auto [Incoming, From] : zip(Whole->incoming_values(), Whole->blocks()))
      Field->addIncoming(getField(Incoming, Path), From);
  }
}

/// Erases the aggregates that only feed each other.
static void eraseDeadAggregates(Function &F) {
  auto IsCarrier = [](const Value *V) {
    return V->getType()->isAggregateType() &&
           isa<PHINode, SelectInst, InsertValueInst, ExtractValueInst,
               LoadInst>(V);
  };
  SmallSetVector<Instruction *, 16> Live;
  for (Instruction &I : instructions(F))
    if (IsCarrier(&I) && !all_of(I.users(), IsCarrier))
      Live.insert(&I);
  for (size_t Next = 0; Next < Live.size(); ++Next)
    for (Value *Operand : Live[Next]->operand_values())
      if (IsCarrier(Operand))
        Live.insert(cast<Instruction>(Operand));
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (IsCarrier(&I) && !Live.contains(&I))
      legalize::replace(I, PoisonValue::get(I.getType()));
}

/// Splits each \p Kind of instruction that needs it.
template <typename Kind, typename Split>
static void splitAll(Function &F, Split MakeReplacement) {
  SmallVector<Kind *, 16> Found;
  for (Instruction &I : instructions(F))
    if (isa<Kind>(I) && needsSplitting(I))
      Found.push_back(cast<Kind>(&I));
  Splitter Fields(F);
  SmallVector<WeakTrackingVH, 16> Replacements;
  for (Kind *I : Found)
    Replacements.emplace_back(MakeReplacement(Fields, *I));
  Fields.finishPhis();
  for (auto [I, New] : zip(Found, Replacements))
    if (New)
      legalize::replace(*I, New);
  eraseDeadAggregates(F);
}

bool legalize::splitAggregates(Function &F) {
  if (none_of(instructions(F), needsSplitting))
    return false;
  // Unreachable code may define a value by itself.
  removeUnreachableBlocks(F);
  splitAll<ExtractValueInst>(F, [](Splitter &Fields, ExtractValueInst &I) {
    return Fields.getField(I.getAggregateOperand(), I.getIndices());
  });
  splitAll<InsertValueInst>(F, [](Splitter &Fields, InsertValueInst &I) {
    bool IsLast = !all_of(I.users(), IsaPred<InsertValueInst>);
    return IsLast ? Fields.rebuild(I) : nullptr;
  });
  return true;
}
