// Branches, calls and barriers, and what a thread can ask about itself.
#include "DXIL/Diagnostics.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"

#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

void steps::jump(Wave &W, const Step &S) { W.jump(S.Edges[0]); }

void steps::goRound(Wave &W, const Step &S) { W.goRound(S.Loop, S.Edges[0]); }

/// The lanes that go on. A helper may well lack what a wave op gave the others,
/// and then stops, so that it is in no endless loop.
static LaneMask checkCondition(Wave &W, Slot Condition) {
  LaneMask Undefined = W.undefined(Condition.Row) & W.active();
  if (!Undefined)
    return W.active();
  if (LaneMask Live = Undefined & W.live())
    W.report(Finding::UndefinedBranch, Live.first(),
             "branches on an undefined value");
  return W.active() & ~(Undefined & W.helpers());
}

void steps::branch(Wave &W, const Step &S) {
  LaneMask Lanes = checkCondition(W, S.Operands[0]);
  LaneMask True = W.test(S.Operands[0].Row) & Lanes, False = Lanes & ~True;
  if (True == W.active() || False == W.active())
    return W.jump(S.Edges[!True]);
  W.send(S.Edges[0], True);
  W.send(S.Edges[1], False);
  W.resume();
}

void steps::switchOn(Wave &W, const Step &S) {
  Values Condition = W.values(S.Operands[0]);
  for (LaneMask Rest = checkCondition(W, S.Operands[0]); Rest;) {
    uint64_t Case = Condition.bits(Rest.first());
    LaneMask Alike;
    for (unsigned Lane : Rest)
      Alike.set(Lane, Condition.bits(Lane) == Case);
    const Edge *Way = find_if(drop_begin(S.Edges),
                              [&](const Edge &E) { return E.Case == Case; });
    W.send(Way == S.Edges.end() ? S.Edges[0] : *Way, Alike);
    Rest &= ~Alike;
  }
  W.addSteps(S.Edges.size() / 64);
  W.resume();
}

void steps::call(Wave &W, const Step &S) { W.call(*S.Callee); }

void steps::leave(Wave &W, const Step &) { W.leave(); }

void steps::reachUnreachable(Wave &W, const Step &) {
  if (W.live())
    W.report(Finding::UndefinedBranch, W.live().first(),
             "reaches code that is marked as unreachable");
  W.end(W.active());
}

void steps::refuse(Wave &W, const Step &S) {
  W.fail(makeErrorAt(
      *S.Source, "this instruction cannot be run\nnote: it is not DXIL, or "
                 "a value or a variable is too large; try dxopt -dxil-late"));
}

static void clearResult(Wave &W, const Step &S) {
  Values Result = W.values(S.Result);
  for (unsigned I = 0; I != Result.size(); ++I)
    for (unsigned Lane : W.active())
      Result.set(Lane, Scalar::undefined(), I);
}

void steps::callWorld(Wave &W, const Step &S) {
  for (Slot Operand : S.Operands)
    if (Values Handles = W.values(Operand);
        Handles.size() == 1 && Handles.type()->isTargetExtTy() &&
        Handles.type() == getHandleType(Handles.type()->getContext()))
      W.checkHandles(Handles);
  clearResult(W, S);
  W.addSteps(4 * W.active().count());
  Call Op(W, S);
  if (Error E = W.group().Outside.execute(Op))
    return W.fail(std::move(E));

  if (S.Op->Code == OpCode::Discard) {
    Slot Condition = S.Operands[0];
    if (LaneMask Undefined = W.undefined(Condition.Row) & W.live())
      W.report(Finding::UndefinedBranch, Undefined.first(),
               "discards by an undefined value");
    W.makeHelpers(W.test(Condition.Row) & W.active());
  } else if (S.Op->has(OpProperty::EndsInvocation)) {
    W.end(W.active());
  }
}

void steps::callUndefined(Wave &W, const Step &S) {
  clearResult(W, S);
  Invocation Made(W, S);
  W.fail(W.group().Outside.callUndefined(*cast<CallInst>(S.Source), Made));
}

static void placeBarrier(Wave &W, RaceDetector::Fence Kinds, bool Waits) {
  W.group().Races.fence(W.index(), Kinds);
  if (Waits)
    W.wait();
}

void steps::synchronizeGroup(Wave &W, const Step &) {
  placeBarrier(W, {/*Shared=*/true}, /*Waits=*/true);
}

static void barrier(Wave &W, const Step &S) {
  Call Op(W, S);
  auto Get = [&](OperandRole Role) {
    return Op.operand(Role).bits(W.active().first());
  };
  if (S.Op->Code == OpCode::Barrier) {
    enum { Syncs = 1, GlobalResources = 2, GroupResources = 4, Shared = 8 };
    uint64_t Mode = Get(OperandRole::Operation);
    return placeBarrier(W,
                        {bool(Mode & Shared),
                         bool(Mode & (GlobalResources | GroupResources)),
                         bool(Mode & GlobalResources)},
                        Mode & Syncs);
  }
  enum { Resources = 1, Shared = 2 };
  enum { Syncs = 1, DeviceScope = 4 };
  uint64_t Types = S.Op->Code == OpCode::BarrierByMemoryType
                       ? Get(OperandRole::MemoryTypes)
                       : Op.count(OperandRole::Resource) * Resources;
  uint64_t Semantics = Get(OperandRole::Semantics);
  placeBarrier(W,
               {bool(Types & Shared), bool(Types & Resources),
                bool(Semantics & DeviceScope)},
               Semantics & Syncs);
}

static void identifyThread(Wave &W, const Step &S) {
  Call Op(W, S);
  const Group &G = W.group();
  Values Result = Op.result(), Component = Op.operand(OperandRole::Component);
  for (unsigned Lane : W.active()) {
    uint64_t Axis = Component.bits(Lane);
    if (Axis > 2) {
      Result.set(Lane, Scalar::undefined());
      continue;
    }
    uint32_t Id = G.launch().GroupId[Axis];
    if (S.Op->Code == OpCode::ThreadIdInGroup)
      Id = 0;
    if (S.Op->Code != OpCode::GroupId)
      Id = Id * G.launch().Threads[Axis] + G.getPosition(W.seat(Lane))[Axis];
    Result.set(Lane, {Id});
  }
}

static uint32_t getFact(Wave &W, OpCode Code, unsigned Lane) {
  const Group &G = W.group();
  switch (Code) {
  case OpCode::FlattenedThreadIdInGroup:
    return G.getFlatIndex(W.seat(Lane));
  case OpCode::WaveGetLaneIndex:
    return Lane;
  case OpCode::WaveGetLaneCount:
    return G.How.WaveSize;
  case OpCode::GetGroupWaveIndex:
    return W.index();
  case OpCode::GetGroupWaveCount:
    return G.countWaves();
  case OpCode::IsHelperLane:
    return W.helpers().has(Lane);
  case OpCode::IsDebuggingEnabled:
    return false;
  default:
    llvm_unreachable("not a fact about a lane");
  }
}

static void tellFact(Wave &W, const Step &S) {
  Values Result = W.values(S.Result);
  for (unsigned Lane : W.active())
    Result.set(Lane, {getFact(W, S.Op->Code, Lane)});
}

Handler steps::findGroupOp(OpCode Code) {
  switch (Code) {
  case OpCode::Barrier:
  case OpCode::BarrierByMemoryType:
  case OpCode::BarrierByMemoryHandle:
  case OpCode::BarrierByNodeRecordHandle:
    return barrier;
  case OpCode::ThreadId:
  case OpCode::GroupId:
  case OpCode::ThreadIdInGroup:
    return identifyThread;
  case OpCode::FlattenedThreadIdInGroup:
  case OpCode::WaveGetLaneIndex:
  case OpCode::WaveGetLaneCount:
  case OpCode::GetGroupWaveIndex:
  case OpCode::GetGroupWaveCount:
  case OpCode::IsHelperLane:
  case OpCode::IsDebuggingEnabled:
    return tellFact;
  case OpCode::ExperimentalNop:
  case OpCode::DebugBreak:
    return [](Wave &, const Step &) {};
  default:
    return nullptr;
  }
}
