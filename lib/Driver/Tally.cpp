#include "Driver/Tally.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

std::vector<std::string> Tally::add(Fingerprint Shader,
                                    const StageResult &Result) {
  size_t Index = Shaders.size() / All.countStages();
  StringMap<FirstBinding> &Own = Bindings[Shaders.size() % All.countStages()];
  // Only another library can move a register.
  std::vector<std::string> Warnings;
  for (const Binding &B : Result.Linked.Bindings) {
    // A shader without reflection has no names.
    if (B.Name.empty())
      continue;
    FirstBinding &First =
        Own.try_emplace(B.Name, FirstBinding{Index, B}).first->second;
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
  FromCache += Result.Linked.IsFromCache;
  Instructions += Result.Instructions;
  Rows += Result.Outputs.Rows;
  return Warnings;
}

bool Tally::changesNothing(size_t OfAxis) const {
  size_t Stages = All.countStages();
  return all_of(seq(Shaders.size()), [&](size_t I) {
    return All.getChoice(I / Stages, OfAxis) == 0 ||
           Shaders[I] == Shaders[I - All.getStride(OfAxis) * Stages];
  });
}

static std::string countOf(size_t Number, StringRef Noun) {
  return formatv("{0} {1}{2}", Number, Noun, Number == 1 ? "" : "s");
}

std::string Tally::describe() const {
  assert(Shaders.size() == All.size() * All.countStages());
  std::string Text = countOf(All.size(), "permutation") + " gave " +
                     countOf(Numbers.size(), "distinct shader");
  if (All.getBase().IsPipeline)
    Text += formatv("; in all, {0} -> {1} instructions and {2} -> {3} rows",
                    Instructions.Before, Instructions.After, Rows.Before,
                    Rows.After);
  if (FromCache)
    Text += formatv("; {0} came from the cache", FromCache / All.countStages());
  SmallVector<StringRef, 4> Idle;
  for (auto [I, A] : enumerate(All.getAxes()))
    if (A.Values.size() > 1 && changesNothing(I))
      Idle.push_back(A.Name);
  return Idle.empty() ? Text
                      : Text + "; " + join(Idle, ", ") + " changed nothing";
}
