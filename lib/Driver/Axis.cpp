#include "Driver/Axis.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

std::string dxc::toFileName(StringRef Value) {
  StringRef Plain = Value.ltrim('.').empty() ? "" : "_+-.,";
  std::string Text;
  for (char C : Value)
    if (isAlnum(C) || !isASCII(C) || Plain.contains(C))
      Text += C;
    else
      Text += "%" + toHex(uint8_t(C));
  return Text;
}

static bool haveOwnStems(ArrayRef<std::string> Paths) {
  StringSet<> Stems = {""};
  return all_of(Paths, [&](StringRef Path) {
    return Stems.insert(sys::path::stem(Path)).second;
  });
}

Expected<Axis> Axis::parse(StringRef Text, std::optional<size_t> Library) {
  auto [Name, List] = Text.split('=');
  Axis Result{Name.trim().str()};
  Result.Library = Library;
  if (Result.Name.empty() || !Text.contains('='))
    return makeError("'{0}' is not NAME=a;b;c\nnote: quote it, as a shell ends "
                     "a command at a semicolon",
                     Text);
  if (Result.Name == "hash")
    return makeError("an axis cannot be named 'hash', as {{hash} is taken\n"
                     "note: for a member, write Buffer.hash");
  StringSet<> Seen;
  SmallVector<StringRef, 8> Values;
  List.split(Values, ';');
  for (StringRef Value : Values) {
    Value = Value.trim();
    if (Value.empty())
      return makeError("axis '{0}' has an empty value", Result.Name);
    if (!Seen.insert(Value).second)
      return makeError("axis '{0}' has the value '{1}' twice", Result.Name,
                       Value);
    Result.Values.emplace_back(Value);
  }

  bool UsesStems = Library && haveOwnStems(Result.Values);
  for (StringRef Value : Result.Values)
    Result.FileNames.push_back(
        toFileName(UsesStems ? sys::path::stem(Value) : Value));
  return Result;
}
