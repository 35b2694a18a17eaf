#include "DxilPasses/Legalize/Words.h"

using namespace llvm;
using namespace dxc;

Value *legalize::combineWords(IRBuilderBase &B, unsigned Opcode, Value *X,
                              Value *Y) {
  if (isa<Constant>(X))
    std::swap(X, Y);
  if (Y == ConstantExpr::getBinOpIdentity(Opcode, Y->getType()))
    return X;
  if (Y == ConstantExpr::getBinOpAbsorber(Opcode, Y->getType()))
    return Y;
  return B.CreateBinOp(Instruction::BinaryOps(Opcode), X, Y);
}

Value *legalize::readWord(IRBuilderBase &B, const Words &From, int64_t Offset) {
  auto Get = [&](int64_t Index) {
    return uint64_t(Index) < From.size() ? From[Index] : B.getInt32(0);
  };
  int64_t Index = divideFloorSigned(Offset, int64_t(WordBits));
  uint64_t Shift = Offset - Index * WordBits;
  if (!Shift)
    return Get(Index);
  Value *Low = B.CreateLShr(Get(Index), Shift);
  return combineWords(B, Instruction::Or, Low,
                      B.CreateShl(Get(Index + 1), WordBits - Shift));
}

Value *legalize::readBits(IRBuilderBase &B, const Words &From, uint64_t Offset,
                          Type *T) {
  uint64_t Bits = T->getScalarSizeInBits();
  if (auto *Vector = dyn_cast<FixedVectorType>(T)) {
    Value *Result = UndefValue::get(T);
    for (unsigned Lane : seq(Vector->getNumElements()))
      Result = B.CreateInsertElement(
          Result, readBits(B, From, Offset + Lane * Bits, T->getScalarType()),
          B.getInt32(Lane));
    return Result;
  }
  Value *Result = readWord(B, From, int64_t(Offset));
  if (Bits > WordBits) {
    Result = B.CreateZExt(Result, B.getInt64Ty());
    Value *High = B.CreateZExt(readWord(B, From, int64_t(Offset + WordBits)),
                               B.getInt64Ty());
    Result =
        combineWords(B, Instruction::Or, Result, B.CreateShl(High, WordBits));
  }
  Result = B.CreateTrunc(Result, B.getIntNTy(Bits));
  auto *Cast = dyn_cast<BitCastInst>(Result);
  return Cast && Cast->getSrcTy() == T ? Cast->getOperand(0)
                                       : B.CreateBitCast(Result, T);
}

void legalize::writeBits(IRBuilderBase &B, Words &To, uint64_t Offset,
                         Value *V) {
  uint64_t Bits = V->getType()->getScalarSizeInBits();
  if (auto *Vector = dyn_cast<FixedVectorType>(V->getType())) {
    for (unsigned Lane : seq(Vector->getNumElements()))
      writeBits(B, To, Offset + Lane * Bits,
                B.CreateExtractElement(V, B.getInt32(Lane)));
    return;
  }
  // An undefined lane would take its neighbours with it.
  if (isa<UndefValue>(V))
    return;
  V = B.CreateBitCast(V, B.getIntNTy(Bits));
  Words Own = {B.CreateZExtOrTrunc(V, B.getInt32Ty())};
  if (Bits > WordBits)
    Own.push_back(B.CreateTrunc(B.CreateLShr(V, WordBits), B.getInt32Ty()));
  for (uint64_t Index = Offset / WordBits;
       Index < To.size() && Index * WordBits < Offset + Bits; ++Index)
    To[Index] =
        combineWords(B, Instruction::Or, To[Index],
                     readWord(B, Own, int64_t(Index * WordBits - Offset)));
}
