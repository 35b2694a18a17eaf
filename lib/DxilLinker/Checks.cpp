#include "DxilLinker/Checks.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/OpRequirements.h"
#include "DxilAnalysis/TypeSearch.h"
#include "DxilLinker/ResourceMerger.h"
#include "DxilLinker/TypeComparer.h"
#include "DxilValidate/Metadata/Overlaps.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;

static Error checkSignature(const SymbolTable &Symbols, const Function &F,
                            ShaderModel Target, StringRef WayOut) {
  SmallSetVector<Type *, 8> Parts;
  if (Type *Typed = getTypedType(F))
    Parts.insert(Typed);
  for (size_t I = 0; I != Parts.size(); ++I) {
    Type *T = Parts[I];
    if (isMatrixType(T) || T == getHandleType(F.getContext()))
      return makeError("{0} has a {1} in its signature, which {2} does not "
                       "allow\nnote: link for lib_6_x, or {3}",
                       Symbols.describe(&F),
                       isMatrixType(T) ? "LinAlg matrix" : "resource",
                       Target.getProfile(), WayOut);
    Parts.insert_range(T->subtypes());
  }
  return Error::success();
}

Error dxc::checkSignatures(const SymbolTable &Symbols, const Plan &P,
                           ShaderModel Target) {
  if (!Target.isLibrary() || Target.isOffline())
    return Error::success();
  for (const Root &R : P.Roots)
    if (Error E = checkSignature(Symbols, *R.Source, Target,
                                 "leave it out with -exports"))
      return E;
  for (const Function *F : P.Linked.Undefined)
    if (Error E = checkSignature(Symbols, *F, Target,
                                 "add the library that defines it"))
      return E;
  return Error::success();
}

static Error checkParameters(const SymbolTable &Symbols, Function &Declared,
                             Function &Defined, bool SameMatrixOrder) {
  auto *Ours = cast_or_null<FunctionType>(getTypedType(Declared));
  auto *Theirs = cast_or_null<FunctionType>(getTypedType(Defined));
  if (!Ours || !Theirs ||
      Declared.getFunctionType() != Defined.getFunctionType())
    return Error::success();
  const Library &Caller = Symbols.getLibrary(&Declared);
  const Library &Callee = Symbols.getLibrary(&Defined);
  TypeComparer Comparer(Caller.Annotations, Callee.Annotations,
                        TypeComparer::InVariables);
  for (unsigned I : seq(Ours->getNumParams())) {
    auto *A = dyn_cast<TypedPointerType>(Ours->getParamType(I));
    auto *B = dyn_cast<TypedPointerType>(Theirs->getParamType(I));
    if (!A || !B)
      continue;
    if ((Caller.IsStripped || Callee.IsStripped) && !SameMatrixOrder &&
        TypeSearch(isHlslMatrix).count(A->getElementType()))
      return makeError(
          "'{0}' takes a matrix by reference, and {1} was compiled with "
          "-Qstrip_reflect, which hides its order\n"
          "note: strip only the linked shader, or give --same-matrix-order",
          demangle(Defined.getName()),
          (Caller.IsStripped ? Caller : Callee).Name);
    Difference D = Comparer.compare(A->getElementType(), B->getElementType());
    if (!D)
      D = Comparer.compareOrders(A->getElementType(),
                                 Caller.Annotations.findParameter(Declared, I),
                                 Callee.Annotations.findParameter(Defined, I));
    // A handle's type does not show what its buffer holds.
    if (!D && isObjectType(stripArrays(A->getElementType())))
      D = Comparer.compareNamedIn(Defined.getName());
    if (D)
      return makeError("two libraries pass a parameter of '{0}' differently\n"
                       "note: {1} has {2}\nnote: {3} has {4}\n"
                       "note: compile both with the same declarations, and "
                       "the same -Zpr or -Zpc",
                       demangle(Defined.getName()), Caller.Name, (*D)[0],
                       Callee.Name, (*D)[1]);
  }
  return Error::success();
}

Error dxc::checkCalls(const SymbolTable &Symbols, const Plan &P,
                      const LinkOptions &Options) {
  SmallPtrSet<Function *, 16> Checked;
  // Where no library has the function, its callers must still agree.
  StringMap<Function *> FirstDeclarations;
  for (Function *F : P.Linked.Functions)
    for (Function *Declared :
         cantFail(Symbols.getLibrary(F).summarize(*F)).Calls) {
      if (!hasPointer(Declared->getFunctionType()) ||
          !Checked.insert(Declared).second)
        continue;
      Function *Defined = Symbols.resolve(Declared);
      if (Defined->isDeclaration())
        Defined = FirstDeclarations.try_emplace(Declared->getName(), Declared)
                      .first->second;
      if (Defined != Declared)
        if (Error E = checkParameters(Symbols, *Declared, *Defined,
                                      Options.SameMatrixOrder))
          return E;
    }
  return Error::success();
}

std::string dxc::describeOrigin(const Finding &Found,
                                const SymbolTable &Symbols, const Plan &P) {
  const Instruction *At = Found.Where.Instruction;
  const OpInfo *Op = At ? getOpInfo(At) : nullptr;
  if (!Op)
    return "";
  // A function that is no root, as a patch constant function, is under some.
  StringRef Holder = At->getFunction()->getName();
  auto IsHolder = [&](const Root &R) {
    return is_contained(R.Symbols, Holder);
  };
  bool IsRoot = any_of(P.Roots, IsHolder);
  for (const Root &R : P.Roots) {
    if (IsRoot && !IsHolder(R))
      continue;
    ReachableCode Code(Symbols);
    cantFail(Code.add(R.Source));
    for (Function *Initializer : R.Initializers)
      cantFail(Code.add(Initializer));
    for (const Function *F : Code.Functions)
      for (const Instruction &I : instructions(F))
        if (getOpInfo(&I) == Op)
          return "\nnote: used in " + Symbols.describe(F) +
                 Code.describeCallers(F);
  }
  return "";
}

static std::string describeBinding(const Resource &R,
                                   const SymbolTable &Symbols, const Plan &P) {
  for (const GlobalVariable *Variable : P.Linked.Variables) {
    const Library &L = Symbols.getLibrary(Variable);
    const Resource *Declared = L.findResource(Variable);
    if (!Declared || Declared->Name != R.Name)
      continue;
    std::string Extent = R.Count == 1 ? ""
                         : R.Count == Resource::Unbounded
                             ? " and all that follow"
                             : formatv(" and {0} more", R.Count - 1).str();
    return formatv("'{0}' of {1} takes {2}{3}", R.Name, L.Name,
                   R.describeRegister(), Extent);
  }
  llvm_unreachable("each resource comes from a library");
}

Error dxc::checkBindings(const ShaderInfo &Info, const SymbolTable &Symbols,
                         const Plan &P) {
  if (Info.Model.isLibrary())
    return Error::success();
  auto Overlaps = findRegisterOverlaps(Info.Resources);
  if (Overlaps.empty())
    return Error::success();
  auto [First, Second] = Overlaps.front();
  return makeError("resources '{0}' and '{1}' overlap\nnote: {2}\nnote: {3}\n"
                   "note: give one of them another register or space",
                   First->Name, Second->Name,
                   describeBinding(*First, Symbols, P),
                   describeBinding(*Second, Symbols, P));
}
