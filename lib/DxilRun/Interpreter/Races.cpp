#include "DxilRun/Interpreter/Races.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

/// Indices into a wave's clocks.
constexpr unsigned SharedMemory = 0, ResourceMemory = 1;

void RaceDetector::startLaunch(unsigned Count) {
  Waves.assign(Count, Clocks());
  GlobalFences.push_back(Time = 0);
}

void RaceDetector::fence(unsigned Wave, Fence Kinds) {
  ++Time;
  if (Kinds.Shared)
    Waves[Wave].Fenced[SharedMemory] = Time;
  if (Kinds.Resources)
    Waves[Wave].Fenced[ResourceMemory] = Time;
  if (Kinds.Resources && Kinds.IsGlobal)
    GlobalFences.back() = Time;
}

void RaceDetector::synchronize() {
  for (Clocks &Wave : Waves)
    copy(Wave.Fenced, Wave.Published);
}

RaceDetector::Word *RaceDetector::findWord(const Storage *Memory,
                                           uint64_t Index) {
  std::pair Key(Memory, Index / WordsPerPage);
  if (LastPage && Key == LastKey)
    return &(*LastPage)[Index % WordsPerPage];
  auto Found = Pages.find(Key);
  if (Found == Pages.end()) {
    if (Memory && Pages.size() * WordsPerPage * 4 >= MaxWatchedBytes) {
      HasOverflowed = true;
      return nullptr;
    }
    Found = Pages.try_emplace(Key, std::make_unique<Page>()).first;
  }
  LastKey = Key;
  LastPage = Found->second.get();
  return &(*LastPage)[Index % WordsPerPage];
}

/// A loop around a compare-exchange starts with a plain read, as a guess.
static bool isGuess(const RaceDetector::Record &Read,
                    const RaceDetector::Record &Other) {
  return !Read.IsWrite && (isa<AtomicCmpXchgInst>(Other.Where) ||
                           isOp(Other.Where, OpCode::AtomicCompareExchange));
}

bool RaceDetector::isUnordered(const Record &Earlier, const Record &Now,
                               const Place &At) const {
  bool IsResource = At.Memory;
  if (Earlier.Launch != Now.Launch) {
    bool IsCoherent = At.IsGloballyCoherent || Earlier.IsAtomic || Now.IsAtomic;
    bool IsPublished =
        IsCoherent && Earlier.Time < GlobalFences[Earlier.Launch];
    return IsResource && !IsPublished;
  }
  if (Earlier.Thread == Now.Thread)
    return false;
  const Clocks &Wave = Waves[Earlier.Thread / WaveSize];
  bool IsSameWave = Earlier.Thread / WaveSize == Now.Thread / WaveSize;
  return Earlier.Time >=
         (IsSameWave
              ? Wave.Fenced
              : Wave.Published)[IsResource ? ResourceMemory : SharedMemory];
}

bool RaceDetector::conflicts(const Record &Earlier, const Record &Now,
                             const Place &At) const {
  if (!(Earlier.Bytes & Now.Bytes) || (Earlier.IsAtomic && Now.IsAtomic))
    return false;
  if ((Now.IsAtomic && isGuess(Earlier, Now)) ||
      (Earlier.IsAtomic && isGuess(Now, Earlier)))
    return false;
  return isUnordered(Earlier, Now, At);
}

std::optional<RaceDetector::Record>
RaceDetector::findConflict(ArrayRef<Record> Earlier, const Record &Now,
                           const Place &At) const {
  for (const Record &Other : Earlier)
    if (conflicts(Other, Now, At))
      return Other;
  return std::nullopt;
}

/// Of the two earlier ones it keeps that which is harder to order.
void RaceDetector::remember(Recent &Kept, const Record &Now,
                            const Place &At) const {
  auto Distance = [&](const Record &Other) {
    if (!Other.Bytes || !isUnordered(Other, Now, At))
      return 0;
    return Other.Launch != Now.Launch                         ? 3
           : Other.Thread / WaveSize != Now.Thread / WaveSize ? 2
                                                              : 1;
  };
  if (int Last = Distance(Kept[0]); Last && Last >= Distance(Kept[1]))
    Kept[1] = Kept[0];
  Kept[0] = Now;
}

/// Calls \p F for each word of \p At, with the access and its first byte's
/// distance from the start of that word. \p F gives what it races with.
template <typename Function>
std::optional<RaceDetector::Record>
RaceDetector::visit(const Place &At, const Access &By, Function F) {
  if (By.IsAtomic) {
    Clocks &Wave = Waves[By.Thread / WaveSize];
    copy(Wave.Fenced, Wave.Published);
  }
  std::optional<Record> Found;
  uint32_t Bytes = maskTrailingOnes<uint32_t>(At.Bytes) << At.Offset % 4;
  for (uint64_t Index = At.Offset / 4; Bytes; ++Index, Bytes >>= 4) {
    Record Now{By.Where,
               uint32_t(GlobalFences.size() - 1),
               Time,
               uint16_t(By.Thread),
               uint8_t(Bytes & 15),
               By.IsAtomic};
    if (Word *Seen = findWord(At.Memory, Index))
      if (std::optional<Record> Other =
              F(*Seen, Now, int(At.Offset - Index * 4)))
        Found = Other;
  }
  return Found;
}

std::optional<RaceDetector::Record> RaceDetector::read(const Place &At,
                                                       const Access &By) {
  return visit(At, By, [&](Word &Seen, Record Now, int) {
    Now.IsWrite = Now.IsAtomic;
    std::optional<Record> Found =
        findConflict(Now.IsAtomic ? Seen.Reads : Seen.Updates, Now, At);
    if ((Now.IsAtomic || !Seen.HasManyWriters) &&
        conflicts(Seen.Write, Now, At))
      Found = Seen.Write;
    remember(Now.IsAtomic ? Seen.Updates : Seen.Reads, Now, At);
    Seen.HoldsWritten &= !Now.IsAtomic;
    return Found;
  });
}

std::optional<RaceDetector::Record>
RaceDetector::write(const Place &At, uint64_t Bits, const Access &By) {
  if (By.IsAtomic)
    return std::nullopt;
  return visit(
      At, By, [&](Word &Seen, Record Now, int Skew) -> std::optional<Record> {
        Now.IsWrite = true;
        uint32_t Value = Skew >= 0 ? Bits << 8 * Skew : Bits >> 8 * -Skew;
        bool IsLive = At.Memory || Seen.Write.Launch == Now.Launch;
        if (IsLive && Seen.HoldsWritten && Seen.Write.Bytes == Now.Bytes &&
            Seen.Written == Value) {
          Seen.HasManyWriters |= conflicts(Seen.Write, Now, At);
          return std::nullopt;
        }
        std::optional<Record> Found = findConflict(Seen.Write, Now, At);
        for (Recent *Others : {&Seen.Reads, &Seen.Updates}) {
          Found = Found ? Found : findConflict(*Others, Now, At);
          // What comes after this write comes after them too.
          for (Record &Other : *Others)
            Other.Bytes &= ~Now.Bytes;
        }
        Seen.Write = Now;
        Seen.Written = Value;
        Seen.HoldsWritten = true;
        Seen.HasManyWriters = false;
        return Found;
      });
}
