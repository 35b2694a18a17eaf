// Handles, buffers and constant buffers.
#include "DXIL/StructNames.h"
#include "DXIL/TextureShape.h"
#include "DxilValidate/Ops/OpRules.h"
#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;

static void requireRegister(const CallRules &Rules, uint64_t First,
                            uint64_t Last) {
  std::optional<uint64_t> Index = Rules.Call.constant(OperandRole::Index);
  Rules.S.Found.require(!Index || (*Index >= First && *Index <= Last),
                        Rule::OpConstRange, Rules.Call.call(),
                        "register {0} is outside the resource's, {1} to {2}",
                        Index.value_or(0), First, Last);
}

static void checkCreateHandle(const CallRules &Rules) {
  Subject &S = Rules.S;
  const OpCall &Call = Rules.Call;
  if (!S.Found.require(!S.isLibrary() && !S.hasModel(6),
                       Rule::OpcodeInInvalidFunction, Call.call(),
                       "CreateHandle is not for libraries, nor from shader "
                       "model 6.6"))
    return;
  const Resource *R = S.Handles.trace(&Call.call()).Declared;
  if (!Rules.require(R, Rule::OpConstRange, Call.use(OperandRole::RangeId)))
    return;
  if (!R->HlslType->isArrayTy())
    Rules.requireConstant(Call.use(OperandRole::Index), Rule::OpConstRange);
  requireRegister(Rules, R->LowerBound, R->getUpperBound());
}

static void checkBinding(const CallRules &Rules) {
  enum Field { LowerBound, UpperBound, Space, Class };
  const Use &Operand = Rules.Call.use(OperandRole::Binding);
  const auto *Binding = dyn_cast<Constant>(Operand);
  auto Get = [&](Field Index) {
    auto *Number =
        dyn_cast_or_null<ConstantInt>(Binding->getAggregateElement(Index));
    return Number ? Number->getLimitedValue() : UINT64_MAX;
  };
  if (Rules.require(Binding && Get(Class) <= uint64_t(ResourceClass::Sampler),
                    Rule::OpConstRange, Operand))
    requireRegister(Rules, Get(LowerBound), Get(UpperBound));
}

/// False unless the op makes a handle.
static bool checkCreation(const CallRules &Rules) {
  const OpCall &Call = Rules.Call;
  switch (Call.code()) {
  case OpCode::CreateHandle:
    checkCreateHandle(Rules);
    return true;
  case OpCode::CreateHandleFromBinding:
    checkBinding(Rules);
    return true;
  case OpCode::CreateHandleForLib:
    Rules.S.Found.require(Rules.S.isLibrary(), Rule::OpcodeInInvalidFunction,
                          Call.call(),
                          "CreateHandleForLib is only for libraries");
    return true;
  case OpCode::AnnotateHandle: {
    auto Properties = ResourceProperties::decode(Call.properties());
    Rules.require(Properties && Properties->Kind != ResourceKind::Invalid,
                  Rule::OpConstRange, Call.use(OperandRole::Properties));
    return true;
  }
  default:
    return Call.hasProperties();
  }
}

/// What the handle of the op's main resource is for, if that is known.
static std::optional<ResourceProperties> checkHandles(const CallRules &Rules) {
  std::optional<ResourceProperties> Main;
  for (const Use &Operand : Rules.Call.operands()) {
    if (!Operand->getType()->isTargetExtTy())
      continue;
    OperandRole Role = Rules.Call.describe(Operand).Role;
    if (Role == OperandRole::HitObject || isMatrixType(Operand->getType()) ||
        !Rules.require(!isa<Constant>(Operand), Rule::NoReadingUninitialized,
                       Operand) ||
        Role == OperandRole::Node || Role == OperandRole::Record)
      continue;
    std::optional<ResourceProperties> P = Rules.S.findResource(Operand);
    if (Rules.require(P.has_value(), Rule::HandleNotFromCreateHandle, Operand))
      Rules.require(!P->ReorderCoherent || Rules.S.hasModel(9),
                    Rule::ReorderCoherentRequiresSM69);
    if (Role == OperandRole::Resource)
      Main = P;
  }
  return Main;
}

static void checkCBufferLoad(const CallRules &Rules,
                             const ResourceProperties &P) {
  if (!Rules.require(P.Kind == ResourceKind::CBuffer,
                     Rule::CBufferClassForCBufferHandle) ||
      !P.Size)
    return;
  const Use &Place = Rules.Call.use(OperandRole::Coordinate);
  bool IsRow = Rules.Call.describe(Place).Range == OperandRange::CBufferRow;
  // DXC's validator counts bytes in 32 bits, and accepts a negative offset.
  uint32_t Index = Rules.Call.constant(OperandRole::Coordinate).value_or(0);
  auto Byte = int32_t(IsRow ? Index * 16 : Index);
  Rules.requireBelow(Place, IsRow ? divideCeil(P.Size, 16) : P.Size,
                     Byte >= int64_t(P.Size) ? Rule::CBufferOutOfBound
                                             : Rule::OperandSpecification);
}

void dxc::checkStoredValues(const CallRules &Rules, bool IsTyped) {
  std::optional<uint64_t> Mask =
      Rules.requireConstant(Rules.Call.use(OperandRole::Mask));
  if (!Mask)
    return;
  uint64_t Defined = 0;
  for (auto [I, Stored] : enumerate(Rules.Call.all(OperandRole::Stored)))
    Defined |= uint64_t(!isUndefined(Stored)) << I;
  Rules.require(!IsTyped || *Mask == 15, Rule::WriteMaskForTypedUAVStore);
  Rules.require(isMask_64(*Mask) && *Mask <= 15, Rule::WriteMaskGapForUAV);
  if (Rules.require(!(*Mask & ~Defined), Rule::UndefinedValueForUAVStore))
    Rules.require(*Mask == Defined, Rule::WriteMaskMatchValueForUAVStore);
}

static void checkBufferAccess(const CallRules &Rules,
                              const ResourceProperties &P) {
  const OpCall &Call = Rules.Call;
  bool IsTyped =
      P.Kind == ResourceKind::TypedBuffer || P.Kind == ResourceKind::TBuffer;
  // The ops with an alignment are only for raw and structured buffers.
  bool IsRawOp = Call.hasAlignment();
  if (Call.hasStored())
    Rules.require(isUAV(P), Rule::ResourceClassForUAVStore);
  else
    Rules.require(isView(P), Rule::ResourceClassForLoad);
  if (Call.hasStored() && Call.hasMask())
    checkStoredValues(Rules, IsTyped && !IsRawOp);

  if (IsRawOp) {
    Rules.requireConstant(Call.use(OperandRole::Alignment),
                          Rule::ConstAlignForRawBuf);
    Type *Element = Call.hasStored() ? Call.stored()->getType()
                                     : Call.call().getType()->subtypes()[0];
    Rules.require(Rules.S.hasModel(3) || Element->getScalarSizeInBits() <= 32,
                  Rule::RawBuffer64);
  }
  if (!Rules.require(P.isRawOrStructured() || (IsTyped && !IsRawOp),
                     Rule::ResourceKindForBufferLoadStore))
    return;
  bool HasOffset = !isUndefined(Call.coordinate(1));
  if (P.Kind == ResourceKind::StructuredBuffer)
    Rules.require(HasOffset, Rule::CoordinateCountForStructBuf);
  else
    Rules.require(!HasOffset, Rule::CoordinateCountForRawTypedBuf);
}

/// A bit for each field of \p Call's result that is extracted.
static unsigned findExtractedFields(Subject &S, const CallInst &Call) {
  unsigned Fields = 0;
  SmallSetVector<const Value *, 4> Copies;
  Copies.insert(&Call);
  for (size_t I = 0; I != Copies.size(); ++I)
    for (const User *U : Copies[I]->users())
      if (const auto *Extract = dyn_cast<ExtractValueInst>(U))
        Fields |= 1U << Extract->getIndices()[0];
      else if (isa<PHINode>(U))
        Copies.insert(U);
      else
        S.Found.add(Rule::DxilStructUser, *cast<Instruction>(U));
  return Fields;
}

static void checkDimensions(const CallRules &Rules,
                            const ResourceProperties &P) {
  constexpr unsigned Levels = 1 << 3;
  unsigned Fields = findExtractedFields(Rules.S, Rules.Call.call());
  unsigned Defined = 1;
  if (TextureShape Shape = getTextureShape(P.Kind); Shape.Dimensions) {
    // A cube has a width and a height.
    Defined = Levels | maskTrailingOnes<unsigned>(Shape.countCoordinates() -
                                                  Shape.IsCube);
  } else {
    if (!Rules.require(P.isRawOrStructured() ||
                           P.Kind == ResourceKind::TypedBuffer ||
                           P.Kind == ResourceKind::TBuffer,
                       Rule::ResourceKindForGetDim))
      return;
    Rules.require(isUndefined(Rules.Call.level()),
                  Rule::MipLevelForGetDimension);
  }
  Rules.require(!(Fields & ~Defined), Rule::UndefResultForGetDimension);
}

static bool isStatus(const Value *V) {
  const auto *Extract = dyn_cast<ExtractValueInst>(skipGuards(V));
  auto *Result = Extract
                     ? dyn_cast<StructType>(Extract->getOperand(0)->getType())
                     : nullptr;
  return Result && Result->hasName() &&
         getUnmarkedName(*Result).starts_with("dx.types.ResRet.") &&
         Extract->getIndices().equals(Result->getNumElements() - 1);
}

void ResourceOpChecker::checkCounter(const CallRules &Rules,
                                     const ResourceProperties &P) {
  const OpCall &Call = Rules.Call;
  Rules.require(isUAV(P), Rule::BufferUpdateCounterOnUAV);
  Rules.require(P.Kind == ResourceKind::StructuredBuffer,
                Rule::CounterOnlyOnStructBuf);
  Rules.require(P.HasCounter, Rule::BufferUpdateCounterOnResHasCounter);
  std::optional<uint64_t> Step =
      Rules.requireConstant(Call.use(OperandRole::Input));
  // DXC's validator can tell the buffers apart only by CreateHandle.
  if (!Step || !isOp(Call.resource(), OpCode::CreateHandle))
    return;
  const Resource *Buffer = S.Handles.trace(Call.resource()).Declared;
  bool IsUp = *Step == 1;
  Rules.require(CountsUp.try_emplace(Buffer, IsUp).first->second == IsUp,
                Rule::OnlyOneAllocConsume);
}

void ResourceOpChecker::check(const OpCall &Call) {
  CallRules Rules{S, Call};
  if (checkCreation(Rules))
    return;
  if (Call.code() == OpCode::CheckAccessFullyMapped)
    Rules.require(isStatus(Call.input()), Rule::CheckAccessFullyMapped);
  std::optional<ResourceProperties> P = checkHandles(Rules);
  if (!P)
    return;

  switch (Call.code()) {
  case OpCode::CBufferLoad:
  case OpCode::CBufferLoadLegacy:
    return checkCBufferLoad(Rules, *P);
  case OpCode::BufferLoad:
  case OpCode::BufferStore:
  case OpCode::RawBufferLoad:
  case OpCode::RawBufferStore:
  case OpCode::RawBufferVectorLoad:
  case OpCode::RawBufferVectorStore:
    return checkBufferAccess(Rules, *P);
  case OpCode::BufferUpdateCounter:
    return checkCounter(Rules, *P);
  case OpCode::GetDimensions:
    return checkDimensions(Rules, *P);
  case OpCode::AtomicBinOp:
  case OpCode::AtomicCompareExchange:
    Rules.require(isUAV(*P), Rule::AtomicIntrinNonUAV);
    return;
  case OpCode::HitObject_TraceRay:
    Rules.require(P->Kind == ResourceKind::AccelerationStructure,
                  Rule::ResourceKindForTraceRay);
    return;
  default:
    return checkTextureOp(Rules, *P);
  }
}
