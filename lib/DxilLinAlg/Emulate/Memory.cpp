#include "DxilLinAlg/Emulate/Memory.h"
#include "DXIL/Resources.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

static constexpr unsigned CellsPerAccess = 4;

Memory Memory::inBuffer(Code &C, Value *Handle, ComponentType Holds) {
  Memory Buffer(C, Holds);
  Buffer.Handle = Handle;
  Buffer.Cell = getHeldType(C, Holds);
  return Buffer;
}

static Type *getScalarOf(Type *T) { return stripArrays(T)->getScalarType(); }

static GEPOperator *asAddress(Value *Pointer) {
  return dyn_cast<GEPOperator>(Pointer->stripPointerCasts());
}

GlobalVariable *Memory::getSharedArray(Value *Pointer) {
  while (GEPOperator *Address = asAddress(Pointer))
    Pointer = Address->getPointerOperand();
  auto *Array = dyn_cast<GlobalVariable>(Pointer->stripPointerCasts());
  return Array && getComponentType(getScalarOf(Array->getValueType()), true) !=
                      ComponentType::Invalid
             ? Array
             : nullptr;
}

static uint32_t countScalars(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  return T->isArrayTy()
             ? T->getArrayNumElements() * countScalars(T->getArrayElementType())
             : 1;
}

Memory Memory::inGroupShared(Code &C, Value *Pointer, ComponentType Holds) {
  Memory Array(C, Holds);
  Array.Shared = getSharedArray(Pointer);
  Array.Cell = getScalarOf(Array.Shared->getValueType());
  Array.Start = C.getInt32(0);
  // Not by the data layout, which pads vectors of three.
  for (GEPOperator *Address = asAddress(Pointer); Address;
       Address = asAddress(Address->getPointerOperand())) {
    Type *Step = Address->getSourceElementType();
    for (Value *Position : Address->indices()) {
      Array.Start = C.linear(C.CreateSExtOrTrunc(Position, C.getInt32Ty()),
                             countScalars(Step) *
                                 getScalarOf(Step)->getScalarSizeInBits() / 8,
                             Array.Start);
      if (Step->getNumContainedTypes())
        Step = Step->getContainedType(0);
    }
  }
  return Array;
}

/// The largest power of two, up to \p Most, that is sure to divide \p Step.
static unsigned getKnownAlignment(const Value *Step, const DataLayout &Layout,
                                  unsigned Most) {
  // limitOffset picks between an offset and a multiple of 128.
  SmallVector<const Value *, 2> Choices = {Step};
  if (auto Least = OpCall::match(Step, OpCode::UMin))
    Choices = {Least->input(0), Least->input(1)};
  unsigned Zeros = Log2_32(Most);
  for (const Value *Choice : Choices)
    Zeros = std::min(Zeros,
                     computeKnownBits(Choice, Layout).countMinTrailingZeros());
  return 1U << Zeros;
}

Memory Memory::alignedTo(unsigned Bytes) const {
  Memory Copy = *this;
  Copy.Alignment = Bytes;
  return Copy;
}

// Where only the run can tell whether the steps keep cells aligned, both ways
// are emitted, under a test.
void Memory::withAlignmentOf(ArrayRef<Value *> Steps,
                             function_ref<void(Memory &, bool)> Body) const {
  unsigned Best = getCellBytes(), Worst = Best;
  for (Value *Step : Steps) {
    unsigned Known = getKnownAlignment(
        Step, C.GetInsertBlock()->getDataLayout(), getCellBytes());
    Worst = std::min(Worst, Known);
    if (isa<ConstantInt>(Step))
      Best = std::min(Best, Known);
  }
  // Pieces are only for buffers; an array's addresses count its components.
  unsigned Least = Shared ? getBytes(Holds) : 1;
  Memory Usual = alignedTo(std::max(Best, Least));
  Memory Rare = alignedTo(std::max(Worst, Least));
  if (Usual.Alignment == Rare.Alignment)
    return Body(Usual, Usual.splitsComponents());

  Value *Bits = Steps.front();
  for (Value *Step : Steps.drop_front())
    Bits = C.CreateOr(Bits, Step);
  Value *IsUsual = C.equals(C.remainder(Bits, Best), 0U);
  C.when(IsUsual, [&] { Body(Usual, Usual.splitsComponents()); });
  C.when(C.CreateNot(IsUsual), [&] { Body(Rare, /*IsRare=*/true); });
}

unsigned Memory::chooseRun(unsigned Length) const {
  if (isAligned())
    for (unsigned Count = MaxRunBytes / getBytes(Holds); Count > 1; --Count)
      if (Length % Count == 0 && Count * getBytes(Holds) % getCellBytes() == 0)
        return Count;
  return 1;
}

Value *Memory::getCellAddress(Value *Address) {
  return C.CreateAnd(Address, ~(getCellBytes() - 1));
}

Value *Memory::getShift(Value *Address) {
  return C.multiply(C.remainder(Address, getCellBytes()), 8);
}

Value *Memory::getPointer(Value *Address) {
  Value *Position = C.divide(C.add(Start, Address), getCellBytes());
  Values Indices = {C.getInt32(0)};
  for (Type *T = Shared->getValueType(); T != Cell;) {
    T = T->getContainedType(0);
    Indices.push_back(C.divide(Position, countScalars(T)));
    Position = C.remainder(Position, countScalars(T));
  }
  return C.CreateGEP(Shared->getValueType(), Shared, Indices);
}

Values Memory::loadCells(Value *Address, unsigned Count) {
  assert(Count <= CellsPerAccess || Shared);
  Value *Loaded = nullptr;
  if (Handle)
    Loaded = C.op(OpCode::RawBufferLoad, Cell,
                  {Handle, Address, UndefValue::get(C.getInt32Ty()),
                   C.getInt8(maxUIntN(Count)), C.getInt32(getCellBytes())});
  Values Cells;
  for (unsigned I = 0; I < Count; ++I)
    Cells.push_back(
        Handle ? C.CreateExtractValue(Loaded, I)
               : C.CreateLoad(Cell,
                              getPointer(C.add(Address, I * getCellBytes()))));
  return Cells;
}

void Memory::storeCells(Value *Address, ArrayRef<Value *> Cells) {
  if (Shared) {
    for (auto [I, Stored] : enumerate(Cells))
      C.CreateStore(Stored,
                    getPointer(C.add(Address, uint32_t(I * getCellBytes()))));
    return;
  }
  Values Operands = {Handle, Address, UndefValue::get(C.getInt32Ty())};
  append_range(Operands, Cells);
  Operands.append(CellsPerAccess - Cells.size(), UndefValue::get(Cell));
  Operands.append(
      {C.getInt8(maxUIntN(Cells.size())), C.getInt32(getCellBytes())});
  C.op(OpCode::RawBufferStore, Cell, Operands);
}

Values Memory::fromCells(ArrayRef<Value *> Cells) {
  Type *Held = getHeldType(C, Holds);
  unsigned Bytes = getBytes(Holds);
  Values Run;
  for (size_t I = 0; I < Cells.size(); ++I) {
    Value *Bits = Cells[I];
    if (Bytes < getCellBytes()) {
      for (unsigned Position = 0; Position < getCellBytes() / Bytes; ++Position)
        Run.push_back(unpack(C, Bits, Position, getBits(Holds)));
      continue;
    }
    if (Bytes > getCellBytes()) {
      Value *High = C.CreateShl(C.CreateZExt(Cells[++I], C.getInt64Ty()), 32);
      Bits = C.CreateOr(C.CreateZExt(Bits, C.getInt64Ty()), High);
    }
    Run.push_back(C.CreateBitCast(fromScalar(C, Bits), Held));
  }
  return Run;
}

Values Memory::toCells(ArrayRef<Value *> Run) {
  unsigned Bytes = getBytes(Holds);
  Values Cells;
  while (!Run.empty()) {
    if (Bytes < getCellBytes()) {
      Cells.push_back(
          pack(C, Run.take_front(getCellBytes() / Bytes), getBits(Holds)));
      Run = Run.drop_front(getCellBytes() / Bytes);
    } else if (Bytes > getCellBytes()) {
      Value *Bits = C.CreateBitCast(Run.consume_front(), C.getInt64Ty());
      Cells.push_back(C.CreateTrunc(Bits, Cell));
      Cells.push_back(C.CreateTrunc(C.CreateLShr(Bits, 32), Cell));
    } else {
      Cells.push_back(
          C.CreateBitCast(toScalar(C, Run.consume_front(), Cell), Cell));
    }
  }
  return Cells;
}

Memory Memory::getPieces() const {
  if (Alignment == 1)
    return inBuffer(C, Handle, ComponentType::U8);
  return inBuffer(C, Handle,
                  Alignment == 2 ? ComponentType::U16 : ComponentType::U32);
}

Value *Memory::loadPieces(Value *Address) {
  Type *Bits = C.getIntNTy(Cell->getScalarSizeInBits());
  Value *Whole = nullptr;
  for (unsigned At = 0; At < getBytes(Holds); At += Alignment) {
    Value *Piece =
        C.CreateZExt(getPieces().load(C.add(Address, At), 1)[0], Bits);
    Whole = At ? C.CreateOr(Whole, C.CreateShl(Piece, At * 8)) : Piece;
  }
  return C.CreateBitCast(Whole, Cell);
}

void Memory::storePieces(Value *Address, Value *Component) {
  Value *Whole =
      C.CreateBitCast(Component, C.getIntNTy(Cell->getScalarSizeInBits()));
  for (unsigned At = 0; At < getBytes(Holds); At += Alignment) {
    Value *Word =
        C.CreateTrunc(At ? C.CreateLShr(Whole, At * 8) : Whole, C.getInt32Ty());
    getPieces().store(C.add(Address, At), unpack(C, Word, 0, Alignment * 8));
  }
}

Values Memory::load(Value *Address, unsigned Count) {
  if (splitsComponents())
    return {loadPieces(Address)};
  if (!isPartOfCell(Count))
    return fromCells(
        loadCells(Address, Count * getBytes(Holds) / getCellBytes()));
  Value *Word = loadCells(getCellAddress(Address), 1)[0];
  return {unpack(C, C.CreateLShr(Word, getShift(Address)), 0, getBits(Holds))};
}

void Memory::update(Update Kind, Value *Address, Value *Operand) {
  if (Shared) {
    C.CreateAtomicRMW(Kind == Update::Add   ? AtomicRMWInst::Add
                      : Kind == Update::And ? AtomicRMWInst::And
                                            : AtomicRMWInst::Or,
                      getPointer(Address), Operand, MaybeAlign(),
                      AtomicOrdering::SequentiallyConsistent);
    return;
  }
  Value *None = UndefValue::get(C.getInt32Ty());
  C.op(OpCode::AtomicBinOp, Operand->getType(),
       {Handle, C.getInt32(uint32_t(Kind)), Address, None, None, Operand});
}

void Memory::store(Value *Address, ArrayRef<Value *> Run) {
  if (splitsComponents())
    return storePieces(Address, Run[0]);
  if (!isPartOfCell(Run.size()))
    return storeCells(Address, toCells(Run));
  // Other threads may be writing the rest of the word.
  Value *Shift = getShift(Address), *Word = getCellAddress(Address);
  Value *Mask = C.CreateShl(C.getInt32(maxUIntN(getBits(Holds))), Shift);
  update(Update::And, Word, C.CreateNot(Mask));
  update(Update::Or, Word, C.CreateShl(Run[0], Shift));
}

void Memory::add(Value *Address, ArrayRef<Value *> Run) {
  Values Sums = load(Address, Run.size());
  for (auto [Sum, Addend] : zip(Sums, Run))
    Sum = sum(C, Sum, Addend, Holds);
  store(Address, Sums);
}

bool Memory::canAddAtomically() const {
  // 64-bit atomics on groupshared memory are optional.
  return Handle || (getCellBytes() == 4 && getBytes(Holds) <= 4);
}

bool Memory::hasAtomicAdd() const {
  return !isFloatComponent(Holds) && getBits(Holds) >= 32;
}

/// Tries again until no other thread has written the cell in between.
void Memory::exchange(Value *Address, function_ref<Value *(Value *)> Change) {
  Type *Bits = C.getIntNTy(Cell->getScalarSizeInBits());
  Array Seen = C.makeArray(C.CreateBitCast(loadCells(Address, 1)[0], Bits));
  C.until([&] {
    Value *Old = C.read(Seen, 0U), *Found = nullptr;
    Value *New = C.CreateBitCast(Change(C.CreateBitCast(Old, Cell)), Bits);
    Value *None = UndefValue::get(C.getInt32Ty());
    if (Handle)
      Found = C.op(OpCode::AtomicCompareExchange, Bits,
                   {Handle, Address, None, None, Old, New});
    else
      Found = C.CreateExtractValue(
          C.CreateAtomicCmpXchg(getPointer(Address), Old, New, MaybeAlign(),
                                AtomicOrdering::SequentiallyConsistent,
                                AtomicOrdering::SequentiallyConsistent),
          0);
    C.write(Seen, 0U, Found);
    return C.CreateICmpEQ(Found, Old);
  });
}

void Memory::addAtomically(Value *Address, ArrayRef<Value *> Run) {
  if (splitsComponents()) {
    Value *IsWhole = C.equals(C.remainder(Address, getBytes(Holds)), 0U);
    C.when(IsWhole,
           [&] { alignedTo(getBytes(Holds)).addAtomically(Address, Run); });
    return C.when(C.CreateNot(IsWhole), [&] { add(Address, Run); });
  }
  if (isPartOfCell(Run.size())) {
    Value *Shift = getShift(Address);
    return exchange(getCellAddress(Address), [&](Value *Word) {
      Value *Old = unpack(C, C.CreateLShr(Word, Shift), 0, getBits(Holds));
      Value *Flipped = C.CreateXor(Old, sum(C, Old, Run[0], Holds));
      return C.CreateXor(Word, C.CreateShl(Flipped, Shift));
    });
  }
  size_t PerCell = getCellBytes() / getBytes(Holds);
  for (uint32_t Offset = 0; !Run.empty();
       Offset += getCellBytes(), Run = Run.drop_front(PerCell)) {
    if (hasAtomicAdd()) {
      update(Update::Add, C.add(Address, Offset), Run[0]);
      continue;
    }
    exchange(C.add(Address, Offset), [&](Value *Old) {
      Values Sums = fromCells(Old);
      for (auto [Sum, Addend] : zip(Sums, Run))
        Sum = sum(C, Sum, Addend, Holds);
      return toCells(Sums)[0];
    });
  }
}
