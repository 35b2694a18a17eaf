#include "Support/NearMatches.h"

using namespace llvm;

SmallVector<StringRef, 4>
dxc::findNearest(StringRef Name, ArrayRef<StringRef> Candidates, size_t Count) {
  // The distance takes quadratic time, and only the start of a name matters.
  constexpr size_t MostCompared = 128;
  Name = Name.take_front(MostCompared);
  SmallVector<std::tuple<bool, unsigned, StringRef>, 32> Ranked;
  for (StringRef Candidate : Candidates)
    Ranked.emplace_back(
        !Candidate.contains_insensitive(Name),
        Name.edit_distance_insensitive(Candidate.take_front(MostCompared)),
        Candidate);
  sort(Ranked);
  SmallVector<StringRef, 4> Nearest;
  for (const auto &Match : ArrayRef(Ranked).take_front(Count))
    Nearest.push_back(std::get<StringRef>(Match));
  return Nearest;
}
