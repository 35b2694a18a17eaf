#include "DXIL/DerivativeInputs.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

namespace {
class InputFinder {
public:
  explicit InputFinder(Function &F) : F(F) {}
  SmallVector<Use *, 0> run(bool ThroughCalls);

private:
  void add(Use &Operand);
  void addStores(const Value *Pointer);

  Function &F;
  SmallVector<Use *, 0> Inputs;
  /// By variable. Those that were added are gone.
  std::optional<DenseMap<const Value *, SmallVector<StoreInst *, 2>>> Stores;
};
} // namespace

void InputFinder::add(Use &Operand) {
  Type *T = Operand->getType();
  bool IsOpResult = T->isStructTy() && !cast<StructType>(T)->isLiteral() &&
                    getOpInfo(Operand.get());
  if (isa<Instruction, Argument>(Operand) &&
      (T->getScalarSizeInBits() || IsOpResult))
    Inputs.push_back(&Operand);
}

/// A pass may turn a thread's own variable into values.
void InputFinder::addStores(const Value *Pointer) {
  if (Pointer->getType()->getPointerAddressSpace() != 0)
    return;
  if (!Stores) {
    Stores.emplace();
    for (Instruction &I : instructions(F))
      if (auto *Store = dyn_cast<StoreInst>(&I))
        (*Stores)[getUnderlyingObject(Store->getPointerOperand())].push_back(
            Store);
  }
  for (StoreInst *Store :
       std::exchange((*Stores)[getUnderlyingObject(Pointer)], {}))
    add(Store->getOperandUse(0));
}

SmallVector<Use *, 0> InputFinder::run(bool ThroughCalls) {
  SmallPtrSet<Instruction *, 32> Seen;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || !Callee->isConvergent())
      continue;
    const OpInfo *Op = getOpInfo(Call);
    if (Op ? !Op->has(OpTrait::Gradient) : !ThroughCalls)
      continue;
    Seen.insert(Call);
    for (Use &Argument : Call->args())
      if (Argument->getType()->isFPOrFPVectorTy())
        add(Argument);
      else if (Argument->getType()->isPointerTy())
        addStores(Argument);
  }

  for (size_t Next = 0; Next != Inputs.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Inputs[Next]->get());
    if (!I || isa<PHINode>(I) || !Seen.insert(I).second)
      continue;
    if (auto *Load = dyn_cast<LoadInst>(I))
      addStores(Load->getPointerOperand());
    for (Use &Operand : I->operands())
      add(Operand);
  }
  return std::move(Inputs);
}

SmallVector<Use *, 0> dxc::findDerivativeInputs(Function &F,
                                                bool ThroughCalls) {
  return InputFinder(F).run(ThroughCalls);
}
