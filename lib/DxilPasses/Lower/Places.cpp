#include "DxilPasses/Lower/Places.h"

#include "DXIL/TypeAnnotations.h"

#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

Type *lower::getPointee(const Argument &Parameter) {
  Type *Signature = getTypedType(*Parameter.getParent());
  auto *Pointer = dyn_cast_or_null<TypedPointerType>(
      Signature ? Signature->getFunctionParamType(Parameter.getArgNo())
                : nullptr);
  return Pointer ? Pointer->getElementType() : nullptr;
}

Type *lower::getMeshPayloadType(const CallInst &Call) {
  auto Overloads = expectedToOptional(
      getOverloads(*getOpInfo(&Call), *Call.getCalledFunction()));
  return Overloads
             ? cast<TypedPointerType>(Overloads->front())->getElementType()
             : nullptr;
}

static bool isSequence(const Type *T) {
  return isa<ArrayType, FixedVectorType>(T);
}

Value *LinearSum::emit(IRBuilderBase &Builder) const {
  Value *Sum = nullptr;
  for (const Term &T : Terms) {
    Value *Scaled = Builder.CreateSExtOrTrunc(T.Index, Builder.getInt32Ty());
    // An index that makes this wrap is outside of its array.
    if (T.Stride != 1)
      Scaled = Builder.CreateNSWMul(Scaled, Builder.getInt32(Lo_32(T.Stride)));
    Sum = Sum ? Builder.CreateAdd(Sum, Scaled) : Scaled;
  }
  Value *Rest = Builder.getInt32(Lo_32(Constant));
  if (!Sum)
    return Rest;
  return Constant ? Builder.CreateAdd(Sum, Rest) : Sum;
}

uint64_t Places::getOffset(Type *T, unsigned I) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return Layout.getOffsets(Struct)[I];
  return I * getSize(T->getContainedType(0));
}

unsigned Places::findPart(Type *T, uint64_t Offset) {
  auto *Struct = dyn_cast<StructType>(T);
  if (!Struct)
    return Offset / getSize(T->getContainedType(0));
  ArrayRef<uint64_t> Offsets = Layout.getOffsets(Struct);
  return upper_bound(Offsets, Offset) - Offsets.begin() - 1;
}

uint64_t Places::toModernOffset(Type *T, uint64_t Offset) {
  if (!Offset || !countParts(T) || !getSize(T))
    return Offset;
  if (auto *Struct = dyn_cast<StructType>(T)) {
    unsigned I = findPart(Struct, Offset);
    return DL.getStructLayout(Struct)->getElementOffset(I) +
           toModernOffset(Struct->getElementType(I), Offset - getOffset(T, I));
  }
  Type *Element = T->getContainedType(0);
  return Offset / getSize(Element) * getModernStride(T, DL) +
         toModernOffset(Element, Offset % getSize(Element));
}

uint64_t Places::toDxilOffset(Type *T, uint64_t Offset) {
  if (!Offset || !countParts(T) || !getSize(T))
    return Offset;
  if (auto *Struct = dyn_cast<StructType>(T)) {
    const StructLayout *Modern = DL.getStructLayout(Struct);
    unsigned I = Modern->getElementContainingOffset(Offset);
    return getOffset(T, I) + toDxilOffset(Struct->getElementType(I),
                                          Offset - Modern->getElementOffset(I));
  }
  Type *Element = T->getContainedType(0);
  uint64_t Stride = getModernStride(T, DL);
  return Offset / Stride * getSize(Element) +
         toDxilOffset(Element, Offset % Stride);
}

bool Places::advance(LinearSum &Offset, const GEPOperator &Address,
                     Type *Whole) {
  if (!Address.hasIndices())
    return true;
  Type *T = Address.getSourceElementType();
  Value *First = Address.getOperand(1);
  auto *Steps = dyn_cast<ConstantInt>(First);
  // LLVM folds a constant address to a count of bytes, in its own layout.
  if (T->isIntegerTy(8)) {
    if (!Steps || Steps->isNegative())
      return false;
    Offset.Constant = toDxilOffset(
        Whole, toModernOffset(Whole, Offset.Constant) + Steps->getZExtValue());
    return true;
  }
  // A step from an element that is not known may leave its array's member.
  if (Steps && !Steps->isNegative() && Offset.Terms.empty())
    Offset.Constant += Steps->getLimitedValue() * getSize(T);
  else if (!Steps || !Steps->isZero())
    Offset.Terms.push_back({First, getSize(T), /*Count=*/0});

  for (Value *Index : drop_begin(Address.indices())) {
    Type *Part = GetElementPtrInst::getTypeAtIndex(T, Index);
    // An index out of range must not be taken for one of the next member.
    if (auto *Known = dyn_cast<ConstantInt>(Index);
        Known && Known->getValue().ult(countParts(T)))
      Offset.Constant += getOffset(T, Known->getZExtValue());
    else
      Offset.Terms.push_back({Index, getSize(Part), countParts(T)});
    T = Part;
  }
  return true;
}

/// Moves the whole multiples of \p Size from \p Bytes to \p Index, which is one
/// of \p Count elements. False if a term reaches past them all.
static bool takeElements(LinearSum &Bytes, uint64_t Size, uint64_t Count,
                         LinearSum &Index) {
  Index.Constant = Index.Constant * Count + Bytes.Constant / Size;
  Bytes.Constant %= Size;
  for (LinearSum::Term &T : Index.Terms)
    T.Stride *= Count;
  SmallVector<LinearSum::Term, 2> Smaller;
  for (LinearSum::Term T : Bytes.Terms) {
    if (T.Stride * T.Count > Size * Count)
      return false;
    if (T.Stride % Size == 0)
      Index.Terms.push_back({T.Index, T.Stride / Size, T.Count});
    else
      Smaller.push_back(T);
  }
  Bytes.Terms = std::move(Smaller);
  return true;
}

std::optional<Cell> Places::locateAsDeclared(Type *T, LinearSum Offset) {
  Cell Found;
  while (Offset.Constant < getSize(T) && countParts(T)) {
    LinearSum &Index = Found.Path.emplace_back();
    if (T->isStructTy()) {
      Index.Constant = findPart(T, Offset.Constant);
      Offset.Constant -= getOffset(T, Index.Constant);
    } else if (!takeElements(Offset, getSize(T->getContainedType(0)),
                             countParts(T), Index)) {
      return std::nullopt;
    }
    T = GetElementPtrInst::getTypeAtIndex(T, Index.Constant);
  }
  if (Offset.Constant >= getSize(T))
    return Cell();
  if (!Offset.Terms.empty())
    return std::nullopt;
  Found.Byte = Offset.Constant;
  Found.Element = T;
  return Found;
}

std::optional<Cell> Places::locate(Type *Whole, LinearSum Offset,
                                   Storage Kind) {
  if (Offset.Constant >= getSize(Whole))
    return std::nullopt;
  if (Kind == Storage::AsDeclared)
    return locateAsDeclared(Whole, std::move(Offset));
  Cell Found;
  Type *T = Whole;
  while (true) {
    // Nested arrays, vectors and matrices are one array.
    uint64_t Count = 1;
    for (;; T = T->getContainedType(0)) {
      if (isHlslMatrix(T))
        T = getFlatMatrixType(T);
      if (!isSequence(T) ||
          (Kind == Storage::Vectors && T->isVectorTy() && countParts(T) > 1))
        break;
      Count *= countParts(T);
    }
    uint64_t Size = getSize(T);
    if (Offset.Constant >= Size * Count)
      return Cell();
    if (!takeElements(Offset, Size, Count, Found.Index))
      return std::nullopt;
    Found.PieceLength *= Count;

    auto *Struct = dyn_cast<StructType>(T);
    if (!Struct)
      break;
    unsigned Member = findPart(Struct, Offset.Constant);
    Found.Fields.push_back(Member);
    Offset.Constant -= getOffset(Struct, Member);
    T = Struct->getElementType(Member);
  }

  if (T->isVectorTy() && !takeElements(Offset, getSize(T->getScalarType()),
                                       countParts(T), Found.Lane))
    return std::nullopt;
  if (!Offset.Terms.empty())
    return std::nullopt;
  Found.Byte = Offset.Constant;
  Found.Element = T->isIntOrIntVectorTy(1) ? T->getWithNewBitWidth(32) : T;
  return Found;
}
