// Erasing the globals that lowering has left without a use.
#include "DXIL/ImportedForm.h"
#include "DxilPasses/Lower/Steps.h"

using namespace llvm;
using namespace dxc;

void lower::eraseUnusedFunctions(Module &M) {
  // A body that goes may have held the last call of another function.
  bool ErasedBody = true;
  while (ErasedBody) {
    ErasedBody = false;
    for (Function &F : make_early_inc_range(M))
      if (F.use_empty() && (F.isDeclaration() || F.hasLocalLinkage())) {
        ErasedBody |= !F.isDeclaration();
        F.eraseFromParent();
      }
  }
}

void lower::writeResources(Module &M, const ShaderInfo &Info) {
  Info.write(M);
  pinResources(M);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    Variable.removeDeadConstantUsers();
    if (Variable.use_empty() && !Variable.hasAppendingLinkage())
      Variable.eraseFromParent();
  }
}
