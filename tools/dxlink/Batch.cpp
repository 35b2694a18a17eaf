#include "Batch.h"

#include "Driver/Batch.h"
#include "Job.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/ThreadPool.h"

#include <map>

using namespace llvm;
using namespace dxc;

namespace {
/// Hands out the lines in order, and prints their messages in that order.
class Runner {
public:
  Runner(LibrarySet &Libraries, StringRef Path, Batch &Work)
      : Libraries(Libraries), Path(Path), Work(Work),
        States(Work.Lines.size(), State::Pending) {}

  /// Runs lines until none is left. Each thread calls this.
  void run();

  /// For -MF and -Fe, if the batch has them.
  std::string Rules, Messages;
  size_t Failed = 0;

private:
  enum class State : uint8_t { Pending, Failed, Succeeded };
  struct Outcome {
    std::string Messages, Rule;
  };

  std::optional<size_t> take();
  Error awaitPrerequisites(const Batch::Line &Line);
  void finish(size_t Index, Outcome Result);
  void release(const LinkCommand &Command);

  LibrarySet &Libraries;
  StringRef Path;
  Batch &Work;
  std::vector<State> States;
  bool IsTerminal = errs().is_displayed();
  std::mutex Lock;
  std::condition_variable Advanced;
  /// The lines before Reported have ended, and those in Waiting too.
  size_t Taken = 0, Reported = 0;
  std::map<size_t, Outcome> Waiting;
};
} // namespace

std::optional<size_t> Runner::take() {
  std::scoped_lock Guard(Lock);
  return Taken == Work.Lines.size() ? std::nullopt : std::optional(Taken++);
}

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

void Runner::finish(size_t Index, Outcome Result) {
  Waiting.emplace(Index, std::move(Result));
  std::string Text = IsTerminal ? "\r\33[K" : "";
  while (auto Next = Waiting.extract(Reported)) {
    Text += Next.mapped().Messages;
    if (!Work.ErrorFile.empty())
      Messages += Next.mapped().Messages;
    Rules += Next.mapped().Rule;
    ++Reported;
  }
  if (IsTerminal && Reported != Work.Lines.size())
    Text += formatv("[{0}/{1}] linking", Reported + Waiting.size(),
                    Work.Lines.size());
  errs() << Text;
  Advanced.notify_all();
}

void Runner::release(const LinkCommand &Command) {
  for (StringRef Library : Command.Request.Libraries)
    if (--Work.Uses[Library] == 0)
      Libraries.forget(Library);
}

void Runner::run() {
  while (std::optional<size_t> Index = take()) {
    const Batch::Line &Line = Work.Lines[*Index];
    std::string Where = formatv("{0}:{1}: ", Path, Line.Number);
    Outcome Result;
    std::optional<LinkCommand> Command;
    Error Problem = joinErrors(Work.getCommand(Line).moveInto(Command),
                               awaitPrerequisites(Line));
    bool Succeeded =
        !Problem && runJob(Libraries, *Command, Where, Result.Messages);
    printErrors(std::move(Problem), Where, Result.Messages);
    if (Succeeded && !Work.DependencyFile.empty())
      Result.Rule = makeDependencyRule(*Command);

    std::scoped_lock Guard(Lock);
    Failed += !Succeeded;
    States[*Index] = Succeeded ? State::Succeeded : State::Failed;
    if (Command)
      release(*Command);
    finish(*Index, std::move(Result));
  }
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
  ThreadPoolStrategy Strategy = hardware_concurrency(Threads);
  Strategy.Limit = true;
  DefaultThreadPool Pool(Strategy);
  size_t Count = std::min<size_t>(Pool.getMaxConcurrency(), Work->Lines.size());
  for (size_t I = 1; I < Count; ++I)
    Pool.async([&] { Lines.run(); });
  Lines.run();
  Pool.wait();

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
