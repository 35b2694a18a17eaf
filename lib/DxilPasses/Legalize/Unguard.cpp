#include "DxilPasses/Legalize/Unguard.h"
#include "DXIL/Guards.h"
#include "DxilPasses/Legalize/Steps.h"

using namespace llvm;
using namespace dxc;

bool dxc::unguard(Function &F) {
  // The shader's own conversions of a min16int are guarded. Any other is of a
  // pass that narrowed some math, and counts on exactly 16 bits.
  SmallVector<Instruction *, 4> Narrowings;
  if (isGuarded(F))
    for (Instruction &I : instructions(F))
      if (I.isCast() && convertsMinimumPrecision(I))
        Narrowings.push_back(&I);
  removeGuards(F);
  return legalize::widenShorts(F, Narrowings);
}

bool dxc::unguard(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= unguard(F);
  for (Function &F : make_early_inc_range(M))
    if (F.use_empty() && isGuardFunction(F))
      F.eraseFromParent();
  return Changed;
}
