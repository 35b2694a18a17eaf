#include "Driver/Tally.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

std::vector<std::string> Tally::add(Fingerprint Shader,
                                    const LinkResult &Result) {
  // Only another library can move a register.
  std::vector<std::string> Warnings;
  for (const Binding &B : Result.Bindings) {
    FirstBinding &First =
        Bindings.try_emplace(B.Name, FirstBinding{Shaders.size(), B})
            .first->second;
    const Binding &Old = First.Place;
    if (std::tie(B.Class, B.Space, B.Register) !=
            std::tie(Old.Class, Old.Space, Old.Register) &&
        !std::exchange(First.HasMoved, true))
      Warnings.push_back(formatv(
          "resource '{0}' has another register than with {1}\nnote: declare "
          "one register for it in all libraries",
          B.Name, All.describe(First.Permutation)));
  }
  Shaders.push_back(Numbers.try_emplace(Shader, Numbers.size()).first->second);
  FromCache += Result.IsFromCache;
  return Warnings;
}

bool Tally::changesNothing(size_t OfAxis) const {
  return all_of(seq(Shaders.size()), [&](size_t Index) {
    return All.getChoice(Index, OfAxis) == 0 ||
           Shaders[Index] == Shaders[Index - All.getStride(OfAxis)];
  });
}

static std::string countOf(size_t Number, StringRef Noun) {
  return formatv("{0} {1}{2}", Number, Noun, Number == 1 ? "" : "s");
}

std::string Tally::describe() const {
  assert(Shaders.size() == All.size());
  std::string Text = countOf(All.size(), "permutation") + " gave " +
                     countOf(Numbers.size(), "distinct shader");
  if (FromCache)
    Text += formatv("; {0} came from the cache", FromCache);
  SmallVector<StringRef, 4> Idle;
  for (auto [I, A] : enumerate(All.getAxes()))
    if (A.Values.size() > 1 && changesNothing(I))
      Idle.push_back(A.Name);
  return Idle.empty() ? Text
                      : Text + "; " + join(Idle, ", ") + " changed nothing";
}
