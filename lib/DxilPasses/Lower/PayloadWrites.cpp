// IgnoreHit and AcceptHitAndEndSearch end a shader, and keep what it has
// written to its payload. DXC takes another library's function to return, so it
// may work on a copy of the payload, and write that back only at the end. This
// finds such copies, for the inliner to write back where the shader ends.
//
// A member that DXC kept in a register instead may have been set before the
// call or after it. The two look alike, so that is an error.
#include "DXIL/ImportedForm.h"
#include "DXIL/Names.h"
#include "DXIL/TypeAnnotations.h"
#include "DxilAnalysis/Callers.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilAnalysis/TypeSearch.h"
#include "DxilPasses/Lower/Inliner.h"
#include "DxilPasses/Lower/Places.h"
#include "DxilPasses/Lower/Steps.h"
#include "Support/Error.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

namespace {
/// A parameter or a variable, and the bytes from its start if they are fixed.
struct Location {
  Value *Base = nullptr;
  std::optional<int64_t> Offset;
};

/// A value that a store may write, \c Offset bytes into its target.
struct Source {
  Value *V;
  int64_t Offset;
};

/// Bytes of the payload for which a local variable stands in.
struct StandIn {
  AllocaInst *Local;
  /// What to add to an offset in Local for the one in the payload.
  int64_t Shift;
};

/// Who made a local variable.
enum class Author { Programmer, Compiler, Unknown };

/// Looks at one call, in a function whose parameter is the payload or a part.
class CallSite {
public:
  CallSite(CallInst &Call, Argument &Payload, Type *PayloadType,
           const DominatorTree &Dominators);

  /// False if a write may belong before the call or after it.
  bool findStandIns();
  /// Whether \p Pointer, an argument, leads to the payload.
  bool isPayload(Value *Pointer);
  /// The operands of a WriteBackBundle.
  void addCopies(SmallVectorImpl<Value *> &Operands);

private:
  Location locate(Value *Pointer);
  bool follows(const Instruction *I) const;
  bool isReady(Value *V) const;
  bool isPassed(Value *Base);
  SmallVector<Source, 4> findSources(StoreInst &Store, int64_t Offset);
  bool isFilledFromPayload(AllocaInst &Local);
  Author findAuthor(AllocaInst &Local);
  bool isWholeMember(Type *T, int64_t Offset, uint64_t Size);
  std::pair<Value *, Type *> getScalar(Value *Base, Type *T, uint64_t Offset);

  CallInst &Call;
  Argument &Payload;
  Type *PayloadType;
  const DominatorTree &Dominators;
  Places Memory;
  SmallPtrSet<const BasicBlock *, 16> LaterBlocks;
  /// By the offset in the payload of each scalar.
  std::map<int64_t, StandIn> StandIns;
};
} // namespace

CallSite::CallSite(CallInst &Call, Argument &Payload, Type *PayloadType,
                   const DominatorTree &Dominators)
    : Call(Call), Payload(Payload), PayloadType(PayloadType),
      Dominators(Dominators), Memory(Call.getDataLayout()),
      LaterBlocks(findLaterBlocks(Call.getParent())) {}

Location CallSite::locate(Value *Pointer) {
  LinearSum Offset;
  bool IsKnown = true;
  for (; isa<GEPOperator, BitCastOperator>(Pointer);
       Pointer = cast<User>(Pointer)->getOperand(0))
    if (auto *Address = dyn_cast<GEPOperator>(Pointer))
      IsKnown &= Memory.advance(Offset, *Address, PayloadType);
  if (!IsKnown || !Offset.Terms.empty())
    return {Pointer};
  return {Pointer, Offset.Constant};
}

/// Whether \p I can run after the call.
bool CallSite::follows(const Instruction *I) const {
  return LaterBlocks.contains(I->getParent()) ||
         (I->getParent() == Call.getParent() && Call.comesBefore(I));
}

/// Whether \p V may be known by the time of the call.
bool CallSite::isReady(Value *V) const {
  auto *I = dyn_cast<Instruction>(V);
  return !I || (I != &Call && !follows(I)) || Dominators.dominates(I, &Call);
}

bool CallSite::isPassed(Value *Base) {
  return any_of(Call.args(), [&](Value *V) { return locate(V).Base == Base; });
}

/// Looks through choices and the building of vectors, on the paths that the
/// call is on.
SmallVector<Source, 4> CallSite::findSources(StoreInst &Store, int64_t Offset) {
  SmallVector<Source, 4> Found, Pending = {{Store.getValueOperand(), Offset}};
  DenseSet<std::pair<Value *, int64_t>> Seen;
  while (!Pending.empty()) {
    auto [V, At] = Pending.pop_back_val();
    if (isa<UndefValue>(V) || !Seen.insert({V, At}).second)
      continue;
    auto *I = dyn_cast<Instruction>(V);
    auto *Lane = isa<InsertElementInst, ExtractElementInst>(V)
                     ? dyn_cast<ConstantInt>(*std::prev(I->op_end()))
                     : nullptr;
    int64_t LaneOffset = Lane
                             ? Lane->getLimitedValue(UINT16_MAX) *
                                   Memory.getSize(V->getType()->getScalarType())
                             : 0;
    if (auto *Phi = dyn_cast<PHINode>(V)) {
      for (auto [Choice, From] : zip(Phi->incoming_values(), Phi->blocks()))
        if (isReady(Phi) || follows(From->getTerminator()))
          Pending.push_back({Choice, At});
    } else if (isa<SelectInst, BitCastInst>(V)) {
      for (Value *Choice : drop_begin(I->operand_values(), isa<SelectInst>(V)))
        Pending.push_back({Choice, At});
    } else if (Lane && isa<InsertElementInst>(V)) {
      Pending.push_back({I->getOperand(0), At});
      Pending.push_back({I->getOperand(1), At + LaneOffset});
    } else if (Lane && isa<LoadInst, PHINode>(I->getOperand(0))) {
      Pending.push_back({I->getOperand(0), At - LaneOffset});
    } else {
      Found.push_back({V, At});
    }
  }
  return Found;
}

bool CallSite::isFilledFromPayload(AllocaInst &Local) {
  for (Instruction &I : instructions(Call.getFunction()))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && isReady(Store) &&
        locate(Store->getPointerOperand()).Base == &Local)
      for (const Source &From : findSources(*Store, 0))
        if (auto *Load = dyn_cast<LoadInst>(From.V);
            Load && locate(Load->getPointerOperand()).Base == &Payload)
          return true;
  return false;
}

/// DXC's copy has no lifetime markers. It also names no alignment, and so a
/// struct has none or has been given 8, where a programmer's has its members'.
Author CallSite::findAuthor(AllocaInst &Local) {
  Type *T = Local.getAllocatedType();
  bool HasMarkers = any_of(Local.users(), [](User *U) {
    return cast<Instruction>(U)->isLifetimeStartOrEnd();
  });
  bool NamesAlignment = !Local.hasMetadata(NoAlignAttachment);
  if (HasMarkers || (T->isStructTy() && NamesAlignment && Local.getAlign() < 8))
    return Author::Programmer;
  if (isFilledFromPayload(Local))
    return Author::Compiler;
  // Every member may have been set before it was read.
  TypeSearch Wide([](Type *Part) { return Part->getScalarSizeInBits() == 64; });
  bool IsWholeCopy = T == PayloadType && T->isStructTy() &&
                     (!NamesAlignment || !Wide.count(T));
  return IsWholeCopy ? Author::Compiler : Author::Unknown;
}

/// Whether \p T, or a member of it, takes just these bytes.
bool CallSite::isWholeMember(Type *T, int64_t Offset, uint64_t Size) {
  if (Offset == 0 && Memory.getSize(T) == Size)
    return true;
  if (Offset < 0 || !countParts(T) || uint64_t(Offset) >= Memory.getSize(T))
    return false;
  unsigned I = Memory.findPart(T, Offset);
  return isWholeMember(GetElementPtrInst::getTypeAtIndex(T, I),
                       Offset - Memory.getOffset(T, I), Size);
}

bool CallSite::findStandIns() {
  // DXC reads a copied payload only at the start, and writes it only at an end.
  bool IsUsedInPlace = isPassed(&Payload);
  SmallVector<int64_t, 8> Unclear;
  for (Instruction &I : instructions(Call.getFunction())) {
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    Location Target = locate(getLoadStorePointerOperand(&I));
    if (Target.Base != &Payload)
      continue;
    auto *Store = dyn_cast<StoreInst>(&I);
    bool IsEarlyWrite = Store && Dominators.dominates(Store, &Call);
    bool IsLateRead = !Store && follows(&I);
    IsUsedInPlace |= !Target.Offset || IsEarlyWrite || IsLateRead;
    if (!Store || !Target.Offset || !follows(Store))
      continue;

    for (auto [V, At] : findSources(*Store, *Target.Offset)) {
      auto *Load = dyn_cast<LoadInst>(V);
      Location From = Load ? locate(Load->getPointerOperand()) : Location();
      auto *Local = dyn_cast_or_null<AllocaInst>(From.Base);
      if (From.Base == &Payload && From.Offset == At)
        continue;
      Author Maker =
          Local && From.Offset ? findAuthor(*Local) : Author::Programmer;
      if (Maker == Author::Programmer) {
        if (isReady(V))
          Unclear.push_back(At);
      } else if (Maker == Author::Compiler) {
        // The copy of a member that is set again later is not read.
        StandIn Found = {Local, At - *From.Offset};
        uint64_t Size = Memory.getSize(Local->getAllocatedType());
        if (isWholeMember(PayloadType, Found.Shift, Size))
          At = Found.Shift;
        else
          Size = Memory.getSize(V->getType());
        for (int64_t End = At + Size; At < End; ++At)
          StandIns.insert_or_assign(At, Found);
      } else {
        Unclear.push_back(At);
      }
    }
  }
  return IsUsedInPlace ||
         all_of(Unclear, [&](int64_t At) { return StandIns.count(At); });
}

bool CallSite::isPayload(Value *Pointer) {
  Value *Base = locate(Pointer).Base;
  return Base == &Payload || any_of(make_second_range(StandIns),
                                    [&](auto &S) { return S.Local == Base; });
}

/// The address and the type of the scalar that starts at \p Offset, if one
/// does.
std::pair<Value *, Type *> CallSite::getScalar(Value *Base, Type *T,
                                               uint64_t Offset) {
  IRBuilder<> Builder(&Call);
  while (countParts(T)) {
    if (isHlslMatrix(T))
      T = getFlatMatrixType(T);
    if (Offset >= Memory.getSize(T))
      return {};
    unsigned I = Memory.findPart(T, Offset);
    Base = Builder.CreateConstInBoundsGEP2_32(T, Base, 0, I);
    Offset -= Memory.getOffset(T, I);
    T = GetElementPtrInst::getTypeAtIndex(T, I);
  }
  return {Offset ? nullptr : Base, T};
}

void CallSite::addCopies(SmallVectorImpl<Value *> &Operands) {
  int64_t Done = 0;
  for (auto [At, From] : StandIns) {
    if (At < Done)
      continue;
    auto [To, T] = getScalar(&Payload, PayloadType, At);
    Value *Copy =
        getScalar(From.Local, From.Local->getAllocatedType(), At - From.Shift)
            .first;
    if (!To || !Copy)
      continue;
    Operands.append({UndefValue::get(T), Copy, To});
    Done = At + Memory.getSize(T);
  }
}

/// Those of any-hit shaders, and whatever a later link may pass to an export.
static SetVector<Argument *> findPayloads(const FunctionSet &Ending,
                                          const ShaderInfo &Info) {
  SetVector<Argument *> Payloads;
  for (Function *F : Ending) {
    bool IsShader = any_of(Info.getShaders(), [&](const EntryPoint &Entry) {
      return Entry.Function == F;
    });
    for (Argument &Parameter : F->args())
      if (!F->hasLocalLinkage() && (!IsShader || Parameter.getArgNo() == 0))
        Payloads.insert(&Parameter);
  }
  return Payloads;
}

Error lower::planPayloadWrites(Module &M, const ShaderInfo &Info) {
  FunctionSet Ending;
  for (Function &F : M)
    if (any_of(instructions(F), endsShader))
      Ending.insert(&F);
  addCallers(Ending);

  SetVector<Argument *> Payloads = findPayloads(Ending, Info);
  MapVector<CallInst *, SmallVector<Value *, 0>> Bundles;
  for (size_t Next = 0; Next != Payloads.size(); ++Next) {
    Argument &Payload = *Payloads[Next];
    Function &F = *Payload.getParent();
    Type *PayloadType = getPointee(Payload);
    if (!PayloadType)
      continue;
    DominatorTree Dominators(F);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Ending.contains(Callee) || !isInlined(*Callee, Info.Model))
        continue;
      CallSite Site(*Call, Payload, PayloadType, Dominators);
      if (!Site.findStandIns())
        return makeError(
            "'{0}' writes its payload, and calls '{1}', which may end the "
            "shader; its library does not show which comes first\n"
            "note: pass the whole payload to '{1}' as inout, or call IgnoreHit "
            "or AcceptHitAndEndSearch in '{0}' itself",
            demangle(F.getName()), demangle(Callee->getName()));
      Site.addCopies(Bundles[Call]);
      for (auto [Parameter, Passed] : zip(Callee->args(), Call->args()))
        if (Site.isPayload(Passed))
          Payloads.insert(&Parameter);
    }
  }

  for (auto &[Call, Operands] : Bundles) {
    CallBase *New = CallBase::Create(
        Call, OperandBundleDef(WriteBackBundle.str(), Operands),
        Call->getIterator());
    Call->replaceAllUsesWith(New);
    Call->eraseFromParent();
  }
  return Error::success();
}
