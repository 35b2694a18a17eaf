#include "DXIL/Diagnostics.h"
#include "DXIL/MatrixHandleOps.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilLinAlg/Flatten.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "Support/Error.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace dxc;

static constexpr uint64_t MaxMatricesPerVariable = 65536;

namespace {
/// One matrix of a variable.
struct Element {
  uint64_t Offset;
  SmallVector<Value *, 3> Indices;
};

/// What one function does with a variable.
struct Accesses {
  struct OfElement {
    bool IsCreated = false;
    SmallVector<Instruction *, 2> Reads, Writes;
  };
  /// By position in Variable::Elements.
  DenseMap<size_t, OfElement> Elements;
  /// Variable indices and calls, which may read any element.
  SmallVector<Instruction *, 2> ReadsOfAny;
  SmallVector<Instruction *, 1> LifetimeStarts;
};

struct Variable {
  Value *Base;
  Type *Contents;
  std::vector<Element> Elements;
  SmallMapVector<Function *, Accesses, 1> Users;
};

struct Creation {
  const Variable *In;
  const Element *Matrix;
  BasicBlock::iterator Before;
  DebugLoc Location;
};

class HandleCreator {
public:
  HandleCreator(Module &M, Reachability &Reach)
      : M(M), Reach(Reach), Layout(M.getDataLayout()),
        Handles([Ref = getMatrixRefType(M.getContext())](Type *T) {
          return T == Ref;
        }) {}

  Expected<bool> run();

private:
  Error addVariable(Value &Base, Type *Contents);
  void addElements(Variable &V, Type *T, Element At);
  void addAccesses(Variable &V);
  void addAccess(Variable &V, Use &U, std::optional<uint64_t> Offset);
  void plan(const Variable &V, Function &F, ArrayRef<Instruction *> Calls,
            BasicBlock::iterator Before, const DebugLoc &Location);
  void planLocal(const Variable &V, AllocaInst &Slot);
  void planGlobals(Function &Entry);
  BasicBlock::iterator skipAllocas(Instruction &From);
  bool dominates(Instruction *Write, Instruction *Read);

  Module &M;
  Reachability &Reach;
  const DataLayout &Layout;
  TypeSearch Handles;
  std::vector<std::unique_ptr<Variable>> Variables;
  DenseMap<const Function *, SmallVector<const Variable *, 2>> GlobalsUsedBy;
  DenseMap<Function *, std::unique_ptr<DominatorTree>> Dominators;
  DenseMap<Instruction *, BasicBlock::iterator> EndOfAllocas;
  /// Carried out last: an insertion makes the next dominance query renumber
  /// its block.
  std::vector<Creation> Planned;
};
} // namespace

void HandleCreator::addElements(Variable &V, Type *T, Element At) {
  if (!Handles.count(T))
    return;
  auto *Struct = dyn_cast<StructType>(T);
  if (!Struct && !T->isArrayTy())
    return V.Elements.push_back(std::move(At));
  for (uint64_t I :
       seq(Struct ? Struct->getNumElements() : T->getArrayNumElements())) {
    Type *Part = T->getContainedType(Struct ? I : 0);
    Element Inner = At;
    Inner.Offset += Struct ? Layout.getStructLayout(Struct)->getElementOffset(I)
                           : Layout.getTypeAllocSize(Part) * I;
    Inner.Indices.push_back(
        ConstantInt::get(Type::getInt32Ty(M.getContext()), I));
    addElements(V, Part, std::move(Inner));
  }
}

void HandleCreator::addAccess(Variable &V, Use &U,
                              std::optional<uint64_t> Offset) {
  auto *I = cast<Instruction>(U.getUser());
  Accesses &Found = V.Users[I->getFunction()];
  if (I->isLifetimeStartOrEnd()) {
    if (cast<IntrinsicInst>(I)->getIntrinsicID() == Intrinsic::lifetime_start)
      Found.LifetimeStarts.push_back(I);
    return;
  }

  std::optional<uint64_t> Size;
  bool Writes = false;
  auto *Call = dyn_cast<CallInst>(I);
  if (isa<LoadInst>(I) || (isa<StoreInst>(I) && U.getOperandNo() == 1)) {
    Size = Layout.getTypeStoreSize(getLoadStoreType(I));
    Writes = isa<StoreInst>(I);
  } else if (auto *Copy = dyn_cast<MemTransferInst>(I)) {
    if (std::optional<APInt> Length = Copy->getLengthInBytes())
      Size = Length->getLimitedValue();
    Writes = U.getOperandNo() == 0;
  } else if (Call && Call->isArgOperand(&U)) {
    if (Type *Result = Call->getParamStructRetType(U.getOperandNo())) {
      Size = Layout.getTypeStoreSize(Result);
      Writes = true;
    }
  }
  if (!Offset || !Size) {
    if (!Writes)
      Found.ReadsOfAny.push_back(I);
    return;
  }
  auto At = partition_point(
      V.Elements, [&](const Element &E) { return E.Offset < *Offset; });
  for (; At != V.Elements.end() && At->Offset - *Offset < *Size; ++At) {
    Accesses::OfElement &Of = Found.Elements[At - V.Elements.begin()];
    (Writes ? Of.Writes : Of.Reads).push_back(I);
    Of.IsCreated |=
        isa<StoreInst>(I) && getHandleOp(I->getOperand(0)) == HandleOp::Create;
  }
}

void HandleCreator::addAccesses(Variable &V) {
  SmallVector<std::pair<Value *, std::optional<uint64_t>>, 8> Pointers = {
      {V.Base, 0}};
  while (!Pointers.empty()) {
    auto [Pointer, Offset] = Pointers.pop_back_val();
    for (Use &U : Pointer->uses()) {
      User *By = U.getUser();
      if (auto *Address = dyn_cast<GEPOperator>(By)) {
        APInt Step(Layout.getIndexTypeSizeInBits(By->getType()), 0);
        std::optional<uint64_t> Sum;
        if (Offset && Address->accumulateConstantOffset(Layout, Step))
          Sum = *Offset + Step.getSExtValue();
        Pointers.emplace_back(By, Sum);
      } else if (isa<BitCastOperator>(By)) {
        Pointers.emplace_back(By, Offset);
      } else if (isa<Instruction>(By)) {
        addAccess(V, U, Offset);
      }
    }
  }
}

Error HandleCreator::addVariable(Value &Base, Type *Contents) {
  if (!Handles.count(Contents) || !Contents->isSized() ||
      Base.getType()->getPointerAddressSpace() != 0)
    return Error::success();
  if (Handles.count(Contents) > MaxMatricesPerVariable)
    return makeError("the variable '{0}' holds more than {1} matrices\n"
                     "note: make it smaller",
                     Base.getName(), MaxMatricesPerVariable);
  Variable &V = *Variables.emplace_back(new Variable{&Base, Contents});
  addElements(V, Contents,
              {0, {ConstantInt::get(Type::getInt32Ty(M.getContext()), 0)}});
  addAccesses(V);
  return Error::success();
}

bool HandleCreator::dominates(Instruction *Write, Instruction *Read) {
  std::unique_ptr<DominatorTree> &Tree = Dominators[Write->getFunction()];
  if (!Tree)
    Tree = std::make_unique<DominatorTree>(*Write->getFunction());
  return Tree->dominates(Write, Read);
}

/// \p Calls are the calls in \p F that may read \p V without naming it.
void HandleCreator::plan(const Variable &V, Function &F,
                         ArrayRef<Instruction *> Calls,
                         BasicBlock::iterator Before,
                         const DebugLoc &Location) {
  const auto *Found = V.Users.find(&F);
  auto HasHandle = [&](size_t Index) {
    if (Found == V.Users.end())
      return false;
    Accesses::OfElement Of = Found->second.Elements.lookup(Index);
    auto IsWritten = [&](Instruction *Read) {
      return any_of(Of.Writes,
                    [&](Instruction *Write) { return dominates(Write, Read); });
    };
    if (Of.IsCreated)
      return true;
    // Or it is given another's handle before anything reads it.
    return !Of.Writes.empty() && all_of(Of.Reads, IsWritten) &&
           all_of(Found->second.ReadsOfAny, IsWritten) &&
           all_of(Calls, IsWritten);
  };
  for (auto [Index, Matrix] : enumerate(V.Elements))
    if (!HasHandle(Index))
      Planned.push_back({&V, &Matrix, Before, Location});
}

BasicBlock::iterator HandleCreator::skipAllocas(Instruction &From) {
  if (auto Known = EndOfAllocas.find(&From); Known != EndOfAllocas.end())
    return Known->second;
  BasicBlock::iterator End = From.getIterator();
  while (isa<AllocaInst>(End))
    ++End;
  for (Instruction &Slot : make_range(From.getIterator(), End))
    EndOfAllocas[&Slot] = End;
  return End;
}

static DebugLoc getStartOf(const Function &F) {
  DISubprogram *Scope = F.getSubprogram();
  return Scope ? DebugLoc(DILocation::get(F.getContext(), Scope->getLine(), 0,
                                          Scope))
               : DebugLoc();
}

void HandleCreator::planLocal(const Variable &V, AllocaInst &Slot) {
  Function &F = *Slot.getFunction();
  DebugLoc Declared = Slot.getDebugLoc();
  if (auto Records = findDVRDeclares(&Slot); !Records.empty())
    Declared = Records.front()->getDebugLoc();
  if (!Declared)
    Declared = getStartOf(F);
  if (V.Users.empty() || V.Users.front().second.LifetimeStarts.empty())
    return plan(V, F, {}, skipAllocas(Slot), Declared);
  for (Instruction *Start : V.Users.front().second.LifetimeStarts)
    plan(V, F, {}, std::next(Start->getIterator()),
         Start->getDebugLoc() ? Start->getDebugLoc() : Declared);
}

void HandleCreator::planGlobals(Function &Entry) {
  SetVector<const Variable *> Globals;
  for (const Function *F : Reach.findReached(&Entry))
    Globals.insert_range(GlobalsUsedBy.lookup(F));
  SmallVector<Instruction *, 8> Calls;
  for (Instruction &I : instructions(Entry))
    if (isUserCall(I) &&
        !cast<CallInst>(I).getCalledFunction()->isDeclaration())
      Calls.push_back(&I);
  for (const Variable *V : Globals)
    plan(*V, Entry, V->Users.size() > 1 ? Calls : ArrayRef<Instruction *>(),
         skipAllocas(Entry.getEntryBlock().front()), getStartOf(Entry));
}

Expected<bool> HandleCreator::run() {
  for (GlobalVariable &Global : M.globals())
    if (Error E = addVariable(Global, Global.getValueType()))
      return E;
  for (const auto &V : Variables)
    for (Function *F : V->Users.keys())
      GlobalsUsedBy[F].push_back(V.get());
  if (!GlobalsUsedBy.empty()) {
    Expected<Roots> Found = Roots::find(M);
    if (!Found)
      return Found.takeError();
    for (Function *Entry : Found->Entries)
      planGlobals(*Entry);
  }

  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Slot = dyn_cast<AllocaInst>(&I))
        if (Error E = addVariable(I, Slot->getAllocatedType()))
          return addContext("in @" + getShownName(F), std::move(E));
  for (const auto &V : Variables)
    if (auto *Slot = dyn_cast<AllocaInst>(V->Base))
      planLocal(*V, *Slot);
  if (Planned.empty())
    return false;

  Function *Create = declareCreateMatrix(M);
  IRBuilder<> Builder(M.getContext());
  unsigned Sites = 0;
  for (const Creation &C : Planned) {
    Builder.SetInsertPoint(C.Before);
    Builder.SetCurrentDebugLocation(C.Location);
    Value *Address = C.In->Base;
    if (C.Matrix->Indices.size() > 1)
      Address =
          Builder.CreateInBoundsGEP(C.In->Contents, Address, C.Matrix->Indices);
    CallInst *Handle = Builder.CreateCall(Create, Builder.getInt32(0));
    markCallSite(*Handle, "new" + Twine(Sites++));
    Builder.CreateStore(Handle, Address);
  }
  return true;
}

PreservedAnalyses
CreateMatrixHandlesPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  bool Changed = false;
  report(
      M.getContext(),
      HandleCreator(M, getReachability(M, Analyses)).run().moveInto(Changed));
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
