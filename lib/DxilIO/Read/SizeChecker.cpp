#include "DxilIO/Read/SizeChecker.h"
#include "DxilIO/GroupSharedTooLarge.h"
#include "DxilIO/Read/Limits.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

SizeChecker::Size SizeChecker::measure(Type *T, unsigned Depth) {
  if (auto *Vector = dyn_cast<VectorType>(T))
    return {1, Vector->getElementCount().getKnownMinValue()};
  if (!T->getNumContainedTypes())
    return {};
  if (Depth > MaxNesting)
    return {UINT64_MAX, UINT64_MAX};
  if (auto Known = Sizes.find(T); Known != Sizes.end())
    return Known->second;
  Size Whole{1, 0};
  for (Type *Part : T->subtypes()) {
    Size Inner = measure(Part, Depth + 1);
    Whole = {SaturatingAdd(Whole.Nodes, Inner.Nodes),
             SaturatingAdd(Whole.Scalars, Inner.Scalars)};
  }
  if (T->isArrayTy())
    Whole.Scalars = SaturatingMultiply(
        Whole.Scalars, std::max<uint64_t>(T->getArrayNumElements(), 1));
  return Sizes[T] = Whole;
}

Error SizeChecker::check(Type *T, uint64_t MostScalars, StringRef What) {
  Size Whole = measure(T, 0);
  if (Whole.Nodes > MaxTypeNodes)
    return makeError("a type is nested more than {0} deep, or has more than "
                     "{1} parts",
                     MaxNesting, MaxTypeNodes);
  if (Whole.Scalars > MostScalars)
    return makeError("a {0} has more than {1} scalars, which is the limit\n"
                     "note: keep data of that size in a buffer",
                     What, MostScalars);
  return Error::success();
}

Error SizeChecker::checkGlobals(const Module &M) {
  for (const GlobalObject &Global : M.global_objects()) {
    bool IsHeld = isa<GlobalVariable>(Global) &&
                  (!Global.isDeclaration() || Global.getAddressSpace());
    Error E =
        addContext("in @" + Global.getName(),
                   check(Global.getValueType(),
                         IsHeld ? MaxVariableScalars : UINT64_MAX, "variable"));
    if (!E)
      continue;
    bool IsGroupShared = Global.getAddressSpace() == GroupSharedAddressSpace;
    if (IsGroupShared &&
        measure(Global.getValueType(), 0).Nodes <= MaxTypeNodes)
      return make_error<GroupSharedTooLarge>(toString(std::move(E)));
    return E;
  }
  return Error::success();
}

Error SizeChecker::checkInstruction(const Instruction &I) {
  // A constant or a parameter is the result of no instruction.
  for (const Value *Operand : I.operand_values())
    if (Operand->getType()->isVectorTy() && !isa<Instruction>(Operand))
      if (Error E = check(Operand->getType(), MaxVectorLength, "vector"))
        return E;
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    return check(Local->getAllocatedType(), MaxVariableScalars, "variable");
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return checkType(Address->getSourceElementType());
  Type *T = (isa<StoreInst>(I) ? I.getOperand(0) : &I)->getType();
  if (!T->getNumContainedTypes())
    return Error::success();
  // An old library loads a whole cbuffer to name it.
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    if (const auto *Source = dyn_cast<GlobalVariable>(
            getUnderlyingObject(Load->getPointerOperand()));
        Source && Source->isDeclaration() && !Source->getAddressSpace())
      return checkType(T);
  return check(T, MaxValueScalars, "value");
}

Error SizeChecker::checkBody(const Function &F) {
  for (const Instruction &I : instructions(F))
    if (Error E = checkInstruction(I))
      return addContext("in @" + F.getName(), std::move(E));
  return Error::success();
}
