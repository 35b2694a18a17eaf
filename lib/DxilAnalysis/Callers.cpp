#include "DxilAnalysis/Callers.h"

#include "DXIL/ShaderInfo.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace dxc;

Expected<Roots> Roots::find(Module &M) {
  Roots Found;
  if (!M.getNamedMetadata(EntryPointsMetadata)) {
    for (Function &F : M)
      if (!F.isDeclaration() && !F.hasLocalLinkage() && F.use_empty())
        Found.Entries.insert(&F);
    return Found;
  }
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Found.IsLibrary = Info->Model.isLibrary();
  Found.IsOffline = Info->Model.isOffline();
  for (const EntryPoint &Entry : Info->getShaders())
    for (Function *F : {Entry.Function, Entry.PatchConstantFunction})
      if (F && !F->isDeclaration())
        Found.Entries.insert(F);
  return Found;
}

void dxc::addUsers(Constant &C, FunctionSet &Functions) {
  for (User *U : C.users()) {
    if (auto *I = dyn_cast<Instruction>(U))
      Functions.insert(I->getFunction());
    else if (auto *Expression = dyn_cast<ConstantExpr>(U))
      addUsers(*Expression, Functions);
  }
}

void dxc::addCallers(FunctionSet &Functions) {
  for (size_t Next = 0; Next < Functions.size(); ++Next)
    addUsers(*Functions[Next], Functions);
}
