// An input that stands for a command line and the files that it reads.
#ifndef DXC_TEST_FUZZ_JOBS_H
#define DXC_TEST_FUZZ_JOBS_H

#include "Mutators.h"

#include "Driver/LinkCommand.h"

namespace dxc::fuzz {

struct Job {
  /// Each option is on a line of its own. There are no quotes.
  std::string Command;
  std::vector<std::string> Files;

  static Job parse(llvm::StringRef Input);
  std::string write() const;

  WordList getWords(llvm::StringSaver &Saver) const;
  /// As dxlink reads it, without the options that are for its whole run.
  llvm::Expected<LinkCommand> parseLinkCommand() const;
};

/// Reads a file of test/fuzz/Inputs, whose lines are "PATH... : COMMAND" with
/// paths in test/.
std::vector<Job> loadJobs(llvm::StringRef Name);

/// Changes the command or one file, as suits its format.
std::string mutateJob(llvm::StringRef Input, Chance &Random);

} // namespace dxc::fuzz

#endif
