#include "DXIL/Diagnostics.h"
#include "DXIL/MatrixHandleOps.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "DxilLinAlg/Flatten.h"
#include "DxilLinAlg/MatrixHandles/BuildValues.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "Support/Error.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

namespace {
class HandleLowering {
public:
  explicit HandleLowering(Module &M)
      : M(M), Handles([Ref = getMatrixRefType(M.getContext())](Type *T) {
          return T == Ref;
        }) {}

  /// True if the module may have changed.
  bool run();
  bool succeeded() const { return !Failed; }

private:
  bool usesHandles(Function &F);
  Error checkSelfContained(const Roots &Kept, const FunctionSet &GlobalUsers);
  FunctionSet chooseInlined(const Roots &Kept, FunctionSet GlobalUsers);
  bool lower(Function &F);
  bool eraseHandles(Function &F);
  Error addRecords();

  Module &M;
  TypeSearch Handles;
  SmallVector<GlobalVariable *, 4> Globals;
  MadeTypes Types;
  bool Failed = false;
};
} // namespace

bool HandleLowering::usesHandles(Function &F) {
  return any_of(instructions(F), [&](Instruction &I) {
    return Handles.isIn(I) || getHandleOp(&I);
  });
}

Error HandleLowering::checkSelfContained(const Roots &Kept,
                                         const FunctionSet &GlobalUsers) {
  auto Shared = [](const GlobalObject &Global) {
    return makeError("@{0} shares a matrix handle with another module\nnote: "
                     "compile both for lib_6_x, and link them first",
                     getShownName(Global));
  };
  for (Function &F : M) {
    bool IsOutside = F.isDeclaration() && !F.use_empty() && !getHandleOp(&F);
    if ((IsOutside || (!F.isDeclaration() && Kept.isExported(F))) &&
        (Handles.isIn(F) || GlobalUsers.contains(&F)))
      return Shared(F);
  }
  for (GlobalVariable *Global : Globals)
    if (Kept.IsOffline && !Global->hasLocalLinkage())
      return Shared(*Global);
  return Error::success();
}

FunctionSet HandleLowering::chooseInlined(const Roots &Kept,
                                          FunctionSet GlobalUsers) {
  // In a library, only an entry point may have most of the ops.
  FunctionSet Inlined = std::move(GlobalUsers);
  for (Function &F : M)
    if (Kept.IsLibrary && usesHandles(F))
      Inlined.insert(&F);
  addCallers(Inlined);
  for (Function &F : M) {
    bool TakesPointer = any_of(F.args(), [](Argument &Parameter) {
      return Parameter.getType()->isPointerTy();
    });
    if (!F.isDeclaration() &&
        (Handles.isIn(F) || (TakesPointer && usesHandles(F))))
      Inlined.insert(&F);
  }
  return Inlined;
}

bool HandleLowering::eraseHandles(Function &F) {
  dropDebugRecords(F, Handles);
  SetVector<Instruction *> Dead;
  for (Instruction &I : instructions(F))
    if (Handles.isIn(I) || getHandleOp(&I))
      Dead.insert(&I);
  // What SROA could not split may go as long as it is only written.
  for (size_t Next = 0; Next < Dead.size(); ++Next) {
    Instruction *I = Dead[Next];
    if (!Handles.count(I->getType()) && !getHandleOp(I) &&
        !I->isLifetimeStartOrEnd() &&
        !isa<AllocaInst, GetElementPtrInst, StoreInst>(I)) {
      report(*I, "a variable that holds a matrix handle cannot be split\n"
                 "note: index it only with constants, or keep the matrix in a "
                 "variable of its own");
      return false;
    }
    for (User *U : I->users())
      Dead.insert(cast<Instruction>(U));
  }

  SmallVector<WeakTrackingVH, 32> Operands;
  for (Instruction *I : Dead) {
    for (Value *Operand : I->operands())
      if (auto *Source = dyn_cast<Instruction>(Operand);
          Source && !Dead.contains(Source))
        Operands.push_back(Source);
    I->dropAllReferences();
  }
  for (Instruction *I : Dead)
    I->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
  return true;
}

bool HandleLowering::lower(Function &F) {
  EliminateUnreachableBlocks(F);
  splitAllocas(F, Handles);
  DominatorTree Tree(F);
  std::optional<TracedHandles> Traced = traceHandles(F, Tree);
  if (!Traced || !buildValues(F, Tree, *Traced, Types) || !eraseHandles(F))
    return false;

  SmallVector<CallInst *, 4> Products;
  for (Instruction &I : instructions(F))
    if (isOp(&I, OpCode::LinAlgMatrixOuterProduct) &&
        Types.lookup(I.getType()).Scope != MatrixScope::Thread)
      Products.push_back(cast<CallInst>(&I));
  for (CallInst *Product : reverse(Products))
    expandOuterProduct(*Product, Types.lookup(Product->getType()));
  return true;
}

Error HandleLowering::addRecords() {
  auto Records = getTargetTypes(M);
  if (!Records)
    return Records.takeError();
  SmallPtrSet<Type *, 16> Missing;
  for (Function &F : M)
    Missing.insert_range(F.getFunctionType()->subtypes());
  for (const TargetType &Record : *Records)
    Missing.erase(Record.Type);
  for (const auto &[IRType, Matrix] : Types)
    if (Missing.contains(IRType))
      Records->push_back(Matrix.getRecord());
  setTargetTypes(M, *Records);
  return Error::success();
}

bool HandleLowering::run() {
  FunctionSet GlobalUsers;
  for (GlobalVariable &Global : M.globals())
    if (Handles.isIn(Global) && Global.getAddressSpace() == 0) {
      Globals.push_back(&Global);
      addUsers(Global, GlobalUsers);
    }
  if (Globals.empty() && none_of(M, [&](Function &F) {
        return getHandleOp(&F) || Handles.isIn(F);
      }))
    return false;
  addCallers(GlobalUsers);

  auto Fails = [&](Error E) {
    return Failed |= report(M.getContext(), std::move(E));
  };
  Roots Kept;
  if (Fails(Roots::find(M).moveInto(Kept)))
    return false;
  if (Error E = checkSelfContained(Kept, GlobalUsers)) {
    if (Kept.IsOffline)
      consumeError(std::move(E));
    else
      Fails(std::move(E));
    return false;
  }
  if (Fails(inlineFunctions(M, chooseInlined(Kept, GlobalUsers), Kept)))
    return true;
  localizeGlobals(Globals);
  for (Function &F : M)
    if (usesHandles(F))
      Failed |= !lower(F);
  if (Failed)
    return true;
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty() && Handles.isIn(F))
      F.eraseFromParent();
  eraseUnusedOps(M);
  Fails(addRecords());
  return true;
}

PreservedAnalyses LowerMatrixHandlesPass::run(Module &M,
                                              ModuleAnalysisManager &Analyses) {
  HandleLowering Lowering(M);
  if (!Lowering.run())
    return PreservedAnalyses::all();
  if (Lowering.succeeded()) {
    Analyses.invalidate(M, PreservedAnalyses::none());
    LegalizePass().run(M, Analyses);
    report(M.getContext(), updateMetadata(M).takeError());
  }
  return PreservedAnalyses::none();
}
