#include "Batch.h"

#include "Driver/Batch.h"
#include "Driver/Workers.h"
#include "Job.h"
#include "Support/Error.h"

#include <condition_variable>
#include <mutex>

using namespace llvm;
using namespace dxc;

namespace {
class Runner {
public:
  Runner(LibrarySet &Libraries, StringRef Path, Batch &Work)
      : Libraries(Libraries), Path(Path), Work(Work),
        States(Work.Lines.size(), State::Pending) {}

  Conclusion run(size_t Index);

  /// For -MF and -Fe, if the batch has them.
  std::string Rules, Messages;
  size_t Failed = 0;

private:
  enum class State : uint8_t { Pending, Failed, Succeeded };

  Error awaitPrerequisites(const Batch::Line &Line);
  void release(const LinkCommand &Command);

  LibrarySet &Libraries;
  StringRef Path;
  Batch &Work;
  std::vector<State> States;
  std::mutex Lock;
  std::condition_variable Advanced;
};
} // namespace

Error Runner::awaitPrerequisites(const Batch::Line &Line) {
  for (size_t Index : Line.Prerequisites) {
    std::unique_lock Guard(Lock);
    Advanced.wait(Guard, [&] { return States[Index] != State::Pending; });
    // What an earlier run left in its place would be stale.
    if (States[Index] == State::Failed)
      return makeError("line {0}, which writes a library for this line, failed",
                       Work.Lines[Index].Number);
  }
  return Error::success();
}

void Runner::release(const LinkCommand &Command) {
  for (StringRef Library : Command.Request.Libraries)
    if (--Work.Uses[Library] == 0)
      Libraries.forget(Library);
}

Conclusion Runner::run(size_t Index) {
  const Batch::Line &Line = Work.Lines[Index];
  std::string Where = formatv("{0}:{1}: ", Path, Line.Number);
  std::string Text, Rule;
  std::optional<LinkCommand> Command;
  Error Problem = joinErrors(Work.getCommand(Line).moveInto(Command),
                             awaitPrerequisites(Line));
  bool Succeeded = !Problem && runJob(Libraries, *Command, Where, Text);
  printErrors(std::move(Problem), Where, Text);
  if (Succeeded && !Work.DependencyFile.empty())
    Rule = makeDependencyRule(*Command);

  std::scoped_lock Guard(Lock);
  Failed += !Succeeded;
  States[Index] = Succeeded ? State::Succeeded : State::Failed;
  if (Command)
    release(*Command);
  Advanced.notify_all();
  return [this, Text = std::move(Text), Rule = std::move(Rule)] {
    if (!Work.ErrorFile.empty())
      Messages += Text;
    Rules += Rule;
    return Text;
  };
}

Error dxc::runBatch(LibrarySet &Libraries, StringRef Path, LinkCommand Defaults,
                    unsigned Threads) {
  Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<Batch> Work =
      Batch::parse((*File)->getBuffer(), std::move(Defaults));
  if (!Work)
    return addContext(Path, Work.takeError());
  File->reset();

  Runner Lines(Libraries, Path, *Work);
  auto GetBytes = [&](size_t Index) { return Work->Lines[Index].Bytes; };
  bool AreIndependent = all_of(Work->Lines, [](const Batch::Line &L) {
    return L.Prerequisites.empty();
  });
  runJobs(
      Work->Lines.size(), Threads, "linking",
      [&](size_t Index) { return Lines.run(Index); },
      AreIndependent ? function_ref<uint64_t(size_t)>(GetBytes) : nullptr);

  SmallVector<OutputFile, 2> Files = {{Work->ErrorFile, Lines.Messages},
                                      {Work->DependencyFile, Lines.Rules}};
  erase_if(Files, [](const OutputFile &File) { return File.Path.empty(); });
  if (Error E = writeFiles(Files))
    return E;
  if (Lines.Failed)
    return makeError("{0} of {1} links failed", Lines.Failed,
                     Work->Lines.size());
  return Error::success();
}
