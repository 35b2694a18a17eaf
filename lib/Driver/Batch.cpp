#include "Driver/Batch.h"

#include "Driver/Arguments.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

namespace {
/// Which line has each file, so that no result depends on the order in which
/// threads run.
class FileClaims {
public:
  FileClaims(Batch &Owner, StringRef Path, const LinkCommand &Defaults)
      : Owner(Owner) {
    read(Path);
    for (StringRef Library : Defaults.Request.Libraries)
      read(Library);
  }

  /// For the last line of the batch. It gives the line's prerequisites.
  Expected<SmallVector<size_t, 2>> add(const LinkCommand &Command);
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
  std::string Place = getPlace(Path);
  if (Place.empty() || sys::path::is_separator(Path.back()))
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

Expected<SmallVector<size_t, 2>> FileClaims::add(const LinkCommand &Command) {
  Current = Owner.Lines.size() - 1;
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

Error FileClaims::finish() {
  Current = WholeBatch;
  if (Error E = write(Owner.DependencyFile))
    return E;
  return write(Owner.ErrorFile);
}

Expected<Batch> Batch::parse(MemoryBufferRef File, LinkCommand Defaults) {
  Expected<StringRef> Text = asText(File.getBuffer());
  if (!Text)
    return Text.takeError();
  if (Text->contains('\0'))
    return makeError("a batch is a UTF-8 text file, and this is not one");

  Batch Result;
  Result.DependencyFile = std::exchange(Defaults.DependencyFile, "");
  Result.ErrorFile = std::exchange(Defaults.ErrorFile, "");
  Result.Defaults = std::move(Defaults);
  StringSaver Saver(Result.Storage);
  FileClaims Claims(Result, File.getBufferIdentifier(), Result.Defaults);
  auto Read = [&](StringRef Content, Line &L) -> Error {
    if (Content.size() > MaxCommandBytes)
      return makeError("the line has more than {0} bytes", MaxCommandBytes);
    auto Arguments = expandResponseFiles(splitWords(Content, Saver), Saver);
    if (!Arguments)
      return Arguments.takeError();
    L.Arguments = ArrayRef(*Arguments).copy(Result.Storage);
    Expected<LinkCommand> Command = Result.getCommand(L);
    auto Prerequisites = Command ? Claims.add(*Command) : Command.takeError();
    if (!Prerequisites)
      return Prerequisites.takeError();
    L.Prerequisites = ArrayRef(*Prerequisites).copy(Result.Storage);
    return Error::success();
  };
  size_t Number = 0;
  for (StringRef Content : split(*Text, '\n')) {
    ++Number;
    Content = Content.trim();
    if (Content.empty() || Content.starts_with("#"))
      continue;
    Line &L = Result.Lines.emplace_back(Line{Number});
    if (Error E = Read(Content, L))
      L.Problem = Saver.save(toString(std::move(E)));
  }
  if (Error E = Claims.finish())
    return E;
  return Result;
}

Expected<LinkCommand> Batch::getCommand(const Line &L) const {
  if (!L.Problem.empty())
    return makeError("{0}", L.Problem);
  return LinkCommand::parse(L.Arguments, Defaults);
}
