#include "DXIL/Layout.h"

#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace dxc;

const DxilLayout::Members &DxilLayout::layOut(StructType *Struct) {
  if (auto Known = Structs.find(Struct); Known != Structs.end())
    return Known->second;
  std::vector<uint64_t> Offsets;
  Extent Whole;
  for (Type *Field : Struct->elements()) {
    Extent Part = measure(Field);
    Align Alignment = Struct->isPacked() ? Align() : Part.Alignment;
    Offsets.push_back(alignTo(Whole.Size, Alignment));
    Whole = {Offsets.back() + Part.Size, std::max(Whole.Alignment, Alignment)};
  }
  Whole.Size = alignTo(Whole.Size, Whole.Alignment);
  return Structs[Struct] = {Whole, std::move(Offsets)};
}

DxilLayout::Extent DxilLayout::measure(Type *T) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return layOut(Struct).Whole;
  if (isa<ArrayType, FixedVectorType>(T)) {
    Extent Element = measure(T->getContainedType(0));
    Element.Size *= T->isArrayTy() ? T->getArrayNumElements()
                                   : cast<FixedVectorType>(T)->getNumElements();
    return Element;
  }
  if (!T->isSized())
    return {};
  Align Alignment = DL.getABITypeAlign(T);
  return {alignTo(DL.getTypeStoreSize(T).getFixedValue(), Alignment),
          Alignment};
}

uint64_t dxc::getModernStride(Type *Sequence, const DataLayout &DL) {
  Type *Element = Sequence->getContainedType(0);
  return Sequence->isArrayTy() ? DL.getTypeAllocSize(Element)
                               : DL.getTypeStoreSize(Element);
}

uint64_t dxc::countParts(const Type *T) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  if (T->isArrayTy())
    return T->getArrayNumElements();
  return T->isStructTy() ? T->getStructNumElements() : 0;
}
