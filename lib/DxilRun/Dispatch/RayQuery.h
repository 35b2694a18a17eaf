// One ray's way through a scene, by the rules of inline ray tracing.
#ifndef DXC_LIB_DXILRUN_DISPATCH_RAYQUERY_H
#define DXC_LIB_DXILRUN_DISPATCH_RAYQUERY_H

#include "DxilRun/Call.h"
#include "DxilRun/Dispatch/Scene.h"

namespace dxc::run {

/// It tries every primitive, in the order of the scene.
class RayQuery {
public:
  using Vector = std::array<double, 3>;

  explicit RayQuery(uint32_t FixedFlags = 0) : FixedFlags(FixedFlags) {}

  /// For RayQuery_TraceRayInline.
  void start(const Call &Op, unsigned Lane, const Scene &Through);
  /// For the other RayQuery_ ops.
  void execute(const Call &Op, unsigned Lane);

private:
  struct Hit {
    uint32_t Instance = 0, Geometry = 0, Primitive = 0;
    double Distance = 0;
    std::array<double, 2> Barycentrics = {};
    bool IsFrontFace = false, IsOpaque = false, IsBox = false;
  };

  bool proceed();
  std::optional<Hit> test(Hit At) const;
  void commit(const Hit &Found);
  void describe(const Call &Op, unsigned Lane, OpCode Asked,
                const Hit &Of) const;

  uint32_t FixedFlags, Flags = 0, Mask = 0;
  const Scene *World = nullptr;
  Vector Origin = {}, Direction = {};
  double MinDistance = 0, MaxDistance = 0;
  /// The primitive to try next.
  Hit Next;
  bool IsOver = true;
  std::optional<Hit> Candidate, Committed;
};

} // namespace dxc::run

#endif
