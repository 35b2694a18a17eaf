// Runs a function of any stage on the CPU, a wave at a time.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_H
#define DXC_LIB_DXILRUN_INTERPRETER_H

#include "DxilRun/World.h"

#include "llvm/ADT/BitVector.h"

namespace dxc::run {

struct Code;
class Group;

/// What float arithmetic does where the entry point does not say. DXIL allows
/// both, and GPUs flush.
enum class Denormals : uint8_t { Keep, Flush };

/// A function and all that it reaches, decoded. The modules must outlive it
/// unchanged. It serves any number of interpreters, on one thread.
class Program {
public:
  /// A function that its module only declares is looked up by name in that of
  /// \p Entry and in \p Libraries, which may have other contexts. The
  /// initialisers of statics run before \p Entry. An instruction that cannot be
  /// run is an error only once a lane reaches it.
  static llvm::Expected<Program>
  decode(const llvm::Function &Entry,
         llvm::ArrayRef<const llvm::Module *> Libraries = {},
         Denormals ByDefault = Denormals::Keep);
  Program(Program &&) noexcept;
  Program &operator=(Program &&) noexcept;
  ~Program();

  /// The reachable blocks, which Interpreter::getCoverage counts.
  llvm::ArrayRef<const llvm::BasicBlock *> getBlocks() const;
  /// Whether it has a derivative, an implicit level or a quad op.
  bool usesQuads() const;

private:
  friend class Interpreter;
  explicit Program(std::unique_ptr<Code> Decoded);
  std::unique_ptr<Code> Decoded;
};

/// Races are found in this much memory, which takes 32 times as much.
constexpr uint64_t MaxWatchedBytes = 16 << 20;

struct Options {
  /// A power of two, from MinWaveSize to MaxWaveSize.
  unsigned WaveSize = 32;
  /// For the waves of one launch together. A step is a wave's instruction, or
  /// about as much work: a lane's part in a wave op, or its access to memory.
  uint64_t MaxSteps = 100'000'000;
  bool FindsRaces = true;
  /// Whether World::nudge and World::trace are called.
  bool Nudges = false;
  bool Traces = false;
};

/// Threads that run together, with fresh statics and groupshared memory: a
/// thread group, or some vertices, pixels or rays. They fill waves in order,
/// and each four lanes are a quad, row by row.
struct Launch {
  /// At most 1,024 in all. A stage without groups has {N, 1, 1}.
  Dimensions Threads = {1, 1, 1};
  Dimensions GroupId = {0, 0, 0};
  /// Makes quads of two by two threads, if the width and height are even.
  bool HasSquareQuads = false;
  /// The threads that start as helper lanes; it may be shorter than the launch.
  llvm::BitVector Helpers;
};

/// What Interpreter::run gives for a launch that exceeds Options::MaxSteps.
class StepLimitError
    : public llvm::ErrorInfo<StepLimitError, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;
  static char ID;
};

/// Its launches are parts of one dispatch, so they can race with each other.
class Interpreter {
public:
  /// \p P and \p Outside must outlive it.
  Interpreter(const Program &P, World &Outside, const Options &How);
  ~Interpreter();

  llvm::Error run(const Launch &Threads);

  /// For each of Program::getBlocks, whether a lane has entered it.
  const llvm::BitVector &getCoverage() const;
  uint64_t getSteps() const;
  /// False once the threads have used more than MaxWatchedBytes.
  bool hasWatchedAll() const;

private:
  std::unique_ptr<Group> State;
};

} // namespace dxc::run

#endif
