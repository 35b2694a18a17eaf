#include "DxilAnalysis/TypeSearch.h"

#include "dxc/DXIL/Types.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

uint64_t TypeSearch::count(Type *T) {
  if (T->getNumContainedTypes() == 0)
    return IsWanted(T);
  if (auto Known = Counts.find(T); Known != Counts.end())
    return Known->second;
  uint64_t Count = IsWanted(T);
  for (Type *Part : T->subtypes())
    Count = SaturatingAdd(Count, count(Part));
  if (T->isArrayTy())
    Count = SaturatingMultiply(Count, T->getArrayNumElements());
  return Counts[T] = Count;
}

bool TypeSearch::isIn(const GlobalObject &Global) {
  Type *Typed = getTypedType(Global);
  return count(Typed ? Typed : Global.getValueType());
}

bool TypeSearch::isIn(const Instruction &I) {
  if (const auto *Slot = dyn_cast<AllocaInst>(&I))
    return count(Slot->getAllocatedType());
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return count(Address->getSourceElementType());
  return count(I.getType()) || any_of(I.operands(), [&](const Use &Operand) {
           return count(Operand->getType());
         });
}
