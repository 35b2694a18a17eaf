#include "Spirv/Kernel/FromLLVM/Lowering.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace dxc::bridge {

static bool holdsMatrix(Type *T) {
  return T && containsType(T, [](Type *Member) { return asMatrix(Member); });
}

/// Whether \p GEP counts in units that are not what its base holds.
static bool isByteOffset(const GEPOperator &GEP) {
  return !holdsMatrix(GEP.getSourceElementType()) &&
         firstLeaf(GEP.getSourceElementType())->isIntegerTy(8);
}

static Value *refuseBytes(Rewriter &R, const Twine &What) {
  R.Problem.report(What + " cannot be translated, as a matrix has no size\n"
                          "note: address matrices by their types, or inline "
                          "the function that gets a pointer to them");
  return nullptr;
}

/// Whether an offset past what \p Pointer addresses finds more of the same.
static bool hasLikeNeighbours(Value *Pointer) {
  auto *GEP = dyn_cast<GEPOperator>(Pointer->stripPointerCasts());
  return !GEP || GEP->getNumIndices() == 1 ||
         !containsType(GEP->getSourceElementType(), [](Type *T) {
           return T->isStructTy() && T->getStructNumElements() > 1;
         });
}

static Value *lowerByteOffset(Rewriter &R, GetElementPtrInst &GEP) {
  if (!isByteOffset(cast<GEPOperator>(GEP)) ||
      !holdsMatrix(addressedType(GEP.getPointerOperand())))
    return nullptr;
  // The offset may lead out of the member that the base addresses, so it is
  // counted from the outermost object that is a constant distance away.
  const DataLayout &DL = R.M.getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(GEP.getType()), 0);
  Value *Base = GEP.stripAndAccumulateConstantOffsets(DL, Offset, true);
  Type *Holder = addressedType(Base), *Member = Holder;
  if (!holdsMatrix(Holder))
    return refuseBytes(R, "a variable byte offset among matrices");
  SmallVector<Value *> Indices;
  for (const APInt &Index : DL.getGEPIndicesForOffset(Member, Offset))
    Indices.push_back(R.getInt(Index));
  bool EndsInMatrix = !Offset.isZero() && holdsMatrix(Member);
  bool LeavesHolder = !cast<Constant>(Indices[0])->isNullValue();
  if (EndsInMatrix || (LeavesHolder && !hasLikeNeighbours(Base)))
    return refuseBytes(R, "this byte offset among matrices");
  Value *Address = R.CreateGEP(Holder, Base, Indices);
  if (!Offset.isZero())
    Address = R.CreatePtrAdd(Address, R.getInt(Offset));
  return R.CreateAddrSpaceCast(Address, GEP.getType());
}

static Value *lowerBytes(Rewriter &R, MemIntrinsic &Call) {
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  Type *T = addressedType(Call.getRawDest());
  if (Copy && !holdsMatrix(T))
    T = addressedType(Copy->getRawSource());
  if (!holdsMatrix(T))
    return nullptr;

  const DataLayout &DL = R.M.getDataLayout();
  auto *Length = dyn_cast<ConstantInt>(Call.getLength());
  uint64_t Bytes = Length ? Length->getLimitedValue() : 0;
  while (T->isAggregateType() && T->getNumContainedTypes() &&
         DL.getTypeAllocSize(T) > Bytes)
    T = T->getContainedType(0);
  uint64_t Size = DL.getTypeAllocSize(T);
  auto *Fill = dyn_cast<Constant>(Call.getArgOperand(1));
  if (Bytes && Bytes <= Size && !holdsMatrix(T))
    return nullptr;
  bool TakesWholeMatrices = Bytes && holdsMatrix(T) && Bytes % Size == 0;
  bool Clears = Fill && Fill->isNullValue();
  if (!TakesWholeMatrices || !(Copy || Clears))
    return refuseBytes(R, Call.getCalledFunction()->getName() +
                              " on a part of a matrix");
  if (Bytes != Size)
    T = ArrayType::get(T, Bytes / Size);
  Value *Contents = Constant::getNullValue(T);
  if (Copy)
    Contents = R.CreateLoad(T, Copy->getRawSource(), Call.isVolatile());
  return R.CreateStore(Contents, Call.getRawDest(), Call.isVolatile());
}

Value *lowerMatrixMemory(Rewriter &R, Instruction &I) {
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return lowerByteOffset(R, *GEP);
  if (auto *Call = dyn_cast<MemIntrinsic>(&I))
    return lowerBytes(R, *Call);
  if (isa<LoadInst, StoreInst>(I) && holdsMatrix(getLoadStoreType(&I)))
    if (auto *GEP = dyn_cast<GEPOperator>(
            getLoadStorePointerOperand(&I)->stripPointerCasts());
        GEP && isByteOffset(*GEP))
      return refuseBytes(R, "a matrix at a byte offset");
  return nullptr;
}

Value *lowerMatrixSelect(Rewriter &R, Instruction &I) {
  auto *Select = dyn_cast<SelectInst>(&I);
  if (!Select || !holdsMatrix(I.getType()))
    return nullptr;
  BasicBlock *Head = I.getParent();
  Instruction *Then = SplitBlockAndInsertIfThen(Select->getCondition(), &I,
                                                /*Unreachable=*/false);
  R.SetInsertPoint(&I);
  PHINode *Chosen = R.CreatePHI(I.getType(), 2);
  Chosen->addIncoming(Select->getTrueValue(), Then->getParent());
  Chosen->addIncoming(Select->getFalseValue(), Head);
  return Chosen;
}

} // namespace dxc::bridge
