// Changes that know each format, and so get past its checksums and its syntax.
#ifndef DXC_TEST_FUZZ_MUTATORS_H
#define DXC_TEST_FUZZ_MUTATORS_H

#include "llvm/ADT/StringRef.h"

#include <random>

namespace dxc::fuzz {

class Chance {
public:
  explicit Chance(unsigned Seed) : Engine(Seed) {}

  uint64_t below(uint64_t Bound) { return Engine() % Bound; }
  template <typename Range> auto &pick(Range &&Choices) {
    return Choices[below(std::size(Choices))];
  }
  /// A number near \p Old, a small one, or one at the edge of a width.
  uint64_t vary(uint64_t Old);

private:
  std::mt19937_64 Engine;
};

/// Changes, inserts or removes bytes in one part, and drops the checksums.
std::string mutateContainer(llvm::StringRef Input, Chance &Random);
/// Changes a field of a record, or removes or repeats a record.
std::string mutateBitcode(llvm::StringRef Input, Chance &Random);
/// Changes a word or a number, or removes or repeats a line.
std::string mutateText(llvm::StringRef Input, Chance &Random);
/// Puts in or takes out what a grammar gives meaning to, such as a bracket.
std::string mutatePunctuation(llvm::StringRef Input, Chance &Random);
/// Changes a number at any offset, or the length.
std::string mutateBytes(llvm::StringRef Input, Chance &Random);
/// The same for a file of -Fre as mutateContainer does for a container.
std::string mutateReflection(llvm::StringRef Input, Chance &Random);
/// Changes one little-endian word.
std::string mutateWords(llvm::StringRef Input, Chance &Random);

} // namespace dxc::fuzz

#endif
