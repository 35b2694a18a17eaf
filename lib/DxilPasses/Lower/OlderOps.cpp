// What the ops of newer shader models become in older ones.
#include "DXIL/BufferAddress.h"
#include "DXIL/GuessOp.h"
#include "DXIL/OpRequirements.h"
#include "DXIL/ShaderFlags.h"
#include "DxilPasses/Lower/OlderModels.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

SmallVector<CallInst *, 8> lower::findCalls(Module &M, ArrayRef<OpCode> Ops) {
  SmallVector<CallInst *, 8> Calls;
  for (Function &F : M) {
    const OpInfo *Sample = F.use_empty() ? nullptr : guessOp(F.user_back());
    if (Sample && any_of(Ops, [&](OpCode Op) {
          return getOpInfo(Op).Class == Sample->Class;
        }))
      for (User *U : F.users())
        if (is_contained(Ops, getOpCode(U)))
          Calls.push_back(cast<CallInst>(U));
  }
  return Calls;
}

static void replace(CallInst &Old, Value *New) {
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// The tests of 16-bit floats for infinity and NaN, on their bits.
static void replaceClassTest(CallInst &Call) {
  constexpr unsigned Exponent = 0x7C00, Magnitude = 0x7FFF;
  Value *Tested = OpCall(Call).input();
  if (!Tested->getType()->isHalfTy())
    return;
  IRBuilder<> Builder(&Call);
  Value *Bits = Builder.CreateAnd(
      Builder.CreateBitCast(Tested, Builder.getInt16Ty()), Magnitude);
  Value *Infinity = Builder.getInt16(Exponent);
  constexpr unsigned SmallestNormal = 0x400;
  switch (*getOpCode(&Call)) {
  case OpCode::IsInf:
    return replace(Call, Builder.CreateICmpEQ(Bits, Infinity));
  case OpCode::IsNaN:
    return replace(Call, Builder.CreateICmpUGT(Bits, Infinity));
  case OpCode::IsFinite:
    return replace(Call, Builder.CreateICmpULT(Bits, Infinity));
  default:
    Bits = Builder.CreateSub(Bits, Builder.getInt16(SmallestNormal));
    return replace(Call,
                   Builder.CreateICmpULT(
                       Bits, Builder.getInt16(Exponent - SmallestNormal)));
  }
}

static void replaceBarrier(CallInst &Call) {
  OpCall Barrier(Call);
  auto Memory = Barrier.constant(OperandRole::MemoryTypes);
  auto Semantics = Barrier.constant(OperandRole::Semantics);
  uint32_t Mode =
      Memory && Semantics ? getLegacyBarrierMode(*Memory, *Semantics) : 0;
  IRBuilder<> Builder(&Call);
  if (Mode)
    replace(Call,
            createOp(Builder, OpCode::Barrier, {}, Builder.getInt32(Mode)));
}

static void replaceQuadVote(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  OpCall Poll(Call);
  bool IsAny = Poll.constant(OperandRole::Operation) == 0U;
  Value *Own = Builder.CreateZExt(Poll.input(), Builder.getInt32Ty());
  Value *Vote = Own;
  for (unsigned Direction = 0; Direction != 3; ++Direction)
    Vote = Builder.CreateBinOp(IsAny ? Instruction::Or : Instruction::And, Vote,
                               createOp(Builder, OpCode::QuadOp, Own->getType(),
                                        {Own, Builder.getInt8(Direction)}));
  replace(Call, Builder.CreateIsNotNull(Vote));
}

Value *lower::joinWords(IRBuilderBase &Builder, Value *Low, Value *High,
                        Type *T) {
  if (T->isDoubleTy())
    return createOp(Builder, OpCode::MakeDouble, T, {Low, High});
  Value *Upper = Builder.CreateShl(Builder.CreateZExt(High, T), 32);
  return Builder.CreateOr(Upper, Builder.CreateZExt(Low, T));
}

static std::array<Value *, 2> splitIntoWords(IRBuilderBase &Builder, Value *V) {
  Type *Word = Builder.getInt32Ty();
  if (isa<UndefValue>(V))
    return {UndefValue::get(Word), UndefValue::get(Word)};
  if (!V->getType()->isDoubleTy())
    return {Builder.CreateTrunc(V, Word),
            Builder.CreateTrunc(Builder.CreateLShr(V, 32), Word)};
  Value *Both = createOp(Builder, OpCode::SplitDouble, V->getType(), V);
  return {Builder.CreateExtractValue(Both, 0),
          Builder.CreateExtractValue(Both, 1)};
}

/// The type of the components that \p Access loads or stores.
static Type *getAccessedType(const OpCall &Access) {
  return Access.hasStored() ? Access.stored()->getType()
                            : Access.call().getType()->getStructElementType(0);
}

/// Each two 64-bit components become one access of four words.
static void splitWideAccess(CallInst &Call) {
  constexpr unsigned Status = 4, HalfBytes = 16;
  OpCall Access(Call);
  Type *T = getAccessedType(Access);
  uint64_t Mask = Access.constant(OperandRole::Mask).value_or(0);
  if (T->getScalarSizeInBits() != 64 || !Mask ||
      !all_of(Call.users(), IsaPred<ExtractValueInst>))
    return;

  IRBuilder<> Builder(&Call);
  SmallVector<Value *, 2> Halves;
  for (unsigned Half = 0; Half != 2 && Mask >> 2 * Half; ++Half) {
    SmallVector<Value *, 9> Operands =
        getBufferAddress(Builder, Access, Half * HalfBytes);
    if (Access.hasStored())
      for (unsigned I : {2 * Half, 2 * Half + 1})
        append_range(Operands, splitIntoWords(Builder, Access.stored(I)));
    // Each bit of the mask becomes two.
    unsigned Pair = Mask >> 2 * Half;
    unsigned WordMask = (Pair & 1 ? 0b0011 : 0) | (Pair & 2 ? 0b1100 : 0);
    Operands.append({Builder.getInt8(WordMask), Access.alignment()});
    Halves.push_back(
        createOp(Builder, Access.code(), Builder.getInt32Ty(), Operands));
  }
  for (User *U : make_early_inc_range(Call.users())) {
    auto *Field = cast<ExtractValueInst>(U);
    unsigned I = Field->getIndices().front();
    Value *New = UndefValue::get(Field->getType());
    if (I == Status) {
      New = Builder.CreateExtractValue(Halves.back(), Status);
    } else if (I / 2 < Halves.size()) {
      Value *Low = Builder.CreateExtractValue(Halves[I / 2], I % 2 * 2);
      Value *High = Builder.CreateExtractValue(Halves[I / 2], I % 2 * 2 + 1);
      New = joinWords(Builder, Low, High, T);
    }
    Field->replaceAllUsesWith(New);
    Field->eraseFromParent();
  }
  Call.eraseFromParent();
}

/// The typed ops have the same operands, less the alignment and a load's mask.
static void replaceRawAccess(CallInst &Call) {
  OpCall Access(Call);
  Type *T = getAccessedType(Access);
  if (T->getScalarSizeInBits() > 32)
    return;
  IRBuilder<> Builder(&Call);
  SmallVector<Value *, 9> Operands = getBufferAddress(Builder, Access);
  if (!Access.hasStored())
    return replace(Call, createOp(Builder, OpCode::BufferLoad, T, Operands));
  append_range(Operands, Access.all(OperandRole::Stored));
  Operands.push_back(Access.mask());
  replace(Call, createOp(Builder, OpCode::BufferStore, T, Operands));
}

void lower::replaceNewOps(Module &M, const ShaderInfo &Info) {
  auto Before = [&](unsigned Minor, ArrayRef<OpCode> Ops,
                    function_ref<void(CallInst &)> Replace) {
    if (Info.Model.Minor < Minor)
      for (CallInst *Call : findCalls(M, Ops))
        Replace(*Call);
  };
  // With minimum precision, half has no fixed bits to test.
  if (Info.Main.Flags & flag::NativeLowPrecision)
    Before(9,
           {OpCode::IsNaN, OpCode::IsInf, OpCode::IsFinite, OpCode::IsNormal},
           replaceClassTest);
  Before(8, OpCode::BarrierByMemoryType, replaceBarrier);
  Before(7, OpCode::QuadVote, replaceQuadVote);
  Before(3, {OpCode::RawBufferLoad, OpCode::RawBufferStore}, splitWideAccess);
  Before(2, {OpCode::RawBufferLoad, OpCode::RawBufferStore}, replaceRawAccess);

  // An output that is given no value counts as not written.
  for (CallInst *Store : findCalls(M, OpCode::StoreOutput))
    if (isa<UndefValue>(OpCall(*Store).stored()))
      Store->eraseFromParent();
}
