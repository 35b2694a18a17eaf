// A device keeps an array that a variable indexes in slow memory, or makes
// these same selects of it.
#include "DxilPasses/Optimize/Promote.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;

/// The loads of \p Local by a variable index. None if anything else keeps it in
/// memory, or if selects would be more work.
static SmallVector<LoadInst *, 4> findVaryingLoads(AllocaInst &Local) {
  auto *Array = dyn_cast<ArrayType>(Local.getAllocatedType());
  Type *Element = Array ? Array->getElementType() : nullptr;
  if (!Element || !(Element->isIntegerTy() || Element->isFloatingPointTy()) ||
      !Array->getNumElements() || Local.isArrayAllocation() ||
      Local.isUsedByMetadata())
    return {};
  SmallVector<LoadInst *, 4> Loads;
  uint64_t Work = 1;
  auto IsOfElement = [&](User *Access) {
    return isa<LoadInst, StoreInst>(Access) &&
           getLoadStoreType(Access) == Element &&
           !cast<Instruction>(Access)->isVolatile();
  };
  for (User *U : Local.users()) {
    // The first element needs no address of its own.
    if (IsOfElement(U)) {
      Work += 2;
      continue;
    }
    auto *Address = dyn_cast<GetElementPtrInst>(U);
    if (!Address || Address->getSourceElementType() != Array ||
        Address->getNumIndices() != 2 ||
        !match(Address->getOperand(1), m_Zero()) ||
        !Address->getOperand(2)->getType()->isIntegerTy(32))
      return {};
    auto *Index = dyn_cast<ConstantInt>(Address->getOperand(2));
    if (Index && Index->uge(Array->getNumElements()))
      return {};
    Work += 1 + Address->getNumUses();
    for (User *Access : Address->users()) {
      if (!IsOfElement(Access) || (!Index && isa<StoreInst>(Access)))
        return {};
      if (!Index)
        Loads.push_back(cast<LoadInst>(Access));
    }
  }
  constexpr uint64_t MostElements = 8;
  uint64_t Count = Array->getNumElements();
  // A comparison and a select for each element but the first.
  if (Count > MostElements || 2 * (Count - 1) * Loads.size() > Work)
    return {};
  return Loads;
}

static void selectElement(LoadInst &Load, AllocaInst &Local) {
  auto *Address = cast<GetElementPtrInst>(Load.getPointerOperand());
  Type *Array = Local.getAllocatedType();
  IRBuilder<> B(&Load);
  auto Read = [&](unsigned I) -> Value * {
    return B.CreateLoad(Load.getType(),
                        B.CreateConstInBoundsGEP2_32(Array, &Local, 0, I));
  };
  Value *Chosen = Read(0);
  for (unsigned I = 1; I != Array->getArrayNumElements(); ++I) {
    Value *IsThis = B.CreateICmpEQ(Address->getOperand(2), B.getInt32(I));
    Chosen = B.CreateSelect(IsThis, Read(I), Chosen);
  }
  Load.replaceAllUsesWith(Chosen);
  Load.eraseFromParent();
  if (Address->use_empty())
    Address->eraseFromParent();
}

bool optimize::selectFromArrays(Function &F) {
  SmallVector<std::pair<LoadInst *, AllocaInst *>, 4> Loads;
  for (Instruction &I : F.front())
    if (auto *Local = dyn_cast<AllocaInst>(&I))
      for (LoadInst *Load : findVaryingLoads(*Local))
        Loads.emplace_back(Load, Local);
  if (Loads.empty())
    return false;
  for (auto [Load, Local] : Loads)
    selectElement(*Load, *Local);
  promoteVariables(F, Promoted::ScalarsAndArrays);
  return true;
}
