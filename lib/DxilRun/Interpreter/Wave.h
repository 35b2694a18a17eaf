// The lanes that run in lock step: their registers, and where each one is.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_WAVE_H
#define DXC_LIB_DXILRUN_INTERPRETER_WAVE_H

#include "DxilRun/Interpreter/Group.h"

namespace dxc::run {

class Wave {
public:
  /// Rows have \p Width words: the wave size, or less for a small launch.
  Wave(Group &G, unsigned Width);
  static uint64_t countBytes(const Code &C, unsigned Width);

  /// Makes it wave \p Index of its group's launch.
  void start(unsigned Index);
  /// Runs until it ends, or waits at a barrier.
  llvm::Error run();
  bool isWaiting() const { return State == Waiting; }
  /// In the same calls, and in the same rounds of the loops around them.
  bool isAtSamePlace(const Wave &Other) const;
  /// The one that runs, or ran last.
  const llvm::Instruction *getInstruction() const { return Now->Source; }

  Group &group() const { return G; }
  unsigned index() const { return Index; }
  unsigned width() const { return Width; }
  uint32_t seat(unsigned Lane) const { return Index * G.How.WaveSize + Lane; }
  std::string describe(unsigned Lane) const {
    return G.describeThread(seat(Lane));
  }

  // Lanes.
  LaneMask launched() const { return Launched; }
  LaneMask active() const { return Active; }
  LaneMask helpers() const { return Helpers; }
  /// The active lanes that may have effects.
  LaneMask live() const { return Active & ~Helpers; }
  /// The lanes whose register for \p Operand, of the step that runs, is not
  /// left over from an earlier round of a loop.
  LaneMask findCurrent(const llvm::Value *Operand) const;
  void makeHelpers(LaneMask Lanes);
  /// They run no further. If no active lane is left, others take their turn.
  void end(LaneMask Lanes);

  // Registers. Only the first row of a scalar has its undefined mark.
  uint32_t *words(uint32_t Row) { return &Words[size_t(Row) * Width]; }
  LaneMask &undefined(uint32_t Row) { return Undefined[Row]; }
  Values values(Slot Where) {
    return {words(Where.Row), &Undefined[Where.Row], Width, Where.Form->Leaves};
  }
  /// Two rows, which any step may use.
  uint32_t scratch() const { return G.C.Rows; }
  /// The lanes in which an i1 is true.
  LaneMask test(uint32_t Row);
  void copy(Move Rows, LaneMask Lanes);
  /// Whether the active lanes agree on the first scalar, of at most 32 bits.
  bool isUniform(Values Scalar);
  /// Gives all active lanes what the first of them has.
  void broadcast(Slot Value);
  /// Of the registers and the private memory.
  void forEachWord(llvm::function_ref<void(uint32_t)> Visit) const;

  // Flow. After sending all active lanes somewhere, call resume.
  void send(const Edge &Way, LaneMask Lanes);
  void resume();
  /// Sends all active lanes one way, and resumes.
  void jump(const Edge &Way);
  void goRound(uint32_t Loop, const Edge &Back);
  void call(const Routine &Callee);
  void leave();
  /// Stops until all waves of the group have.
  void wait() { State = State == Running ? Waiting : State; }
  /// Counts work that is more than one instruction's.
  void addSteps(uint64_t Count) { G.Steps += Count; }
  /// Stops for good, unless \p E is success.
  void fail(llvm::Error E);
  void report(Finding::Category Kind, unsigned Lane, const llvm::Twine &Does);

  // Memory, in Access.cpp. Component is as in Access.
  Scalar load(unsigned Lane, Scalar Address, const Leaf &Part,
              unsigned Component = 0, bool IsAtomic = false);
  void store(unsigned Lane, Scalar Address, const Leaf &Part, Scalar Value,
             unsigned Component = 0, bool IsAtomic = false);
  void forget(unsigned Lane, Scalar Address);

  /// Reports lanes that differ in \p Handles and are not marked so.
  void checkHandles(Values Handles);
  /// Null if \p Handle leads to no resource, which may have failed the wave.
  const OpenHandle *open(unsigned Lane, Scalar Handle);
  /// Out of bounds, a read gives zero and a write is dropped.
  Scalar read(unsigned Lane, const OpenHandle &From, uint64_t Offset,
              unsigned Bytes, Access By);
  void write(unsigned Lane, const OpenHandle &To, uint64_t Offset,
             unsigned Bytes, Scalar Value, Access By);

private:
  /// A call in progress.
  struct Frame {
    const Routine *Callee = nullptr;
    const Step *ReturnTo = nullptr;
    LaneMask Returned;
    /// The blocks that lanes wait at, the next to run last.
    llvm::SmallVector<std::pair<uint32_t, LaneMask>, 4> Pending;
  };

  void enter(uint32_t Number);
  void exceedSteps();
  void runWatched();
  void nudge(const Step &S);
  const uint32_t *expand(LaneMask Lanes);
  Access complete(unsigned Lane, Access By) const;
  bool checkBounds(unsigned Lane, Pointer At, unsigned Bytes,
                   llvm::StringRef Verb);
  void watch(unsigned Lane, const RaceDetector::Place &At, Access By,
             std::optional<Scalar> Written,
             llvm::function_ref<std::string()> DescribePlace);

  Group &G;
  const unsigned Width;
  unsigned Index = 0;
  enum { Running, Waiting, Ended, Failed } State = Ended;
  std::optional<llvm::Error> Failure;
  const Step *Now = nullptr, *Next = nullptr;
  llvm::SmallVector<Frame, 2> Stack;
  /// For each loop, how often it has gone round since it was entered.
  std::vector<uint64_t> Rounds;
  /// For each counted block, the lanes that ran it last. Only with quads.
  std::vector<LaneMask> Visitors;
  LaneMask Launched, Active, Helpers, Alive;

  std::vector<uint32_t> Words;
  std::vector<LaneMask> Undefined;
  /// Code::Private for one lane after the other.
  MarkedBytes Private;
  /// A word of ones or zeros for each lane of Expanded.
  std::vector<uint32_t> Selector;
  LaneMask Expanded;
};

} // namespace dxc::run

#endif
