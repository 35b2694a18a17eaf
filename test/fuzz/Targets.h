// What the fuzzer and the mutation test feed, and how. See docs/testing.md.
#ifndef DXC_TEST_FUZZ_TARGETS_H
#define DXC_TEST_FUZZ_TARGETS_H

#include "Mutators.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace dxc::fuzz {

struct Target {
  llvm::StringLiteral Name;
  /// Parses the input, and runs on it what a user could. False if the parser
  /// refused it.
  bool (*Run)(llvm::StringRef Input);
  std::string (*Mutate)(llvm::StringRef Input, Chance &Random);
  /// Made from the files of the tests.
  std::vector<std::string> (*MakeSeeds)();
};

llvm::ArrayRef<Target> getTargets();

/// The content of each file under \p Folder of test/ whose name ends so.
std::vector<std::string> loadFiles(llvm::StringRef Folder,
                                   llvm::StringRef Ending);

bool runInterpreter(llvm::StringRef Input);
bool runSpirv(llvm::StringRef Input);
std::vector<std::string> makeSpirvSeeds();
bool runKernels(llvm::StringRef Input);
std::vector<std::string> makeKernelSeeds();
void translateForVulkan(llvm::StringRef Input);

} // namespace dxc::fuzz

#endif
