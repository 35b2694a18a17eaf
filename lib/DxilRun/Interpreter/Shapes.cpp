#include "DxilRun/Interpreter/Shapes.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

uint64_t Shapes::getOffset(Type *T, uint64_t I) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return Layout.getOffsets(Struct)[I];
  return I * getSize(T->getContainedType(0));
}

bool Shapes::flatten(Type *T, Shape &Into) {
  auto Add = [&](Type *Scalar, uint64_t Offset, unsigned Bits) {
    Into.Leaves.push_back({Scalar, uint32_t(Offset), Into.Rows, uint8_t(Bits)});
    Into.Rows += Bits > 32 ? 2 : 1;
  };
  unsigned Bits = T->getScalarSizeInBits();
  if (isa<StructType, ArrayType, FixedVectorType>(T)) {
    if (countParts(T) > MaxLeaves)
      return false;
    for (uint64_t I = 0; I != countParts(T); ++I) {
      const Shape *Part = get(GetElementPtrInst::getTypeAtIndex(T, I));
      if (!Part || Into.Leaves.size() + Part->Leaves.size() > MaxLeaves)
        return false;
      for (const Leaf &Each : Part->Leaves)
        Add(Each.Type, getOffset(T, I) + Each.Offset, Each.Bits);
    }
  } else if (T->isIntegerTy() && Bits > 64) {
    for (unsigned Done = 0; Done < Bits; Done += 32) {
      unsigned Width = std::min(Bits - Done, 32U);
      Add(Type::getIntNTy(T->getContext(), Width), Done / 8, Width);
    }
  } else if (T->isIntegerTy() || T->isHalfTy() || T->isFloatTy() ||
             T->isDoubleTy()) {
    Add(T, 0, Bits);
  } else if (T->isPointerTy() || T->isTargetExtTy()) {
    Add(T, 0, T->isPointerTy() ? 64 : 32);
  } else {
    return T->isVoidTy();
  }
  return Into.Leaves.size() <= MaxLeaves;
}

const Shape *Shapes::get(Type *T) {
  if (auto Found = Known.find(T); Found != Known.end())
    return Found->second.get();
  auto Made = std::make_unique<Shape>();
  if (!flatten(T, *Made))
    Made.reset();
  return (Known[T] = std::move(Made)).get();
}
