#include "DxilRun/Compare/Judge.h"

#include "DXIL/Diagnostics.h"
#include "DxilRun/Compare/Trial.h"
#include "Support/Error.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Finding;

/// Without Options::Inputs: how many to compare if all code is reached, for how
/// many more to look for new code, and how many to try at most.
constexpr unsigned LeastInputs = 16, Patience = 32, MostInputs = 128;
/// It stops sooner, with at least FewInputs, once A has taken this many steps.
constexpr uint64_t StepBudget = 1'000'000;
constexpr unsigned FewInputs = 3;
/// Some inputs give a loop an absurd count, so the limit is raised only if none
/// of the first few ends.
constexpr uint64_t FirstStepLimit = 300'000;
constexpr unsigned MostUnfinished = 8;
/// It bounds the memory of a run of A. B gets more, as it shares A's inputs.
constexpr size_t MaxValues = 1'000'000;
/// B may be this much slower than A before it counts as endless.
constexpr uint64_t Slowdown = 1000;
/// How many nudged runs of each side may try to explain a mismatch.
constexpr unsigned MostAttempts = 48;

namespace {
/// An output on which the sides disagree.
struct Dispute {
  Spread A, B;
};

/// What one input showed.
struct Ruling {
  std::optional<Difference> Differs;
  /// Why A has no one result, if that kept the input from counting.
  std::string Excuse;
  bool IsUnfinished = false;
  uint64_t Outputs = 0, Steps = 0;
};

class Judge {
public:
  Judge(Subject &A, Subject &B, const Options &How, EntryReport &Result);
  Error run();

private:
  Error findWaveSizes();
  Expected<Ruling> tryInput(uint64_t Seed);
  Expected<Ruling> rule(Trial &Input);
  Error dismissRounding(Trial Input, std::vector<Dispute> &Disputes,
                        Ruling &Verdict);
  void addNote(const std::string &Note) {
    if (!is_contained(Result.Notes, Note))
      Result.Notes.push_back(Note);
  }

  Subject &A, &B;
  const Options &How;
  EntryReport &Result;
  Catalog Shared;
  SmallVector<double, 32> Landmarks;
  SmallVector<unsigned, 4> WaveSizes;
  /// Whether A's threads work together, so that one cannot run alone.
  bool Cooperates = false;
  bool UsesAtomicResults = false;
  uint64_t StepLimit = 0;
  /// Made when they are first needed.
  std::optional<Nudger> NudgesOfA, NudgesOfB;
};
} // namespace

Judge::Judge(Subject &A, Subject &B, const Options &How, EntryReport &Result)
    : A(A), B(B), How(How), Result(Result) {
  A.forEachInstruction([&](const Instruction &I) {
    addLandmarks(I, Landmarks);
    const OpInfo *Op = getOpInfo(&I);
    Cooperates |= Op && (Op->has(OpTrait::Barrier) || Op->has(OpTrait::LinAlg));
    bool IsAtomic = Op ? Op->has(OpProperty::Atomic) ||
                             Op->Code == OpCode::BufferUpdateCounter
                       : isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
    UsesAtomicResults |= IsAtomic && !I.use_empty();
  });
  B.forEachInstruction(
      [&](const Instruction &I) { addLandmarks(I, Landmarks); });
  sort(Landmarks);
  Landmarks.erase(unique(Landmarks), Landmarks.end());
}

Error Judge::findWaveSizes() {
  auto IsAllowed = [&](unsigned Size) {
    return all_of(concat<StageCode>(A.Stages, B.Stages),
                  [&](const StageCode &Code) {
                    const EntryProperties &Own = Code.Entry->Properties;
                    return !Own.MinWaveSize ||
                           (Size >= Own.MinWaveSize &&
                            Size <= std::max(Own.MinWaveSize, Own.MaxWaveSize));
                  });
  };
  if (How.WaveSize && !IsAllowed(*How.WaveSize))
    return makeError("the shaders do not allow a wave size of {0}",
                     *How.WaveSize);
  if (How.WaveSize) {
    WaveSizes = {*How.WaveSize};
    return Error::success();
  }
  // Those of most devices, and a small one that splits every launch.
  append_range(
      WaveSizes,
      make_filter_range(std::array{32U, 64U, 32U, 16U, 32U, 8U}, IsAllowed));
  for (unsigned Size : {run::MaxWaveSize, run::MinWaveSize})
    if (WaveSizes.empty() && IsAllowed(Size))
      WaveSizes = {Size};
  if (WaveSizes.empty())
    return makeError("there is no wave size that both shaders allow");
  return Error::success();
}

static Evidence makeEvidence(std::string Value, const Instruction *By) {
  if (!By)
    return {std::move(Value)};
  std::string Location = getUnmangledName(By->getFunction()->getName()).str();
  if (const DILocation *Line = By->getDebugLoc())
    Location += formatv(", {0}:{1}", Line->getFilename(), Line->getLine());
  return {std::move(Value), describe(*By), Location};
}

/// The first is the earliest that A writes.
static std::vector<Dispute> findDisputes(Outcome &OfA, Outcome &OfB) {
  std::vector<Dispute> Disputes;
  auto Check = [&](const Output &Each) {
    std::optional<run::Scalar> InA = OfA.valueAt(Each), InB = OfB.valueAt(Each);
    if (!refines(Each, InA, InB))
      Disputes.push_back({Spread(Each, InA), Spread(Each, InB)});
  };
  for_each(OfA.outputs(), Check);
  for (Output Each : OfB.outputs())
    if (!OfA.find(Each.At)) {
      Each.IsPrecise = false;
      Check(Each);
    }
  return Disputes;
}

/// Why a run has no one result, or nothing.
static std::string findExcuse(const Outcome &Run) {
  for (Finding::Category Kind :
       {Finding::UndefinedBranch, Finding::UndefinedAddress,
        Finding::OutOfBounds, Finding::DivergentBarrier})
    if (const Finding *Fault = Run.findFault(Kind))
      return Fault->Message;
  return Run.Unfinished;
}

/// A fault of B that A does not have, and that no output need show.
static std::optional<Difference> findNewFault(const Outcome &OfA,
                                              const Outcome &OfB) {
  static constexpr std::pair<Finding::Category, const char *> Faults[] = {
      {Finding::Race, "a race"},
      {Finding::DivergentBarrier, "a barrier in divergent flow"},
      {Finding::UnmarkedIndex, "an index that is not marked non-uniform"}};
  if (!OfB.Unfinished.empty())
    return Difference{{}, "whether it ends", {{{"it does"}, {OfB.Unfinished}}}};
  // Writes of one value are no race, and undefined values may or may not be
  // one.
  auto IsInA = [&](Finding::Category Kind) {
    return OfA.findFault(Kind) ||
           (Kind == Finding::Race && OfA.findFault(Finding::UndefinedStore));
  };
  for (auto [Kind, What] : Faults)
    if (const Finding *Fault = OfB.findFault(Kind); Fault && !IsInA(Kind))
      return Difference{
          {}, What, {{{"none"}, makeEvidence(Fault->Message, Fault->Where)}}};
  return std::nullopt;
}

Error Judge::dismissRounding(Trial Input, std::vector<Dispute> &Disputes,
                             Ruling &Verdict) {
  if (!NudgesOfA) {
    NudgesOfA.emplace(A);
    NudgesOfB.emplace(B);
  }
  auto IsExplained = [](const Dispute &D) { return D.A.meets(D.B); };
  erase_if(Disputes, IsExplained);
  for (; Input.Attempt != 2 * MostAttempts && !Disputes.empty();
       ++Input.Attempt) {
    bool IsOfA = Input.Attempt % 2 == 0;
    Input.Nudges = IsOfA ? &*NudgesOfA : &*NudgesOfB;
    Expected<Outcome> Nudged = Input.run(IsOfA ? A : B);
    if (!Nudged)
      return Nudged.takeError();
    std::string Excuse = findExcuse(*Nudged);
    if (!Excuse.empty() && IsOfA) {
      Verdict.Excuse = Excuse;
      Disputes.clear();
    }
    if (!Excuse.empty())
      continue;
    for (Dispute &Each : Disputes)
      (IsOfA ? Each.A : Each.B).add(Nudged->valueAt(Each.A.Type));
    erase_if(Disputes, IsExplained);
  }
  return Error::success();
}

Expected<Ruling> Judge::rule(Trial &Input) {
  Ruling Verdict;
  Expected<Outcome> OfA = Input.run(A);
  if (!OfA)
    return OfA.takeError();
  Verdict.Steps = OfA->Steps;
  if (!OfA->Unfinished.empty()) {
    Verdict.Excuse = OfA->Unfinished;
    Verdict.IsUnfinished = true;
    return Verdict;
  }
  Trial Patient = Input;
  Patient.MaxValues *= 4;
  Patient.MaxSteps = std::clamp(OfA->Steps * Slowdown, Input.MaxSteps,
                                std::max(How.MaxSteps, Input.MaxSteps * 8));
  Expected<Outcome> OfB = Patient.run(B);
  if (!OfB)
    return OfB.takeError();
  Verdict.Outputs = count_if(OfA->outputs(), [](const Output &Each) {
    return !Each.Value.IsUndefined;
  });
  bool Races = OfA->findFault(Finding::Race);
  if (Races)
    addNote("A has a race, so it may have other results on a device");

  Verdict.Differs = findNewFault(*OfA, *OfB);
  std::vector<Dispute> Disputes = findDisputes(*OfA, *OfB);
  if (!Verdict.Differs && Disputes.empty())
    return Verdict;
  Verdict.Excuse = findExcuse(*OfA);
  if (!Verdict.Excuse.empty())
    Verdict.Differs.reset();
  if (Verdict.Differs || !Verdict.Excuse.empty())
    return Verdict;

  Patient.MaxSteps = std::max(Input.MaxSteps, OfB->Steps * 2);
  if (Error E = dismissRounding(Patient, Disputes, Verdict))
    return std::move(E);
  if (Disputes.empty())
    return Verdict;
  if (Races && !Cooperates && !Input.IsAlone) {
    addNote("where the sides disagreed, one thread was run alone instead");
    Input.IsAlone = true;
    return rule(Input);
  }
  if (UsesAtomicResults)
    addNote("A uses the results of atomics, whose order a device chooses");
  const Dispute &First = Disputes.front();
  const Output &Type = First.A.Type;
  auto Show = [&](const Outcome &Run, const Spread &Own) {
    const Output *Written = Run.find(Type.At);
    return makeEvidence(Type.describe(Own.First),
                        Written ? Written->Writer : nullptr);
  };
  Verdict.Differs = Difference{
      {}, Type.At.describe(), {Show(*OfA, First.A), Show(*OfB, First.B)}};
  return Verdict;
}

Expected<Ruling> Judge::tryInput(uint64_t Seed) {
  Inputs Given(Seed, Landmarks);
  for (const FixedByte &Byte : How.Fixed)
    Scene::fixByte(Given, Byte.Buffer, Byte.Offset, Byte.Value);
  Trial Input = {Shared, Given,
                 WaveSizes[(Key() / Seed).below(WaveSizes.size())], StepLimit,
                 MaxValues};
  Expected<Ruling> Verdict = rule(Input);
  if (Verdict && Verdict->Differs)
    Verdict->Differs->Seed = Seed;
  return Verdict;
}

Error Judge::run() {
  if (Error E = findWaveSizes())
    return E;
  // One input that is asked for by its seed gets all the time.
  StepLimit =
      How.Inputs == 1U ? How.MaxSteps : std::min(FirstStepLimit, How.MaxSteps);
  uint64_t Steps = 0;
  unsigned LastNews = 0, Unfinished = 0;
  std::string Excuse;
  for (unsigned Tried = 1; Tried <= How.Inputs.value_or(MostInputs); ++Tried) {
    Expected<Ruling> Verdict = tryInput(How.Seed + Tried - 1);
    if (!Verdict)
      return Verdict.takeError();
    std::array<Coverage, 2> Before =
        std::exchange(Result.Reached, {A.getCoverage(), B.getCoverage()});
    if (Verdict->Excuse.empty()) {
      ++Result.Inputs;
      Result.Outputs += Verdict->Outputs;
    } else {
      ++Result.Dropped;
      Excuse = Verdict->Excuse;
    }
    Result.Differs = std::move(Verdict->Differs);
    if (Result.Differs)
      return Error::success();

    Unfinished += Verdict->IsUnfinished;
    if (Verdict->IsUnfinished && !Result.Inputs) {
      if (StepLimit == How.MaxSteps)
        break;
      if (Unfinished == MostUnfinished)
        StepLimit = How.MaxSteps;
    }
    bool IsComplete = true;
    for (auto [Old, New] : zip(Before, Result.Reached)) {
      LastNews = New.Reached > Old.Reached ? Tried : LastNews;
      IsComplete &= New.Reached == New.Blocks;
    }
    Steps += Verdict->Steps;
    bool IsEnough = (Result.Inputs >= FewInputs && Steps > StepBudget) ||
                    (Result.Inputs && Steps > 8 * StepBudget) ||
                    (Result.Inputs >= LeastInputs &&
                     (IsComplete || Tried - LastNews >= Patience));
    if (IsEnough && !How.Inputs)
      break;
  }
  if (!Result.Inputs)
    return makeError("{0} has no one result on any input: {1}",
                     A.Info->Source->Name, Excuse);
  if (Result.Dropped)
    addNote("A has no one result on some inputs: " + Excuse);
  return Error::success();
}

Error compare::judge(Subject &A, Subject &B, const Options &How,
                     EntryReport &Result) {
  return Judge(A, B, How, Result).run();
}
