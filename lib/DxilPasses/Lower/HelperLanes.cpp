// Before 6.6 no op says whether a lane is a helper. A variable does: it starts
// from the pixel's coverage, and each discard sets it.
#include "DxilPasses/Lower/OlderModels.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace dxc;

void lower::emulateHelperLanes(Module &M, const ShaderInfo &Info) {
  SmallVector<CallInst *, 8> Tests;
  if (Info.Model.Minor < 6)
    Tests = findCalls(M, OpCode::IsHelperLane);
  GlobalVariable *IsHelper = M.getNamedGlobal(HelperVariable);
  if (!IsHelper && Tests.empty())
    return;
  IRBuilder<> Builder(M.getContext());
  Type *Word = Builder.getInt32Ty();
  if (!IsHelper)
    IsHelper = new GlobalVariable(M, Word, /*isConstant=*/false,
                                  GlobalValue::InternalLinkage,
                                  Builder.getInt32(0), HelperVariable);
  if (!Info.Model.isLibrary() && IsHelper->hasInitializer())
    IsHelper->setLinkage(GlobalValue::InternalLinkage);

  for (CallInst *Test : Tests) {
    Builder.SetInsertPoint(Test);
    Test->replaceAllUsesWith(
        Builder.CreateIsNotNull(Builder.CreateLoad(Word, IsHelper)));
    Test->eraseFromParent();
  }
  for (CallInst *Discard : findCalls(M, OpCode::Discard)) {
    Builder.SetInsertPoint(Discard);
    Value *Now = Builder.CreateZExt(OpCall(*Discard).input(), Word);
    Builder.CreateStore(
        Builder.CreateOr(Builder.CreateLoad(Word, IsHelper), Now), IsHelper);
  }
  // A pixel that covers no sample is a helper from the start.
  for (const EntryPoint &Entry : Info.getShaders()) {
    if (Entry.Kind != Stage::Pixel)
      continue;
    Builder.SetInsertPointPastAllocas(Entry.Function);
    Value *Coverage = createOp(Builder, OpCode::Coverage, Word, {});
    Builder.CreateStore(
        Builder.CreateZExt(Builder.CreateIsNull(Coverage), Word), IsHelper);
  }
}
