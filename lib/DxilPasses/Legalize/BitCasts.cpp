// Casts that change the number of lanes. DXC and LLVM read a part of a vector
// by a cast to one integer, however wide, and a shift; each result is made of
// just the lanes that it needs.
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Legalize/Steps.h"
#include "DxilPasses/Lower/Places.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

/// The \p T that starts at bit \p Low of \p Source.
static Value *extractBits(IRBuilderBase &Builder, Value *Source, unsigned Low,
                          Type *T) {
  unsigned Width = T->getScalarSizeInBits();
  if (T->isVectorTy()) {
    Value *Result = UndefValue::get(T);
    for (unsigned I : seq(countParts(T)))
      Result = Builder.CreateInsertElement(
          Result,
          extractBits(Builder, Source, Low + I * Width, T->getScalarType()),
          Builder.getInt32(I));
    return Result;
  }

  unsigned LaneWidth = Source->getType()->getScalarSizeInBits();
  auto GetLaneAt = [&](unsigned Bit) {
    return Source->getType()->isVectorTy()
               ? Builder.CreateExtractElement(Source,
                                              Builder.getInt32(Bit / LaneWidth))
               : Source;
  };
  if (Width == LaneWidth && Low % Width == 0)
    return Builder.CreateBitCast(GetLaneAt(Low), T);
  Value *Result = nullptr;
  for (unsigned Bit = Low; Bit < Low + Width;
       Bit = alignTo(Bit + 1, LaneWidth)) {
    Value *Part =
        Builder.CreateBitCast(GetLaneAt(Bit), Builder.getIntNTy(LaneWidth));
    if (Bit % LaneWidth)
      Part = Builder.CreateLShr(Part, Bit % LaneWidth);
    Part = Builder.CreateZExtOrTrunc(Part, Builder.getIntNTy(Width));
    Result = Result
                 ? Builder.CreateOr(Result, Builder.CreateShl(Part, Bit - Low))
                 : Part;
  }
  return Builder.CreateBitCast(Result, T);
}

/// Replaces \p I, whose low \p Width bits are those of \p Source from \p Low,
/// and first the users that take only some of them.
static void replaceBits(Instruction &I, Value *Source, unsigned Low,
                        unsigned Width, unsigned Depth = 0) {
  using namespace PatternMatch;
  constexpr unsigned MostSteps = 8;
  if (!I.getType()->isVectorTy() && Depth < MostSteps)
    for (User *U : to_vector(I.users())) {
      auto &Next = *cast<Instruction>(U);
      unsigned Taken = Next.getType()->getPrimitiveSizeInBits();
      uint64_t Shift = 0;
      if (match(U, m_LShr(m_Value(), m_ConstantInt(Shift))) && Shift < Width)
        replaceBits(Next, Source, Low + Shift, Width - Shift, Depth + 1);
      else if (isa<TruncInst, BitCastInst>(U) && Taken <= Width)
        replaceBits(Next, Source, Low, Taken, Depth + 1);
    }
  // What needs a wide integer whole is for splitWideIntegers.
  if (!I.use_empty() && Width == I.getType()->getPrimitiveSizeInBits() &&
      I.getType()->getScalarSizeInBits() <= 64) {
    IRBuilder<> Builder(&I);
    I.replaceAllUsesWith(extractBits(Builder, Source, Low, I.getType()));
  }
  if (I.use_empty())
    I.eraseFromParent();
}

bool legalize::splitBitCasts(Function &F,
                             function_ref<bool(BitCastInst &)> IsUnwanted) {
  // One cast may be replaced along with another.
  SmallVector<WeakVH, 4> Casts;
  for (Instruction &I : instructions(F))
    if (auto *Cast = dyn_cast<BitCastInst>(&I);
        Cast && countParts(Cast->getSrcTy()) != countParts(Cast->getDestTy()) &&
        Cast->getSrcTy()->getScalarSizeInBits() <= 64 && IsUnwanted(*Cast))
      Casts.emplace_back(Cast);
  for (Value *V : Casts)
    if (auto *Cast = cast_or_null<BitCastInst>(V))
      replaceBits(*Cast, Cast->getOperand(0), 0,
                  Cast->getType()->getPrimitiveSizeInBits());
  return !Casts.empty();
}

void dxc::splitReinterpretations(Function &F) {
  legalize::splitBitCasts(F, [](BitCastInst &) { return true; });
  splitWideIntegers(F);
}
