#include "Driver/Batch.h"

#include "Driver/Options/Tables.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

namespace {
/// Which line has each file, so that no result depends on the order in which
/// threads run.
class FileClaims {
public:
  FileClaims(Batch &Owner, const LinkCommand &Defaults) : Owner(Owner) {
    for (StringRef Path : Defaults.getInputs())
      read(Path);
    // They have all been read by now, so no line can write one for another.
    for (const Batch::Line &Line : Owner.Lines)
      for (StringRef Path : Line.ResponseFiles)
        read(Path);
  }

  /// For each line in turn. It gives the line's prerequisites.
  Expected<SmallVector<size_t, 2>> add(size_t Index,
                                       const LinkCommand &Command);
  /// For a line that cannot be parsed, so that those which need its library
  /// fail too, and do not link an old one.
  void addBroken(size_t Index);
  /// For the outputs of the batch itself.
  Error finish();

private:
  static constexpr size_t WholeBatch = ~size_t(0);
  struct Claim {
    size_t Index;
    bool Writes;
  };

  Claim read(StringRef Path) {
    return Claims.try_emplace(getPlace(Path), Claim{Current, false})
        .first->second;
  }
  Error write(StringRef Path);

  Batch &Owner;
  size_t Current = WholeBatch;
  StringMap<Claim> Claims;
};
} // namespace

Error FileClaims::write(StringRef Path) {
  if (Path.empty() || sys::path::is_separator(Path.back()))
    return Error::success();
  std::string Place = getPlace(Path);
  if (Place.empty())
    return Error::success();
  auto [Known, IsNew] = Claims.try_emplace(Place, Claim{Current, true});
  auto [Index, Writes] = Known->second;
  // A job finds the clashes among its own files.
  if (IsNew || (Index == Current && Current != WholeBatch))
    return Error::success();
  std::string Who = Index == WholeBatch
                        ? "the batch"
                        : "line " + utostr(Owner.Lines[Index].Number);
  if (Writes)
    return makeError("{0} writes {1} too", Who, Path);
  return makeError("{0} reads {1}, which {2} would replace", Who, Path,
                   Current == WholeBatch ? "-MF or -Fe" : "this line");
}

Expected<SmallVector<size_t, 2>> FileClaims::add(size_t Index,
                                                 const LinkCommand &Command) {
  Current = Index;
  SmallVector<size_t, 2> Prerequisites;
  for (StringRef Path : Command.Request.Libraries)
    if (Claim First = read(Path); First.Writes)
      Prerequisites.push_back(First.Index);

  if (!is_contained(Command.Request.Wanted, true))
    return makeError(
        "the line has no output\nnote: give one, such as -Fo FILE");
  SmallVector<StringRef, 16> Outputs(Command.Paths.begin(),
                                     Command.Paths.end());
  Outputs.append({Command.DependencyFile, Command.ErrorFile});
  if (is_contained(Outputs, "-"))
    return makeError("a line of a batch cannot write to standard output");
  for (StringRef Path : Outputs)
    if (Error E = write(Path))
      return E;
  for (StringRef Path : Command.Request.Libraries)
    ++Owner.Uses[Path];
  return Prerequisites;
}

void FileClaims::addBroken(size_t Index) {
  auto Note = [&](const opt::Arg &A, const Word &) {
    if (A.getOption().matches(link_options::OPT_Fo))
      if (std::string Place = getPlace(A.getValue()); !Place.empty())
        Claims.try_emplace(Place, Claim{Index, true});
    return Error::success();
  };
  // In pairs, as a mistake would end the parse of the whole line.
  for (ArrayRef<Word> Rest = Owner.Lines[Index].Words; !Rest.empty();
       Rest = Rest.drop_front())
    consumeError(
        forEachOption(link_options::getTable(), Rest.take_front(2), Note));
}

Error FileClaims::finish() {
  Current = WholeBatch;
  if (Error E = write(Owner.DependencyFile))
    return E;
  return write(Owner.ErrorFile);
}

/// For a line whose quoting is wrong: enough to find a plainly named output.
static WordList guessWords(StringRef Text, StringSaver &Saver) {
  SmallVector<StringRef, 16> Parts;
  SplitString(Text.take_front(MaxCommandBytes), Parts, " \t\"'");
  WordList Words;
  for (StringRef Part : Parts)
    Words.push_back({saveText(Saver, Part)});
  return Words;
}

/// A missing file counts as empty.
static uint64_t addSizes(ArrayRef<std::string> Paths) {
  uint64_t Sum = 0;
  for (StringRef Path : Paths)
    if (uint64_t Size = 0; !sys::fs::file_size(Path, Size))
      Sum += Size;
  return Sum;
}

Error Batch::split(StringRef Text, Line &L) {
  if (Text.size() > MaxCommandBytes)
    return makeError("the line has more than {0} bytes", MaxCommandBytes);
  StringSaver Saver(Storage);
  Expected<WordList> Typed = splitWords(Text, Saver);
  if (!Typed)
    return Typed.takeError();
  std::vector<std::string> Files;
  Expected<WordList> Words = expandResponseFiles(*Typed, Saver, Files);
  SmallVector<StringRef, 2> Saved;
  for (StringRef File : Files)
    Saved.push_back(Saver.save(File));
  L.ResponseFiles = ArrayRef(Saved).copy(Storage);
  if (!Words)
    return Words.takeError();
  L.Words = ArrayRef(*Words).copy(Storage);
  return Error::success();
}

Expected<Batch> Batch::parse(StringRef Bytes, LinkCommand Defaults) {
  Expected<std::string> Text = decodeText(Bytes);
  if (!Text)
    return Text.takeError();

  Batch Result;
  Result.DependencyFile = std::exchange(Defaults.DependencyFile, "");
  Result.ErrorFile = std::exchange(Defaults.ErrorFile, "");
  Result.Defaults = std::move(Defaults);
  StringSaver Saver(Result.Storage);
  size_t Number = 0;
  for (StringRef Content : llvm::split(*Text, '\n')) {
    ++Number;
    Content = Content.trim();
    if (Content.empty() || Content.starts_with("#"))
      continue;
    Line &L = Result.Lines.emplace_back(Line{Number});
    if (Error E = Result.split(Content, L)) {
      L.Problem = Saver.save(toString(std::move(E)));
      L.Words = ArrayRef(guessWords(Content, Saver)).copy(Result.Storage);
    }
  }

  FileClaims Claims(Result, Result.Defaults);
  for (auto [Index, L] : enumerate(Result.Lines)) {
    Expected<LinkCommand> Command = Result.getCommand(L);
    auto Prerequisites =
        Command ? Claims.add(Index, *Command) : Command.takeError();
    if (Prerequisites) {
      L.Prerequisites = ArrayRef(*Prerequisites).copy(Result.Storage);
      L.Bytes = addSizes(Command->Request.Libraries);
    } else {
      L.Problem = Saver.save(toString(Prerequisites.takeError()));
      Claims.addBroken(Index);
    }
  }
  if (Error E = Claims.finish())
    return E;
  return Result;
}

Expected<LinkCommand> Batch::getCommand(const Line &L) const {
  if (!L.Problem.empty())
    return makeError("{0}", L.Problem);
  LinkCommand Start = Defaults;
  for (StringRef File : L.ResponseFiles)
    Start.CommandFiles.push_back(File.str());
  return LinkCommand::parse(L.Words, std::move(Start), isLibraryPath);
}
