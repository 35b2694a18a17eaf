#include "DxilLinAlg/Emulate/Code.h"

using namespace llvm;
using namespace dxc::emulate;

Value *Code::add(Index Left, Index Right) {
  Value *A = get(Left), *B = get(Right);
  return A == getInt32(0) ? B : B == getInt32(0) ? A : CreateAdd(A, B);
}

Value *Code::multiply(Index Left, Index Right) {
  Value *A = get(Left), *B = get(Right);
  if (A == getInt32(0) || B == getInt32(1))
    return A;
  if (auto *Factor = dyn_cast<ConstantInt>(B);
      Factor && Factor->getValue().isPowerOf2())
    return CreateShl(A, Factor->getValue().logBase2());
  return CreateMul(A, B);
}

Value *Code::divide(Index Left, uint32_t Right) {
  if (Right == 1)
    return get(Left);
  return isPowerOf2_32(Right) ? CreateLShr(get(Left), Log2_32(Right))
                              : CreateUDiv(get(Left), getInt32(Right));
}

Value *Code::remainder(Index Left, uint32_t Right) {
  if (Right == 1)
    return getInt32(0);
  return isPowerOf2_32(Right) ? CreateAnd(get(Left), Right - 1)
                              : CreateURem(get(Left), getInt32(Right));
}

Value *Code::atMost(Index Left, Index Right) {
  Value *A = get(Left), *B = get(Right);
  if (isa<Constant>(A) && isa<Constant>(B))
    return CreateSelect(isBelow(A, B), A, B);
  return op(OpCode::UMin, getInt32Ty(), {A, B});
}

Value *Code::both(Value *Left, Value *Right) {
  return Left == getTrue()    ? Right
         : Right == getTrue() ? Left
                              : CreateAnd(Left, Right);
}

/// Puts an empty block before the insertion point, and ends the code so far
/// with a branch to it. Splitting off the head moves each instruction once.
BasicBlock *Code::insertBlock() {
  BasicBlock *Tail = GetInsertBlock();
  BasicBlock *Head = Tail->splitBasicBlockBefore(GetInsertPoint());
  BasicBlock *New = BasicBlock::Create(Context, "", Tail->getParent(), Tail);
  Head->getTerminator()->setSuccessor(0, New);
  return New;
}

void Code::emitBefore(Instruction *End, function_ref<void()> Body) {
  Instruction *Resume = &*GetInsertPoint();
  DebugLoc Location = getCurrentDebugLocation();
  SetInsertPoint(End);
  SetCurrentDebugLocation(Location);
  Body();
  SetInsertPoint(Resume);
  SetCurrentDebugLocation(Location);
}

void Code::when(Value *Condition, function_ref<void()> Body) {
  if (Condition == getTrue())
    return Body();
  if (Condition == getFalse())
    return;
  BasicBlock *Then = insertBlock(), *Head = Then->getSinglePredecessor();
  Head->getTerminator()->eraseFromParent();
  BranchInst::Create(Then, GetInsertBlock(), Condition, Head);
  emitBefore(BranchInst::Create(GetInsertBlock(), Then), Body);
}

void Code::until(function_ref<Value *()> Body) {
  BasicBlock *Loop = insertBlock();
  BranchInst *Latch =
      BranchInst::Create(GetInsertBlock(), Loop, getTrue(), Loop);
  emitBefore(Latch, [&] { Latch->setCondition(Body()); });
}

void Code::repeat(unsigned Count, bool Unroll,
                  function_ref<void(Value *)> Body) {
  if (Unroll || Count <= 1) {
    for (unsigned I = 0; I < Count; ++I)
      Body(getInt32(I));
    return;
  }
  until([&] {
    PHINode *Counter = CreatePHI(getInt32Ty(), 2);
    for (BasicBlock *From : predecessors(GetInsertBlock()))
      Counter->addIncoming(getInt32(0), From);
    Body(Counter);
    Value *Next = add(Counter, 1);
    Counter->setIncomingValueForBlock(GetInsertBlock(), Next);
    return equals(Next, Count);
  });
}

Array Code::makeArray(Type *Element, unsigned Size) {
  return {new AllocaInst(ArrayType::get(Element, Size), 0, "",
                         GetInsertBlock()->getParent()->front().begin())};
}

Array Code::makeArray(ArrayRef<Value *> Elements) {
  Array Made = makeArray(Elements[0]->getType(), Elements.size());
  for (auto [At, Element] : enumerate(Elements))
    write(Made, uint32_t(At), Element);
  return Made;
}

Value *Code::getAddress(Array In, Index At) {
  return CreateInBoundsGEP(In.Slot->getAllocatedType(), In.Slot,
                           {getInt32(0), get(At)});
}

Value *Code::read(Array From, Index At) {
  return CreateLoad(From.getElementType(), getAddress(From, At));
}

void Code::write(Array To, Index At, Value *Element) {
  CreateStore(Element, getAddress(To, At));
}
