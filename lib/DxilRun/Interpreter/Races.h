// Finds accesses of two threads to the same bytes with nothing to order them.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_RACES_H
#define DXC_LIB_DXILRUN_INTERPRETER_RACES_H

#include "DxilRun/Interpreter.h"

#include "llvm/ADT/DenseMap.h"

namespace dxc::run {

/// For each word it remembers the last plain write, two reads and two atomics.
/// It is lenient: a write of what is already there changes nothing, and an
/// atomic publishes all that its wave has fenced.
class RaceDetector {
public:
  /// The kinds of memory that a barrier orders.
  struct Fence {
    bool Shared = false, Resources = false;
    /// Also for other groups.
    bool IsGlobal = false;
  };

  struct Place {
    /// Null for groupshared memory.
    const Storage *Memory;
    uint64_t Offset;
    unsigned Bytes;
    bool IsGloballyCoherent = false;
  };

  struct Record {
    const llvm::Instruction *Where = nullptr;
    /// Launches are numbered from zero.
    uint32_t Launch = 0;
    uint32_t Time = 0;
    uint16_t Thread = 0;
    /// A bit for each byte of the word.
    uint8_t Bytes = 0;
    bool IsAtomic = false, IsWrite = false;
  };

  explicit RaceDetector(unsigned WaveSize) : WaveSize(WaveSize) {}

  /// Whether accesses went unwatched, as they were to over MaxWatchedBytes.
  bool hasOverflowed() const { return HasOverflowed; }

  void startLaunch(unsigned Waves);
  void fence(unsigned Wave, Fence Kinds);
  /// All waves have met at a barrier.
  void synchronize();

  /// Each gives the earlier access that this one races with, if there is one.
  /// An atomic is judged whole by its read.
  std::optional<Record> read(const Place &At, const Access &By);
  std::optional<Record> write(const Place &At, uint64_t Bits, const Access &By);

private:
  /// The last access of a kind, and one by another thread.
  using Recent = std::array<Record, 2>;
  struct Word {
    Record Write;
    Recent Reads, Updates;
    /// What Write wrote, unless an atomic has come since.
    uint32_t Written = 0;
    bool HoldsWritten = false;
    /// Several threads wrote that value, so a reader may be one of them.
    bool HasManyWriters = false;
  };
  static constexpr unsigned WordsPerPage = 64;
  using Page = std::array<Word, WordsPerPage>;

  /// For each kind of memory, the time before which a wave's accesses are in
  /// order for its own lanes, and for the whole group.
  struct Clocks {
    uint32_t Fenced[2] = {}, Published[2] = {};
  };

  template <typename Function>
  std::optional<Record> visit(const Place &At, const Access &By, Function F);
  Word *findWord(const Storage *Memory, uint64_t Index);
  bool isUnordered(const Record &Earlier, const Record &Now,
                   const Place &At) const;
  void remember(Recent &Kept, const Record &Now, const Place &At) const;
  std::optional<Record> findConflict(llvm::ArrayRef<Record> Earlier,
                                     const Record &Now, const Place &At) const;
  bool conflicts(const Record &Earlier, const Record &Now,
                 const Place &At) const;

  unsigned WaveSize;
  bool HasOverflowed = false;
  /// Counts the fences of a launch.
  uint32_t Time = 0;
  std::vector<Clocks> Waves;
  /// For each launch, the time of its last global fence.
  std::vector<uint32_t> GlobalFences;
  using PageKey = std::pair<const Storage *, uint64_t>;
  llvm::DenseMap<PageKey, std::unique_ptr<Page>> Pages;
  /// Neighbouring lanes mostly use one page.
  PageKey LastKey;
  Page *LastPage = nullptr;
};

} // namespace dxc::run

#endif
