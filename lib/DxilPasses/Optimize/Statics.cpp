// Static variables, which in a shader belong to one thread and one run, and
// groupshared variables that nothing reads.
#include "DXIL/ShaderInfo.h"
#include "DxilPasses/Optimize/Promote.h"
#include "DxilPasses/Optimize/Steps.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace dxc;

namespace {
struct Accesses {
  /// False if the address goes anywhere but into loads and stores.
  bool collect(Value &Pointer);

  SmallVector<StoreInst *, 8> Stores;
  SmallSetVector<Function *, 2> Functions;
  bool IsRead = false;
  bool HasVaryingIndex = false;
};
} // namespace

bool Accesses::collect(Value &Pointer) {
  for (User *U : Pointer.users()) {
    if (auto *I = dyn_cast<Instruction>(U))
      Functions.insert(I->getFunction());
    auto *Store = dyn_cast<StoreInst>(U);
    if (auto *Address = dyn_cast<GEPOperator>(U))
      HasVaryingIndex |= !Address->hasAllConstantIndices();
    if (isa<LoadInst>(U))
      IsRead = true;
    else if (Store && Store->getValueOperand() != &Pointer)
      Stores.push_back(Store);
    else if (!isa<GEPOperator, BitCastOperator>(U) || !collect(*U))
      return false;
  }
  return true;
}

static void storeElements(IRBuilderBase &B, Constant *Whole, Value *Pointer) {
  if (isa<UndefValue>(Whole))
    return;
  Type *T = Whole->getType();
  if (!T->isAggregateType()) {
    B.CreateStore(Whole, Pointer);
    return;
  }
  for (unsigned I = 0; Constant *Element = Whole->getAggregateElement(I); ++I)
    storeElements(B, Element, B.CreateConstInBoundsGEP2_32(T, Pointer, 0, I));
}

static void makeLocal(GlobalVariable &Variable, ArrayRef<Function *> Owners) {
  convertUsersOfConstantsToInstructions(&Variable);
  DenseMap<Function *, AllocaInst *> Slots;
  for (Function *Owner : Owners) {
    IRBuilder<> B(&Owner->getEntryBlock().front());
    B.SetCurrentDebugLocation({});
    AllocaInst *Slot = Slots[Owner] = B.CreateAlloca(Variable.getValueType());
    Slot->setAlignment(
        std::max(Slot->getAlign(), Variable.getAlign().valueOrOne()));
    storeElements(B, Variable.getInitializer(), Slot);
  }
  // Debug info may name the variable, and cannot name an instruction.
  for (Use &U : make_early_inc_range(Variable.uses()))
    U = Slots[cast<Instruction>(U.getUser())->getFunction()];
  Variable.eraseFromParent();
}

/// The functions of a library that a run starts in.
static SmallPtrSet<const Function *, 8> findShaders(const Module &M) {
  SmallPtrSet<const Function *, 8> Shaders;
  if (auto Info = expectedToOptional(ShaderInfo::read(M)))
    for (const EntryPoint &Entry : Info->Exported)
      Shaders.insert({Entry.Function, Entry.PatchConstantFunction});
  return Shaders;
}

static bool isMutableStatic(const GlobalVariable &Variable) {
  return Variable.hasLocalLinkage() && Variable.hasDefinitiveInitializer() &&
         !Variable.isConstant() && Variable.getAddressSpace() == 0;
}

static bool dropUnreadWrites(GlobalVariable &Shared) {
  Accesses Found;
  if (!Found.collect(Shared) || Found.IsRead)
    return false;
  for (StoreInst *Store : Found.Stores)
    Store->eraseFromParent();
  return !Found.Stores.empty();
}

bool optimize::simplifyStatics(Module &M, bool IsLibrary) {
  constexpr uint64_t LargestLocalBytes = 4096;
  SmallPtrSet<const Function *, 8> Shaders;
  if (IsLibrary)
    Shaders = findShaders(M);
  auto StartsRun = [&](const Function *F) {
    return F->use_empty() && (!IsLibrary || Shaders.contains(F));
  };
  bool Changed = false;
  SmallSetVector<Function *, 2> Owners;
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    // Another library may read what this one shares.
    if (Variable.getAddressSpace() == GroupSharedAddressSpace &&
        (!IsLibrary || Variable.hasLocalLinkage()))
      Changed |= dropUnreadWrites(Variable);
    if (!isMutableStatic(Variable))
      continue;
    Variable.removeDeadConstantUsers();
    Accesses Found;
    if (Variable.use_empty() || !Found.collect(Variable))
      continue;

    if (Found.Stores.empty()) {
      Variable.setConstant(true);
    } else if (!Found.IsRead) {
      for (StoreInst *Store : Found.Stores)
        Store->eraseFromParent();
    } else if (all_of(Found.Functions, StartsRun) && !Found.HasVaryingIndex &&
               M.getDataLayout().getTypeAllocSize(Variable.getValueType()) <=
                   LargestLocalBytes) {
      makeLocal(Variable, Found.Functions.getArrayRef());
      Owners.insert_range(Found.Functions);
    } else {
      continue;
    }
    Changed = true;
  }
  // SROA would make a byte of a flag, and leave it in memory.
  for (Function *Owner : Owners)
    promoteVariables(*Owner, Promoted::ScalarsAndArrays);
  return Changed;
}
