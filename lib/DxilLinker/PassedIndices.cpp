#include "DxilLinker/PassedIndices.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/Resources.h"
#include "DxilAnalysis/Uniformity.h"

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral PassedIndexMarker = "dxil.passed.index";

/// The indices into resources that \p F computes at run time.
static SmallVector<Use *, 4> findResourceIndices(Function &F,
                                                 const Library &L) {
  Type *HandleType = getHandleType(F.getContext());
  SmallVector<Use *, 4> Indices;
  for (Instruction &I : instructions(F)) {
    if (I.getType() == HandleType && isOp(&I, OpCode::CreateHandleFromHeap))
      Indices.push_back(&OpCall(I).use(OperandRole::Index));
    auto *Address = dyn_cast<GetElementPtrInst>(&I);
    if (Address &&
        (stripArrays(Address->getResultElementType()) == HandleType ||
         L.findResource(dyn_cast<GlobalVariable>(getUnderlyingObject(&I)))))
      append_range(Indices, make_pointer_range(Address->indices()));
  }
  erase_if(Indices, [](Use *Index) {
    return isa<Constant>(*Index) || getNonUniformIndex(*Index);
  });
  return Indices;
}

/// The values of \p F that another function may have computed.
static SetVector<Value *> findPassedValues(Function &F, bool IsShader) {
  SetVector<Value *> Passed;
  if (!IsShader)
    Passed.insert_range(make_pointer_range(F.args()));
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      auto *Static = dyn_cast<GlobalVariable>(
          getUnderlyingObject(Load->getPointerOperand()));
      if (Static && Static->hasLocalLinkage() && !Static->isConstant() &&
          Static->getAddressSpace() == 0)
        Passed.insert(Load);
    } else if (isUserCall(I)) {
      Passed.insert(&I);
      for (Value *Argument : cast<CallInst>(I).args())
        if (Value *Local = getUnderlyingObject(Argument);
            isa<AllocaInst>(Local))
          Passed.insert(Local);
    }

  for (size_t Next = 0; Next != Passed.size(); ++Next)
    for (User *U : Passed[Next]->users()) {
      if (auto *Store = dyn_cast<StoreInst>(U)) {
        Value *Local = getUnderlyingObject(Store->getPointerOperand());
        if (isa<AllocaInst>(Local))
          Passed.insert(Local);
      } else if (const OpInfo *Op = getOpInfo(U);
                 !Op || Op->Effects == OpEffects::Pure) {
        Passed.insert(U);
      }
    }
  return Passed;
}

void dxc::markPassedIndices(Function &F, const Library &L) {
  SmallVector<Use *, 4> Indices = findResourceIndices(F, L);
  if (Indices.empty())
    return;
  SetVector<Value *> Passed = findPassedValues(F, L.findEntry(&F));
  for (Use *Index : Indices)
    if (Passed.contains(*Index))
      markIndex(*Index, PassedIndexMarker);
}

PreservedAnalyses ResolvePassedIndicesPass::run(Module &M,
                                                ModuleAnalysisManager &Outer) {
  Function *Marker = M.getFunction(PassedIndexMarker);
  if (!Marker)
    return PreservedAnalyses::all();
  // All are decided before the code changes.
  auto &Analyses =
      Outer.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<std::pair<CallInst *, bool>, 8> Marks;
  for (User *U : Marker->users())
    Marks.emplace_back(cast<CallInst>(U),
                       mayVary(U->getOperandUse(0), Analyses));

  for (auto [Mark, Varies] : Marks) {
    for (Use &U : make_early_inc_range(Mark->uses())) {
      U = Mark->getArgOperand(0);
      if (Varies && isOp(U.getUser(), OpCode::CreateHandleFromHeap))
        OpCall(*U.getUser()).use(OperandRole::NonUniform) =
            ConstantInt::getTrue(M.getContext());
      else if (Varies)
        markNonUniform(U);
    }
    Mark->eraseFromParent();
  }
  Marker->eraseFromParent();
  return PreservedAnalyses::none();
}
