// What the waves of a launch share, and what lasts from launch to launch.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_GROUP_H
#define DXC_LIB_DXILRUN_INTERPRETER_GROUP_H

#include "DxilRun/Interpreter.h"
#include "DxilRun/Interpreter/Code.h"
#include "DxilRun/Interpreter/Fragments.h"
#include "DxilRun/Interpreter/Races.h"

#include "llvm/ADT/DenseSet.h"

namespace dxc::run {

/// A handle is a number in a list of these, from one.
struct OpenHandle {
  Descriptor Which;
  /// Null until the world has been asked.
  Storage *Memory = nullptr;
};

class Group {
public:
  /// For the registers and the private memory of all waves.
  static constexpr uint64_t MaxBytes = uint64_t(1) << 30;
  static constexpr uint32_t MaxThreads = 1024;

  Group(const Code &C, World &Outside, const Options &How);
  ~Group();

  llvm::Error run(const Launch &Threads);

  uint32_t countThreads() const { return ThreadCount; }
  uint32_t countWaves() const {
    return llvm::divideCeil(ThreadCount, How.WaveSize);
  }
  const Launch &launch() const { return *Current; }
  /// Threads are numbered by their seats: by wave, and then by lane.
  Dimensions getPosition(uint32_t Seat) const;
  uint32_t getFlatIndex(uint32_t Seat) const;
  /// Such as "thread (1,0,0) of group (2,0,0)".
  std::string describeThread(uint32_t Seat) const {
    return describeThread(Seat, GroupIds.size() - 1);
  }
  std::string describeThread(uint32_t Seat, uint32_t LaunchNumber) const;

  /// \p Describe is called only for what has not been reported yet.
  void report(Finding::Category Kind, const llvm::Instruction *Where,
              llvm::function_ref<std::string()> Describe,
              const llvm::Instruction *Earlier = nullptr);

  /// Equal arguments give equal handles, if \p Origin, which is an address that
  /// stands for all of \p Which but its index and its mark, is not null.
  uint32_t makeHandle(const Descriptor &Which, const void *Origin);
  /// Null for an undefined handle, or a number that is none.
  OpenHandle *findHandle(Scalar Handle);
  uint32_t annotate(uint32_t Handle, const Descriptor &Annotation);

  /// Frees the fragments that no wave holds, if there are many new ones.
  void collectFragments();

  const Code &C;
  World &Outside;
  const Options How;
  MarkedBytes Shared;
  /// The client's memory that pointers lead to, after Code::Variables.
  std::vector<Storage *> Exposed;
  RaceDetector Races;
  Fragments Matrices;
  llvm::BitVector Coverage;
  uint64_t Steps = 0, LastStep = 0;

private:
  llvm::Expected<std::unique_ptr<Wave>> takeWave();
  llvm::Error advance(std::unique_ptr<Wave> &W);
  void checkBarrier();

  const Launch *Current = nullptr;
  uint32_t ThreadCount = 0;
  /// Of the last launch, by which those of earlier ones are named too.
  Dimensions Size = {1, 1, 1};
  bool HasSquareQuads = false;
  std::vector<Dimensions> GroupIds;
  /// Null for those that have ended, or not yet begun.
  std::vector<std::unique_ptr<Wave>> Running;
  std::vector<std::unique_ptr<Wave>> Spare;

  std::deque<OpenHandle> Handles;
  llvm::DenseMap<std::pair<const void *, uint64_t>, uint32_t> KnownHandles;
  llvm::DenseSet<std::pair<const llvm::Instruction *, unsigned>> Reported;
};

} // namespace dxc::run

#endif
