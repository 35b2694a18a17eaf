// LLVM's scalarizer knows no dx.op call, and cannot split vectors of one
// element alone, which are the only ones that shader model 6.9 lacks.
//
// Instructions are visited in reverse post-order, so the lanes of an operand
// are known before it is used, but for a phi's. The old instructions stay until
// finish(), which builds a vector again for each user that was not split.
#include "DXIL/BufferAddress.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Layout.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Lower/OlderModels.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;

static unsigned countLanes(const Value *V) {
  auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  return Vector ? Vector->getNumElements() : 0;
}

namespace {
using Lanes = SmallVector<Value *, 4>;

class Scalarizer {
public:
  Scalarizer(Function &F, ShaderModel Target)
      : F(F), Target(Target), Builder(F.getContext()) {}

  void run();

private:
  bool isSplit(const Value *V) const {
    return Target.Minor >= 9 ? countLanes(V) == 1 : countLanes(V) != 0;
  }
  /// A scalar stands for itself in each lane.
  Value *getLane(Value *V, unsigned I);
  void define(Instruction &I, function_ref<Value *(unsigned)> MakeLane);
  void replace(Instruction &I, Value *New);
  Value *getLaneAddress(Instruction &Access, unsigned I);

  void visit(Instruction &I);
  void visitElementwise(Instruction &I);
  void visitExtract(ExtractElementInst &Extract);
  void visitInsert(InsertElementInst &Insert);
  Value *selectIfLane(Value *Index, unsigned Lane, Value *Then, Value *Else);
  void visitShuffle(ShuffleVectorInst &Shuffle);
  void visitOp(CallInst &Call, OpCode Op);
  void splitBufferAccess(CallInst &Call, bool IsLoad);
  void splitWaveMatch(CallInst &Call);
  CallInst *callLike(CallInst &Old, OpCode Op, Type *Overload,
                     ArrayRef<Value *> Operands);
  void describeLanes(Instruction &I, ArrayRef<Value *> Parts);
  void finish();

  Function &F;
  ShaderModel Target;
  IRBuilder<> Builder;
  DenseMap<Value *, Lanes> Known;
  SmallSetVector<Instruction *, 32> Replaced;
};
} // namespace

Value *Scalarizer::getLane(Value *V, unsigned I) {
  if (!countLanes(V))
    return V;
  assert(I < countLanes(V));
  if (auto *C = dyn_cast<Constant>(V))
    if (Constant *Lane = C->getAggregateElement(I))
      return Lane;
  Lanes &Parts = Known[V];
  Parts.resize(countLanes(V));
  if (!Parts[I]) {
    IRBuilder<> AtDefinition(F.getContext());
    auto *Definition = dyn_cast<Instruction>(V);
    AtDefinition.SetInsertPoint(Definition
                                    ? *Definition->getInsertionPointAfterDef()
                                    : F.front().getFirstNonPHIOrDbgOrAlloca());
    Parts[I] = AtDefinition.CreateExtractElement(V, Builder.getInt32(I));
  }
  return Parts[I];
}

void Scalarizer::define(Instruction &I,
                        function_ref<Value *(unsigned)> MakeLane) {
  Lanes Parts;
  for (unsigned Lane = 0; Lane != countLanes(&I); ++Lane)
    Parts.push_back(MakeLane(Lane));
  Known[&I] = std::move(Parts);
  Replaced.insert(&I);
}

void Scalarizer::replace(Instruction &I, Value *New) {
  if (New)
    I.replaceAllUsesWith(New);
  Replaced.insert(&I);
}

Value *Scalarizer::getLaneAddress(Instruction &Access, unsigned I) {
  return Builder.CreateConstInBoundsGEP2_32(
      getLoadStoreType(&Access), getLoadStorePointerOperand(&Access), 0, I);
}

void Scalarizer::visitElementwise(Instruction &I) {
  define(I, [&](unsigned Lane) {
    Instruction *Part = I.clone();
    Part->mutateType(I.getType()->getScalarType());
    // A phi's operands may not be split yet.
    if (!isa<PHINode>(I))
      for (Use &Operand : Part->operands())
        Operand = getLane(Operand, Lane);
    return Builder.Insert(Part);
  });
}

void Scalarizer::visitShuffle(ShuffleVectorInst &Shuffle) {
  Value *A = Shuffle.getOperand(0), *B = Shuffle.getOperand(1);
  unsigned Count = countLanes(A);
  if (isSplit(&Shuffle)) {
    define(Shuffle, [&](unsigned Lane) -> Value * {
      int From = Shuffle.getMaskValue(Lane);
      if (From < 0)
        return UndefValue::get(A->getType()->getScalarType());
      return getLane(unsigned(From) < Count ? A : B, From % Count);
    });
  } else if (isSplit(A)) {
    Value *Unset =
        UndefValue::get(FixedVectorType::get(A->getType()->getScalarType(), 2));
    Value *Both =
        Builder.CreateInsertElement(Unset, getLane(A, 0), Builder.getInt32(0));
    if (!isa<UndefValue>(B))
      Both =
          Builder.CreateInsertElement(Both, getLane(B, 0), Builder.getInt32(1));
    replace(Shuffle,
            Builder.CreateShuffleVector(Both, Unset, Shuffle.getShuffleMask()));
  }
}

/// Keeps the mark of a precise call.
CallInst *Scalarizer::callLike(CallInst &Old, OpCode Op, Type *Overload,
                               ArrayRef<Value *> Operands) {
  CallInst *New = createOp(Builder, Op, Overload, Operands);
  New->setAttributes(AttributeList::get(
      F.getContext(), Old.getAttributes().getFnAttrs(), {}, {}));
  return New;
}

void Scalarizer::splitBufferAccess(CallInst &Call, bool IsLoad) {
  constexpr unsigned Width = 4;
  OpCall Access(Call);
  Value *Stored = Access.find(OperandRole::Stored);
  auto [Element, Count] = [&] {
    auto *Vector = cast<FixedVectorType>(
        IsLoad ? Call.getType()->getStructElementType(0) : Stored->getType());
    return std::pair(Vector->getElementType(), Vector->getNumElements());
  }();
  uint64_t Size = DxilLayout(F.getDataLayout()).getSize(Element);
  uint64_t Alignment = Access.constant(OperandRole::Alignment).value_or(Size);

  SmallVector<Value *, 4> Chunks;
  for (unsigned First = 0; First < Count; First += Width) {
    SmallVector<Value *, 9> Operands =
        getBufferAddress(Builder, Access, First * Size);
    for (unsigned I = First; !IsLoad && I != First + Width; ++I)
      Operands.push_back(I < Count ? getLane(Stored, I)
                                   : UndefValue::get(Element));
    Operands.append(
        {Builder.getInt8((1U << std::min(Width, Count - First)) - 1),
         Builder.getInt32(MinAlign(Alignment, First * Size))});
    Chunks.push_back(
        callLike(Call, IsLoad ? OpCode::RawBufferLoad : OpCode::RawBufferStore,
                 Element, Operands));
  }
  for (User *U : Call.users()) {
    auto *Field = dyn_cast<ExtractValueInst>(U);
    if (Field && countLanes(Field))
      define(*Field, [&](unsigned I) {
        return Builder.CreateExtractValue(Chunks[I / Width], I % Width);
      });
    else if (Field)
      replace(*Field, Builder.CreateExtractValue(Chunks.back(), Width));
  }
  replace(Call, nullptr);
}

void Scalarizer::splitWaveMatch(CallInst &Call) {
  Value *Matched = OpCall(Call).input();
  Lanes Masks;
  for (unsigned I = 0; I != countLanes(Matched); ++I)
    Masks.push_back(callLike(Call, OpCode::WaveMatch,
                             Matched->getType()->getScalarType(),
                             getLane(Matched, I)));
  for (User *U : Call.users())
    if (auto *Word = dyn_cast<ExtractValueInst>(U))
      replace(*Word,
              Builder.CreateAnd(to_vector(map_range(Masks, [&](Value *M) {
                return Builder.CreateExtractValue(M, Word->getIndices());
              }))));
  replace(Call, nullptr);
}

void Scalarizer::visitOp(CallInst &Call, OpCode Op) {
  auto Vectors =
      make_filter_range(Call.args(), [&](Value *V) { return isSplit(V); });
  if (Op == OpCode::RawBufferVectorLoad) {
    auto *Vector =
        dyn_cast<FixedVectorType>(Call.getType()->getStructElementType(0));
    if (Vector && (Target.Minor < 9 || Vector->getNumElements() == 1))
      splitBufferAccess(Call, /*IsLoad=*/true);
    return;
  }
  if (Vectors.empty() || getOpInfo(Op).has(OpTrait::LinAlg))
    return;
  Value *First = *Vectors.begin();
  Type *Element = First->getType()->getScalarType();
  unsigned Count = countLanes(First);
  auto LanesOf = [&](Value *V) {
    return to_vector<8>(
        map_range(seq(Count), [&](unsigned I) { return getLane(V, I); }));
  };

  if (Op == OpCode::RawBufferVectorStore) {
    splitBufferAccess(Call, /*IsLoad=*/false);
  } else if (Op == OpCode::WaveMatch) {
    splitWaveMatch(Call);
  } else if (Op == OpCode::VectorReduceAnd) {
    replace(Call, Builder.CreateAnd(LanesOf(First)));
  } else if (Op == OpCode::VectorReduceOr) {
    replace(Call, Builder.CreateOr(LanesOf(First)));
  } else if (Op == OpCode::FDot) {
    auto A = LanesOf(First), B = LanesOf(OpCall(Call).input(1));
    if (Count >= 2 && Count <= 4 && !Element->isDoubleTy()) {
      constexpr OpCode Dots[] = {OpCode::Dot2, OpCode::Dot3, OpCode::Dot4};
      A.append(B);
      return replace(Call, callLike(Call, Dots[Count - 2], Element, A));
    }
    bool IsPrecise = isPrecise(Call);
    Value *Sum = Builder.CreateFMulFMF(
        A[0], B[0], IsPrecise ? FastMathFlags() : getDxilFastMath());
    for (unsigned I = 1; I != Count; ++I)
      Sum = callLike(Call, OpCode::FMad, Element, {A[I], B[I], Sum});
    replace(Call, Sum);
  } else if (countLanes(&Call)) {
    define(Call, [&](unsigned Lane) {
      SmallVector<Value *, 8> Operands;
      for (Value *Operand : OpCall(Call).operands())
        Operands.push_back(getLane(Operand, Lane));
      return callLike(Call, Op, Element, Operands);
    });
  }
}

Value *Scalarizer::selectIfLane(Value *Index, unsigned Lane, Value *Then,
                                Value *Else) {
  if (auto *Fixed = dyn_cast<ConstantInt>(Index))
    return Fixed->equalsInt(Lane) ? Then : Else;
  Value *IsLane =
      Builder.CreateICmpEQ(Index, ConstantInt::get(Index->getType(), Lane));
  return Builder.CreateSelect(IsLane, Then, Else);
}

/// An index out of range gives one of the lanes.
void Scalarizer::visitExtract(ExtractElementInst &Extract) {
  Value *Vector = Extract.getVectorOperand();
  Value *Index = Extract.getIndexOperand();
  auto *Fixed = dyn_cast<ConstantInt>(Index);
  unsigned Last = countLanes(Vector) - 1;
  Value *Result = getLane(Vector, Fixed ? Fixed->getLimitedValue(Last) : 0);
  if (!Fixed)
    for (unsigned Lane = 1; Lane <= Last; ++Lane)
      Result = selectIfLane(Index, Lane, getLane(Vector, Lane), Result);
  if (Result != &Extract)
    replace(Extract, Result);
}

void Scalarizer::visitInsert(InsertElementInst &Insert) {
  Value *Vector = Insert.getOperand(0), *New = Insert.getOperand(1);
  Value *Index = Insert.getOperand(2);
  define(Insert, [&](unsigned Lane) {
    return selectIfLane(Index, Lane, New, getLane(Vector, Lane));
  });
}

static bool isElementwise(const Instruction &I) {
  if (isa<CastInst>(I))
    return countLanes(I.getOperand(0)) == countLanes(&I);
  return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, PHINode,
             FreezeInst>(I);
}

void Scalarizer::visit(Instruction &I) {
  // A library keeps the vector loads and stores of its payloads and parameters.
  bool SplitsMemory = !Target.isLibrary();

  if (std::optional<OpCode> Op = getOpCode(&I)) {
    visitOp(cast<CallInst>(I), *Op);
  } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    visitShuffle(*Shuffle);
  } else if (isa<ExtractElementInst>(I) && isSplit(I.getOperand(0))) {
    visitExtract(cast<ExtractElementInst>(I));
  } else if (isa<StoreInst>(I) && SplitsMemory && isSplit(I.getOperand(0))) {
    for (unsigned Lane = 0; Lane != countLanes(I.getOperand(0)); ++Lane)
      Builder.CreateStore(getLane(I.getOperand(0), Lane),
                          getLaneAddress(I, Lane));
    replace(I, nullptr);
  } else if (!isSplit(&I)) {
    return;
  } else if (isa<LoadInst>(I) && SplitsMemory) {
    define(I, [&](unsigned Lane) {
      return Builder.CreateLoad(I.getType()->getScalarType(),
                                getLaneAddress(I, Lane));
    });
  } else if (auto *Insert = dyn_cast<InsertElementInst>(&I)) {
    visitInsert(*Insert);
  } else if (isElementwise(I)) {
    visitElementwise(I);
  }
}

/// Moves what debug info says of a vector to its lanes.
void Scalarizer::describeLanes(Instruction &I, ArrayRef<Value *> Parts) {
  SmallVector<DbgVariableRecord *, 2> Records;
  findDbgValues(&I, Records);
  unsigned Bits = I.getType()->getScalarSizeInBits();
  for (DbgVariableRecord *Whole : Records) {
    uint64_t Size = Whole->getFragmentSizeInBits().value_or(0);
    if (Whole->hasArgList() || Size != Bits * Parts.size())
      continue;
    for (auto [Lane, Part] : enumerate(Parts)) {
      std::optional<DIExpression *> Piece = Whole->getExpression();
      if (Parts.size() > 1)
        Piece =
            DIExpression::createFragmentExpression(*Piece, Lane * Bits, Bits);
      if (!Piece)
        continue;
      DbgVariableRecord *Record = Whole->clone();
      Record->setRawLocation(ValueAsMetadata::get(Part));
      Record->setExpression(*Piece);
      Record->insertBefore(Whole);
    }
    Whole->eraseFromParent();
  }
}

void Scalarizer::finish() {
  for (Instruction *I : Replaced)
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (unsigned Lane = 0; Lane != countLanes(Phi); ++Lane)
        for (Use &Operand : cast<PHINode>(getLane(Phi, Lane))->operands())
          Operand = getLane(Operand, Lane);
  for (Instruction *I : Replaced)
    I->dropAllReferences();
  for (Instruction *I : Replaced) {
    if (I->isUsedByMetadata() && Known.contains(I))
      describeLanes(*I, Known[I]);
    if (I->use_empty())
      continue;
    // What is left takes the vector whole: a call, a return or a store.
    Builder.SetInsertPoint(*I->getInsertionPointAfterDef());
    Value *Whole = UndefValue::get(I->getType());
    for (auto [Lane, Part] : enumerate(Known.lookup(I)))
      Whole = Builder.CreateInsertElement(Whole, Part, Builder.getInt32(Lane));
    I->replaceAllUsesWith(Whole);
  }
  for (Instruction *I : Replaced)
    I->eraseFromParent();
}

/// A load of a buffer gives its vector in a struct.
static bool mayHaveVectors(const Instruction &I) {
  return isa<CallInst>(I) || countLanes(&I) ||
         (isa<ExtractElementInst, StoreInst>(I) && countLanes(I.getOperand(0)));
}

void Scalarizer::run() {
  EliminateUnreachableBlocks(F);
  SmallVector<Instruction *, 0> Original;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (mayHaveVectors(I))
        Original.push_back(&I);
  for (Instruction *I : Original)
    if (!Replaced.contains(I)) {
      Builder.SetInsertPoint(I);
      visit(*I);
    }
  finish();
}

void lower::scalarize(Function &F, ShaderModel Target) {
  Scalarizer(F, Target).run();
}
