#include "DXIL/OpRequirements.h"
#include "DxilValidate/Ops/OpRules.h"

using namespace llvm;
using namespace dxc;

static Rule getFinitenessRule(OpCode Code) {
  switch (Code) {
  case OpCode::Log:
    return Rule::NoIndefiniteLog;
  case OpCode::Asin:
    return Rule::NoIndefiniteAsin;
  case OpCode::Acos:
    return Rule::NoIndefiniteAcos;
  default:
    return Rule::NoIndefiniteDsxy;
  }
}

static void checkFloat(const CallRules &Rules, const Use &Operand,
                       OperandRange Range) {
  const auto *Number = dyn_cast<ConstantFP>(skipGuards(Operand));
  if (!Number || Number->getType()->isVectorTy())
    return;
  if (Range == OperandRange::Finite) {
    Rules.require(!Number->isInfinity(), getFinitenessRule(Rules.Call.code()));
    return;
  }
  float Bias = Number->getValue().convertToFloat();
  Rules.require(!(Bias < -16.0F || Bias > 15.99F), Rule::ImmBiasForSampleB);
}

/// DXC's validator checks only some of the constants that the op table asks
/// for. The others have rules of their own, or get a warning.
static void checkConstant(const CallRules &Rules, const Use &Operand,
                          const OpOperand &Known) {
  const OpCall &Call = Rules.Call;
  bool IsEnforced = Call.hasHitObject();
  if (Known.MustBeConstant && (!isa<Constant>(Operand) || isUndefined(Operand)))
    Rules.require(false,
                  IsEnforced ? Rule::OpConst : Rule::OperandSpecification,
                  Operand);
  if (Known.Range == OperandRange::Enumeration)
    Rules.requireBelow(Operand, Known.Max + 1,
                       IsEnforced ? Rule::OperandRange
                                  : Rule::OperandSpecification);
}

static void checkByTable(const CallRules &Rules) {
  const OpCall &Call = Rules.Call;
  for (auto [Known, Operand] : zip(Call.op().operands(), Call.operands())) {
    if (Known.Role == OperandRole::HitObject)
      Rules.require(!isUndefined(Operand), Rule::UndefHitObject, Operand);
    else if (Known.Need == OperandNeed::Defined ||
             Operand->getType()->isPointerTy())
      Rules.require(!isUndefined(Operand),
                    Known.Role == OperandRole::Stored
                        ? Rule::UndefinedValueForUAVStore
                        : Rule::NoReadingUninitialized,
                    Operand);

    if (Known.Range == OperandRange::Finite ||
        Known.Range == OperandRange::MipBias)
      checkFloat(Rules, Operand, Known.Range);
    else
      checkConstant(Rules, Operand, Known);
  }
}

static bool mayHaveGroup(Stage Kind) {
  return is_contained({Stage::Compute, Stage::Mesh, Stage::Amplification,
                       Stage::Node, Stage::Library},
                      Kind);
}

static void checkLegacyBarrier(const CallRules &Rules, Stage Kind) {
  enum Fence : uint64_t { DeviceUAVs = 2, GroupUAVs = 4, GroupShared = 8 };
  std::optional<uint64_t> Mode =
      Rules.requireConstant(Rules.Call.use(OperandRole::Operation));
  if (!Mode)
    return;
  if (!mayHaveGroup(Kind)) {
    Rules.require(!needsGroup(Rules.Call), Rule::BarrierModeForNonCS);
    return;
  }
  Rules.require(!(*Mode & DeviceUAVs && *Mode & GroupUAVs),
                Rule::BarrierModeUselessUGroup);
  Rules.require(*Mode & (DeviceUAVs | GroupUAVs | GroupShared),
                Rule::BarrierModeNoMemory);
}

static void checkBarrier(const CallRules &Rules, Stage Kind) {
  constexpr uint64_t NodeMemory = 12, AllMemory = 15;
  // The flag that shader model 6.9 adds is for reordering.
  uint64_t AllSemantics = Rules.S.hasModel(9) ? 15 : 7;
  const OpCall &Call = Rules.Call;
  for (auto [Role, All] : {std::pair(OperandRole::MemoryTypes, AllMemory),
                           std::pair(OperandRole::Semantics, AllSemantics)})
    for (const Use &Flags : Call.all(Role))
      if (Rules.requireConstant(Flags, Rule::BarrierNonConstantFlagArgument))
        Rules.requireBelow(Flags, All + 1, Rule::BarrierFlagInvalid);

  uint64_t Memory = Call.constant(OperandRole::MemoryTypes).value_or(0);
  if (Memory != AllMemory && Memory & NodeMemory)
    Rules.require(Kind == Stage::Node || Kind == Stage::Library,
                  Rule::BarrierRequiresNode);
  Rules.require(mayHaveGroup(Kind) || !needsGroup(Call),
                Rule::BarrierModeForNonCS);
}

static void checkQueryFlags(const CallRules &Rules) {
  constexpr uint64_t ForceTwoStates = 0x400, AllowMicromaps = 1;
  const OpCall &Call = Rules.Call;
  if (!Call.hasQueryFlags()) {
    Rules.require(isa<Constant>(skipGuards(Call.rayFlags())),
                  Rule::AllocateRayQueryFlagsAreConst);
    return;
  }
  std::optional<uint64_t> Ray = Call.constant(OperandRole::RayFlags);
  std::optional<uint64_t> Query = Call.constant(OperandRole::QueryFlags);
  if (Rules.require(Ray && Query, Rule::AllocateRayQuery2FlagsAreConst))
    Rules.require(!(*Ray & ForceTwoStates) || *Query & AllowMicromaps,
                  Rule::OpacityMicromapFlags);
}

static void checkThreadId(const CallRules &Rules) {
  const EntryPoint *Entry = Rules.S.findEntry(*Rules.Call.call().getFunction());
  if (!Entry || Entry->Kind != Stage::Node)
    return;
  OpCode Code = Rules.Call.code();
  bool NeedsGrid = Code == OpCode::ThreadId || Code == OpCode::GroupId;
  NodeLaunch Launch = Entry->Properties.Node.Launch;
  Rules.require(Launch == NodeLaunch::Broadcasting ||
                    (Launch == NodeLaunch::Coalescing && !NeedsGrid),
                Rule::SVConflictingLaunchMode);
}

static void checkByOpcode(const CallRules &Rules) {
  const OpCall &Call = Rules.Call;
  switch (Call.code()) {
  case OpCode::IsNaN:
  case OpCode::IsInf:
  case OpCode::IsFinite:
  case OpCode::IsNormal:
    Rules.require(Rules.S.hasModel(9) ||
                      !Call.input()->getType()->getScalarType()->isHalfTy(),
                  Rule::IsSpecialFloat);
    return;
  case OpCode::ThreadId:
  case OpCode::GroupId:
  case OpCode::ThreadIdInGroup:
  case OpCode::FlattenedThreadIdInGroup:
    return checkThreadId(Rules);
  case OpCode::AllocateRayQuery:
  case OpCode::AllocateRayQuery2:
    return checkQueryFlags(Rules);
  case OpCode::MaybeReorderThread: {
    bool UsesHint = Call.constant(OperandRole::Count).value_or(0);
    Rules.require(!isUndefined(Call.count()) &&
                      !(UsesHint && isUndefined(Call.input())),
                  Rule::UndefCoherenceHint);
    return;
  }
  case OpCode::HitObject_LoadLocalRootTableConstant:
    Rules.require(Call.constant(OperandRole::Start).value_or(0) % 4 == 0,
                  Rule::ParamMultiple, Call.use(OperandRole::Start));
    return;
  default:
    return;
  }
}

void dxc::checkOperands(Subject &S, const OpCall &Call) {
  CallRules Rules{S, Call};
  const OpInfo &Op = Call.op();
  if (!Op.has(OpTrait::LinAlg))
    checkByTable(Rules);
  checkByOpcode(Rules);

  if (Op.has(OpTrait::Barrier)) {
    Stage Kind = S.getStage(*Call.call().getFunction());
    Call.hasSemantics() ? checkBarrier(Rules, Kind)
                        : checkLegacyBarrier(Rules, Kind);
  }
  if (S.hasModel(6))
    return;
  S.Found.require(!isAtomic64(Call), Rule::OpcodeInInvalidFunction, Call.call(),
                  "64-bit atomics need shader model 6.6");
  bool IsLikeCompute = !S.isLibrary() && mayHaveGroup(S.Info.Model.Kind);
  S.Found.require(!IsLikeCompute || !takesDerivatives(Op),
                  Rule::OpcodeInInvalidFunction, Call.call(),
                  "{0} needs shader model 6.6 in this stage", Op.Name);
}
