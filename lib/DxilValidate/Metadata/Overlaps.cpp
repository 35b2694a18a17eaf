#include "DxilValidate/Metadata/Overlaps.h"

using namespace llvm;
using namespace dxc;

static uint64_t getEnd(const Resource &R) {
  // A count of zero from register 0 wraps around, to all registers.
  return std::max(uint64_t(R.LowerBound) + R.Count,
                  R.getUpperBound() + uint64_t(1));
}

SmallVector<std::pair<const Resource *, const Resource *>, 0>
dxc::findRegisterOverlaps(ArrayRef<Resource> Resources) {
  SmallVector<const Resource *, 16> Sorted;
  for (const Resource &R : Resources)
    if (R.LowerBound != Resource::Unassigned)
      Sorted.push_back(&R);
  sort(Sorted, [](const Resource *A, const Resource *B) {
    return std::tie(A->Class, A->Space, A->LowerBound, A) <
           std::tie(B->Class, B->Space, B->LowerBound, B);
  });

  SmallVector<std::pair<const Resource *, const Resource *>, 0> Overlaps;
  // Of those before it in its class and space, the one that ends last.
  const Resource *Furthest = nullptr;
  for (const Resource *R : Sorted) {
    bool IsFirst =
        !Furthest || Furthest->Class != R->Class || Furthest->Space != R->Space;
    if (!IsFirst && R->LowerBound < getEnd(*Furthest))
      Overlaps.emplace_back(Furthest, R);
    if (IsFirst || getEnd(*R) > getEnd(*Furthest))
      Furthest = R;
  }
  return Overlaps;
}
