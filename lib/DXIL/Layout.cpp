#include "DXIL/Layout.h"

#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace dxc;

SmallVector<uint64_t, 8> DxilLayout::getOffsets(StructType *Struct) {
  SmallVector<uint64_t, 8> Offsets;
  Extent Whole;
  for (Type *Field : Struct->elements()) {
    Extent Part = measure(Field);
    Align Alignment = Struct->isPacked() ? Align() : Part.Alignment;
    Offsets.push_back(alignTo(Whole.Size, Alignment));
    Whole = {Offsets.back() + Part.Size, std::max(Whole.Alignment, Alignment)};
  }
  Structs[Struct] = {alignTo(Whole.Size, Whole.Alignment), Whole.Alignment};
  return Offsets;
}

DxilLayout::Extent DxilLayout::measure(Type *T) {
  if (auto *Struct = dyn_cast<StructType>(T)) {
    if (!Structs.contains(Struct))
      getOffsets(Struct);
    return Structs.at(Struct);
  }
  if (isa<ArrayType, FixedVectorType>(T)) {
    Extent Element = measure(T->getContainedType(0));
    Element.Size *= T->isArrayTy() ? T->getArrayNumElements()
                                   : cast<FixedVectorType>(T)->getNumElements();
    return Element;
  }
  if (!T->isSized())
    return {};
  return {DL.getTypeAllocSize(T), DL.getABITypeAlign(T)};
}
