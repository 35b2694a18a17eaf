// Turns phi(a + x, a + y) into a + phi(x, y), so that an address which goes on
// from there has an object to index.
#include "DxilPasses/Legalize/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;
using legalize::isMerge;

/// The operands of \p Pointer that are the pointers it is made from.
static auto getOrigins(User &Pointer) {
  return make_filter_range(Pointer.operands(), [](const Use &Operand) {
    return Operand->getType()->isPointerTy();
  });
}

/// Adds the merges and steps behind those in \p Derived. Gives the one object
/// that they all start from, or null.
static Value *findObject(SetVector<User *> &Derived) {
  Value *Object = nullptr;
  for (size_t Next = 0; Next != Derived.size(); ++Next)
    for (Value *Origin : getOrigins(*Derived[Next])) {
      if (isMerge(Origin) || isa<GEPOperator>(Origin))
        Derived.insert(cast<User>(Origin));
      else if (Object && Object != Origin)
        return nullptr;
      else
        Object = Origin;
    }
  return Object;
}

/// The offset of \p Pointer, but still with the pointers that it is made from
/// as its operands, since their offsets may not exist yet.
static Instruction *startOffset(Instruction &Pointer, Type *Integer) {
  IRBuilder<> B(&Pointer);
  if (isMerge(&Pointer)) {
    Instruction *Copy = B.Insert(Pointer.clone());
    Copy->mutateType(Integer);
    return Copy;
  }
  Value *Step = emitGEPOffset(&B, Pointer.getDataLayout(), &Pointer,
                              /*NoAssumptions=*/true);
  Instruction *Sum = B.Insert(BinaryOperator::CreateAdd(Step, Step));
  Sum->setOperand(0, Pointer.getOperand(0));
  return Sum;
}

bool legalize::mergeOffsets(Instruction &Merge) {
  SetVector<User *> Derived;
  Derived.insert(&Merge);
  Value *Object = findObject(Derived);
  if (!isa_and_nonnull<AllocaInst, GlobalVariable, Argument>(Object))
    return false;

  const DataLayout &Layout = Merge.getDataLayout();
  Type *Integer = Layout.getIndexType(Object->getType());
  DenseMap<Value *, Value *> Offsets = {{Object, ConstantInt::get(Integer, 0)}};
  for (User *Pointer : Derived)
    if (isa<Constant>(Pointer)) {
      APInt Bytes(Integer->getIntegerBitWidth(), 0);
      if (Pointer->stripAndAccumulateConstantOffsets(
              Layout, Bytes, /*AllowNonInbounds=*/true) != Object)
        return false;
      Offsets[Pointer] = ConstantInt::get(Integer, Bytes);
    }
  Derived.remove_if(IsaPred<Constant>);
  for (User *Pointer : Derived)
    Offsets[Pointer] = startOffset(*cast<Instruction>(Pointer), Integer);
  for (User *Pointer : Derived)
    for (Use &Origin : getOrigins(*cast<User>(Offsets[Pointer])))
      Origin = Offsets.lookup(Origin);

  SmallVector<WeakTrackingVH, 8> MaybeDead(Derived.begin(), Derived.end());
  SmallVector<WeakVH, 8> Added;
  for (User *Pointer : Derived)
    if (auto *Old = cast<Instruction>(Pointer); isMerge(Old)) {
      auto *Address = GetElementPtrInst::Create(
          Type::getInt8Ty(Object->getContext()), Object, {Offsets[Old]}, "",
          *Old->getInsertionPointAfterDef());
      Added.emplace_back(Address);
      replace(*Old, Address);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  for (Value *Address : Added)
    if (Address)
      legalizeAddress(*cast<GetElementPtrInst>(Address));
  return true;
}
