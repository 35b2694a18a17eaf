#include "DXIL/TypeAnnotations.h"
#include "DxilValidate/Metadata/MetadataRules.h"

using namespace llvm;
using namespace dxc;

constexpr uint64_t RowBytes = 16;

/// The bytes from the start of a member to the end of its last scalar.
static uint64_t measure(Type *T, const FieldAnnotation &Field,
                        const TypeAnnotations &Annotations,
                        bool HasMinPrecision) {
  if (T->isArrayTy()) {
    uint64_t Count = T->getArrayNumElements();
    uint64_t Element =
        measure(T->getArrayElementType(), Field, Annotations, HasMinPrecision);
    return Count ? (Count - 1) * alignTo(Element, RowBytes) + Element : 0;
  }
  if (const StructAnnotation *Struct = Annotations.find(T))
    return Struct->Size;

  unsigned Bits = getComponentInfo(Field.Type).Bits;
  uint64_t Scalar = Bits == 64 ? 8 : Bits == 16 && !HasMinPrecision ? 2 : 4;
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Scalar * Vector->getNumElements();
  if (T->isIntegerTy() || T->isFloatingPointTy())
    return Scalar;
  if (!Field.Matrix)
    return 0;
  auto [Lines, Length, IsRowMajor] = *Field.Matrix;
  if (!IsRowMajor)
    std::swap(Lines, Length);
  return (Lines - 1) * RowBytes + Length * std::min<uint64_t>(Scalar, 4);
}

static void checkMembers(Subject &S, StructType &Struct,
                         const TypeAnnotations &Annotations) {
  const StructAnnotation &Layout = *Annotations.find(&Struct);
  struct Extent {
    uint64_t Begin, End;
    StringRef Name;
  };
  SmallVector<Extent, 16> Extents;
  for (auto [T, Field] : zip(Struct.elements(), Layout.Fields)) {
    uint64_t End =
        Field.Offset + measure(T, Field, Annotations, S.hasMinPrecision());
    if (T->isArrayTy() && Field.Offset % RowBytes)
      S.Found.add(Rule::CBufferArrayOffsetAlignment, {},
                  "the array '{0}' of {1} starts at byte {2}", Field.Name,
                  describeType(&Struct), Field.Offset);
    else if (End > Layout.Size)
      S.Found.add(Rule::CBufferElementOverflow, {},
                  "'{0}' ends at byte {1} of {2}, which has {3}", Field.Name,
                  End, describeType(&Struct), Layout.Size);
    else if (End != Field.Offset)
      Extents.push_back({Field.Offset, End, Field.Name});
  }
  sort(Extents, [](const Extent &A, const Extent &B) {
    return std::tie(A.Begin, A.End, A.Name) < std::tie(B.Begin, B.End, B.Name);
  });
  for (size_t I = 1; I < Extents.size(); ++I)
    if (Extents[I].Begin < Extents[I - 1].End)
      S.Found.add(Rule::CBufferOffsetOverlap, {},
                  "'{0}' and '{1}' of {2} overlap at byte {3}",
                  Extents[I - 1].Name, Extents[I].Name, describeType(&Struct),
                  Extents[I].Begin);
}

void dxc::checkCBufferLayouts(Subject &S) {
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(S.M);
  if (!Annotations)
    return S.Found.add(Rule::MetadataShape, {}, "{0}",
                       toString(Annotations.takeError()));
  SmallSetVector<StructType *, 8> Structs;
  auto AddIfAnnotated = [&](Type *T) {
    if (T = stripArrays(T); Annotations->find(T))
      Structs.insert(cast<StructType>(T));
  };
  for (const Resource &R : S.Info.Resources)
    if (R.Class == ResourceClass::CBuffer)
      AddIfAnnotated(R.HlslType);
  for (size_t I = 0; I != Structs.size(); ++I) {
    checkMembers(S, *Structs[I], *Annotations);
    for_each(Structs[I]->elements(), AddIfAnnotated);
  }
}
