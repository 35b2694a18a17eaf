#include "DxilRun/Compare/Trial.h"

#include "DxilRun/Compare/Arguments.h"
#include "DxilRun/Compare/Events.h"
#include "DxilRun/Compare/Samples.h"
#include "DxilRun/Compare/Varyings.h"
#include "Support/Error.h"

#include <deque>

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

/// Of a stage without groups. It fills no wave evenly but the smallest.
constexpr uint32_t LooseThreads = 20;

namespace {
/// All that lies around one stage.
class SeededWorld final : public run::World {
public:
  SeededWorld(const Trial &How, Scene &Around, const EntryPoint &Entry,
              const Varyings *Earlier)
      : Signature(Around, Entry, Earlier), How(How), Around(Around),
        System(Around, Entry) {}

  Expected<run::Storage &> bind(const run::Descriptor &Which) override {
    return Around.bind(Which);
  }
  Error execute(run::Call &Op) override;
  Error callUndefined(const CallInst &Where, run::Invocation &Call) override {
    if (Error E = checkRoom())
      return E;
    return System.callUndefined(Where, Call);
  }
  Error enter(run::Invocation &Wave) override {
    return giveArguments(*Running, Wave, Around);
  }
  Error leave(run::Invocation &Wave) override {
    takeResults(*Running, Wave, Around);
    return Error::success();
  }
  void report(const run::Finding &Found) override;
  uint64_t nudge(const Instruction &I, Type *T, uint64_t Bits) override {
    return How.Nudges->nudge(How.Attempt, I, T->getScalarSizeInBits(), Bits);
  }

  Varyings Signature;
  /// The function that is being run.
  const Function *Running = nullptr;

private:
  Error checkRoom() {
    if (!Around.Result.isFull())
      return Error::success();
    return make_error<run::StepLimitError>(Around.Result.Unfinished,
                                           inconvertibleErrorCode());
  }

  const Trial &How;
  Scene &Around;
  Events System;
};
} // namespace

Error SeededWorld::execute(run::Call &Op) {
  if (Error E = checkRoom())
    return E;
  if (Varyings::accesses(Op.op()))
    return Signature.access(Op);
  if (readsThroughSampler(Op.op())) {
    sample(Op, Around);
    return Error::success();
  }
  OpCode Code = Op.op().Code;
  if (Code == OpCode::Discard) {
    Signature.discard(Op);
    return Error::success();
  }
  if (Code == OpCode::EmitStream || Code == OpCode::EmitThenCutStream)
    Signature.emitVertex(Op);
  if (Code == OpCode::SetMeshOutputCounts)
    Signature.setVertexCount(
        Op.operand(OperandRole::Count).bits(Op.lanes().first()));
  return System.execute(Op);
}

void SeededWorld::report(const run::Finding &Found) {
  // A read out of bounds is undefined, which the outputs then show.
  const OpInfo *Op = getOpInfo(Found.Where);
  bool Writes = Op ? Op->Effects >= OpEffects::Writes
                   : !isa_and_nonnull<LoadInst>(Found.Where);
  if (Found.Kind != run::Finding::OutOfBounds || Writes)
    Around.Result.note(Found);
}

static run::Launch chooseLaunch(const Trial &How, const EntryPoint &Entry,
                                const run::Program &Code) {
  Key Dice = How.Given.seed(Key("launch"));
  run::Launch Threads;
  const EntryProperties &Properties = Entry.Properties;
  if (Properties.NumThreads[0] &&
      Properties.Node.Launch != NodeLaunch::Thread) {
    Threads.Threads = Properties.NumThreads;
    Threads.HasSquareQuads = Code.usesQuads();
    if (Dice.below(2))
      for (unsigned I = 0; I != 3; ++I)
        Threads.GroupId[I] = (Dice / I).below(3);
  } else {
    Threads.Threads[0] = Entry.Kind == Stage::Hull
                             ? std::max(Properties.OutputControlPoints, 1U)
                             : LooseThreads;
  }
  if (How.IsAlone)
    Threads.Threads = {Entry.Kind == Stage::Pixel ? 4U : 1U, 1, 1};
  if (Entry.Kind == Stage::Pixel)
    for (uint32_t Thread = 0; Thread != Threads.Threads[0]; ++Thread)
      Threads.Helpers.push_back(Thread % 4 &&
                                (How.IsAlone || (Dice / Thread).below(6) == 0));
  return Threads;
}

static Error launch(const Trial &How, Subject &Code, const run::Program &Each,
                    SeededWorld &Outside, const run::Launch &Threads,
                    Outcome &Result) {
  run::Options Settings;
  Settings.WaveSize = How.WaveSize;
  Settings.MaxSteps = How.MaxSteps;
  Settings.Nudges = How.Nudges;
  Settings.FindsRaces = !How.Nudges;
  run::Interpreter Machine(Each, Outside, Settings);
  Error E = Machine.run(Threads);
  Result.Steps += Machine.getSteps();
  if (!How.Nudges)
    Code.Reached[&Each] |= Machine.getCoverage();
  return handleErrors(std::move(E), [&](const run::StepLimitError &Limit) {
    if (Result.Unfinished.empty())
      Result.Unfinished = Limit.getMessage();
  });
}

Expected<Outcome> Trial::run(Subject &Code) const {
  Outcome Result(Given, MaxValues);
  Scene Around(Shared, *Code.Info, Given, Result);
  std::deque<SeededWorld> Worlds;
  for (auto [Index, Each] : enumerate(Code.Stages)) {
    const EntryPoint &Entry = *Each.Entry;
    const Varyings *Earlier = Index ? &Worlds.back().Signature : nullptr;
    if (Earlier && Entry.Kind != Stage::Mesh && !Earlier->getVertexCount())
      break;
    Around.StageIndex = Index;
    SeededWorld &Outside = Worlds.emplace_back(*this, Around, Entry, Earlier);
    run::Launch Threads;
    if (Each.Main) {
      Threads = chooseLaunch(*this, Entry, *Each.Main);
      if (Entry.Kind != Stage::Geometry && Entry.Kind != Stage::Mesh)
        Outside.Signature.setVertexCount(Threads.Threads[0]);
      Outside.Running = Entry.Function;
      if (Error E = launch(*this, Code, *Each.Main, Outside, Threads, Result))
        return addContext(Code.Info->Source->Name, std::move(E));
    }
    if (Each.PatchConstants) {
      Outside.Running = Entry.PatchConstantFunction;
      if (Error E =
              launch(*this, Code, *Each.PatchConstants, Outside, {}, Result))
        return addContext(Code.Info->Source->Name, std::move(E));
    }
    bool IsLast = Index + 1 == Code.Stages.size();
    Outside.Signature.publish(IsLast ? nullptr : Code.Stages[Index + 1].Entry,
                              Threads.Helpers);
  }
  Around.finish();
  return std::move(Result);
}
