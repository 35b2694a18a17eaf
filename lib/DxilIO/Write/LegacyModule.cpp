#include "DxilIO/Write/LegacyModule.h"
#include "DXIL/ImportedForm.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace dxc;

bool legacy::Value::isInBounds() const {
  // An added getelementptr has only zeros.
  return !Source || cast<GEPOperator>(Source)->isInBounds();
}

uint64_t legacy::Instruction::getAlignment() const {
  const auto *I = cast<llvm::Instruction>(Source);
  if (I->getMetadata(NoAlignAttachment))
    return 0;
  if (const auto *Slot = dyn_cast<AllocaInst>(I))
    return Slot->getAlign().value();
  return getLoadStoreAlignment(I).value();
}

bool legacy::Instruction::isVolatile() const {
  // Importing made the accesses of whole structs so.
  return cast<llvm::Instruction>(Source)->isVolatile() &&
         !(isa<LoadInst, StoreInst>(Source) &&
           getLoadStoreType(Source)->isStructTy());
}

StringRef legacy::getStructName(const Type *T) {
  return T->isStructTy() ? T->getStructName() : getObjectName(T);
}
