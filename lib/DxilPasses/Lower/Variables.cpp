// Splits a variable into a piece for each path through its structs, and makes
// each piece one flat array. It follows types and not bytes, because DXC's
// casts between matrices, vectors and arrays do not hold in LLVM 22's layout.
#include "DXIL/TypeAnnotations.h"
#include "DxilPasses/Lower/OlderModels.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <map>

using namespace llvm;
using namespace dxc;

/// The element type and count of an array, a vector or a matrix.
static std::optional<std::pair<Type *, uint64_t>> getShape(Type *T) {
  if (isHlslMatrix(T))
    T = getFlatMatrixType(T);
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return {{Vector->getElementType(), Vector->getNumElements()}};
  if (T->isArrayTy())
    return {{T->getArrayElementType(), T->getArrayNumElements()}};
  return std::nullopt;
}

/// What \p T is made of, if it is made of arrays, vectors and matrices alone.
static Type *getScalar(Type *T) {
  auto Shape = getShape(T);
  return Shape ? getScalar(Shape->first) : T;
}

static uint64_t countScalars(Type *T) {
  auto Shape = getShape(T);
  return Shape ? Shape->second * countScalars(Shape->first) : 1;
}

/// Whether code may take memory of type \p A for \p B.
static bool isAlike(Type *A, Type *B) {
  if (A == B)
    return true;
  auto Left = getShape(A), Right = getShape(B);
  if (Left || Right)
    return Left && Right && Left->second == Right->second &&
           isAlike(Left->first, Right->first);
  if (A->isStructTy() && B->isStructTy())
    return std::equal(A->subtype_begin(), A->subtype_end(), B->subtype_begin(),
                      B->subtype_end(), isAlike);
  return A->getScalarSizeInBits() &&
         A->getScalarSizeInBits() == B->getScalarSizeInBits();
}

namespace {
/// Where in the variable a pointer points.
struct Place {
  Type *T;
  /// The path through structs, which names the piece.
  SmallVector<unsigned, 4> Fields;
  /// The index in the piece is the sum of each value times its stride.
  SmallVector<std::pair<Value *, uint64_t>, 3> Terms;
  uint64_t PieceSize = 1;
  /// T is laid over scalars of the piece, as DXC flattens arrays of matrices.
  bool IsOverlaid = false;
  /// Set inside a vector that stays whole.
  Type *Vector = nullptr;
  Value *Lane = nullptr;
};

class Flattener {
public:
  Flattener(Value &Variable, Type *T, const DataLayout &DL, bool KeepVectors)
      : Variable(Variable), Whole(T), DL(DL), KeepVectors(KeepVectors),
        Builder(T->getContext()) {}

  /// Does nothing if the address escapes, or is used in a way we cannot follow.
  void run();

private:
  bool isKeptVector(const Place &P) const {
    return KeepVectors && !P.IsOverlaid && !P.T->isArrayTy() && getShape(P.T) &&
           getShape(P.T)->second > 1;
  }
  bool step(Place &P, Value *Index) const;
  bool descend(Place &P, Type *Wanted) const;
  bool stepBytes(Place &P, uint64_t Offset) const;
  bool follow(Place &P, GetElementPtrInst &Address) const;
  bool findAccesses();

  void collectValues(Constant *C, ArrayRef<unsigned> Fields, Type *Leaf,
                     SmallVectorImpl<Constant *> &Values) const;
  Value *getPiece(const Place &P, Type *PieceType);
  Value *getAddress(const Place &P);
  Align getAlignment(Type *T) const {
    return DL.getABITypeAlign(T->getScalarType());
  }
  Value *load(const Place &P, Type *T);
  void store(const Place &P, Value *V);
  /// Whether an access of type \p T at \p P is of one element of one piece.
  bool isLeaf(const Place &P, Type *T) const {
    return isKeptVector(P) ? T->isVectorTy()
                           : !getShape(P.T) && !P.T->isStructTy();
  }
  Place getPart(Place P, unsigned I) {
    step(P, Builder.getInt32(I));
    return P;
  }

  Value &Variable;
  Type *Whole;
  const DataLayout &DL;
  bool KeepVectors;
  IRBuilder<> Builder;
  SmallVector<std::pair<Instruction *, Place>, 8> Accesses;
  /// Each comes after the one that it is made from.
  SmallVector<Instruction *, 8> Addresses;
  std::map<SmallVector<unsigned, 4>, Value *> Pieces;
};
} // namespace

bool Flattener::step(Place &P, Value *Index) const {
  if (auto Shape = getShape(P.T)) {
    if (isKeptVector(P)) {
      P.Vector = FixedVectorType::get(Shape->first, Shape->second);
      P.Lane = Index;
    } else if (P.IsOverlaid) {
      P.Terms.emplace_back(Index, countScalars(Shape->first));
    } else {
      for (uint64_t &Stride : make_second_range(P.Terms))
        Stride *= Shape->second;
      P.Terms.emplace_back(Index, 1);
      P.PieceSize *= Shape->second;
    }
    P.T = Shape->first;
    return Shape->second != 0;
  }
  auto *Field = dyn_cast<ConstantInt>(Index);
  if (!P.T->isStructTy() || !Field || Field->uge(P.T->getStructNumElements()))
    return false;
  P.Fields.push_back(Field->getZExtValue());
  P.T = P.T->getStructElementType(P.Fields.back());
  return true;
}

/// A pointer to something is also one to its first element.
bool Flattener::descend(Place &P, Type *Wanted) const {
  while (!isAlike(P.T, Wanted)) {
    if (step(P, ConstantInt::get(Type::getInt32Ty(P.T->getContext()), 0)))
      continue;
    if (!P.Fields.empty() || P.Lane || !isAlike(P.T, getScalar(Wanted)) ||
        countScalars(Wanted) > P.PieceSize)
      return false;
    P.T = Wanted;
    P.IsOverlaid = true;
  }
  return true;
}

/// LLVM folds a constant address to a count of bytes, in its own layout.
bool Flattener::stepBytes(Place &P, uint64_t Offset) const {
  while (Offset) {
    uint64_t Index;
    if (auto Shape = getShape(P.T)) {
      uint64_t Stride = P.T->isArrayTy() ? DL.getTypeAllocSize(Shape->first)
                                         : DL.getTypeStoreSize(Shape->first);
      if (!Stride || Offset / Stride >= Shape->second)
        return false;
      Index = Offset / Stride;
      Offset %= Stride;
    } else if (P.T->isStructTy() && Offset < DL.getTypeAllocSize(P.T)) {
      const StructLayout *Layout = DL.getStructLayout(cast<StructType>(P.T));
      Index = Layout->getElementContainingOffset(Offset);
      Offset -= Layout->getElementOffset(Index);
    } else {
      return false;
    }
    step(P, ConstantInt::get(Type::getInt32Ty(P.T->getContext()), Index));
  }
  return true;
}

bool Flattener::follow(Place &P, GetElementPtrInst &Address) const {
  if (!Address.hasIndices())
    return true;
  Type *Source = Address.getSourceElementType();
  Value *First = Address.getOperand(1);
  auto *Number = dyn_cast<ConstantInt>(First);
  if (Source->isIntegerTy(8))
    return Number && stepBytes(P, Number->getLimitedValue());
  if (!descend(P, Source))
    return false;
  if (!Number || !Number->isZero()) {
    if (P.Terms.empty() || P.Lane || !P.Fields.empty())
      return false;
    P.Terms.emplace_back(First, P.IsOverlaid ? countScalars(P.T) : 1);
  }
  return all_of(drop_begin(Address.indices()), [&](Value *Index) {
    // The rows of a matrix's type are not how its elements lie.
    bool IsRow = isHlslMatrix(Source);
    Source = GetElementPtrInst::getTypeAtIndex(Source, Index);
    return !IsRow && step(P, Index);
  });
}

bool Flattener::findAccesses() {
  SmallVector<std::pair<Value *, Place>, 8> Pending = {{&Variable, {Whole}}};
  while (!Pending.empty()) {
    auto [Pointer, From] = Pending.pop_back_val();
    for (Use &U : Pointer->uses()) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      Place P = From;
      if (isa_and_nonnull<GetElementPtrInst, BitCastInst, AddrSpaceCastInst>(
              I)) {
        if (isa<GetElementPtrInst>(I) &&
            !follow(P, *cast<GetElementPtrInst>(I)))
          return false;
        Addresses.push_back(I);
        Pending.emplace_back(I, std::move(P));
        continue;
      }
      if (!isa_and_nonnull<LoadInst, StoreInst, AtomicRMWInst,
                           AtomicCmpXchgInst>(I) ||
          U.getOperandNo() != isa<StoreInst>(I) ||
          !descend(P, I->getAccessType()))
        return false;
      Accesses.emplace_back(I, std::move(P));
    }
  }
  return true;
}

/// The initial values of the piece at \p Fields.
void Flattener::collectValues(Constant *C, ArrayRef<unsigned> Fields,
                              Type *Leaf,
                              SmallVectorImpl<Constant *> &Values) const {
  Type *T = C->getType();
  if (T == Leaf) {
    Values.push_back(C);
  } else if (isHlslMatrix(T) && Leaf->isVectorTy()) {
    SmallVector<Constant *, 16> Elements;
    collectValues(C, Fields, Leaf->getScalarType(), Elements);
    Values.push_back(ConstantVector::get(Elements));
  } else if (isHlslMatrix(T)) {
    collectValues(C->getAggregateElement(0U), Fields, Leaf, Values);
  } else if (T->isStructTy()) {
    collectValues(C->getAggregateElement(Fields.front()), Fields.drop_front(),
                  Leaf, Values);
  } else if (auto Shape = getShape(T)) {
    for (uint64_t I = 0; I != Shape->second; ++I)
      collectValues(C->getAggregateElement(I), Fields, Leaf, Values);
  } else {
    Values.push_back(ConstantInt::get(Leaf, C->isOneValue()));
  }
}

Value *Flattener::getPiece(const Place &P, Type *PieceType) {
  Value *&Piece = Pieces[P.Fields];
  if (Piece)
    return Piece;
  Type *Leaf = stripArrays(PieceType);
  if (auto *Local = dyn_cast<AllocaInst>(&Variable))
    return Piece = new AllocaInst(PieceType, Local->getAddressSpace(), nullptr,
                                  getAlignment(Leaf), "", Local->getIterator());

  auto &Global = cast<GlobalVariable>(Variable);
  Constant *Initial =
      Global.hasInitializer() ? Global.getInitializer() : nullptr;
  if (isa_and_nonnull<UndefValue>(Initial)) {
    Initial = UndefValue::get(PieceType);
  } else if (Initial && Initial->isNullValue()) {
    Initial = Constant::getNullValue(PieceType);
  } else if (Initial) {
    SmallVector<Constant *, 16> Values;
    collectValues(Initial, P.Fields, Leaf, Values);
    Initial = PieceType->isArrayTy()
                  ? ConstantArray::get(cast<ArrayType>(PieceType), Values)
                  : Values.front();
  }
  // Named as DXC names its pieces.
  std::string Name = Global.getName().str();
  for (unsigned Field : P.Fields)
    Name += "." + std::to_string(Field);
  auto *New =
      new GlobalVariable(*Global.getParent(), PieceType, Global.isConstant(),
                         Global.getLinkage(), Initial, Name + ".v", &Global,
                         GlobalValue::NotThreadLocal, Global.getAddressSpace());
  New->setAlignment(getAlignment(Leaf));
  New->setUnnamedAddr(Global.getUnnamedAddr());
  return Piece = New;
}

Value *Flattener::getAddress(const Place &P) {
  Value *Zero = Builder.getInt32(0), *Index = Zero;
  uint64_t Count = P.PieceSize;
  for (auto [Term, Stride] : P.Terms) {
    Term = Builder.CreateSExtOrTrunc(Term, Zero->getType());
    if (Stride != 1)
      Term = Builder.CreateMul(Term, Builder.getInt32(Stride));
    if (Term != Zero)
      Index = Index == Zero ? Term : Builder.CreateAdd(Index, Term);
  }
  Type *Leaf = P.Lane ? P.Vector : P.IsOverlaid ? getScalar(Whole) : P.T;
  if (isHlslMatrix(Leaf))
    Leaf = getFlatMatrixType(Leaf);
  Type *PieceType = Count > 1 ? ArrayType::get(Leaf, Count) : Leaf;
  SmallVector<Value *, 3> Indices = {Zero};
  if (Count > 1)
    Indices.push_back(Index);
  if (P.Lane)
    Indices.push_back(P.Lane);
  Value *Piece = getPiece(P, PieceType);
  return Indices.size() == 1 ? Piece
                             : Builder.CreateGEP(PieceType, Piece, Indices);
}

static uint64_t countParts(Type *T) {
  auto Shape = getShape(T);
  return Shape ? Shape->second : T->getStructNumElements();
}

/// For a matrix, the way to element \p I.
static std::pair<unsigned, unsigned> getRowAndColumn(Type *Matrix, unsigned I) {
  unsigned Columns =
      countParts(getShape(Matrix->getStructElementType(0))->first);
  return {I / Columns, I % Columns};
}

Value *Flattener::load(const Place &P, Type *T) {
  if (isLeaf(P, T))
    return Builder.CreateAlignedLoad(T, getAddress(P), getAlignment(T));
  Value *Result = UndefValue::get(T);
  for (unsigned I = 0, Count = countParts(T); I != Count; ++I) {
    if (isHlslMatrix(T)) {
      auto [Row, Column] = getRowAndColumn(T, I);
      Value *Old = Builder.CreateExtractValue(Result, {0, Row});
      Value *Element =
          Builder.CreateTrunc(load(getPart(P, I), getShape(T)->first),
                              Old->getType()->getScalarType());
      Result = Builder.CreateInsertValue(
          Result, Builder.CreateInsertElement(Old, Element, Column), {0, Row});
      continue;
    }
    Value *Part = load(getPart(P, I), GetElementPtrInst::getTypeAtIndex(T, I));
    Result = T->isVectorTy() ? Builder.CreateInsertElement(Result, Part,
                                                           Builder.getInt32(I))
                             : Builder.CreateInsertValue(Result, Part, I);
  }
  return Result;
}

void Flattener::store(const Place &P, Value *V) {
  Type *T = V->getType();
  if (isa<UndefValue>(V))
    return;
  if (isLeaf(P, T)) {
    Builder.CreateAlignedStore(V, getAddress(P), getAlignment(T));
    return;
  }
  for (unsigned I = 0, Count = countParts(T); I != Count; ++I) {
    Value *Part;
    if (isHlslMatrix(T)) {
      auto [Row, Column] = getRowAndColumn(T, I);
      Part = Builder.CreateExtractValue(V, {0, Row});
      Part = Builder.CreateZExt(Builder.CreateExtractElement(Part, Column),
                                getShape(T)->first);
    } else {
      Part = T->isVectorTy()
                 ? Builder.CreateExtractElement(V, Builder.getInt32(I))
                 : Builder.CreateExtractValue(V, I);
    }
    store(getPart(P, I), Part);
  }
}

void Flattener::run() {
  if (!findAccesses())
    return;
  // An index may be loaded from this same variable, so all addresses are made
  // before any load goes.
  SmallVector<std::pair<Instruction *, Value *>, 8> Replaced;
  for (auto &[I, P] : Accesses) {
    Builder.SetInsertPoint(I);
    if (isa<LoadInst>(I)) {
      Replaced.emplace_back(I, load(P, I->getType()));
    } else if (isa<StoreInst>(I)) {
      store(P, I->getOperand(0));
      Replaced.emplace_back(I, nullptr);
    } else {
      I->setOperand(0, getAddress(P));
    }
  }
  for (auto [Old, New] : Replaced) {
    if (New)
      Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
  for (Instruction *Address : reverse(Addresses))
    Address->eraseFromParent();
  if (auto *Local = dyn_cast<AllocaInst>(&Variable))
    Local->eraseFromParent();
  else
    cast<GlobalVariable>(Variable).eraseFromParent();
}

static bool isFlat(Type *T, bool KeepVectors) {
  if (T->isArrayTy())
    T = T->getArrayElementType();
  return T->isVectorTy() ? KeepVectors && getShape(T)->second > 1
                         : !T->isAggregateType();
}

/// Drops lifetime markers, which older models lack, and casts, which the writer
/// makes again where they are needed.
static void stripPointerNoise(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<BitCastInst>(I) && I.getType()->isPointerTy())
      I.replaceAllUsesWith(I.getOperand(0));
    else if (!I.isLifetimeStartOrEnd())
      continue;
    I.eraseFromParent();
  }
}

static SmallVector<AllocaInst *, 32> getLocals(Function &F) {
  SmallVector<AllocaInst *, 32> Locals;
  for (Instruction &I : F.front())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !Local->isArrayAllocation())
      Locals.push_back(Local);
  return Locals;
}

static bool isPromotable(AllocaInst *Local) {
  Type *T = Local->getAllocatedType();
  return !T->isAggregateType() && isAllocaPromotable(Local) &&
         all_of(Local->users(), [&](User *U) {
           return cast<Instruction>(U)->getAccessType() == T;
         });
}

/// Whether each access of \p Variable is of one element, as it stands.
static bool isUsedFlat(Value &Variable, Type *Whole) {
  Type *Element = stripArrays(Whole);
  SmallVector<Value *, 8> Pointers = {&Variable};
  while (!Pointers.empty())
    for (User *U : Pointers.pop_back_val()->users()) {
      Type *T = isa<LoadInst, StoreInst>(U) ? getLoadStoreType(U) : nullptr;
      auto *Address = dyn_cast<GEPOperator>(U);
      if (isa<AddrSpaceCastOperator>(U) ||
          (T && (T->isAggregateType() || !isAlike(T, Element))) ||
          (Address && Address->getSourceElementType() != Whole &&
           !Address->getSourceElementType()->isIntegerTy(8)))
        return false;
      if (Address)
        Pointers.push_back(U);
    }
  return true;
}

void lower::flattenVariables(Module &M, ShaderModel Target) {
  bool KeepVectors = Target.Minor >= 9;
  const DataLayout &DL = M.getDataLayout();
  for (Function &F : M)
    stripPointerNoise(F);

  for (GlobalVariable *Variable : to_vector(make_pointer_range(M.globals()))) {
    Type *T = Variable->getValueType();
    bool IsOurs = Variable->hasLocalLinkage() ||
                  (Variable->getAddressSpace() && !Target.isOffline());
    if (!IsOurs || (isFlat(T, KeepVectors) && isUsedFlat(*Variable, T)))
      continue;
    convertUsersOfConstantsToInstructions(Variable);
    Flattener(*Variable, T, DL, KeepVectors).run();
  }

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (AllocaInst *Local : getLocals(F)) {
      Type *T = Local->getAllocatedType();
      if (!isPromotable(Local) &&
          !(isFlat(T, KeepVectors) && isUsedFlat(*Local, T)))
        Flattener(*Local, T, DL, KeepVectors).run();
    }
    SmallVector<AllocaInst *, 32> Values = getLocals(F);
    erase_if(Values, std::not_fn(isPromotable));
    if (!Values.empty()) {
      DominatorTree Tree(F);
      PromoteMemToReg(Values, Tree);
    }
  }
}
