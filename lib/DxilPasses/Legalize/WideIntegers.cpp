// Integers of more than 64 bits, computed word by word. SROA makes them of
// vectors and structs that are copied whole.
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Legalize/Steps.h"
#include "DxilPasses/Legalize/Words.h"
#include "DxilPasses/Optimize/DeadCode.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

static bool isWide(const Value *V) {
  return V->getType()->isIntegerTy() && V->getType()->getIntegerBitWidth() > 64;
}

static bool touchesWide(const Instruction &I) {
  return isWide(&I) || any_of(I.operand_values(), isWide);
}

static bool canSplit(const Instruction &I) {
  // The time for a product grows with the square of its width.
  constexpr unsigned WidestProduct = 256;
  if (any_of(I.operand_values(), [](const Value *V) {
        return isWide(V) && !isa<Instruction, ConstantData>(V);
      }))
    return false;
  if (I.isShift())
    return isa<ConstantInt>(I.getOperand(1));
  if (I.getOpcode() == Instruction::Mul)
    return I.getType()->getIntegerBitWidth() <= WidestProduct;
  if (isa<BitCastInst>(I))
    return I.getType()->isVectorTy()
               ? I.getType()->getScalarSizeInBits() <= 64
               : I.getOperand(0)->getType()->getScalarSizeInBits() <= 64;
  return (I.isBinaryOp() && !I.isIntDivRem()) ||
         isa<TruncInst, ZExtInst, SExtInst, ICmpInst, SelectInst, PHINode,
             LoadInst, StoreInst>(I);
}

namespace {
class WideSplitter {
public:
  explicit WideSplitter(LLVMContext &Context) : B(Context) {}
  void run(ArrayRef<Instruction *> Wide);

private:
  Words get(Value *V);
  /// The words of \p V and more, to make \p Bits.
  Words extend(Value *V, uint64_t Bits, bool Signed);
  Words shift(Instruction &I);
  Words add(const Words &X, const Words &Y, Value *Carry);
  Words multiply(const Words &X, const Words &Y);
  Value *compare(ICmpInst &I);
  Words load(LoadInst &I);
  void store(StoreInst &I);
  /// The result may have bits set beyond its width.
  Words split(Instruction &I);

  IRBuilder<> B;
  DenseMap<Value *, Words> Known;
};
} // namespace

static uint64_t getBits(const Value *V) {
  return V->getType()->getPrimitiveSizeInBits();
}

Words WideSplitter::get(Value *V) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  Words Result = makeZeroWords(B, getBits(V));
  if (!isWide(V)) {
    writeBits(B, Result, 0, V);
  } else if (auto *Number = dyn_cast<ConstantInt>(V)) {
    APInt Padded = Number->getValue().zext(Result.size() * WordBits);
    for (auto [Index, Word] : enumerate(Result))
      Word = B.getInt(Padded.extractBits(WordBits, Index * WordBits));
  }
  return Result;
}

Words WideSplitter::extend(Value *V, uint64_t Bits, bool Signed) {
  Words Result = get(V);
  Value *Fill = B.getInt32(0);
  if (Signed) {
    if (uint64_t Spare = Result.size() * WordBits - getBits(V))
      Result.back() = B.CreateAShr(B.CreateShl(Result.back(), Spare), Spare);
    Fill = B.CreateAShr(Result.back(), WordBits - 1);
  }
  Result.resize(divideCeil(Bits, WordBits), Fill);
  return Result;
}

Words WideSplitter::shift(Instruction &I) {
  uint64_t Bits = getBits(&I);
  auto Count =
      int64_t(cast<ConstantInt>(I.getOperand(1))->getLimitedValue(Bits));
  Words From = extend(I.getOperand(0), Bits + Count + WordBits,
                      I.getOpcode() == Instruction::AShr);
  Words Result = makeZeroWords(B, Bits);
  int64_t Offset = I.getOpcode() == Instruction::Shl ? -Count : Count;
  for (Value *&Word : Result) {
    Word = readWord(B, From, Offset);
    Offset += WordBits;
  }
  return Result;
}

Words WideSplitter::add(const Words &X, const Words &Y, Value *Carry) {
  Words Result;
  for (auto [Left, Right] : zip(X, Y)) {
    Value *Sum = B.CreateAdd(Left, Right);
    Result.push_back(B.CreateAdd(Sum, B.CreateZExt(Carry, B.getInt32Ty())));
    Value *Wrapped = B.CreateICmpULT(Sum, Left);
    Carry = B.CreateOr(Wrapped, B.CreateICmpULT(Result.back(), Sum));
  }
  return Result;
}

Words WideSplitter::multiply(const Words &X, const Words &Y) {
  Words Result = makeZeroWords(B, X.size() * WordBits);
  auto Widen = [&](Value *V) { return B.CreateZExt(V, B.getInt64Ty()); };
  for (size_t I = 0; I != X.size(); ++I) {
    Value *Carry = B.getInt64(0);
    for (size_t J = 0; I + J != X.size(); ++J) {
      Value *Left = Widen(X[I]);
      Value *Sum = B.CreateAdd(B.CreateMul(Left, Widen(Y[J])), Carry);
      Sum = B.CreateAdd(Sum, Widen(Result[I + J]));
      Result[I + J] = B.CreateTrunc(Sum, B.getInt32Ty());
      Carry = B.CreateLShr(Sum, WordBits);
    }
  }
  return Result;
}

/// The highest words that differ decide, and only the very highest has a sign.
Value *WideSplitter::compare(ICmpInst &I) {
  uint64_t Bits = getBits(I.getOperand(0));
  Words X = extend(I.getOperand(0), Bits, I.isSigned());
  Words Y = extend(I.getOperand(1), Bits, I.isSigned());
  Value *Result = B.getInt1(I.isTrueWhenEqual());
  for (size_t Index = 0; Index != X.size(); ++Index) {
    Value *Decided = B.CreateICmp(
        Index + 1 == X.size() ? I.getPredicate() : I.getUnsignedPredicate(),
        X[Index], Y[Index]);
    Result =
        B.CreateSelect(B.CreateICmpEQ(X[Index], Y[Index]), Result, Decided);
  }
  return Result;
}

Words WideSplitter::load(LoadInst &I) {
  Words Result = makeZeroWords(B, getBits(&I));
  for (auto [Offset, T] : findScalars(I)) {
    LoadInst *Part = B.CreateAlignedLoad(T, I.getPointerOperand(),
                                         commonAlignment(I.getAlign(), Offset),
                                         I.isVolatile());
    offsetAddress(Part->getOperandUse(0), Offset);
    writeBits(B, Result, Offset * 8, Part);
  }
  return Result;
}

void WideSplitter::store(StoreInst &I) {
  Words Whole = get(I.getValueOperand());
  for (auto [Offset, T] : findScalars(I)) {
    StoreInst *Part = B.CreateAlignedStore(
        readBits(B, Whole, Offset * 8, T), I.getPointerOperand(),
        commonAlignment(I.getAlign(), Offset), I.isVolatile());
    offsetAddress(Part->getOperandUse(1), Offset);
  }
}

Words WideSplitter::split(Instruction &I) {
  uint64_t Bits = getBits(&I);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return load(*Load);
  if (I.isCast())
    return extend(I.getOperand(0), Bits, isa<SExtInst>(I));
  if (I.isShift())
    return shift(I);
  if (isa<PHINode>(I)) {
    Words Phis = makeZeroWords(B, Bits);
    for (Value *&Word : Phis)
      Word = B.CreatePHI(B.getInt32Ty(), I.getNumOperands());
    return Phis;
  }

  bool IsSelect = isa<SelectInst>(I);
  Words X = get(I.getOperand(IsSelect)), Y = get(I.getOperand(IsSelect + 1));
  if (I.getOpcode() == Instruction::Mul)
    return multiply(X, Y);
  if (I.getOpcode() == Instruction::Add)
    return add(X, Y, B.getFalse());
  if (I.getOpcode() == Instruction::Sub) {
    for (Value *&Word : Y)
      Word = B.CreateNot(Word);
    return add(X, Y, B.getTrue());
  }
  for (auto [Left, Right] : zip(X, Y))
    Left = IsSelect ? B.CreateSelect(I.getOperand(0), Left, Right)
                    : combineWords(B, I.getOpcode(), Left, Right);
  return X;
}

void WideSplitter::run(ArrayRef<Instruction *> Wide) {
  for (Instruction *I : Wide) {
    B.SetInsertPoint(I);
    if (auto *Store = dyn_cast<StoreInst>(I)) {
      store(*Store);
    } else if (auto *Compare = dyn_cast<ICmpInst>(I)) {
      I->replaceAllUsesWith(compare(*Compare));
    } else if (I->isCast() && !isWide(I)) {
      I->replaceAllUsesWith(
          readBits(B, get(I->getOperand(0)), 0, I->getType()));
    } else {
      Words Result = split(*I);
      if (uint64_t Used = getBits(I) % WordBits; Used && !isa<PHINode>(I))
        Result.back() =
            B.CreateAnd(Result.back(), maskTrailingOnes<uint32_t>(Used));
      if (!isWide(I))
        I->replaceAllUsesWith(readBits(B, Result, 0, I->getType()));
      Known[I] = std::move(Result);
    }
  }
  for (Instruction *I : Wide)
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
        for (auto [Word, Part] : zip(Known[Phi], get(Incoming)))
          cast<PHINode>(Word)->addIncoming(Part, From);
  for (Instruction *I : Wide)
    I->dropAllReferences();
  for (Instruction *I : Wide)
    I->eraseFromParent();
}

bool dxc::splitWideIntegers(Function &F) {
  auto NeedsSplitting = [](const Instruction &I) {
    if (!isa<LoadInst, StoreInst>(I))
      return touchesWide(I);
    return touchesWide(I) || spansScalars(I);
  };
  // Only these can start or end a wide value.
  if (none_of(instructions(F), [&](const Instruction &I) {
        return isa<CastInst, ICmpInst, LoadInst, StoreInst>(I) &&
               NeedsSplitting(I);
      }))
    return false;
  bool Changed = EliminateUnreachableBlocks(F);
  SmallVector<Instruction *, 16> Wide;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (NeedsSplitting(I))
        Wide.push_back(&I);
  if (!all_of(make_pointee_range(Wide), canSplit))
    return Changed;
  WideSplitter(F.getContext()).run(Wide);
  eraseDeadCode(F);
  return true;
}
