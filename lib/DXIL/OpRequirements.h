// The stages and the shader model that one call of an op needs.
#ifndef DXC_LIB_DXIL_OPREQUIREMENTS_H
#define DXC_LIB_DXIL_OPREQUIREMENTS_H

#include "DXIL/ShaderInfo.h"

#include "dxc/DXIL/OpCall.h"

namespace dxc {

template <typename... Stages> constexpr uint16_t toStageSet(Stages... Kinds) {
  return ((1U << unsigned(Kinds)) | ...);
}

/// As the validator counts them, which leaves out sampler feedback.
bool takesDerivatives(const OpInfo &Op);

/// Whether \p Barrier waits for, or shares memory with, a thread group.
bool needsGroup(const OpCall &Barrier);

inline bool isAtomic64(const OpCall &Call) {
  return Call.op().has(OpProperty::Atomic) &&
         Call.call().getType()->isIntegerTy(64);
}

struct Requirements {
  static constexpr uint16_t AllStages = UINT16_MAX;

  uint64_t Flags = 0;
  /// A bit for each Stage.
  uint16_t Stages = AllStages;
  /// The first shader model 6.x that will do.
  unsigned Minor = 0;

  /// True if that changed anything.
  bool merge(const Requirements &Other);
};

/// The stages and model for one call of an op, whose operands may narrow what
/// the op table says. In a library, an op counts as what a linker makes of it.
Requirements getOpRequirements(const OpCall &Call, const ShaderInfo &Info);

/// The mode of the barrier op that does what barrierByMemoryType does with
/// these flags; zero if there is none.
uint32_t getLegacyBarrierMode(uint32_t MemoryTypes, uint32_t Semantics);

} // namespace dxc

#endif
