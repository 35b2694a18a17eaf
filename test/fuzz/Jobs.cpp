#include "Jobs.h"
#include "Targets.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

constexpr StringLiteral Separator = "<next file>";

Job Job::parse(StringRef Input) {
  SmallVector<StringRef, 8> Parts;
  Input.split(Parts, Separator);
  return {Parts.front().str(), {Parts.begin() + 1, Parts.end()}};
}

std::string Job::write() const {
  std::string Input = Command;
  for (const std::string &File : Files)
    Input += Separator.str() + File;
  return Input;
}

WordList Job::getWords(StringSaver &Saver) const {
  SmallVector<StringRef, 16> Texts;
  SplitString(Command, Texts);
  WordList Words;
  for (StringRef Text : Texts)
    Words.push_back({saveText(Saver, Text)});
  return Words;
}

Expected<LinkCommand> Job::parseLinkCommand() const {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  return LinkCommand::parse(
      getWords(Saver), {}, [](StringRef, StringRef) { return false; },
      [](const opt::Arg &, const Word &) { return Error::success(); });
}

std::vector<Job> fuzz::loadJobs(StringRef Name) {
  std::vector<Job> Jobs;
  std::string Text = loadFile("fuzz/Inputs/" + Name);
  for (StringRef Line : split(Text, '\n')) {
    if (Line.empty() || Line.starts_with("#"))
      continue;
    auto [Paths, Command] = Line.split(':');
    Job &Next = Jobs.emplace_back();
    for (StringRef Word : split(Command.trim(), ' '))
      Next.Command += ((Word.starts_with("-") ? "\n" : " ") + Word).str();
    Next.Command += '\n';
    for (StringRef Path : split(Paths, ' '))
      if (!Path.empty())
        Next.Files.push_back(loadFile(Path));
  }
  return Jobs;
}

static std::string mutateFile(StringRef File, Chance &Random) {
  if (File.starts_with("DXBC"))
    return mutateContainer(File, Random);
  if (File.starts_with("BC"))
    return mutateBitcode(File, Random);
  if (File.contains('\0'))
    return mutateBytes(File, Random);
  return Random.below(2) ? mutateText(File, Random)
                         : mutatePunctuation(File, Random);
}

std::string fuzz::mutateJob(StringRef Input, Chance &Random) {
  Job Changed = Job::parse(Input);
  std::string &Part = Changed.Files.empty() || !Random.below(6)
                          ? Changed.Command
                          : Random.pick(Changed.Files);
  Part = mutateFile(Part, Random);
  return Changed.write();
}
