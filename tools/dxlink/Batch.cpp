#include "Batch.h"

#include "Job.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace dxc;

namespace {
struct Line {
  /// "FILE:NUMBER: "
  std::string Where;
  /// Not set if the line is wrong.
  std::optional<LinkCommand> Command;
  std::string Messages;
  bool IsDone = false;
  bool Succeeded = false;
};

/// Prints each line's messages once those before it have been printed.
class Progress {
public:
  explicit Progress(MutableArrayRef<Line> Lines) : Lines(Lines) {}

  void finish(Line &Finished) {
    std::scoped_lock Guard(Lock);
    Finished.IsDone = true;
    std::string Text = IsTerminal ? "\r\33[K" : "";
    for (; Printed != Lines.size() && Lines[Printed].IsDone; ++Printed)
      Text += Lines[Printed].Messages;
    if (++Done != Lines.size() && IsTerminal)
      Text += formatv("[{0}/{1}] linking", Done, Lines.size());
    errs() << Text;
  }

private:
  MutableArrayRef<Line> Lines;
  bool IsTerminal = errs().is_displayed();
  std::mutex Lock;
  size_t Done = 0, Printed = 0;
};
} // namespace

/// Two lines that write one file would leave whichever came last.
static Error claimOutputs(const LinkCommand &Command, size_t Number,
                          StringMap<size_t> &Writers) {
  bool HasOutput = false;
  for (StringRef Path : Command.Paths) {
    if (Path.empty() || sys::path::is_separator(Path.back()))
      continue;
    if (Path == "-")
      return makeError("a line of a batch cannot write to standard output");
    HasOutput = true;
    SmallString<128> Key = Path;
    sys::path::remove_dots(Key);
    if (auto [Writer, IsNew] = Writers.try_emplace(Key, Number); !IsNew)
      return makeError("line {0} writes {1} too", Writer->second, Path);
  }
  if (!HasOutput)
    return makeError(
        "the line has no output\nnote: give one, such as -Fo FILE");
  return Error::success();
}

static std::vector<Line> parseLines(StringRef Path, StringRef Text,
                                    const LinkCommand &Defaults) {
  std::vector<Line> Lines;
  StringMap<size_t> Writers;
  size_t Number = 0;
  for (StringRef Content : split(Text, '\n')) {
    ++Number;
    Content = Content.trim();
    if (Content.empty() || Content.starts_with("#"))
      continue;
    auto Parse = [&]() -> Expected<LinkCommand> {
      BumpPtrAllocator Allocator;
      StringSaver Saver(Allocator);
      SmallVector<const char *, 16> Words;
      tokenize(Content, Saver, Words);
      auto Arguments = expandResponseFiles(std::move(Words), Allocator);
      if (!Arguments)
        return Arguments.takeError();
      Expected<LinkCommand> Command = LinkCommand::parse(*Arguments, Defaults);
      if (Command)
        if (Error E = claimOutputs(*Command, Number, Writers))
          return E;
      return Command;
    };
    Line &L = Lines.emplace_back();
    L.Where = formatv("{0}:{1}: ", Path, Number);
    printErrors(Parse().moveInto(L.Command), L.Where, L.Messages);
  }
  return Lines;
}

Error dxc::runBatch(LibrarySet &Libraries, StringRef Path, LinkCommand Defaults,
                    unsigned Threads) {
  Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<StringRef> Text = asText((*File)->getBuffer());
  if (!Text)
    return addContext(Path, Text.takeError());
  if (Text->contains('\0'))
    return makeError("{0}: a batch is a text file, and this is not one", Path);
  std::string DependencyFile = std::exchange(Defaults.DependencyFile, "");
  std::vector<Line> Lines = parseLines(Path, *Text, Defaults);

  Progress Shown(Lines);
  ThreadPoolStrategy Strategy = hardware_concurrency(Threads);
  Strategy.Limit = true;
  DefaultThreadPool Pool(Strategy);
  for (Line &L : Lines)
    Pool.async([&] {
      L.Succeeded =
          L.Command && runJob(Libraries, *L.Command, L.Where, L.Messages);
      Shown.finish(L);
    });
  Pool.wait();

  std::string Rules;
  size_t Failed = 0;
  for (const Line &L : Lines) {
    Failed += !L.Succeeded;
    if (L.Succeeded)
      Rules += makeDependencyRule(*L.Command, Path == "-" ? "" : Path);
  }
  if (!DependencyFile.empty())
    if (Error E = writeFile(DependencyFile, Rules))
      return E;
  if (Failed)
    return makeError("{0} of {1} links failed", Failed, Lines.size());
  return Error::success();
}
