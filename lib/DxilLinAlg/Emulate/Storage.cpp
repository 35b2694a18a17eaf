#include "DxilLinAlg/Emulate/Storage.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/Resources.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

std::optional<LinAlgCall> emulate::getDeferredSource(const LinAlgCall &Reader) {
  Value *Matrix = Reader.find(OperandRole::Matrix);
  bool Defers = false;
  if (Reader.code() == OpCode::LinAlgMatrixAccumulateToDescriptor)
    Defers = isOp(Matrix, OpCode::LinAlgMatrixOuterProduct);
  // A product with a vector has Thread scope, which loads only from buffers
  // that cannot change.
  else if (Matrix && Reader.hasVector())
    Defers = isOp(Matrix, OpCode::LinAlgMatrixLoadFromDescriptor);
  return Defers ? LinAlgCall::match(Matrix) : std::nullopt;
}

bool emulate::isAlwaysDeferred(const Instruction &Matrix) {
  return all_of(Matrix.users(), [](const User *U) {
    std::optional<LinAlgCall> Reader = LinAlgCall::match(U);
    return Reader && getDeferredSource(*Reader);
  });
}

/// The operand that \p I could change in place.
static Instruction *getUpdatedMatrix(Instruction &I) {
  std::optional<LinAlgCall> Op = LinAlgCall::match(&I);
  for (OperandRole Role : {OperandRole::Matrix, OperandRole::Accumulator})
    if (Value *Operand = Op ? Op->find(Role) : nullptr)
      if (Operand->getType() == I.getType())
        return dyn_cast<Instruction>(Operand);
  return nullptr;
}

/// True if a use of \p V can follow \p Point before \p V is defined again.
static bool isLiveAfter(Instruction &V, Instruction &Point) {
  BasicBlock *Here = Point.getParent();
  SmallVector<BasicBlock *, 8> LiveIn;
  for (Use &U : V.uses()) {
    auto *Reader = cast<Instruction>(U.getUser());
    if (auto *Phi = dyn_cast<PHINode>(Reader)) {
      if (Phi->getIncomingBlock(U) == Here)
        return true;
      LiveIn.push_back(Phi->getIncomingBlock(U));
    } else if (Reader->getParent() == Here && Point.comesBefore(Reader)) {
      return true;
    } else {
      LiveIn.push_back(Reader->getParent());
    }
  }
  // Backwards from the readers, as far as the definition.
  SmallPtrSet<BasicBlock *, 8> Visited = {V.getParent()};
  while (!LiveIn.empty()) {
    BasicBlock *Block = LiveIn.pop_back_val();
    if (!Visited.insert(Block).second)
      continue;
    if (is_contained(predecessors(Block), Here))
      return true;
    append_range(LiveIn, predecessors(Block));
  }
  return false;
}

Fragment Storage::getShape(const Value *Matrix) const {
  assert(Types.contains(Matrix->getType()) && "this type is not emulated");
  const MatrixType &T = Types.find(Matrix->getType())->second;
  return {T, Teams[unsigned(T.Scope)]};
}

uint64_t Storage::countElements(Type *Holder) const {
  if (Holder->isArrayTy())
    return SaturatingMultiply(Holder->getArrayNumElements(),
                              countElements(Holder->getArrayElementType()));
  return getShape(UndefValue::get(Holder)).size();
}

Error Storage::checkSize(const Instruction &I, Type *Holder) {
  const auto *Matrix = Types.find(stripArrays(Holder));
  if (Matrix == Types.end())
    return makeErrorAt(I, "a matrix in a struct that is indexed by a variable "
                          "cannot be emulated\nnote: keep the matrix in a "
                          "variable or an array of its own");
  const MatrixType &T = Matrix->second;
  uint64_t Words = SaturatingMultiply<uint64_t>(
      countElements(Holder), divideCeil(getBits(T.Component), 32));
  if (Words <= MaxWordsPerThread)
    return Error::success();
  const Team &Holders = Teams[unsigned(T.Scope)];
  return makeErrorAt(
      I, formatv("emulating {0} with {1} threads needs {2} registers in each, "
                 "but the limit is {3}\nnote: use smaller matrices, a larger "
                 "group, or a larger [WaveSize]",
                 T.describe(), Holders.Rows * Holders.Columns, Words,
                 MaxWordsPerThread));
}

Error Storage::assign(ArrayRef<Instruction *> Users) {
  // All the queries first: an insertion makes the next one renumber its block.
  SmallPtrSet<Instruction *, 16> InPlace;
  for (Instruction *I : Users)
    if (Instruction *Old = getUpdatedMatrix(*I); Old && !isLiveAfter(*Old, *I))
      InPlace.insert(I);

  for (Instruction *I : Users) {
    auto *Slot = dyn_cast<AllocaInst>(I);
    Type *Holder = Slot ? Slot->getAllocatedType() : I->getType();
    if (!Slot && (!Types.contains(Holder) ||
                  (LinAlgCall::match(I) && isAlwaysDeferred(*I))))
      continue;
    if (Error E = checkSize(*I, Holder))
      return E;
    Code C(*I, HasNative16Bit);
    ComponentType Component = Types.lookup(stripArrays(Holder)).Component;
    Array Elements =
        InPlace.contains(I)
            ? Arrays.lookup(getUpdatedMatrix(*I))
            : C.makeArray(getHeldType(C, Component), countElements(Holder));
    Arrays[I] = Elements;
  }
  return Error::success();
}

Fragment Storage::get(Code &C, Value *Matrix) {
  Fragment Found = getShape(Matrix);
  Found.Elements = Arrays.lookup(Matrix);
  if (!Found.Elements.Slot) // It is undef.
    Found.allocate(C);
  return Found;
}

std::optional<Storage::Place> Storage::locate(Code &C, Value *Pointer) {
  Value *Offset = C.getInt32(0);
  Pointer = Pointer->stripPointerCasts();
  while (auto *Address = dyn_cast<GEPOperator>(Pointer)) {
    if (!Types.contains(stripArrays(Address->getSourceElementType())))
      return std::nullopt;
    for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address);
         ++Step)
      Offset = C.linear(C.CreateSExtOrTrunc(Step.getOperand(), C.getInt32Ty()),
                        uint32_t(countElements(Step.getIndexedType())), Offset);
    Pointer = Address->getPointerOperand()->stripPointerCasts();
  }
  if (!Arrays.contains(Pointer))
    return std::nullopt;
  return Place{Arrays.lookup(Pointer), Offset};
}

void Storage::emitEdgeCopies(BasicBlock &To) {
  SmallVector<PHINode *, 8> Phis;
  SmallPtrSet<AllocaInst *, 8> Overwritten;
  for (PHINode &Phi : To.phis())
    if (Types.contains(Phi.getType())) {
      Phis.push_back(&Phi);
      Overwritten.insert(Arrays.lookup(&Phi).Slot);
    }
  for (BasicBlock *From :
       SmallSetVector<BasicBlock *, 4>(from_range, predecessors(&To))) {
    SmallVector<std::pair<Array, Array>, 8> Copies;
    for (PHINode *Phi : Phis) {
      Array Source = Arrays.lookup(Phi->getIncomingValueForBlock(From));
      if (Source.Slot && Source.Slot != Arrays.lookup(Phi).Slot)
        Copies.emplace_back(Source, Arrays.lookup(Phi));
    }
    if (Copies.empty())
      continue;
    if (!From->getSingleSuccessor())
      From = SplitBlockPredecessors(&To, From, "");
    Code C(*From->getTerminator(), HasNative16Bit);
    auto Copy = [&](Array Source, Array Target) {
      copyElements(C, Source, ComponentType::U32, Target, ComponentType::U32);
    };
    // Phis take their values all at once.
    for (Array &Source : make_first_range(Copies))
      if (Overwritten.contains(Source.Slot)) {
        Array Saved = C.makeArray(Source.getElementType(), Source.size());
        Copy(Source, Saved);
        Source = Saved;
      }
    for (auto [Source, Target] : Copies)
      Copy(Source, Target);
  }
}

Error Storage::emitCopies(Instruction &I) {
  if (isa<AllocaInst, GetElementPtrInst>(I))
    return Error::success();
  if (isa<PHINode>(I) && Types.contains(I.getType())) {
    // The block's first phi of a matrix makes the copies for all.
    const Instruction *Before = I.getPrevNode();
    while (Before && !Types.contains(Before->getType()))
      Before = Before->getPrevNode();
    if (!Before)
      emitEdgeCopies(*I.getParent());
    return Error::success();
  }

  Code C(I, HasNative16Bit);
  if (isa<SelectInst>(I) && Types.contains(I.getType())) {
    Array True = get(C, I.getOperand(1)).Elements;
    Array False = get(C, I.getOperand(2)).Elements;
    C.repeat(True.size(), [&](Value *At) {
      Value *IfTrue = C.read(True, At);
      C.write(Arrays.lookup(&I), At,
              C.CreateSelect(I.getOperand(0), IfTrue, C.read(False, At)));
    });
    return Error::success();
  }

  Value *Pointer = getLoadStorePointerOperand(&I);
  std::optional<Place> Variable;
  if (Pointer && Types.contains(getLoadStoreType(&I)))
    Variable = locate(C, Pointer);
  if (!Variable)
    return makeErrorAt(I, "this use of a matrix cannot be emulated\nnote: keep "
                          "matrices in local or static variables, or arrays");
  bool Loads = isa<LoadInst>(I);
  Array Own = get(C, Loads ? &I : I.getOperand(0)).Elements;
  C.repeat(Own.size(), [&](Value *At) {
    Value *There = C.add(Variable->Offset, At);
    if (Loads)
      C.write(Own, At, C.read(Variable->In, There));
    else
      C.write(Variable->In, There, C.read(Own, At));
  });
  return Error::success();
}
