#include "DXIL/TextureShape.h"
#include "DxilValidate/Ops/OpRules.h"

using namespace llvm;
using namespace dxc;

static void checkCoordinates(const CallRules &Rules, unsigned Count) {
  for (auto [I, Operand] : enumerate(Rules.Call.all(OperandRole::Coordinate)))
    if (I < Count)
      Rules.require(!isUndefined(Operand), Rule::ResourceCoordinateMiss,
                    Operand);
    else
      Rules.require(isUndefined(Operand), Rule::ResourceCoordinateTooMany,
                    Operand);
}

static bool isSmallConstant(const Value *V) {
  const auto *Number = dyn_cast<ConstantInt>(V);
  return Number && isInt<4>(Number->getSExtValue());
}

static void checkOffsets(const CallRules &Rules, unsigned Count) {
  const OpCall &Call = Rules.Call;
  bool HasOffset = !isUndefined(Call.offset(0));
  bool IsLiteral = Call.op().has(OpProperty::LiteralOffsets);
  for (auto [I, Operand] : enumerate(Call.all(OperandRole::Offset))) {
    // DXC's validator lets a sample of a cube have a first offset.
    if (I >= Count && (I || !IsLiteral))
      Rules.require(isUndefined(Operand), Rule::ResourceOffsetTooMany, Operand);
    else if (HasOffset &&
             Rules.require(!isUndefined(Operand), Rule::ResourceOffsetMiss,
                           Operand) &&
             IsLiteral && !Rules.S.hasModel(7))
      Rules.require(isSmallConstant(Operand), Rule::TextureOffset, Operand);
  }
}

static void checkSampler(const CallRules &Rules) {
  const OpCall &Call = Rules.Call;
  std::optional<ResourceProperties> P = Rules.S.findResource(Call.sampler());
  if (!P)
    return;
  bool IsSampler = P->Kind == ResourceKind::Sampler;
  if (Call.code() == OpCode::CalculateLOD)
    Rules.require(IsSampler && (!P->IsComparisonSampler || Rules.S.hasModel(8)),
                  Rule::SamplerModeForLOD);
  else
    Rules.require(IsSampler && P->IsComparisonSampler == Call.hasCompared(),
                  Call.hasCompared() ? Rule::SamplerModeForSampleC
                                     : Rule::SamplerModeForSample);
}

static bool canFilter(const CallRules &Rules, ComponentType Type) {
  switch (Type) {
  case ComponentType::F16:
  case ComponentType::F32:
  case ComponentType::SNormF16:
  case ComponentType::UNormF16:
  case ComponentType::SNormF32:
  case ComponentType::UNormF32:
    return true;
  case ComponentType::I16:
  case ComponentType::U16:
  case ComponentType::I32:
  case ComponentType::U32:
    return Rules.S.hasModel(7) && !Rules.Call.hasCompared();
  default:
    return false;
  }
}

/// Samples, gathers, and the level of detail.
static void checkSampling(const CallRules &Rules, const ResourceProperties &P) {
  const OpCall &Call = Rules.Call;
  checkSampler(Rules);
  Rules.require(isView(P) && !P.IsUAV, Rule::ResourceClassForSamplerGather);

  TextureShape Shape = getTextureShape(P.Kind);
  bool HasFilter = Shape.Dimensions && !P.isMultisampled();
  if (Call.code() == OpCode::CalculateLOD) {
    if (Rules.require(HasFilter, Rule::ResourceKindForCalcLOD))
      checkCoordinates(Rules, Shape.Dimensions);
    return;
  }
  if (Call.hasComponent()) {
    Rules.require(HasFilter && (Shape.Dimensions == 2 || Shape.IsCube),
                  Rule::ResourceKindForGather);
  } else {
    Rules.require(canFilter(Rules, P.Element), Rule::SampleCompType);
    if (Call.hasCompared())
      Rules.require(HasFilter && P.Kind != ResourceKind::Texture3D,
                    Rule::ResourceKindForSampleC);
    else
      Rules.require(HasFilter, Rule::ResourceKindForSample);
  }
  if (!HasFilter)
    return;
  checkCoordinates(Rules, Shape.countCoordinates());
  checkOffsets(Rules, Shape.countOffsets());
}

static void checkLoad(const CallRules &Rules, const ResourceProperties &P) {
  const OpCall &Call = Rules.Call;
  Rules.require(isView(P), Rule::ResourceClassForLoad);
  bool HasLevel = !isUndefined(Call.level());
  if (isUAV(P)) {
    Rules.require(all_of(Call.all(OperandRole::Offset), isUndefined),
                  Rule::OffsetOnUAVLoad);
    Rules.require(!HasLevel || P.isMultisampled(), Rule::MipOnUAVLoad);
  }
  Rules.require(HasLevel || !P.isMultisampled(), Rule::SampleIndexForLoad2DMS);
  TextureShape Shape = getTextureShape(P.Kind);
  if (Rules.require(Shape.countOffsets(), Rule::ResourceKindForTextureLoad))
    checkOffsets(Rules, Shape.countOffsets());
}

void dxc::checkTextureOp(const CallRules &Rules, const ResourceProperties &P) {
  const OpCall &Call = Rules.Call;
  if (Call.code() == OpCode::TextureLoad)
    return checkLoad(Rules, P);
  if (Call.code() == OpCode::TextureStore) {
    Rules.require(isUAV(P), Rule::ResourceClassForUAVStore);
    checkStoredValues(Rules, /*IsTyped=*/true);
    TextureShape Shape = getTextureShape(P.Kind);
    Rules.require(Shape.Dimensions && !Shape.IsCube,
                  Rule::ResourceKindForTextureStore);
    return;
  }
  // DXC's validator has no rules for raw gathers and for feedback.
  if (Call.hasSampler() && !Call.op().has(OpTrait::Feedback) &&
      Call.code() != OpCode::TextureGatherRaw)
    checkSampling(Rules, P);
}
