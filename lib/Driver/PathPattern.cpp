#include "Driver/PathPattern.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

static Error reportUnknown(StringRef Field, ArrayRef<Axis> Axes) {
  SmallVector<std::string, 8> Known;
  for (const Axis &A : Axes)
    Known.push_back("{" + A.Name + "}");
  Known.emplace_back(HashField);
  return makeError("there is no axis '{0}'\nnote: a pattern may have {1}",
                   Field, join(Known, ", "));
}

Expected<PathPattern> PathPattern::parse(StringRef Text, ArrayRef<Axis> Axes) {
  PathPattern Result;
  auto AddField = [&](size_t Index) {
    Result.Fields.emplace_back(std::exchange(Result.Tail, ""), Index);
  };
  while (!Text.empty()) {
    if (Text.starts_with("{{") || Text.starts_with("}}")) {
      Result.Tail += Text.front();
      Text = Text.drop_front(2);
    } else if (Text.consume_front(HashField)) {
      AddField(HashIndex);
    } else if (Text.front() == '{' && Text.contains('}')) {
      StringRef Name;
      std::tie(Name, Text) = Text.drop_front().split('}');
      const Axis *Found =
          find_if(Axes, [&](const Axis &A) { return A.Name == Name; });
      if (Found == Axes.end())
        return reportUnknown(Name, Axes);
      AddField(Found - Axes.begin());
    } else if (Text.front() == '{' || Text.front() == '}') {
      return makeError("a brace has no partner\nnote: write {0}{0} for the "
                       "brace itself",
                       Text.front());
    } else {
      Result.Tail += Text.front();
      Text = Text.drop_front();
    }
  }
  return Result;
}

bool PathPattern::hasAxis(size_t Index) const {
  return is_contained(make_second_range(Fields), Index);
}

std::string PathPattern::expand(ArrayRef<StringRef> Values,
                                StringRef Hash) const {
  std::string Path;
  for (const auto &[Before, Index] : Fields) {
    Path += Before;
    Path += Index == HashIndex ? Hash : Values[Index];
  }
  return Path + Tail;
}
