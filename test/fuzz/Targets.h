// What the fuzzer and the mutation test feed, and how. See docs/testing.md.
#ifndef DXC_TEST_FUZZ_TARGETS_H
#define DXC_TEST_FUZZ_TARGETS_H

#include "Mutators.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace dxc::fuzz {

struct Job;

struct Target {
  llvm::StringLiteral Name;
  /// Parses the input, and runs on it what a user could. False if the parser
  /// refused it.
  bool (*Run)(llvm::StringRef Input);
  std::string (*Mutate)(llvm::StringRef Input, Chance &Random);
  /// Made from the files of the tests.
  std::vector<std::string> (*MakeSeeds)();
  /// How many mutations the test runs.
  unsigned Rounds = 1500;
};

llvm::ArrayRef<Target> getTargets();

/// The content of the file \p Path of test/.
std::string loadFile(const llvm::Twine &Path);
/// The content of each file under \p Folder of test/ whose name ends so.
std::vector<std::string> loadFiles(llvm::StringRef Folder,
                                   llvm::StringRef Ending);

/// Empty if \p Shader cannot be read.
std::string toBitcode(llvm::StringRef Shader);

bool runInterpreter(llvm::StringRef Input);
bool runBindings(llvm::StringRef Input);
std::vector<std::string> makeBindingSeeds();
bool runComparer(llvm::StringRef Input);
std::vector<std::string> makeComparerSeeds();
bool runPipeline(llvm::StringRef Input);
std::vector<std::string> makePipelineSeeds();
/// The sample pipelines, with each stage linked on its own.
std::vector<Job> makeFinishedPipelines();
bool runPermutations(llvm::StringRef Input);
std::vector<std::string> makePermutationSeeds();
bool runSpirv(llvm::StringRef Input);
std::vector<std::string> makeSpirvSeeds();
bool runKernels(llvm::StringRef Input);
std::vector<std::string> makeKernelSeeds();
void translateForVulkan(llvm::StringRef Input);

} // namespace dxc::fuzz

#endif
