#include "DXIL/OpRequirements.h"

using namespace llvm;
using namespace dxc;

namespace {
enum MemoryType : uint32_t {
  UAVMemory = 1,
  GroupSharedMemory = 2,
  NodeMemory = 12,
  AllMemory = 15,
};
enum BarrierSemantic : uint32_t {
  GroupSync = 1,
  GroupScope = 2,
  DeviceScope = 4,
  ReorderScope = 8,
};
enum BarrierMode : uint32_t {
  SyncGroup = 1,
  FenceUAVsGlobally = 2,
  FenceUAVsInGroup = 4,
  FenceGroupShared = 8,
};
} // namespace

bool Requirements::merge(const Requirements &Other) {
  Requirements Old = *this;
  Flags |= Other.Flags;
  Stages &= Other.Stages;
  Minor = std::max(Minor, Other.Minor);
  return Flags != Old.Flags || Stages != Old.Stages || Minor != Old.Minor;
}

uint32_t dxc::getLegacyBarrierMode(uint32_t MemoryTypes, uint32_t Semantics) {
  if (Semantics & ~(GroupSync | GroupScope | DeviceScope) ||
      (MemoryTypes != AllMemory &&
       MemoryTypes & ~(UAVMemory | GroupSharedMemory)))
    return 0;
  uint32_t Mode = 0;
  if (Semantics & GroupSync)
    Mode |= SyncGroup;
  if (MemoryTypes & UAVMemory && Semantics & (DeviceScope | GroupScope))
    Mode |= Semantics & DeviceScope ? FenceUAVsGlobally : FenceUAVsInGroup;
  if (MemoryTypes & GroupSharedMemory)
    Mode |= FenceGroupShared;
  return Mode;
}

static uint32_t getMemoryTypes(const OpCall &Barrier) {
  return Barrier.constant(OperandRole::MemoryTypes).value_or(0);
}

static uint32_t getSemantics(const OpCall &Barrier) {
  return Barrier.constant(OperandRole::Semantics).value_or(0);
}

/// The memory that a barrier names one by one.
static uint32_t getNamedMemory(const OpCall &Barrier) {
  uint32_t Types = getMemoryTypes(Barrier);
  return Types == AllMemory ? 0 : Types;
}

bool dxc::needsGroup(const OpCall &Barrier) {
  if (std::optional<uint64_t> Mode = Barrier.constant(OperandRole::Operation))
    return *Mode != FenceUAVsGlobally;
  return getNamedMemory(Barrier) & GroupSharedMemory ||
         getSemantics(Barrier) & (GroupSync | GroupScope);
}

static void narrowForBarrier(const OpCall &Call, Requirements &Needs) {
  uint32_t Semantics = getSemantics(Call);
  if (Call.hasMemoryTypes() &&
      !getLegacyBarrierMode(getMemoryTypes(Call), Semantics))
    Needs.Minor = 8;
  if (Semantics & ReorderScope && !Call.hasRecord()) {
    Needs.Minor = 9;
    Needs.Stages &= toStageSet(Stage::Library, Stage::RayGeneration);
  } else if (getNamedMemory(Call) & NodeMemory) {
    Needs.Stages &= toStageSet(Stage::Library, Stage::Node);
  } else if (needsGroup(Call)) {
    Needs.Stages &= toStageSet(Stage::Library, Stage::Compute, Stage::Mesh,
                               Stage::Amplification, Stage::Node);
  }
}

bool dxc::takesDerivatives(const OpInfo &Op) {
  return Op.has(OpTrait::Gradient) && !Op.has(OpTrait::Feedback);
}

Requirements dxc::getOpRequirements(const OpCall &Call,
                                    const ShaderInfo &Info) {
  const OpInfo &Op = Call.op();
  Requirements Needs{0, Op.Stages,
                     Info.Model.isLibrary() ? Op.MinLinkedMinor : Op.MinMinor};
  if (!Info.validatorHas(8) && takesDerivatives(Op))
    Needs.Stages &=
        ~toStageSet(Stage::Compute, Stage::Mesh, Stage::Amplification);
  if (!Info.validatorHas(5))
    return Needs;
  if (Op.has(OpTrait::Barrier))
    narrowForBarrier(Call, Needs);
  if (isAtomic64(Call))
    Needs.Minor = 6;
  if (Info.Validator == VersionTuple(1, 6) &&
      (Op.Code == OpCode::AnnotateHandle ||
       Op.Code == OpCode::CreateHandleFromBinding))
    Needs.Minor = 6;
  return Needs;
}
