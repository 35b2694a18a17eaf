// A depth pass may compute a position with shaders that were not optimised
// together. A driver that saw a constant in place of an input could regroup the
// math, so no input on the way to a position is replaced.
#include "DxilAnalysis/Slice.h"
#include "DxilPasses/Optimize/Specialize.h"
#include "DxilStages/Steps.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

/// Clipping and tessellation make positions too.
static bool placesVertices(Semantic Kind) {
  return is_contained({Semantic::Position, Semantic::ClipDistance,
                       Semantic::CullDistance, Semantic::TessFactor,
                       Semantic::InsideTessFactor},
                      Kind);
}

static std::vector<Instruction *> findPositionStores(const Interface &After) {
  std::vector<Instruction *> Stores;
  for (const Access &A : After.Accesses) {
    if (!A.IsStore)
      continue;
    const Signatures &IO = After.get(Producer).Entry.IO;
    if (placesVertices(IO[A.At.Kind][A.At.Element].Kind) ||
        any_of(A.Targets, [&](const Varying *V) {
          return V->Components[A.Column].FeedsPosition;
        }))
      Stores.push_back(A.Call);
  }
  return Stores;
}

/// A stage that we were not given may make a position of any output.
static std::vector<Instruction *> findAllStores(Module &M) {
  std::vector<Instruction *> Stores;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto Op = OpCall::match(&I);
          Op && Op->hasElement() && Op->hasStored())
        Stores.push_back(&I);
  return Stores;
}

/// Marks what the reads in \p Slice read. True if any of that is new.
static bool markReads(Interface &Between,
                      const SetVector<Instruction *> &Slice) {
  bool FoundMore = false;
  for (const Access &A : Between.Accesses)
    if (!A.IsStore && Slice.contains(A.Call))
      for (Varying *V : A.Targets)
        FoundMore |=
            !std::exchange(V->Components[A.Column].FeedsPosition, true);
  return FoundMore;
}

void stages::tracePosition(Shader &S, Interface *Before, Interface *After) {
  if (S.Entry.Kind == Stage::Pixel)
    return;
  SetVector<Instruction *> Slice;
  // A tessellation factor may come from the hull shader's own outputs.
  do {
    S.PositionStores =
        After ? findPositionStores(*After) : findAllStores(*S.Unit.M);
    Slice = findBackwardSlice(*S.Unit.M, S.PositionStores);
  } while (After && markReads(*After, Slice));
  if (Before)
    markReads(*Before, Slice);
}

bool stages::fixesPosition(const Shader &S, ArrayRef<Resource> Resources) {
  const FixedBuffers &Fixed = S.Unit.Fixed;
  HandleTracer Handles(Resources);
  return any_of(findBackwardSlice(*S.Unit.M, S.PositionStores),
                [&](const Instruction *I) {
                  std::optional<BufferRead> Read =
                      BufferRead::match(*I, Handles);
                  if (!Read || !Fixed.count(Read->Buffer))
                    return false;
                  return isa<Constant>(Read->Index)
                             ? getFixedValue(*I, *Read, Fixed) != nullptr
                             : hasIndexableRows(Fixed);
                });
}
