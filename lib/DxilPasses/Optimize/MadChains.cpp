// A row of a matrix times a point is a product, some mads and a sum. If the
// chain starts from what is added last, the product and the sum are one mad. A
// driver fuses only a product and a sum that are neighbours.
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize;

static bool isProduct(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && I->getOpcode() == Instruction::FMul;
}

/// The mads that lead to \p End, and last their product. Empty unless nothing
/// else uses them.
static SmallVector<Instruction *, 4> findChain(const Use &End) {
  constexpr size_t MostLinks = 8;
  const BasicBlock *Block = cast<Instruction>(End.getUser())->getParent();
  SmallVector<Instruction *, 4> Chain;
  for (auto *Link = dyn_cast<Instruction>(End); Link && Link->hasOneUse() &&
                                                Link->getParent() == Block &&
                                                Chain.size() != MostLinks;) {
    Chain.push_back(Link);
    if (isProduct(Link) && mayRegroup(Link) && Chain.size() > 1)
      return Chain;
    std::optional<OpCall> Mad = OpCall::match(Link, OpCode::FMad);
    if (!Mad || isPrecise(*Link))
      break;
    Link = dyn_cast<Instruction>(Mad->input(2));
  }
  return {};
}

static bool startFromAddend(Instruction &Sum, unsigned ChainSide) {
  Value *Addend = Sum.getOperand(!ChainSide);
  SmallVector<Instruction *, 4> Chain = findChain(Sum.getOperandUse(ChainSide));
  // A driver fuses that product with the sum.
  if (Chain.empty() || (isProduct(Addend) && Addend->hasOneUse()))
    return false;
  Instruction *Product = Chain.pop_back_val();
  replaceDbgUsesWithUndef(Product);
  IRBuilder<> B(&Sum);
  Product->replaceAllUsesWith(
      createOp(B, OpCode::FMad, Sum.getType(),
               {Product->getOperand(0), Product->getOperand(1), Addend}));
  for (Instruction *Mad : reverse(Chain)) {
    // What a debugger knew as a part of the sum is another number now.
    replaceDbgUsesWithUndef(Mad);
    Mad->moveBefore(Sum.getIterator());
  }
  Sum.replaceAllUsesWith(Chain.front());
  return true;
}

bool optimize::shortenMadChains(
    Function &F, function_ref<bool(const Instruction &)> IsPinned) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::FAdd && I.getType()->isFloatTy() &&
        !I.use_empty() && mayRegroup(&I) &&
        any_of(I.operand_values(), IsaPred<CallInst>) && !IsPinned(I))
      Changed |= startFromAddend(I, 0) || startFromAddend(I, 1);
  return Changed;
}
