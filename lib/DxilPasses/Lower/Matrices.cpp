// DXC passes a matrix as a struct of rows and reads it through a cast to a flat
// vector. The two have the same bytes in DXIL, but not in LLVM 22's layout, so
// no stock pass may see one become the other.
#include "DXIL/TypeAnnotations.h"
#include "DxilPasses/Lower/Steps.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral MarkerPrefix = "dxil.matrix";

static Value *convert(IRBuilderBase &Builder, Value *From, Type *To) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  auto *Signature = FunctionType::get(To, From->getType(), false);
  for (Function &F : reverse(M))
    if (F.getFunctionType() == Signature &&
        F.getName().starts_with(MarkerPrefix))
      return Builder.CreateCall(&F, From);
  Function *Marker = Function::Create(Signature, GlobalValue::ExternalLinkage,
                                      MarkerPrefix, M);
  Marker->setDoesNotAccessMemory();
  Marker->setDoesNotThrow();
  Marker->setWillReturn();
  // Keeps matrices out of new phis.
  Marker->setConvergent();
  return Builder.CreateCall(Marker, From);
}

static Value *toFlatMatrix(IRBuilderBase &Builder, Value *Matrix) {
  Type *Flat = getFlatMatrixType(Matrix->getType());
  if (isa<UndefValue>(Matrix))
    return UndefValue::get(Flat);
  if (isa<ConstantAggregateZero>(Matrix))
    return Constant::getNullValue(Flat);
  return convert(Builder, Matrix, Flat);
}

void lower::flattenMatrixValues(Function &F) {
  SmallVector<Instruction *, 16> Retyped, Users;
  for (Instruction &I : instructions(F)) {
    if (isa<LoadInst, PHINode, SelectInst>(I) && isHlslMatrix(I.getType()))
      Retyped.push_back(&I);
    if (any_of(I.operand_values(),
               [](Value *V) { return isHlslMatrix(V->getType()); }))
      Users.push_back(&I);
  }
  DenseMap<Value *, Type *> OldTypes;
  for (Instruction *I : Retyped) {
    OldTypes[I] = I->getType();
    I->mutateType(getFlatMatrixType(I->getType()));
  }

  IRBuilder<> Builder(F.getContext());
  for (Instruction *I : Users)
    for (Use &Operand : I->operands()) {
      auto *Phi = dyn_cast<PHINode>(I);
      Builder.SetInsertPoint(
          Phi ? Phi->getIncomingBlock(Operand)->getTerminator() : I);
      bool TakesVectors = isa<StoreInst, PHINode, SelectInst>(I);
      if (!TakesVectors && OldTypes.contains(Operand)) {
        Operand = convert(Builder, Operand, OldTypes[Operand]);
      } else if (TakesVectors && isHlslMatrix(Operand->getType())) {
        Operand = toFlatMatrix(Builder, Operand);
      }
    }
}

bool lower::expandMatrixMarkers(Module &M) {
  bool Changed = false;
  for (Function &Marker : make_early_inc_range(M)) {
    if (!Marker.getName().starts_with(MarkerPrefix))
      continue;
    for (User *U : make_early_inc_range(Marker.users())) {
      auto *Call = cast<CallInst>(U);
      Value *From = Call->getArgOperand(0);
      Type *Flat = (isHlslMatrix(From->getType()) ? Call : From)->getType();
      IRBuilder<> Builder(&Call->getFunction()->front().front());
      AllocaInst *Slot = Builder.CreateAlloca(Flat);
      Slot->setAlignment(Align(8));
      Builder.SetInsertPoint(Call);
      Builder.CreateAlignedStore(From, Slot, Slot->getAlign());
      Call->replaceAllUsesWith(
          Builder.CreateAlignedLoad(Call->getType(), Slot, Slot->getAlign()));
      Call->eraseFromParent();
    }
    Marker.eraseFromParent();
    Changed = true;
  }
  return Changed;
}
