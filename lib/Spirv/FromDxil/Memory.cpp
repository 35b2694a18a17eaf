// Groupshared, static and local variables. Each becomes an array of its
// narrowest scalar, without padding, so that casts of pointers need no code.
#include "Spirv/FromDxil/Translation.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::StorageClass;

constexpr uint64_t MaxVariableBytes = 1 << 22;
/// The size given to a boolean, and to a matrix's tile.
constexpr unsigned NominalBytes = 4;

static uint64_t countOf(const Type *Sequence) {
  return Sequence->isArrayTy()
             ? Sequence->getArrayNumElements()
             : cast<VectorType>(Sequence)->getElementCount().getKnownMinValue();
}

static unsigned bytesOfPart(Emitter &E, Id Type) {
  return E.isFloat(Type) || E.isType(Type, Op::OpTypeInt) ? E.widthOf(Type) / 8
                                                          : NominalBytes;
}

namespace {

/// The size of a type, and the unit that it can be cut into.
struct Footprint {
  uint64_t Bytes = 0;
  unsigned UnitBytes = 8;
  bool HasScalars = false;
  Id Tile = 0;
};

} // namespace

static Footprint measure(Translation &T, Type *Whole) {
  Footprint Result;
  if (!isa<StructType, ArrayType, VectorType>(Whole)) {
    if (Whole->isPointerTy() || Whole == getHandleType(Whole->getContext()))
      T.fail("pointers and handles cannot be kept in memory");
    Ids Parts = T.partTypes(Whole);
    Result.UnitBytes = bytesOfPart(T.E, Parts[0]);
    Result.Bytes = Parts.size() * Result.UnitBytes;
    Result.HasScalars = !isMatrixType(Whole);
    Result.Tile = Result.HasScalars ? 0 : Parts[0];
    return Result;
  }
  for (Type *Member : Whole->subtypes()) {
    Footprint Inner = measure(T, Member);
    Result.Bytes += Inner.Bytes;
    Result.UnitBytes = std::min(Result.UnitBytes, Inner.UnitBytes);
    Result.HasScalars |= Inner.HasScalars;
    if (Inner.Tile && Result.Tile && Inner.Tile != Result.Tile)
      T.fail("a variable holds matrices of several types");
    Result.Tile = std::max(Result.Tile, Inner.Tile);
    if (T.failed())
      return Result;
  }
  if (!Whole->isStructTy())
    Result.Bytes = SaturatingMultiply(Result.Bytes, countOf(Whole));
  if (Result.Bytes > MaxVariableBytes)
    T.fail("a variable of type {0} takes more than {1} bytes", describe(Whole),
           MaxVariableBytes);
  if (Result.Tile && Result.HasScalars)
    T.fail("a variable holds both matrices and scalars");
  return Result;
}

static void appendUnits(Translation &T, const Constant *Value,
                        unsigned UnitBytes, Ids &Units) {
  Type *Whole = Value->getType();
  if (!isa<StructType, ArrayType, VectorType>(Whole))
    return Units.append(T.E.slice(T.E.toBits(T.scalar(Value)), UnitBytes * 8));
  for (unsigned I = 0; const Constant *Member = Value->getAggregateElement(I);
       ++I)
    appendUnits(T, Member, UnitBytes, Units);
}

static Lowered declare(Translation &T, Type *Whole, StorageClass Class,
                       StringRef Symbol = "",
                       const Constant *Initializer = nullptr) {
  Emitter &E = T.E;
  Footprint Size = measure(T, Whole);
  if (Size.Tile && Class == StorageClass::Workgroup)
    T.fail("a matrix cannot be groupshared");
  if (T.failed())
    return {};
  // Mangled names look like "\01?name@@3PAMA".
  StringRef Name = Symbol.ltrim("\01?").split('@').first;
  uint32_t Count = std::max<uint64_t>(1, Size.Bytes / Size.UnitBytes);
  if (Class == StorageClass::Workgroup)
    return T.pointerTo(T.Workgroup.allocate(Size.UnitBytes, Count, Name));

  Storage Memory;
  Memory.Class = Class;
  Memory.Unit = Size.Tile ? Size.Tile : E.intType(Size.UnitBytes * 8);
  Memory.UnitBytes = Size.UnitBytes;
  Memory.Length = E.uint32(Count);
  Id Array = E.arrayType(Memory.Unit, Count), Initial = 0;
  if (Initializer && !isa<UndefValue>(Initializer) && !Size.Tile) {
    Ids Units;
    if (!Initializer->isNullValue())
      appendUnits(T, Initializer, Size.UnitBytes, Units);
    Initial = Units.empty() ? E.null(Array) : E.composite(Array, Units);
  }
  Memory.Variable = E.variable(Class, Array, Initial);
  E.name(Memory.Variable, Name);
  return T.pointerTo(Memory);
}

static Lowered declareGlobal(Translation &T, const GlobalVariable &Global) {
  bool IsShared = Global.getAddressSpace() == GroupSharedAddressSpace;
  if (!IsShared && !Global.hasInitializer())
    return T.fail("the variable '{0}' is not defined", Global.getName());
  return declare(T, Global.getValueType(),
                 IsShared ? StorageClass::Workgroup : StorageClass::Private,
                 Global.getName(),
                 IsShared ? nullptr : Global.getInitializer());
}

/// Nothing, after a failure, unless \p Pointer points into a variable.
static std::optional<Lowered> getPointer(Translation &T, const Value *Pointer) {
  Lowered Result = T.get(Pointer);
  if (Result.Memory)
    return Result;
  T.fail("a pointer is used that points into no variable");
  return std::nullopt;
}

static Lowered translateOffset(Translation &T, const GEPOperator &GEP) {
  Emitter &E = T.E;
  std::optional<Lowered> Pointer = getPointer(T, GEP.getPointerOperand());
  if (!Pointer)
    return {};
  unsigned UnitBytes = Pointer->Memory->UnitBytes;
  Id &Position = Pointer->Parts[0];
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    Id Index = E.resize(E.toBits(T.scalar(It.getOperand())), 32, true);
    if (E.known(Index) == 0U)
      continue;
    uint64_t Bytes = 0;
    if (StructType *Struct = It.getStructTypeOrNull()) {
      for (Type *Member : Struct->elements().take_front(*E.known(Index)))
        Bytes += measure(T, Member).Bytes;
      Index = E.uint32(1);
    } else {
      Bytes = measure(T, It.getIndexedType()).Bytes;
    }
    if (Bytes % UnitBytes)
      return T.fail("an address is counted in units of {0} bytes, but its "
                    "variable has none so small\n"
                    "note: after LLVM's passes, run dxopt -dxil-legalize",
                    Bytes);
    Position = E.add(Position, E.multiply(Index, E.uint32(Bytes / UnitBytes)));
  }
  return *Pointer;
}

/// Calls \p Visit on the position and type of each part of an access.
static void
forEachPart(Translation &T, const Value *Address, Type *Accessed,
            function_ref<void(const Storage &, Id Position, Id Type)> Visit) {
  std::optional<Lowered> Pointer = getPointer(T, Address);
  Footprint Size = measure(T, Accessed);
  if (T.failed())
    return;
  const Storage &Memory = *Pointer->Memory;
  bool HoldsTiles = !T.E.isType(Memory.Unit, Op::OpTypeInt);
  if (Size.UnitBytes < Memory.UnitBytes ||
      Size.Tile != (HoldsTiles ? Memory.Unit : 0)) {
    T.fail("a variable is accessed as {0}, which it is not made of",
           describe(Accessed));
    return;
  }
  unsigned Offset = 0;
  for (Id Type : T.partTypes(Accessed)) {
    Visit(Memory, T.E.add(Pointer->Parts[0], T.E.uint32(Offset)), Type);
    Offset += Memory.unitsOf(T.E, Type);
  }
}

static std::optional<Op> atomicOpcode(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Xchg:
    return Op::OpAtomicExchange;
  case AtomicRMWInst::Add:
    return Op::OpAtomicIAdd;
  case AtomicRMWInst::Sub:
    return Op::OpAtomicISub;
  case AtomicRMWInst::And:
    return Op::OpAtomicAnd;
  case AtomicRMWInst::Or:
    return Op::OpAtomicOr;
  case AtomicRMWInst::Xor:
    return Op::OpAtomicXor;
  case AtomicRMWInst::Max:
    return Op::OpAtomicSMax;
  case AtomicRMWInst::Min:
    return Op::OpAtomicSMin;
  case AtomicRMWInst::UMax:
    return Op::OpAtomicUMax;
  case AtomicRMWInst::UMin:
    return Op::OpAtomicUMin;
  default:
    return std::nullopt;
  }
}

static Ids translateAtomic(Translation &T, Op Opcode, const Value *Address,
                           const Value *Operand, const Value *Compared) {
  Emitter &E = T.E;
  std::optional<Lowered> Pointer = getPointer(T, Address);
  if (!Pointer)
    return {};
  const Storage &Memory = *Pointer->Memory;
  unsigned Bits = Operand->getType()->getPrimitiveSizeInBits();
  if (!Memory.IsShared || Bits < 32 || Bits != Memory.UnitBytes * 8)
    return T.fail("an atomic on {0} needs a groupshared variable with no "
                  "narrower members\nnote: give it a variable of its own",
                  describe(Operand->getType()));
  Id Value = T.scalar(Operand), Expected = Compared ? T.scalar(Compared) : 0;
  Id Old = Memory.updateUnit(E, Pointer->Parts[0], [&](Id Unit) {
    return emitAtomic(E, Opcode, Unit, Memory.scope(E), E.toBits(Value),
                      Expected);
  });
  if (Expected)
    return {Old, E.equal(Old, Expected)};
  return {E.fromBits(E.typeOf(Value), Old)};
}

std::optional<Lowered> translateMemory(Translation &T, const User &U) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&U))
    return declareGlobal(T, *Global);
  if (const auto *Local = dyn_cast<AllocaInst>(&U)) {
    const auto *Count = dyn_cast<ConstantInt>(Local->getArraySize());
    if (!Count)
      return std::nullopt;
    return declare(
        T, ArrayType::get(Local->getAllocatedType(), Count->getLimitedValue()),
        StorageClass::Function);
  }
  if (const auto *GEP = dyn_cast<GEPOperator>(&U))
    return translateOffset(T, *GEP);
  if (isa<BitCastOperator, AddrSpaceCastOperator>(U) &&
      U.getType()->isPointerTy())
    return T.get(U.getOperand(0));

  if (const auto *Load = dyn_cast<LoadInst>(&U)) {
    Ids Parts;
    forEachPart(T, Load->getPointerOperand(), Load->getType(),
                [&](const Storage &Memory, Id Position, Id Type) {
                  Parts.push_back(Memory.load(T.E, Position, Type));
                });
    return Parts;
  }
  if (const auto *Store = dyn_cast<StoreInst>(&U)) {
    Ids Parts = T.parts(Store->getValueOperand());
    const Id *Next = Parts.begin();
    forEachPart(T, Store->getPointerOperand(),
                Store->getValueOperand()->getType(),
                [&](const Storage &Memory, Id Position, Id) {
                  Memory.store(T.E, Position, *Next++);
                });
    return Lowered();
  }
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&U))
    return translateAtomic(T, Op::OpAtomicCompareExchange,
                           Swap->getPointerOperand(), Swap->getNewValOperand(),
                           Swap->getCompareOperand());
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&U))
    if (std::optional<Op> Opcode = atomicOpcode(Update->getOperation()))
      return translateAtomic(T, *Opcode, Update->getPointerOperand(),
                             Update->getValOperand(), nullptr);
  return std::nullopt;
}

} // namespace dxc::vulkan
