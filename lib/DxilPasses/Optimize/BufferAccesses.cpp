// DXC reads and writes each member of a struct by itself, and a device moves up
// to four words at once. Bounds are checked for each word of a raw buffer, and
// for each element of a structured one, so a merged access has the same result.
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;
using namespace dxc::optimize;

constexpr unsigned WordBytes = 4, MostWords = 4;

namespace {
struct Access {
  OpCall Call;
  /// The element of a structured buffer. Of a raw one, what Offset is added to,
  /// or null.
  Value *Base;
  uint32_t Offset;
  unsigned Words;
  /// Its place among the accesses of its block.
  unsigned Order = 0;

  bool isRaw() const { return isa<UndefValue>(Call.coordinate(1)); }
  uint64_t getEnd() const { return uint64_t(Offset) + Words * WordBytes; }
  /// Accesses with the same key differ only in their offsets.
  std::tuple<Value *, Value *, Value *> getKey() const {
    return {Call.call().getCalledOperand(), Call.resource(), Base};
  }
  /// Whether the address does not wrap around between this one's and \p End.
  bool canReach(uint64_t End) const;
};
} // namespace

bool Access::canReach(uint64_t End) const {
  if (End - Offset > MostWords * WordBytes)
    return false;
  uint32_t Ones = isRaw() && Base ? findPossibleOnes(Base) : 0;
  uint64_t Alignment = uint64_t(1) << countr_zero(Ones);
  return Ones + End <= uint64_t(UINT32_MAX) + 1 ||
         Offset / Alignment == (End - 1) / Alignment;
}

static std::optional<Access> matchAccess(const OpCall &Call) {
  bool IsStore = Call.code() == OpCode::RawBufferStore;
  Type *T = IsStore ? Call.stored()->getType()
                    : Call.call().getType()->getContainedType(0);
  uint64_t Mask = Call.constant(OperandRole::Mask).value_or(0);
  if (T->getScalarSizeInBits() != WordBytes * 8 || !isMask_64(Mask))
    return std::nullopt;
  Access Found{Call, Call.coordinate(0), 0, unsigned(popcount(Mask))};
  // The status, which follows the words, is of the whole access.
  if (!IsStore && !all_of(Call.call().users(), [&](const User *U) {
        const auto *Word = dyn_cast<ExtractValueInst>(U);
        return Word && Word->getIndices()[0] < Found.Words;
      }))
    return std::nullopt;

  uint64_t Offset = 0;
  Value *X = nullptr;
  if (!Found.isRaw()) {
    if (!match(Call.coordinate(1), m_ConstantInt(Offset)))
      return std::nullopt;
  } else if (match(Found.Base, m_ConstantInt(Offset))) {
    Found.Base = nullptr;
  } else if (match(Found.Base, m_Add(m_Value(X), m_ConstantInt(Offset))) ||
             (match(Found.Base, m_Or(m_Value(X), m_ConstantInt(Offset))) &&
              !(findPossibleOnes(X) & Offset))) {
    Found.Base = X;
  } else {
    Offset = 0;
  }
  Found.Offset = Offset;
  return Offset % WordBytes ? std::nullopt : std::optional(Found);
}

/// Makes \p Wide start where \p First does, and end at \p End.
static void widen(const OpCall &Wide, const Access &First, uint64_t End) {
  IRBuilder<> B(&Wide.call());
  Value *Offset = B.getInt32(First.Offset);
  if (First.isRaw() && First.Base)
    Offset = First.Offset ? B.CreateAdd(First.Base, Offset) : First.Base;
  Wide.use(OperandRole::Coordinate, !First.isRaw()) = Offset;
  Wide.use(OperandRole::Alignment) = First.Call.alignment();
  Wide.use(OperandRole::Mask) =
      B.getInt8(maskTrailingOnes<uint8_t>((End - First.Offset) / WordBytes));
}

/// The earliest of \p Loads, which are sorted by offset, does for all.
static void mergeLoads(ArrayRef<Access> Loads, uint64_t End) {
  const Access &Earliest =
      *min_element(Loads, [](auto &A, auto &B) { return A.Order < B.Order; });
  CallInst *Wide = cast<CallInst>(Earliest.Call.call().clone());
  Wide->insertBefore(Earliest.Call.call().getIterator());
  widen(OpCall(*Wide), Loads.front(), End);
  for (const Access &Load : Loads) {
    unsigned Skipped = (Load.Offset - Loads.front().Offset) / WordBytes;
    for (User *U : make_early_inc_range(Load.Call.call().users())) {
      auto *Word = cast<ExtractValueInst>(U);
      Word->replaceAllUsesWith(IRBuilder<>(Word).CreateExtractValue(
          Wide, Word->getIndices()[0] + Skipped));
    }
  }
}

/// \p Loads have one key, and no write between them.
static bool mergeRuns(MutableArrayRef<Access> Loads) {
  sort(Loads, [](const Access &A, const Access &B) {
    return std::tie(A.Offset, A.Order) < std::tie(B.Offset, B.Order);
  });
  bool Changed = false;
  while (Loads.size() > 1) {
    size_t Count = 1;
    uint64_t End = Loads.front().getEnd();
    for (; Count != Loads.size() && Loads[Count].Offset <= End &&
           Loads.front().canReach(Loads[Count].getEnd());
         ++Count)
      End = std::max(End, Loads[Count].getEnd());
    if (Count > 1)
      mergeLoads(Loads.take_front(Count), End);
    Changed |= Count > 1;
    Loads = Loads.drop_front(Count);
  }
  return Changed;
}

/// Has \p Next do the work of \p Last too, if it writes just after that.
static bool mergeStores(const Access &Last, Access &Next) {
  if (Last.getKey() != Next.getKey() || Last.getEnd() != Next.Offset ||
      !Last.canReach(Next.getEnd()))
    return false;
  MutableArrayRef<Use> Words = Next.Call.all(OperandRole::Stored);
  for (unsigned I : reverse(seq(Last.Words + Next.Words)))
    Words[I] =
        I < Last.Words ? Last.Call.stored(I) : Words[I - Last.Words].get();
  widen(Next.Call, Last, Next.getEnd());
  Next.Offset = Last.Offset;
  Next.Words += Last.Words;
  Last.Call.call().eraseFromParent();
  return true;
}

static bool mergeInBlock(BasicBlock &Block) {
  // The second of a key counts the writes before, as resources may alias.
  MapVector<std::pair<std::tuple<Value *, Value *, Value *>, unsigned>,
            SmallVector<Access, 4>>
      Loads;
  std::optional<Access> LastStore;
  unsigned Order = 0, Writes = 0;
  bool Changed = false;
  for (Instruction &I : Block) {
    if (I.isBinaryOp() || !I.mayReadOrWriteMemory())
      continue;
    std::optional<OpCall> Call = OpCall::match(&I);
    if (Call && Call->op().Effects == OpEffects::Pure)
      continue;
    std::optional<Access> Found;
    if (Call && is_contained({OpCode::RawBufferLoad, OpCode::RawBufferStore},
                             Call->code()))
      Found = matchAccess(*Call);
    bool IsStore = Found && Call->code() == OpCode::RawBufferStore;
    if (IsStore && LastStore)
      Changed |= mergeStores(*LastStore, *Found);
    LastStore = IsStore ? Found : std::nullopt;
    Writes += isa<CallInst>(I) && I.mayWriteToMemory();
    if (Found && !IsStore) {
      Found->Order = Order++;
      Loads[{Found->getKey(), Writes}].push_back(*Found);
    }
  }
  // The base of a later load may be a word of an earlier one.
  for (auto &[Key, Group] : reverse(Loads))
    Changed |= mergeRuns(Group);
  return Changed;
}

bool optimize::mergeBufferAccesses(Function &F) {
  auto IsAccess = [](const Instruction &I) {
    return isa<CallInst>(I) && (isOp(&I, OpCode::RawBufferLoad) ||
                                isOp(&I, OpCode::RawBufferStore));
  };
  bool Changed = false;
  for (BasicBlock &Block : F)
    Changed |= any_of(Block, IsAccess) && mergeInBlock(Block);
  return Changed;
}
