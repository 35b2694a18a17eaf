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
  Runner(LibrarySet &Libraries, StringRef Path, Batch &Work, bool WantsRules)
      : Libraries(Libraries), Path(Path), Work(Work), WantsRules(WantsRules) {}

  /// Runs lines until none is left. Each thread calls this.
  void run();

  std::string Rules;
  size_t Failed = 0;

private:
  struct Outcome {
    std::string Messages, Rule;
  };

  std::optional<size_t> take();
  void finish(size_t Index, Outcome Result);
  void release(const LinkCommand &Command);

  LibrarySet &Libraries;
  StringRef Path;
  Batch &Work;
  bool WantsRules;
  bool IsTerminal = errs().is_displayed();
  std::mutex Lock;
  std::condition_variable Advanced;
  /// The lines before Reported have ended, and those in Waiting too.
  size_t Taken = 0, Reported = 0;
  std::map<size_t, Outcome> Waiting;
};
} // namespace

std::optional<size_t> Runner::take() {
  std::unique_lock Guard(Lock);
  if (Taken == Work.Lines.size())
    return std::nullopt;
  size_t Index = Taken++;
  Advanced.wait(Guard,
                [&] { return Reported >= Work.Lines[Index].Prerequisites; });
  return Index;
}

void Runner::finish(size_t Index, Outcome Result) {
  Waiting.emplace(Index, std::move(Result));
  std::string Text = IsTerminal ? "\r\33[K" : "";
  while (auto Next = Waiting.extract(Reported)) {
    Text += Next.mapped().Messages;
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
    printErrors(Work.getCommand(Line).moveInto(Command), Where,
                Result.Messages);
    bool Succeeded =
        Command && runJob(Libraries, *Command, Where, Result.Messages);
    if (Succeeded && WantsRules)
      Result.Rule = makeDependencyRule(*Command, Path == "-" ? "" : Path);

    std::scoped_lock Guard(Lock);
    Failed += !Succeeded;
    if (Command)
      release(*Command);
    finish(*Index, std::move(Result));
  }
}

Error dxc::runBatch(LibrarySet &Libraries, StringRef Path, LinkCommand Defaults,
                    unsigned Threads) {
  std::string DependencyFile = std::exchange(Defaults.DependencyFile, "");
  if (isSameFile(DependencyFile, Path))
    return makeError("{0} is the batch, and -MF would replace it", Path);
  Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<Batch> Work = Batch::parse((*File)->getBuffer(), Defaults);
  if (!Work)
    return addContext(Path, Work.takeError());
  File->reset();

  Runner Lines(Libraries, Path, *Work, !DependencyFile.empty());
  ThreadPoolStrategy Strategy = hardware_concurrency(Threads);
  Strategy.Limit = true;
  DefaultThreadPool Pool(Strategy);
  size_t Count = std::min<size_t>(Pool.getMaxConcurrency(), Work->Lines.size());
  for (size_t I = 1; I < Count; ++I)
    Pool.async([&] { Lines.run(); });
  Lines.run();
  Pool.wait();

  if (!DependencyFile.empty())
    if (Error E = writeFile(DependencyFile, Lines.Rules))
      return E;
  if (Lines.Failed)
    return makeError("{0} of {1} links failed", Lines.Failed,
                     Work->Lines.size());
  return Error::success();
}
