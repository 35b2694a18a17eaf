// First each access is found, with its offset, and checked; if one cannot be
// placed, nothing changes. Then each becomes accesses of the cells that hold
// its bytes. A piece is made when an access first needs it.
#include "DxilPasses/Lower/SplitVariable.h"

#include "DXIL/Resources.h"
#include "DXIL/TypeAnnotations.h"

#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

static bool isNumber(const Type *T) {
  return T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy();
}

namespace {
/// The bytes that a scalar access and one cell have in common.
struct Overlap {
  Cell Where;
  /// From the start of the access.
  uint64_t Start;
  uint64_t Size;
};

class Splitter {
public:
  Splitter(Value &Variable, Type *Whole, Places &Memory, Storage Kind)
      : Variable(Variable), Whole(Whole), Memory(Memory), Kind(Kind),
        Builder(Whole->getContext()) {}

  bool findAccesses();
  void rewrite();

private:
  std::optional<Cell> findCell(Type *T, const LinearSum &At);
  std::optional<SmallVector<Overlap, 4>> findOverlaps(Type *T,
                                                      const LinearSum &At);
  bool canAccess(Type *T, const LinearSum &At);

  void collectValues(Constant *C, ArrayRef<unsigned> Fields,
                     SmallVectorImpl<Constant *> &Scalars);
  Constant *getInitialValue(Constant *C, const Cell &Where, Type *PieceType);
  Value *getPiece(const Cell &Where, Type *PieceType);
  Value *getAddress(const Cell &Where, Type *T);
  Align getAlignment(Type *T) const {
    return Align(PowerOf2Ceil(Memory.getSize(T->getScalarType())));
  }

  Value *convert(Value *V, Type *To);
  Value *loadCell(const Cell &Where, Type *T);
  void storeCell(const Cell &Where, Value *V);
  Value *loadBytes(Type *T, const LinearSum &At);
  void storeBytes(Value *V, const LinearSum &At);
  Value *load(Type *T, const LinearSum &At);
  void store(Value *V, const LinearSum &At);

  Value &Variable;
  Type *Whole;
  Places &Memory;
  Storage Kind;
  IRBuilder<> Builder;
  SmallVector<std::pair<Instruction *, LinearSum>, 8> Accesses;
  /// Each comes after the one that it is made from.
  SmallVector<Instruction *, 8> Addresses;
  std::map<SmallVector<unsigned, 4>, Value *> Pieces;
};
} // namespace

/// The cell, or the vector of them, that a \p T at \p At is all of.
std::optional<Cell> Splitter::findCell(Type *T, const LinearSum &At) {
  if (T->isAggregateType() || (T->isVectorTy() && Kind != Storage::Vectors))
    return std::nullopt;
  std::optional<Cell> Found = Memory.locate(Whole, At, Kind);
  if (!Found || !Found->Element || Found->Byte)
    return std::nullopt;
  if (T->isVectorTy() &&
      (countParts(T) != countParts(Found->Element) || !Found->Lane.isZero()))
    return std::nullopt;
  Type *Wanted = T->getScalarType(), *Held = Found->Element->getScalarType();
  bool Fits =
      Wanted == Held || (isNumber(Wanted) && isNumber(Held) &&
                         Memory.getSize(Wanted) == Memory.getSize(Held));
  return Fits ? Found : std::nullopt;
}

/// For a number that is wider or narrower than the cells that it lies on.
std::optional<SmallVector<Overlap, 4>>
Splitter::findOverlaps(Type *T, const LinearSum &At) {
  if (!isNumber(T))
    return std::nullopt;
  SmallVector<Overlap, 4> Overlaps;
  uint64_t End = divideCeil(T->getScalarSizeInBits(), 8);
  for (uint64_t Start = 0; Start < End;) {
    std::optional<Cell> Found = Memory.locate(Whole, At + Start, Kind);
    if (!Found || (Found->Element && !isNumber(Found->Element)))
      return std::nullopt;
    uint64_t Held =
        Found->Element ? Found->Element->getScalarSizeInBits() / 8 : 0;
    if (Found->Byte >= Held) {
      ++Start;
      continue;
    }
    uint64_t Size = std::min(End - Start, Held - Found->Byte);
    Overlaps.push_back({*Found, Start, Size});
    Start += Size;
  }
  return Overlaps;
}

bool Splitter::canAccess(Type *T, const LinearSum &At) {
  if (findCell(T, At))
    return true;
  if (!T->isAggregateType() && !T->isVectorTy())
    return findOverlaps(T, At).has_value();
  return all_of(seq(countParts(T)), [&](unsigned I) {
    return canAccess(GetElementPtrInst::getTypeAtIndex(T, I),
                     At + Memory.getOffset(T, I));
  });
}

bool Splitter::findAccesses() {
  SmallVector<std::pair<Value *, LinearSum>, 8> Pending = {{&Variable, {}}};
  while (!Pending.empty()) {
    auto [Pointer, From] = Pending.pop_back_val();
    for (Use &U : Pointer->uses()) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      if (!I)
        return false;
      LinearSum At = From;
      if (isa<GetElementPtrInst, BitCastInst, AddrSpaceCastInst>(I)) {
        auto *Address = dyn_cast<GEPOperator>(I);
        if (Address && !Memory.advance(At, *Address, Whole))
          return false;
        Addresses.push_back(I);
        Pending.emplace_back(I, std::move(At));
        continue;
      }
      if (Kind == Storage::AsDeclared && isa<CallInst>(I))
        continue;
      bool IsAtomic = isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
      bool IsAccess = IsAtomic || isa<LoadInst, StoreInst>(I);
      unsigned AddressOperand = isa<StoreInst>(I) ? 1 : 0;
      if (!IsAccess || U.getOperandNo() != AddressOperand)
        return false;
      // An atomic cannot be done in parts.
      Type *T = I->getAccessType();
      if (IsAtomic ? !findCell(T, At) : !canAccess(T, At))
        return false;
      Accesses.emplace_back(I, std::move(At));
    }
  }
  return true;
}

/// The scalars of \p C that go to the piece at \p Fields.
void Splitter::collectValues(Constant *C, ArrayRef<unsigned> Fields,
                             SmallVectorImpl<Constant *> &Scalars) {
  Type *T = C->getType();
  if (T->isStructTy() && !isHlslMatrix(T))
    return collectValues(C->getAggregateElement(Fields.front()),
                         Fields.drop_front(), Scalars);
  if (T->isIntegerTy(1))
    Scalars.push_back(Builder.getInt32(C->isOneValue()));
  else if (!T->isAggregateType() && !T->isVectorTy())
    Scalars.push_back(C);
  for (unsigned I : seq(countParts(T)))
    collectValues(C->getAggregateElement(I), Fields, Scalars);
}

Constant *Splitter::getInitialValue(Constant *C, const Cell &Where,
                                    Type *PieceType) {
  if (isa<UndefValue>(C))
    return UndefValue::get(PieceType);
  if (C->isNullValue())
    return Constant::getNullValue(PieceType);
  SmallVector<Constant *, 16> Values;
  collectValues(C, Where.Fields, Values);
  if (uint64_t Lanes = countParts(Where.Element)) {
    for (uint64_t I : seq(Where.PieceLength))
      Values[I] = ConstantVector::get(ArrayRef(Values).slice(I * Lanes, Lanes));
    Values.truncate(Where.PieceLength);
  }
  auto *Array = dyn_cast<ArrayType>(PieceType);
  return Array ? ConstantArray::get(Array, Values) : Values.front();
}

Value *Splitter::getPiece(const Cell &Where, Type *PieceType) {
  Value *&Piece = Pieces[Where.Fields];
  if (Piece)
    return Piece;
  Align Alignment = getAlignment(Where.Element);
  if (auto *Local = dyn_cast<AllocaInst>(&Variable))
    return Piece = new AllocaInst(PieceType, Local->getAddressSpace(), nullptr,
                                  Alignment, "", Local->getIterator());

  auto &Global = cast<GlobalVariable>(Variable);
  Constant *Initial =
      Global.hasInitializer()
          ? getInitialValue(Global.getInitializer(), Where, PieceType)
          : nullptr;
  // Named as DXC names its pieces.
  std::string Name = Global.getName().str();
  for (unsigned Field : Where.Fields)
    Name += "." + std::to_string(Field);
  auto *New =
      new GlobalVariable(*Global.getParent(), PieceType, Global.isConstant(),
                         Global.getLinkage(), Initial, Name + ".v", &Global,
                         GlobalValue::NotThreadLocal, Global.getAddressSpace());
  New->setAlignment(Alignment);
  New->setUnnamedAddr(Global.getUnnamedAddr());
  return Piece = New;
}

/// For an access of type \p T, which is a vector or one lane.
Value *Splitter::getAddress(const Cell &Where, Type *T) {
  assert(Where.Element && "padding has no address");
  SmallVector<Value *, 3> Indices = {Builder.getInt32(0)};
  if (Kind == Storage::AsDeclared) {
    for (const LinearSum &Index : Where.Path)
      Indices.push_back(Index.emit(Builder));
    return Builder.CreateGEP(Whole, &Variable, Indices);
  }
  Type *PieceType = Where.Element;
  if (Where.PieceLength > 1) {
    PieceType = ArrayType::get(PieceType, Where.PieceLength);
    Indices.push_back(Where.Index.emit(Builder));
  }
  if (Where.Element->isVectorTy() && !T->isVectorTy())
    Indices.push_back(Where.Lane.emit(Builder));
  Value *Piece = getPiece(Where, PieceType);
  return Indices.size() == 1 ? Piece
                             : Builder.CreateGEP(PieceType, Piece, Indices);
}

/// Keeps the low bits.
Value *Splitter::convert(Value *V, Type *To) {
  Type *From = V->getType();
  if (From == To || From->getScalarSizeInBits() == To->getScalarSizeInBits())
    return Builder.CreateBitCast(V, To);
  auto AsIntegers = [&](Type *T) {
    return T->getWithNewType(Builder.getIntNTy(T->getScalarSizeInBits()));
  };
  V = Builder.CreateBitCast(V, AsIntegers(From));
  if (To->isIntOrIntVectorTy(1))
    return Builder.CreateIsNotNull(V);
  return Builder.CreateBitCast(Builder.CreateZExtOrTrunc(V, AsIntegers(To)),
                               To);
}

Value *Splitter::loadCell(const Cell &Where, Type *T) {
  Type *Held = T->getWithNewType(Where.Element->getScalarType());
  return convert(Builder.CreateAlignedLoad(Held, getAddress(Where, Held),
                                           getAlignment(Held)),
                 T);
}

void Splitter::storeCell(const Cell &Where, Value *V) {
  Type *Held = V->getType()->getWithNewType(Where.Element->getScalarType());
  V = convert(V, Held);
  Builder.CreateAlignedStore(V, getAddress(Where, Held), getAlignment(Held));
}

Value *Splitter::loadBytes(Type *T, const LinearSum &At) {
  Type *Bits = Builder.getIntNTy(T->getScalarSizeInBits());
  Value *Result = Constant::getNullValue(Bits);
  auto Overlaps = findOverlaps(T, At);
  assert(Overlaps && "findAccesses has checked each access");
  for (const Overlap &O : *Overlaps) {
    Type *Held = Builder.getIntNTy(O.Where.Element->getScalarSizeInBits());
    Value *Part = Builder.CreateLShr(loadCell(O.Where, Held), O.Where.Byte * 8);
    Part = Builder.CreateZExtOrTrunc(Part, Bits);
    Result = Builder.CreateOr(Builder.CreateShl(Part, O.Start * 8), Result);
  }
  return Builder.CreateBitCast(Result, T);
}

void Splitter::storeBytes(Value *V, const LinearSum &At) {
  auto Overlaps = findOverlaps(V->getType(), At);
  assert(Overlaps && "findAccesses has checked each access");
  V = Builder.CreateBitCast(
      V, Builder.getIntNTy(V->getType()->getScalarSizeInBits()));
  for (const Overlap &O : *Overlaps) {
    unsigned Width = O.Where.Element->getScalarSizeInBits();
    Type *Held = Builder.getIntNTy(Width);
    Value *Part =
        Builder.CreateZExtOrTrunc(Builder.CreateLShr(V, O.Start * 8), Held);
    if (O.Size * 8 != Width) {
      unsigned Low = O.Where.Byte * 8;
      APInt Written = APInt::getBitsSet(Width, Low, Low + O.Size * 8);
      Part = Builder.CreateAnd(Builder.CreateShl(Part, Low), Written);
      Part = Builder.CreateOr(
          Builder.CreateAnd(loadCell(O.Where, Held), ~Written), Part);
    }
    storeCell(O.Where, Part);
  }
}

Value *Splitter::load(Type *T, const LinearSum &At) {
  if (std::optional<Cell> Where = findCell(T, At))
    return loadCell(*Where, T);
  if (!T->isAggregateType() && !T->isVectorTy())
    return loadBytes(T, At);
  Value *Result = UndefValue::get(T);
  for (unsigned I : seq(countParts(T))) {
    Value *Part = load(GetElementPtrInst::getTypeAtIndex(T, I),
                       At + Memory.getOffset(T, I));
    Result = T->isVectorTy() ? Builder.CreateInsertElement(Result, Part,
                                                           Builder.getInt32(I))
                             : Builder.CreateInsertValue(Result, Part, I);
  }
  return Result;
}

void Splitter::store(Value *V, const LinearSum &At) {
  Type *T = V->getType();
  if (isa<UndefValue>(V))
    return;
  if (std::optional<Cell> Where = findCell(T, At))
    return storeCell(*Where, V);
  if (!T->isAggregateType() && !T->isVectorTy())
    return storeBytes(V, At);
  for (unsigned I : seq(countParts(T)))
    store(T->isVectorTy() ? Builder.CreateExtractElement(V, Builder.getInt32(I))
                          : Builder.CreateExtractValue(V, I),
          At + Memory.getOffset(T, I));
}

void Splitter::rewrite() {
  // An index may be loaded from this same variable, so all addresses are made
  // before any load goes.
  SmallVector<std::pair<Instruction *, Value *>, 8> Replaced;
  for (auto &[I, At] : Accesses) {
    Builder.SetInsertPoint(I);
    Type *T = I->getAccessType();
    if (isa<LoadInst>(I)) {
      Replaced.emplace_back(I, load(T, At));
    } else if (isa<StoreInst>(I)) {
      store(I->getOperand(0), At);
      Replaced.emplace_back(I, nullptr);
    } else {
      I->setOperand(0, getAddress(*findCell(T, At), T));
    }
  }
  for (auto [Old, New] : Replaced) {
    if (New)
      Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
  for (Instruction *Address : reverse(Addresses))
    if (Address->use_empty())
      Address->eraseFromParent();
  if (Kind == Storage::AsDeclared)
    return;
  if (auto *Local = dyn_cast<AllocaInst>(&Variable))
    Local->eraseFromParent();
  else
    cast<GlobalVariable>(Variable).eraseFromParent();
}

bool lower::splitVariable(Value &Variable, Type *Whole, Places &Memory,
                          bool KeepVectors) {
  Splitter Split(Variable, Whole, Memory,
                 KeepVectors ? Storage::Vectors : Storage::Scalars);
  if (Split.findAccesses()) {
    Split.rewrite();
    return true;
  }
  // One index may run over the lanes of several vectors.
  return KeepVectors &&
         splitVariable(Variable, Whole, Memory, /*KeepVectors=*/false);
}

void lower::accessAsDeclared(Value &Pointer, Type *Whole, Places &Memory) {
  Splitter Split(Pointer, Whole, Memory, Storage::AsDeclared);
  if (Split.findAccesses())
    Split.rewrite();
}
