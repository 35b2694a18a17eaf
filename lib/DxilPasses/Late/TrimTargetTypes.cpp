#include "dxc/DxilPasses/TrimTargetTypes.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/TargetTypes.h"
#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace dxc;

namespace {
/// The types that a module's code and variables mention, with all their parts.
class UsedTypes {
public:
  explicit UsedTypes(const Module &M);
  bool contains(Type *T) const { return Types.contains(T); }

private:
  void addType(Type *T);
  void addGlobal(const GlobalObject &Global);
  void addValue(const Value &V);

  SmallPtrSet<Type *, 32> Types;
  SmallPtrSet<const Constant *, 16> SeenConstants;
};
} // namespace

static bool isDeadDeclaration(const Function &F) {
  return F.isDeclaration() && F.use_empty();
}

void UsedTypes::addType(Type *T) {
  if ((T->getNumContainedTypes() || T->isTargetExtTy()) &&
      Types.insert(T).second)
    for (Type *Part : T->subtypes())
      addType(Part);
}

void UsedTypes::addGlobal(const GlobalObject &Global) {
  // The typed type also shows what a pointer parameter points at.
  Type *Typed = getTypedType(Global);
  addType(Typed ? Typed : Global.getValueType());
}

void UsedTypes::addValue(const Value &V) {
  addType(V.getType());
  if (const auto *Slot = dyn_cast<AllocaInst>(&V))
    addType(Slot->getAllocatedType());
  if (const auto *Address = dyn_cast<GEPOperator>(&V))
    addType(Address->getSourceElementType());
  for (const Value *Operand : cast<User>(V).operand_values()) {
    addType(Operand->getType());
    if (isa<ConstantExpr, ConstantAggregate>(Operand) &&
        SeenConstants.insert(cast<Constant>(Operand)).second)
      addValue(*Operand);
  }
}

UsedTypes::UsedTypes(const Module &M) {
  for (const GlobalVariable &Variable : M.globals())
    addGlobal(Variable);
  for (const Function &F : M) {
    if (!isDeadDeclaration(F))
      addGlobal(F);
    for (const Instruction &I : instructions(F))
      addValue(I);
  }
}

static auto getMatrixTypes(const Function &F) {
  return make_filter_range(F.getFunctionType()->subtypes(), isMatrixType);
}

static bool checkOpsHaveRecords(const Module &M, ArrayRef<TargetType> Records) {
  SmallPtrSet<Type *, 16> Known;
  for (const TargetType &Record : Records)
    Known.insert(Record.Type);
  bool AllHave = true;
  for (const Function &F : M) {
    const auto *Call = dyn_cast_or_null<Instruction>(
        isOpFunction(F) && !F.use_empty() ? F.user_back() : nullptr);
    for (Type *Matrix : getMatrixTypes(F)) {
      if (!Call || !Known.insert(Matrix).second)
        continue;
      AllHave = false;
      report(*Call, "%" + getObjectName(Matrix) +
                        " has no record in !dx.targetTypes\nnote: add "
                        "!{TYPE undef, i32 COMPONENT, i32 M, i32 N, i32 USE, "
                        "i32 SCOPE} to that list");
    }
  }
  return AllHave;
}

PreservedAnalyses TrimTargetTypesPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<TargetType, 8> Records;
  if (report(M.getContext(), getTargetTypes(M).moveInto(Records)) ||
      !checkOpsHaveRecords(M, Records))
    return PreservedAnalyses::all();

  if (!Records.empty()) {
    UsedTypes Used(M);
    erase_if(Records,
             [&](const TargetType &R) { return !Used.contains(R.Type); });
  }
  bool ChangedRecords = setTargetTypes(M, Records);
  bool ErasedFunctions = false;
  for (Function &F : make_early_inc_range(M))
    if (isOpFunction(F) && isDeadDeclaration(F) && !getMatrixTypes(F).empty()) {
      F.eraseFromParent();
      ErasedFunctions = true;
    }

  if (ErasedFunctions)
    return PreservedAnalyses::none();
  return ChangedRecords ? PreservedAnalyses::allInSet<AllAnalysesOn<Function>>()
                        : PreservedAnalyses::all();
}
