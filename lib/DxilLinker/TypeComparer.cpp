#include "DxilLinker/TypeComparer.h"

#include "DXIL/Resources.h"
#include "DXIL/StructNames.h"

using namespace llvm;
using namespace dxc;

bool dxc::isSameMember(const FieldAnnotation &A, const FieldAnnotation &B) {
  auto Key = [](const FieldAnnotation &F) {
    MatrixShape Shape = F.Matrix.value_or(MatrixShape());
    return std::tuple(F.Name, F.Offset, F.Type, Shape.Rows, Shape.Columns,
                      Shape.IsRowMajor);
  };
  // Libraries before 6.7 do not describe bit fields.
  bool BothHaveBits = A.HasBitFields && B.HasBitFields;
  return Key(A) == Key(B) &&
         (!BothHaveBits || A.BitFieldWidths == B.BitFieldWidths);
}

/// Without what DXC adds to tell apart or lay out structs.
static StringRef getHlslName(const StructType &Struct) {
  StringRef Name = getUnmarkedName(Struct);
  Name.consume_front(HostLayoutPrefix);
  while (!isHlslMatrix(&Struct) && Name.rtrim("0123456789").ends_with("."))
    Name = Name.rsplit('.').first;
  return Name;
}

static std::string describeType(Type *T, const FieldAnnotation *Field) {
  if (T->isArrayTy() &&
      !(Field && Field->Matrix && !T->getArrayElementType()->isAggregateType()))
    return formatv("{0}[{1}]", describeType(T->getArrayElementType(), Field),
                   T->getArrayNumElements());
  if (!Field || Field->Type == ComponentType::Invalid)
    return T->isStructTy() ? getHlslName(*cast<StructType>(T)).str()
                           : formatv("{0}", *T).str();
  StringRef Scalar = getComponentInfo(Field->Type).HlslName;
  if (Field->Matrix)
    return formatv("{0}_major {1}{2}x{3}",
                   Field->Matrix->IsRowMajor ? "row" : "column", Scalar,
                   Field->Matrix->Rows, Field->Matrix->Columns);
  auto *Vector = dyn_cast<FixedVectorType>(T);
  return Scalar.str() +
         (Vector ? std::to_string(Vector->getNumElements()) : "");
}

bool TypeComparer::agree(FieldAnnotation A, FieldAnnotation B) const {
  if (Kind == InVariables)
    for (FieldAnnotation *Field : {&A, &B}) {
      Field->Offset = 0;
      if (auto &Shape = Field->Matrix)
        Shape->IsRowMajor |= Shape->Rows == 1 || Shape->Columns == 1;
    }
  return isSameMember(A, B);
}

Difference TypeComparer::compareOrders(Type *T, const FieldAnnotation &A,
                                       const FieldAnnotation &B) const {
  if (!A.Matrix || !B.Matrix || agree(A, B))
    return std::nullopt;
  return {{describeType(T, &A), describeType(T, &B)}};
}

std::string TypeComparer::describeMember(unsigned Side, StructType *Struct,
                                         unsigned I) const {
  if (I >= Struct->getNumElements())
    return formatv("{0} members in {1}", I, getHlslName(*Struct));
  Type *T = Struct->getElementType(I);
  const StructAnnotation *Annotation = Sides[Side]->find(Struct);
  if (!Annotation)
    return formatv("{0} as member {1}", describeType(T, nullptr), I);
  const FieldAnnotation &Field = Annotation->Fields[I];
  std::string Member = formatv("{0} {1}", describeType(T, &Field), Field.Name);
  for (unsigned Width : Field.BitFieldWidths)
    Member += formatv(" :{0}", Width).str();
  if (Kind == InBuffers)
    return formatv("{0} at offset {1}", Member, Field.Offset);
  return formatv("{0} as member {1} of {2}", Member, I, getHlslName(*Struct));
}

Difference TypeComparer::compareNamedIn(StringRef Symbol) {
  for (StructType *Ours : make_first_range(Sides[0]->Structs)) {
    StringRef Name = getHlslName(*Ours), Bare = Name.split('.').second;
    if (!Symbol.contains(("U" + Bare + "@").str()))
      continue;
    for (StructType *Theirs : make_first_range(Sides[1]->Structs))
      if (getHlslName(*Theirs) == Name)
        if (Difference Found = compare(Ours, Theirs))
          return Found;
  }
  return std::nullopt;
}

Difference TypeComparer::compare(Type *A, Type *B) {
  // One struct may have other members' names or orders in each library.
  bool IsSame = A == B && (Sides[0] == Sides[1] || !A->isAggregateType());
  if (IsSame || !Seen.insert({A, B}).second)
    return std::nullopt;
  if (A->isArrayTy() && B->isArrayTy() &&
      A->getArrayNumElements() == B->getArrayNumElements())
    return compare(A->getArrayElementType(), B->getArrayElementType());
  auto *Left = dyn_cast<StructType>(A), *Right = dyn_cast<StructType>(B);
  if (!Left || !Right || getHlslName(*Left) != getHlslName(*Right))
    return {{describeType(A, nullptr), describeType(B, nullptr)}};

  const StructAnnotation *Ours = Sides[0]->find(A);
  const StructAnnotation *Theirs = Sides[1]->find(B);
  unsigned Shared = std::min(Left->getNumElements(), Right->getNumElements());
  for (unsigned I = 0; I != Shared; ++I) {
    Difference Inner =
        compare(Left->getElementType(I), Right->getElementType(I));
    if (Inner && stripArrays(Left->getElementType(I))->isStructTy())
      return Inner;
    if (Inner || (Ours && Theirs && !agree(Ours->Fields[I], Theirs->Fields[I])))
      return {{describeMember(0, Left, I), describeMember(1, Right, I)}};
  }
  if (Left->getNumElements() != Right->getNumElements())
    return {
        {describeMember(0, Left, Shared), describeMember(1, Right, Shared)}};
  return std::nullopt;
}
