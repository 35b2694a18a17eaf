#include "DxilRun/Interpreter/Group.h"

#include "DxilRun/Interpreter/Wave.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

Group::Group(const Code &C, World &Outside, const Options &How)
    : C(C), Outside(Outside), How(How), Races(How.WaveSize),
      Coverage(C.Counted.size()) {
  assert(isPowerOf2_32(How.WaveSize) && How.WaveSize >= MinWaveSize &&
         How.WaveSize <= MaxWaveSize && "no such wave size");
}

Group::~Group() = default;

Dimensions Group::getPosition(uint32_t Seat) const {
  if (!HasSquareQuads)
    return {Seat % Size[0], Seat / Size[0] % Size[1], Seat / Size[0] / Size[1]};
  uint32_t Quad = Seat / 4, Columns = Size[0] / 2, Rows = Size[1] / 2;
  return {Quad % Columns * 2 + Seat % 2,
          Quad / Columns % Rows * 2 + Seat / 2 % 2, Quad / Columns / Rows};
}

uint32_t Group::getFlatIndex(uint32_t Seat) const {
  if (!HasSquareQuads)
    return Seat;
  auto [X, Y, Z] = getPosition(Seat);
  return (Z * Size[1] + Y) * Size[0] + X;
}

std::string Group::describeThread(uint32_t Seat, uint32_t LaunchNumber) const {
  Dimensions Position = getPosition(Seat);
  return formatv("thread ({0:$[,]}) of group ({1:$[,]})",
                 iterator_range(Position),
                 iterator_range(GroupIds[LaunchNumber]));
}

void Group::report(Finding::Category Kind, const Instruction *Where,
                   function_ref<std::string()> Describe,
                   const Instruction *Earlier) {
  if (Reported.insert({Where, Kind}).second)
    Outside.report({Kind, Where, Describe(), Earlier});
}

uint32_t Group::makeHandle(const Descriptor &Which, const void *Origin) {
  if (Origin) {
    auto [Known, IsNew] = KnownHandles.try_emplace(
        {Origin, Make_64(Which.IsNonUniform, Which.Index)}, Handles.size() + 1);
    if (!IsNew)
      return Known->second;
  }
  Handles.push_back({Which});
  return Handles.size();
}

OpenHandle *Group::findHandle(Scalar Handle) {
  return !Handle.IsUndefined && Handle.Bits - 1 < Handles.size()
             ? &Handles[Handle.Bits - 1]
             : nullptr;
}

uint32_t Group::annotate(uint32_t Handle, const Descriptor &Annotation) {
  auto [Known, IsNew] =
      KnownHandles.try_emplace({&Annotation, Handle}, Handles.size() + 1);
  if (IsNew) {
    Handles.push_back({Handles[Handle - 1].Which});
    Handles.back().Which.Properties = Annotation.Properties;
  }
  return Known->second;
}

void Group::collectFragments() {
  Matrices.collect([&](function_ref<void(uint32_t)> Keep) {
    for (const std::unique_ptr<Wave> &W : Running)
      if (W)
        W->forEachWord(Keep);
  });
}

Expected<std::unique_ptr<Wave>> Group::takeWave() {
  unsigned Width = std::min<unsigned>(How.WaveSize, alignTo(ThreadCount, 4));
  while (!Spare.empty()) {
    std::unique_ptr<Wave> Old = std::move(Spare.back());
    Spare.pop_back();
    if (Old->width() == Width)
      return Old;
  }
  uint64_t Others = Running.size() - count(Running, nullptr);
  if ((Others + 1) * Wave::countBytes(C, Width) > MaxBytes)
    return makeError("the values and variables of a group's threads take more "
                     "than {0} bytes",
                     MaxBytes);
  return std::make_unique<Wave>(*this, Width);
}

/// Runs \p W up to its next barrier, and takes it away if it ends instead.
Error Group::advance(std::unique_ptr<Wave> &W) {
  if (Error E = W->run())
    return E;
  if (W->isWaiting())
    return Error::success();
  Invocation Ended(*W, C.Steps[C.MainCall]);
  Error E = Outside.leave(Ended);
  Spare.push_back(std::move(W));
  return E;
}

/// All waves have ended or are waiting, and must wait at one barrier.
void Group::checkBarrier() {
  const Wave &First = **find_if(Running, [](auto &W) { return bool(W); });
  for (auto [Index, W] : enumerate(Running)) {
    LaneMask Missing = LaneMask::only(0);
    if (W)
      Missing = W->isAtSamePlace(First) ? W->launched() & ~W->active()
                                        : W->launched();
    if (!Missing)
      continue;
    uint32_t Seat = Index * How.WaveSize + Missing.first();
    return report(Finding::DivergentBarrier, First.getInstruction(), [&] {
      return formatv("{0} waits here for its group, and {1} does not come",
                     First.describe(First.active().first()),
                     describeThread(Seat));
    });
  }
}

Error Group::run(const Launch &Threads) {
  uint64_t Count = 1;
  for (uint64_t Side : Threads.Threads)
    Count = SaturatingMultiply(Count, Side);
  if (!Count || Count > MaxThreads)
    return makeError("a group must have 1 to {0} threads, not {1:$[x]}",
                     MaxThreads, iterator_range(Threads.Threads));
  Current = &Threads;
  ThreadCount = Count;
  Size = Threads.Threads;
  HasSquareQuads = Threads.HasSquareQuads && !(Size[0] % 2) && !(Size[1] % 2);
  GroupIds.push_back(Threads.GroupId);
  LastStep = SaturatingAdd(Steps, How.MaxSteps);
  Shared = C.Shared;
  Exposed.clear();
  Races.startLaunch(countWaves());
  Running.clear();
  Running.resize(countWaves());

  for (auto [Index, W] : enumerate(Running)) {
    if (Error E = takeWave().moveInto(W))
      return E;
    W->start(Index);
    Invocation Begun(*W, C.Steps[C.MainCall]);
    if (Error E = Outside.enter(Begun))
      return E;
    if (Error E = advance(W))
      return E;
  }
  while (size_t(count(Running, nullptr)) != Running.size()) {
    checkBarrier();
    Races.synchronize();
    for (std::unique_ptr<Wave> &W : Running)
      if (Error E = W ? advance(W) : Error::success())
        return E;
  }
  return Error::success();
}
