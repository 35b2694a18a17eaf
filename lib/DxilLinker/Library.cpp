#include "DxilLinker/Library.h"
#include "DXIL/MatrixHandleOps.h"
#include "DXIL/WellFormed.h"
#include "DxilLinker/PassedIndices.h"
#include "DxilPasses/Legalize/Unguard.h"
#include "DxilPasses/Lower/Inliner.h"
#include "DxilPasses/Lower/Steps.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "Support/Error.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

Expected<std::unique_ptr<Library>>
Library::create(StringRef Name, std::unique_ptr<Module> M, bool SplitsVectors) {
  auto Result = std::make_unique<Library>();
  Result->Name = Name;
  Result->SplitsVectors = SplitsVectors;
  Result->M = std::move(M);
  if (Error E = Result->index())
    return addContext(Name, std::move(E));
  return Result;
}

Error Library::index() {
  if (Error E = ShaderInfo::read(*M).moveInto(Info))
    return E;
  if (!Info.Model.isLibrary())
    return makeError("this is a finished {0} shader, not a library\n"
                     "note: compile it with -T lib_6_x to link it",
                     Info.Model.getProfile());
  Validator = Info.Validator;
  if (Error E = TypeAnnotations::read(*M).moveInto(Annotations))
    return E;
  if (Error E = readSubobjects(*M).moveInto(Subobjects))
    return E;
  if (Error E = getTargetTypes(*M).moveInto(TargetTypes))
    return E;

  for (const EntryPoint &Entry : Info.Exported) {
    if (Entry.Function->isDeclaration())
      return checkMetadata(*M);
    Entries[Entry.Function] = &Entry;
  }
  for (const Resource &R : Info.Resources)
    if (R.getVariable())
      Resources[R.getVariable()] = &R;
  for (Function &F : *M)
    if (F.isDeclaration())
      HasMatrixHandles |= getHandleOp(&F).has_value();
    else if (!F.hasLocalLinkage())
      Definitions.push_back(&F);
  GlobalVariable *List = M->getNamedGlobal(InitializerList);
  if (List && List->hasInitializer())
    for (Value *Record : List->getInitializer()->operand_values())
      for (Value *Field : cast<Constant>(Record)->operand_values())
        if (auto *F = dyn_cast<Function>(Field); F && !F->isDeclaration())
          Initializers.push_back(F);
  return Error::success();
}

bool Library::hasNative16Bits() const {
  return Info.Main.Flags & flag::NativeLowPrecision;
}

Error Library::prepare(Function &F) {
  if (Error E = F.materialize())
    return E;
  // A link runs only our own passes, and takes structs apart itself.
  unguard(F);
  for (Instruction &I : instructions(F))
    if (mustStayWhole(I))
      setVolatile(I, false);
    else if (auto *Call = dyn_cast<CallInst>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && !Checked.contains(Callee)) {
        if (Error E = checkOpDeclaration(*Callee))
          return E;
        Checked.insert(Callee);
      }
  lower::inferPrecision(F);
  markPassedIndices(F, *this);
  // As a library's, loads and stores stay whole until variables are flattened.
  if (SplitsVectors)
    lower::scalarize(F, {Stage::Library, 8});
  return Error::success();
}

Expected<const FunctionSummary &> Library::summarize(Function &F) {
  std::unique_ptr<FunctionSummary> &Known = Summaries[&F];
  if (Known)
    return *Known;
  auto [Problem, IsNew] = Problems.try_emplace(&F);
  if (IsNew)
    Problem->second = toString(prepare(F));
  if (!Problem->second.empty())
    return makeError("{0}: {1}", Name, Problem->second);

  FunctionSummary Summary;
  SmallSetVector<Constant *, 8> Addresses;
  for (Instruction &I : instructions(F)) {
    ++Summary.Instructions;
    Summary.Uses16Bits |= I.getType()->getScalarSizeInBits() == 16;
    Summary.EndsShader |= endsShader(I);
    auto *Call = dyn_cast<CallInst>(&I);
    if (Call && !Call->getCalledFunction())
      return makeError("{0}: @{1} makes a call through a pointer, which DXIL "
                       "does not have",
                       Name, F.getName());
    if (isUserCall(I))
      Summary.Calls.push_back(Call->getCalledFunction());
    for (Value *Operand : Call ? Call->args() : I.operands()) {
      Summary.Uses16Bits |= Operand->getType()->getScalarSizeInBits() == 16;
      Summary.UsesFloats |= Operand->getType()->getScalarType()->isFloatTy();
      if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(Operand))
        Addresses.insert(cast<Constant>(Operand));
    }
  }
  for (size_t I = 0; I != Addresses.size(); ++I) {
    if (isa<Function>(Addresses[I]))
      return makeError("{0}: @{1} takes the address of a function, which DXIL "
                       "does not allow",
                       Name, F.getName());
    if (auto *Variable = dyn_cast<GlobalVariable>(Addresses[I]))
      Summary.Variables.push_back(Variable);
    for (Value *Part : Addresses[I]->operand_values())
      if (!isa<ConstantData>(Part))
        Addresses.insert(cast<Constant>(Part));
  }
  Known = std::make_unique<FunctionSummary>(std::move(Summary));
  return *Known;
}
