#include "DxilPasses/Lower/Inliner.h"
#include "DxilPasses/Lower/Steps.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace dxc;

namespace {
/// Inlines within one module, and notes the functions that stay.
struct SameModule final : CodeSource {
  explicit SameModule(ShaderModel Target) : Target(Target) {}

  Function *findBody(Function &Callee) override {
    if (isInlined(Callee, Target))
      return &Callee;
    if (!Callee.isDeclaration())
      Kept.insert(&Callee);
    return nullptr;
  }

  ShaderModel Target;
  SmallSetVector<Function *, 8> Kept;
};
} // namespace

void lower::inlineCalls(Module &M, ShaderModel Target) {
  if (none_of(M, [&](Function &F) {
        return !F.use_empty() && isInlined(F, Target);
      }))
    return;
  SameModule Source(Target);
  for (Function &F : M)
    if (!F.isDeclaration() && (!F.hasLocalLinkage() || F.hasAddressTaken()))
      Source.Kept.insert(&F);
  // The list grows by the [noinline] functions that are met.
  for (size_t I = 0; I != Source.Kept.size(); ++I)
    inlineInPlace(*Source.Kept[I], Source);
  for (Function &F : M)
    if (!F.isDeclaration() && !Source.Kept.contains(&F))
      F.dropAllReferences();
  eraseUnusedFunctions(M);
}
