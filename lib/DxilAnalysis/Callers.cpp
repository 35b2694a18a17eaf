#include "DxilAnalysis/Callers.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/Names.h"
#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/Usage.h"
#include "Support/Error.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

bool dxc::isUserFunction(const Function &F) {
  return !F.isIntrinsic() && !isOpFunction(F) &&
         !F.getName().starts_with(FormPrefix);
}

bool dxc::isUserCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledFunction() &&
         isUserFunction(*Call->getCalledFunction());
}

Expected<Roots> Roots::find(Module &M) {
  Roots Found;
  if (!M.getNamedMetadata(EntryPointsMetadata)) {
    for (Function &F : M)
      if (!F.isDeclaration() && !F.hasLocalLinkage() && F.use_empty())
        Found.Entries.insert(&F);
    return Found;
  }
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Found.IsLibrary = Info->Model.isLibrary();
  Found.IsOffline = Info->Model.isOffline();
  for (const EntryPoint &Entry : Info->getShaders())
    for (Function *F : {Entry.Function, Entry.PatchConstantFunction})
      if (F && !F->isDeclaration())
        Found.Entries.insert(F);
  return Found;
}

void dxc::addUsers(const Constant &C, FunctionSet &Functions) {
  forEachInstructionUsing(C, [&](const Instruction &I) {
    Functions.insert(const_cast<Function *>(I.getFunction()));
  });
}

void dxc::addCallers(FunctionSet &Functions) {
  for (size_t Next = 0; Next < Functions.size(); ++Next)
    addUsers(*Functions[Next], Functions);
}

SmallVector<CallBase *, 8> dxc::findCallsOf(const FunctionSet &Callees,
                                            Function &Caller) {
  SmallVector<CallBase *, 8> Calls;
  for (Instruction &I : instructions(Caller))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Callees.contains(Call->getCalledFunction()))
        Calls.push_back(Call);
  return Calls;
}

// Works out the size of each function after inlining, callees first. One that
// never gets its turn waits for a callee that is part of a cycle.
Error dxc::checkInlinable(Module &M, const FunctionSet &Functions,
                          uint64_t MostInstructions) {
  if (Functions.empty())
    return Error::success();
  struct Progress {
    uint64_t Size = 0;
    size_t PendingCalls = 0;
    SmallVector<Function *, 2> Callers;
  };
  DenseMap<Function *, Progress> State;
  SmallVector<Function *, 16> Ready;
  for (Function &F : M) {
    auto Calls = findCallsOf(Functions, F);
    for (CallBase *Call : Calls)
      State[Call->getCalledFunction()].Callers.push_back(&F);
    State[&F].Size = F.getInstructionCount();
    State[&F].PendingCalls = Calls.size();
    if (Calls.empty())
      Ready.push_back(&F);
  }
  while (!Ready.empty()) {
    const Progress &Callee = State[Ready.pop_back_val()];
    for (Function *Caller : Callee.Callers) {
      Progress &Sum = State[Caller];
      Sum.Size += Callee.Size;
      if (Sum.Size > MostInstructions)
        return makeError(
            "inlining would give @{0} more than {1} instructions\n"
            "note: call its functions from fewer places, or from loops",
            getShownName(*Caller), MostInstructions);
      if (--Sum.PendingCalls == 0)
        Ready.push_back(Caller);
    }
  }
  for (Function *F : Functions) {
    bool IsOnlyCalled = all_of(F->uses(), [&](const Use &U) {
      auto *Call = dyn_cast<CallInst>(U.getUser());
      return Call && Call->isCallee(&U) && Call->getCalledFunction();
    });
    if (State[F].PendingCalls || !IsOnlyCalled || F->isVarArg())
      return makeError("@{0} must be inlined, but it leads to recursion or is "
                       "not called plainly\nnote: use a loop and direct calls",
                       getShownName(*F));
  }
  return Error::success();
}
