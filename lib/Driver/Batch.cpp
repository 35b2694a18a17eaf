#include "Driver/Batch.h"

#include "Driver/Arguments.h"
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
  explicit FileClaims(Batch &Owner) : Owner(Owner) {
    if (sys::fs::current_path(Folder))
      Folder.clear();
  }

  /// For the last line of the batch.
  Error add(const LinkCommand &Command);

private:
  struct Claim {
    size_t Index;
    bool Writes;
  };

  SmallString<128> getKey(StringRef Path) const {
    SmallString<128> Key = Path;
    sys::path::make_absolute(Folder, Key);
    sys::path::remove_dots(Key, /*remove_dot_dot=*/true);
    return Key;
  }

  Batch &Owner;
  SmallString<128> Folder;
  StringMap<Claim> Claims;
};
} // namespace

Error FileClaims::add(const LinkCommand &Command) {
  if (!is_contained(Command.Request.Wanted, true))
    return makeError(
        "the line has no output\nnote: give one, such as -Fo FILE");
  if (is_contained(Command.Paths, "-"))
    return makeError("a line of a batch cannot write to standard output");

  size_t Index = Owner.Lines.size() - 1;
  for (StringRef Path : Command.Paths) {
    if (Path.empty() || sys::path::is_separator(Path.back()))
      continue;
    auto [Known, IsNew] = Claims.try_emplace(getKey(Path), Claim{Index, true});
    if (!IsNew)
      return makeError(
          Known->second.Writes
              ? "line {0} writes {1} too"
              : "line {0} reads {1}, which this line would replace",
          Owner.Lines[Known->second.Index].Number, Path);
  }
  size_t &Prerequisites = Owner.Lines.back().Prerequisites;
  for (StringRef Path : Command.Request.Libraries) {
    Claim First =
        Claims.try_emplace(getKey(Path), Claim{Index, false}).first->second;
    if (First.Writes && First.Index != Index)
      Prerequisites = std::max(Prerequisites, First.Index + 1);
    ++Owner.Uses[Path];
  }
  return Error::success();
}

Expected<Batch> Batch::parse(StringRef Bytes, LinkCommand Defaults) {
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  if (Text->contains('\0'))
    return makeError("a batch is a UTF-8 text file, and this is not one");

  Batch Result;
  Result.Defaults = std::move(Defaults);
  StringSaver Saver(Result.Storage);
  FileClaims Claims(Result);
  auto Read = [&](StringRef Content, Line &L) -> Error {
    if (Content.size() > MaxCommandBytes)
      return makeError("the line has more than {0} bytes", MaxCommandBytes);
    auto Arguments = expandResponseFiles(splitWords(Content, Saver), Saver);
    if (!Arguments)
      return Arguments.takeError();
    L.Arguments = ArrayRef(*Arguments).copy(Result.Storage);
    Expected<LinkCommand> Command = Result.getCommand(L);
    return Command ? Claims.add(*Command) : Command.takeError();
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
  return Result;
}

Expected<LinkCommand> Batch::getCommand(const Line &L) const {
  if (!L.Problem.empty())
    return makeError("{0}", L.Problem);
  return LinkCommand::parse(L.Arguments, Defaults);
}
