// Runs two shaders on the same generated inputs, and compares all that can be
// observed. See docs/comparing.md.
#ifndef DXC_LIB_DXILRUN_COMPARE_COMPARE_H
#define DXC_LIB_DXILRUN_COMPARE_COMPARE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace dxc::compare {

/// One shader, the stages of a pipeline in order, or libraries that are taken
/// together.
struct Side {
  /// For messages.
  std::string Name;
  std::vector<const llvm::Module *> Modules;
};

/// A byte of a cbuffer that is the same in every input.
struct FixedByte {
  std::string Buffer;
  uint64_t Offset;
  uint8_t Value;
};

struct Options {
  /// That of the first input. Each later input has the next.
  uint64_t Seed = 1;
  /// If not set, it goes on while inputs reach new code.
  std::optional<unsigned> Inputs;
  /// The steps of a group that A gets if no input ends much sooner.
  uint64_t MaxSteps = 5'000'000;
  /// If not set, inputs take turns among those that both sides allow.
  std::optional<unsigned> WaveSize;
  /// The only entry point or export of libraries to compare, if not empty.
  std::string Entry;
  /// Whether B may lack functions that A exports.
  bool AllowsFewerExports = false;
  /// Whether the stages of A may have an output and its input in different
  /// registers.
  bool MatchesBySemantic = false;
  /// The names in A of the functions that B exports under other names.
  llvm::StringMap<std::string> OriginalNames;
  std::vector<FixedByte> Fixed;
};

/// In the order in which they prevail.
enum class Verdict : uint8_t { Same, Trouble, Different };

/// What one side has where the two differ.
struct Evidence {
  std::string Value;
  /// The instruction that is responsible, if any, and its function and line.
  std::string Instruction, Location;
};

struct Difference {
  /// Not set if the shaders differ before they run.
  std::optional<uint64_t> Seed;
  std::string What;
  std::array<Evidence, 2> Sides;
};

struct Coverage {
  size_t Reached = 0, Blocks = 0;
};

/// The comparison of one entry point, export or pipeline.
struct EntryReport {
  std::string Name;
  /// The inputs that were compared, and those on which A has no one result.
  unsigned Inputs = 0, Dropped = 0;
  /// How many defined outputs A had in all.
  uint64_t Outputs = 0;
  std::array<Coverage, 2> Reached;
  std::optional<Difference> Differs;
  /// Why it could not be compared, if so.
  std::string Trouble;
  std::vector<std::string> Notes;

  Verdict getVerdict() const {
    if (Differs)
      return Verdict::Different;
    return Trouble.empty() ? Verdict::Same : Verdict::Trouble;
  }
};

struct Report {
  std::array<std::string, 2> Names;
  std::vector<EntryReport> Entries;

  Verdict getVerdict() const;
  void print(llvm::raw_ostream &OS) const;
  void printJson(llvm::raw_ostream &OS) const;
  /// Success only if all entries are the same.
  llvm::Error toError() const;
};

/// Whether \p B does what \p A does. Where A's result is undefined, B may give
/// anything. The error is for sides that cannot be compared at all.
llvm::Expected<Report> compareSides(const Side &A, const Side &B,
                                    const Options &How);

} // namespace dxc::compare

#endif
