// Addresses as DXIL wants them: indices into the object, and inside it.
#include "DXIL/ImportedForm.h"
#include "DXIL/Layout.h"
#include "DXIL/TypeAnnotations.h"
#include "DxilPasses/Legalize/Steps.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

/// \p Position is 0 for the result of \p F, and from 1 on for its parameters.
static Type *getSignaturePointee(const Function &F, unsigned Position) {
  Type *Signature = getTypedType(F);
  if (!Signature)
    return nullptr;
  return toOpaqueType(
      Signature->getContainedType(Position)->getContainedType(0));
}

/// What \p Pointer points at by its own account, or null.
static Type *getObjectAt(const Value *Pointer) {
  if (const auto *Slot = dyn_cast<AllocaInst>(Pointer))
    return Slot->getAllocatedType();
  if (const auto *Variable = dyn_cast<GlobalVariable>(Pointer))
    return Variable->getValueType();
  if (const auto *Parameter = dyn_cast<Argument>(Pointer))
    return getSignaturePointee(*Parameter->getParent(),
                               1 + Parameter->getArgNo());
  const auto *Call = dyn_cast<CallInst>(Pointer);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? getSignaturePointee(*Callee, 0) : nullptr;
}

/// The type that the user of \p Pointer takes it to point at, or null.
static Type *getWantedType(const Use &Pointer, bool ThroughMerges = true) {
  const User *U = Pointer.getUser();
  if (getLoadStorePointerOperand(U) == Pointer)
    return getLoadStoreType(U);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(U))
    return U->getOperand(1)->getType();
  if (const auto *Next = dyn_cast<GEPOperator>(U))
    return Next->getSourceElementType();
  if (ThroughMerges && isa<PHINode, SelectInst>(U) && !U->use_empty())
    return getWantedType(*U->use_begin(), /*ThroughMerges=*/false);
  return nullptr;
}

/// The same for all users. One that goes on counting in bytes says least.
static Type *getWantedType(const Instruction &Pointer) {
  Type *Wanted = nullptr;
  for (const Use &U : Pointer.uses()) {
    Wanted = getWantedType(U);
    if (!Wanted || !Wanted->isIntegerTy(8))
      break;
  }
  return Wanted;
}

/// True if \p Address counts in bytes or steps to a neighbour of its pointee.
static bool leavesPointee(const GEPOperator &Address) {
  if (!Address.hasIndices() || !Address.getType()->isPointerTy())
    return false;
  const auto *First = dyn_cast<ConstantInt>(Address.getOperand(1));
  return !First || !First->isZero();
}

using ScaledTerms = SmallMapVector<Value *, APInt, 4>;

/// Takes from \p Terms and \p Offset all that indexes elements of \p Size.
static Value *takeIndex(IRBuilderBase &B, uint64_t Size, ScaledTerms &Terms,
                        int64_t &Offset) {
  int64_t Whole = divideFloorSigned(Offset, int64_t(Size));
  Offset -= Whole * int64_t(Size);
  Value *Index = nullptr;
  auto Add = [&](Value *V) { Index = Index ? B.CreateAdd(Index, V) : V; };
  for (auto &[Variable, Scale] : Terms) {
    if (Scale.isZero() || Scale.getSExtValue() % int64_t(Size))
      continue;
    Value *Term = B.CreateSExtOrTrunc(Variable, B.getInt32Ty());
    int64_t Factor = Scale.getSExtValue() / int64_t(Size);
    Add(Factor == 1 ? Term : B.CreateMul(Term, B.getInt32(Factor)));
    Scale = 0;
  }
  if (Whole || !Index)
    Add(B.getInt32(Whole));
  return Index;
}

/// Folds a constant factor of each variable into its scale.
static ScaledTerms foldScales(const ScaledTerms &Terms) {
  ScaledTerms Folded;
  for (auto [Variable, Scale] : Terms) {
    auto *Op = dyn_cast<BinaryOperator>(Variable);
    auto *Factor =
        dyn_cast_or_null<ConstantInt>(Op ? Op->getOperand(1) : nullptr);
    bool IsShift = Factor && Op->getOpcode() == Instruction::Shl;
    if (IsShift || (Factor && Op->getOpcode() == Instruction::Mul)) {
      APInt Number = Factor->getValue().sextOrTrunc(Scale.getBitWidth());
      Scale = IsShift ? Scale.shl(Number) : Scale * Number;
      Variable = Op->getOperand(0);
    }
    Folded.try_emplace(Variable, Scale.getBitWidth(), 0).first->second += Scale;
  }
  return Folded;
}

/// Takes all that is left, in bytes, as an index of elements of \p Size.
static Value *takeRest(IRBuilderBase &B, uint64_t Size, ScaledTerms &Terms,
                       int64_t &Offset) {
  return B.CreateAShr(takeIndex(B, 1, Terms, Offset), Log2_64(Size));
}

/// The same address as indices into the whole object, or null.
///
/// The address is first summed up as a constant offset and scaled variables.
/// Then each level of the object's type takes the terms that are multiples of
/// its elements, until nothing is left and the type is the \p Wanted one.
static Value *reindex(IRBuilderBase &B, GEPOperator &Address, Type *Wanted,
                      const DataLayout &Layout) {
  unsigned Bits = Layout.getIndexTypeSizeInBits(Address.getType());
  ScaledTerms Terms;
  APInt Constant(Bits, 0);
  Value *Base = &Address;
  while (isa<GEPOperator, BitCastOperator>(Base)) {
    auto *Step = dyn_cast<GEPOperator>(Base);
    if (Step && !Step->collectOffset(Layout, Bits, Terms, Constant))
      return nullptr;
    Base = cast<User>(Base)->getOperand(0);
  }
  Type *Object = getObjectAt(Base);
  if (!Object || !Object->isSized())
    return nullptr;
  if (Address.getSourceElementType()->isIntegerTy(8))
    Terms = foldScales(Terms);

  int64_t Offset = Constant.getSExtValue();
  auto IsPlaced = [&] {
    return Offset == 0 &&
           all_of(Terms, [](const auto &Term) { return Term.second.isZero(); });
  };
  SmallVector<Value *, 4> Indices = {B.getInt32(0)};
  // A library reads a matrix whole, through a cast to a vector.
  auto IsCloseEnough = [&](Type *T) {
    return !Wanted || T == Wanted || !T->isAggregateType() ||
           (isHlslMatrix(T) && Wanted->isVectorTy());
  };
  for (Type *T = Object; !IsPlaced() || !IsCloseEnough(T);) {
    if (auto *Struct = dyn_cast<StructType>(T);
        Struct && uint64_t(Offset) < Layout.getTypeAllocSize(T)) {
      const StructLayout *Fields = Layout.getStructLayout(Struct);
      unsigned Field = Fields->getElementContainingOffset(Offset);
      Offset -= Fields->getElementOffset(Field);
      Indices.push_back(B.getInt32(Field));
      T = Struct->getElementType(Field);
    } else if (isa<ArrayType, FixedVectorType>(T) &&
               Layout.getTypeAllocSize(T->getContainedType(0)) != 0) {
      Indices.push_back(
          takeIndex(B, getModernStride(T, Layout), Terms, Offset));
      T = T->getContainedType(0);
    } else {
      break;
    }
  }
  // Where the bytes are counted in a phi, an access is still a whole element.
  bool WantsElement = isa<ArrayType, FixedVectorType>(Object) &&
                      Object->getContainedType(0) == Wanted &&
                      !Wanted->isAggregateType();
  if (!IsPlaced() && WantsElement && Indices.size() == 2) {
    uint64_t Size = getModernStride(Object, Layout);
    if (isPowerOf2_64(Size))
      Indices[1] = B.CreateAdd(Indices[1], takeRest(B, Size, Terms, Offset));
  }
  if (!IsPlaced())
    return nullptr;
  if (isa<ConstantExpr>(&Address))
    return B.CreateGEP(Object, Base, Indices, "", GEPNoWrapFlags::inBounds());
  return B.Insert(GetElementPtrInst::Create(Object, Base, Indices,
                                            Address.getNoWrapFlags()));
}

/// As the validator sees it: constant, and past what the pointer points at.
static bool isOutOfBounds(const GetElementPtrInst &Address) {
  const DataLayout &Layout = Address.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
  return Address.accumulateConstantOffset(Layout, Offset) &&
         (Offset.isNegative() ||
          Offset.getZExtValue() +
                  Layout.getTypeStoreSize(Address.getResultElementType()) >
              Layout.getTypeAllocSize(Address.getSourceElementType()));
}

void legalize::dropAccess(Instruction &I) {
  // Each instruction comes after the address that it uses.
  SmallSetVector<Instruction *, 8> Dropped;
  Dropped.insert(&I);
  for (size_t Next = 0; Next != Dropped.size(); ++Next)
    if (Instruction *Address = Dropped[Next];
        isa<GetElementPtrInst, BitCastInst>(Address))
      for (User *U : Address->users())
        // A step to a neighbour may lead back into the variable.
        if (isa<LoadInst, StoreInst, AtomicRMWInst, BitCastInst>(U) ||
            (isa<GEPOperator>(U) && !leavesPointee(*cast<GEPOperator>(U))))
          Dropped.insert(cast<Instruction>(U));
  // Such an access is undefined, so a load may give zero and a store do
  // nothing.
  for (Instruction *Access : reverse(Dropped)) {
    if (isa<LoadInst, AtomicRMWInst>(Access))
      Access->replaceAllUsesWith(Constant::getNullValue(Access->getType()));
    if (Access->use_empty())
      Access->eraseFromParent();
  }
}

bool legalize::legalizeConstantAddresses(Instruction &I) {
  bool Changed = false;
  for (Use &Operand : I.operands()) {
    auto *Address =
        isa<ConstantExpr>(Operand) ? dyn_cast<GEPOperator>(Operand) : nullptr;
    if (!Address || !leavesPointee(*Address))
      continue;
    IRBuilder<> Folder(I.getContext());
    if (Value *New = reindex(Folder, *Address, getWantedType(Operand),
                             I.getDataLayout())) {
      Operand = New;
      Changed = true;
    }
  }
  return Changed;
}

/// Makes a step from a choice of two variables a choice of two steps, each of
/// which then has an object to index.
static bool stepBeforeChoice(GetElementPtrInst &Address) {
  auto *Choice = dyn_cast<SelectInst>(Address.getPointerOperand());
  if (!Choice || !isa<AllocaInst>(Choice->getTrueValue()) ||
      !isa<AllocaInst>(Choice->getFalseValue()))
    return false;
  IRBuilder<> Builder(&Address);
  auto StepFrom = [&](Value *Variable) {
    auto *Step = Builder.Insert(cast<GetElementPtrInst>(Address.clone()));
    Step->setOperand(GetElementPtrInst::getPointerOperandIndex(), Variable);
    return Step;
  };
  GetElementPtrInst *First = StepFrom(Choice->getTrueValue());
  GetElementPtrInst *Second = StepFrom(Choice->getFalseValue());
  legalize::replace(Address, Builder.Insert(SelectInst::Create(
                                 Choice->getCondition(), First, Second)));
  RecursivelyDeleteTriviallyDeadInstructions(Choice);
  legalize::legalizeAddress(*First);
  legalize::legalizeAddress(*Second);
  return true;
}

/// The same for a step in bytes from a choice of places in one variable.
static bool stepFromOffsets(GetElementPtrInst &Address) {
  Value *Start = Address.getPointerOperand();
  if (!Address.getSourceElementType()->isIntegerTy(8) ||
      !isa<PHINode, SelectInst>(Start))
    return false;
  // A step that only feeds the choice goes with it.
  WeakVH Left(&Address);
  if (!legalize::mergeOffsets(*cast<Instruction>(Start)))
    return false;
  if (Left)
    legalize::legalizeAddress(Address);
  return true;
}

bool legalize::legalizeAddress(GetElementPtrInst &Address) {
  if (leavesPointee(cast<GEPOperator>(Address))) {
    if (stepBeforeChoice(Address) || stepFromOffsets(Address))
      return true;
    IRBuilder<> Builder(&Address);
    auto *New = cast_or_null<GetElementPtrInst>(
        reindex(Builder, cast<GEPOperator>(Address), getWantedType(Address),
                Address.getDataLayout()));
    if (!New)
      return false;
    New->copyMetadata(Address);
    Value *Start = Address.getPointerOperand();
    replace(Address, New);
    RecursivelyDeleteTriviallyDeadInstructions(Start);
    legalizeAddress(*New);
    return true;
  }
  // An unbounded array of resources has no size.
  if (Address.getDataLayout().getTypeAllocSize(
          Address.getSourceElementType()) == 0 ||
      !isOutOfBounds(Address))
    return false;
  dropAccess(Address);
  return true;
}

/// The outermost part of \p T that holds byte \p Offset, and is a scalar or
/// starts there with \p Size bytes. Null in padding. \p Offset becomes that
/// within the part.
static Type *findPart(Type *T, uint64_t &Offset, uint64_t Size,
                      const DataLayout &Layout) {
  while (T->getNumContainedTypes() && Layout.getTypeAllocSize(T) != 0 &&
         (Offset || Layout.getTypeAllocSize(T) != Size)) {
    if (auto *Struct = dyn_cast<StructType>(T)) {
      if (Offset >= Layout.getTypeAllocSize(T))
        return nullptr;
      const StructLayout *Fields = Layout.getStructLayout(Struct);
      unsigned Field = Fields->getElementContainingOffset(Offset);
      Offset -= Fields->getElementOffset(Field);
      T = Struct->getElementType(Field);
    } else {
      uint64_t Stride = getModernStride(T, Layout);
      T = T->getContainedType(0);
      Offset = Stride ? Offset % Stride : Offset;
    }
  }
  return Offset < Layout.getTypeAllocSize(T) ? T : nullptr;
}

/// The type of the variable that \p Access is in, or null, and its offset
/// there. An index that varies counts as 0, since it leads to the same types.
static std::pair<Type *, uint64_t> locate(const Instruction &Access) {
  const DataLayout &Layout = Access.getDataLayout();
  const Value *Base = getLoadStorePointerOperand(&Access);
  unsigned Bits = Layout.getIndexTypeSizeInBits(Base->getType());
  ScaledTerms Terms;
  APInt Start(Bits, 0);
  // Unreachable code may define an address by itself.
  SmallPtrSet<const Value *, 4> Seen;
  while (isa<GEPOperator, BitCastOperator>(Base)) {
    if (!Seen.insert(Base).second)
      return {};
    const auto *Step = dyn_cast<GEPOperator>(Base);
    if (Step && !Step->collectOffset(Layout, Bits, Terms, Start))
      return {};
    Base = cast<User>(Base)->getOperand(0);
  }
  Type *Object = getObjectAt(Base);
  if (!Object || !Object->isSized() || Start.isNegative())
    return {};
  return {Object, Start.getZExtValue()};
}

using Scalars = SmallVector<std::pair<uint64_t, Type *>, 4>;

/// Empty if the variable is unknown, or \p Access takes a part of a scalar.
static Scalars findDeclaredScalars(const Instruction &Access) {
  const DataLayout &Layout = Access.getDataLayout();
  auto [Object, Start] = locate(Access);
  Scalars Found;
  uint64_t Size = Layout.getTypeStoreSize(getLoadStoreType(&Access));
  for (uint64_t At = 0; Object && At < Size;) {
    uint64_t Within = Start + At;
    Type *T = findPart(Object, Within, /*Size=*/0, Layout);
    if (!T) {
      ++At;
      continue;
    }
    unsigned Bits = T->getScalarSizeInBits();
    bool IsTakenWhole = !Within && At + Layout.getTypeStoreSize(T) <= Size;
    if (!IsTakenWhole || Bits == 0 || Bits > 64)
      return {};
    Found.emplace_back(At, T);
    At += Layout.getTypeAllocSize(T);
  }
  return Found;
}

Scalars legalize::findScalars(const Instruction &Access) {
  Scalars Found = findDeclaredScalars(Access);
  if (!Found.empty())
    return Found;
  uint64_t Size =
      Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
  for (uint64_t At = 0; At < Size; At += 4)
    Found.emplace_back(At,
                       Type::getIntNTy(Access.getContext(),
                                       8 * std::min<uint64_t>(Size - At, 4)));
  return Found;
}

bool legalize::spansScalars(const Instruction &Access) {
  return getLoadStoreType(&Access)->isIntegerTy(64) &&
         findDeclaredScalars(Access).size() > 1;
}

void legalize::offsetAddress(Use &Address, uint64_t Bytes) {
  auto *Access = cast<Instruction>(Address.getUser());
  if (auto *Cast = dyn_cast<BitCastInst>(Address))
    Address = Cast->getOperand(0);
  if (!Bytes)
    return;
  IRBuilder<> B(Access);
  Address = B.CreateInBoundsPtrAdd(Address, B.getInt32(Bytes));
  auto *Step = cast<GEPOperator>(Address);
  if (Value *New = reindex(B, *Step, getLoadStoreType(Access),
                           Access->getDataLayout())) {
    Address = New;
    if (auto *Unused = dyn_cast<Instruction>(Step))
      Unused->eraseFromParent();
  }
}

bool legalize::splitWidenedLoad(LoadInst &Load) {
  const DataLayout &Layout = Load.getDataLayout();
  auto *Vector = cast<FixedVectorType>(Load.getType());
  // A vector in memory may have padding, which a matrix of its lanes has not.
  for (uint64_t Size :
       {Layout.getTypeAllocSize(Vector), Layout.getTypeStoreSize(Vector)}) {
    auto [Object, Start] = locate(Load);
    Type *Part = Object ? findPart(Object, Start, Size, Layout) : nullptr;
    if (!Part || Layout.getTypeAllocSize(Part) == Size)
      return false;
  }
  Scalars Lanes = findDeclaredScalars(Load);
  if (Lanes.size() != Vector->getNumElements() ||
      any_of(Lanes, [&](const auto &Lane) {
        return Lane.second->getScalarSizeInBits() !=
               Vector->getScalarSizeInBits();
      }))
    return false;

  IRBuilder<> B(&Load);
  Value *Whole = UndefValue::get(Vector);
  for (auto [Index, Lane] : enumerate(Lanes)) {
    LoadInst *Scalar = B.CreateLoad(Lane.second, Load.getPointerOperand());
    offsetAddress(Scalar->getOperandUse(0), Lane.first);
    Whole = B.CreateInsertElement(
        Whole, B.CreateBitCast(Scalar, Vector->getElementType()),
        B.getInt32(Index));
  }
  replace(Load, Whole);
  return true;
}
