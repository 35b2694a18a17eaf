#include "DXIL/TypeAnnotations.h"
#include "DxilLinker/Lower/Steps.h"
#include "DxilLinker/Symbols.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace dxc;

/// Whether a function of the target may have \p Signature.
static bool isExpressible(Type *Signature, ShaderModel Target) {
  if (Target.isOffline())
    return true;
  SmallSetVector<Type *, 8> Parts;
  Parts.insert(Signature);
  for (size_t I = 0; I != Parts.size(); ++I) {
    Type *T = Parts[I];
    if (isObjectType(T) ||
        (!Target.isLibrary() &&
         (isHlslMatrix(T) || (T->isVectorTy() && Target.Minor < 9) ||
          (T->isArrayTy() && T->getArrayElementType()->isArrayTy()))))
      return false;
    Parts.insert_range(T->subtypes());
  }
  return true;
}

static bool staysACall(const Function &Callee, ShaderModel Target) {
  if (Callee.isDeclaration())
    return true;
  Type *Signature = Callee.hasFnAttribute(Attribute::NoInline)
                        ? getTypedType(Callee)
                        : nullptr;
  return Signature && isExpressible(Signature, Target);
}

/// Works from the top down, so that each copy is made once and is pruned by its
/// constant arguments. Adds the functions that stay to \p Kept.
static Error inlineInto(Function &F, ShaderModel Target,
                        SmallSetVector<Function *, 8> &Kept) {
  // The last call comes first, so that few instructions follow a split.
  SmallVector<CallBase *, 16> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Calls.push_back(Call);
  bool HasStrayLocations = false;
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    DISubprogram *Scope = F.getSubprogram();
    if (Callee->getSubprogram() && Scope && !Call->getDebugLoc())
      Call->setDebugLoc(DILocation::get(F.getContext(), 0, 0, Scope));
    if (staysACall(*Callee, Target)) {
      if (!Callee->isDeclaration())
        Kept.insert(Callee);
      continue;
    }
    HasStrayLocations |= Callee->getSubprogram() && !Scope;

    // The inliner would keep noalias as scopes, which DXIL cannot declare.
    AttributeList Declared = Callee->getAttributes();
    Callee->setAttributes({});
    Call->setAttributes({});
    InlineFunctionInfo Inlined;
    InlineResult Result =
        InlineFunction(*Call, Inlined, /*MergeAttributes=*/false, nullptr,
                       /*InsertLifetime=*/false);
    Callee->setAttributes(Declared);
    if (!Result.isSuccess())
      return makeError("cannot inline '{0}' into '{1}': {2}",
                       demangle(Callee->getName()), demangle(F.getName()),
                       Result.getFailureReason());
    Calls.append(Inlined.InlinedCallSites);
  }
  if (HasStrayLocations)
    stripDebugInfo(F);
  return Error::success();
}

Error lower::inlineCalls(Module &M, ShaderModel Target) {
  SmallSetVector<Function *, 8> Kept;
  for (Function &F : M)
    if (!F.isDeclaration() && (!F.hasLocalLinkage() || F.hasAddressTaken()))
      Kept.insert(&F);
  for (size_t I = 0; I != Kept.size(); ++I)
    if (Error E = inlineInto(*Kept[I], Target, Kept))
      return E;
  for (Function &F : M)
    if (!F.isDeclaration() && !Kept.contains(&F))
      F.dropAllReferences();
  eraseUnusedFunctions(M);
  return Error::success();
}
