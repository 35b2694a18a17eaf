#include "DxilRun/Interpreter/Fragments.h"

#include "llvm/ADT/BitVector.h"

using namespace llvm;
using namespace dxc::run;

uint32_t Fragments::add(std::vector<Scalar> New) {
  // An empty one counts too, so that it is collected.
  Elements += New.size() + 1;
  if (Free.empty()) {
    Free.push_back(Lists.size());
    Lists.emplace_back();
  }
  uint32_t Index = Free.back();
  Free.pop_back();
  Lists[Index] = std::move(New);
  return FirstName + Index;
}

ArrayRef<Scalar> Fragments::find(Scalar Name) const {
  if (Name.IsUndefined || Name.Bits - FirstName >= Lists.size())
    return {};
  return Lists[Name.Bits - FirstName];
}

void Fragments::collect(function_ref<void(WordVisitor)> ListWords) {
  if (Elements < NextCollection)
    return;
  BitVector IsHeld(Lists.size());
  auto Keep = [&](uint32_t Word) {
    if (Word - FirstName < Lists.size())
      IsHeld.set(Word - FirstName);
  };
  ListWords(Keep);
  for (const std::vector<Scalar> &Names : Shown)
    for (Scalar Name : Names)
      Keep(Name.Bits);

  Free.clear();
  Elements = 0;
  for (auto [Index, List] : enumerate(Lists)) {
    if (IsHeld[Index]) {
      Elements += List.size() + 1;
    } else {
      List = std::vector<Scalar>();
      Free.push_back(Index);
    }
  }
  NextCollection =
      std::min(std::max(NextCollection, 2 * Elements), MaxElements);
}
