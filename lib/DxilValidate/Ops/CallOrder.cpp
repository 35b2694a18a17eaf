#include "DxilValidate/Ops/OpRules.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace dxc;

constexpr uint64_t LargestPayload = 16384;

static bool writesMesh(OpCode Code) {
  return Code == OpCode::StoreVertexOutput ||
         Code == OpCode::StorePrimitiveOutput || Code == OpCode::EmitIndices;
}

bool dxc::isOrderedOp(OpCode Code) {
  return writesMesh(Code) || Code == OpCode::SetMeshOutputCounts ||
         Code == OpCode::GetMeshPayload || Code == OpCode::DispatchMesh ||
         Code == OpCode::OutputComplete;
}

/// The first call of \p Code, or null. Any other breaks \p Once.
static const CallInst *findOnly(Subject &S, ArrayRef<OpCall> Calls, OpCode Code,
                                Rule Once) {
  const CallInst *First = nullptr;
  for (const OpCall &Call : Calls)
    if (Call.code() == Code && S.Found.require(!First, Once, Call.call()))
      First = &Call.call();
  return First;
}

static uint64_t getPointeeSize(Subject &S, const Value *Pointer) {
  Type *Pointee = S.findPointee(Pointer);
  return Pointee ? S.getSize(Pointee) : 0;
}

static void checkMesh(Subject &S, const EntryPoint &Entry,
                      ArrayRef<OpCall> Calls) {
  const CallInst *Counts = findOnly(S, Calls, OpCode::SetMeshOutputCounts,
                                    Rule::MultipleSetMeshOutputCounts);
  // DXC's validator does not mind the order within a block.
  DominatorTree Dominators(*Entry.Function);
  for (const OpCall &Call : Calls)
    if (writesMesh(Call.code()) &&
        S.Found.require(Counts, Rule::MissingSetMeshOutputCounts, Call.call()))
      S.Found.require(
          Dominators.dominates(Counts->getParent(), Call.call().getParent()),
          Rule::NonDominatingSetMeshOutputCounts, Call.call());

  const CallInst *Payload =
      findOnly(S, Calls, OpCode::GetMeshPayload, Rule::MultipleGetMeshPayload);
  if (!Payload)
    return;
  uint32_t Declared = Entry.Properties.PayloadSize;
  S.Found.require(getPointeeSize(S, Payload) <= Declared,
                  Rule::MeshShaderPayloadSizeDeclared, *Payload);
  S.Found.require(Declared <= LargestPayload, Rule::MeshShaderPayloadSize,
                  *Payload);
}

static void checkAmplification(Subject &S, const EntryPoint &Entry,
                               ArrayRef<OpCall> Calls) {
  Function &F = *Entry.Function;
  const CallInst *Dispatch =
      findOnly(S, Calls, OpCode::DispatchMesh, Rule::NotOnceDispatchMesh);
  if (!S.Found.require(Dispatch, Rule::NotOnceDispatchMesh, F))
    return;
  S.Found.require(
      PostDominatorTree(F).dominates(Dispatch->getParent(), &F.getEntryBlock()),
      Rule::NonDominatingDispatchMesh, *Dispatch);

  // DXC's validator asks only for room for the pointer.
  const Use &Payload = OpCall(*Dispatch).use(OperandRole::Payload);
  uint32_t Declared = Entry.Properties.PayloadSize;
  S.Found.require(S.Layout.getSize(Payload->getType()) <= Declared,
                  Rule::AmplificationShaderPayloadSizeDeclared, *Dispatch);
  uint64_t Size =
      S.getSize(getPointeeOrSelf(S.Pointees.getNeededType(Payload)));
  S.Found.require(std::max<uint64_t>(Size, Declared) <= LargestPayload,
                  Rule::AmplificationShaderPayloadSize, *Dispatch);
}

static void checkCompletions(Subject &S, const Function &F,
                             ArrayRef<OpCall> Calls) {
  MapVector<const Value *, SmallVector<const CallInst *, 2>> Completions;
  for (const OpCall &Call : Calls)
    if (Call.code() == OpCode::OutputComplete && !isa<Constant>(Call.record()))
      Completions[Call.record()].push_back(&Call.call());
  if (Completions.empty())
    return;
  DominatorTree Dominators(const_cast<Function &>(F));
  for (const auto &[Record, Ends] : Completions)
    for (const User *U : Record->users()) {
      const auto *Later = cast<Instruction>(U);
      auto Precedes = [&](const CallInst *End) {
        return End != Later && Dominators.dominates(End, Later);
      };
      S.Found.require(none_of(Ends, Precedes),
                      Rule::NodeRecordHandleUseAfterComplete, *Later);
    }
}

void dxc::checkCallOrder(Subject &S, const Function &F,
                         ArrayRef<OpCall> Calls) {
  const EntryPoint *Entry = S.findEntry(F);
  if (Entry && Entry->Kind == Stage::Mesh)
    checkMesh(S, *Entry, Calls);
  if (Entry && Entry->Kind == Stage::Amplification)
    checkAmplification(S, *Entry, Calls);
  checkCompletions(S, F, Calls);
}
