#include "DxilRun/Dispatch/RayQuery.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

using Vector = RayQuery::Vector;

namespace {
/// HLSL's RAY_FLAG_*.
enum RayFlag : uint16_t {
  ForceOpaque = 0x1,
  ForceNonOpaque = 0x2,
  EndAtFirstHit = 0x4,
  CullBackFaces = 0x10,
  CullFrontFaces = 0x20,
  CullOpaque = 0x40,
  CullNonOpaque = 0x80,
  SkipTriangles = 0x100,
  SkipBoxes = 0x200,
};
} // namespace

static Vector subtract(const double *A, const double *B) {
  return {A[0] - B[0], A[1] - B[1], A[2] - B[2]};
}

static Vector cross(const Vector &A, const Vector &B) {
  return {A[1] * B[2] - A[2] * B[1], A[2] * B[0] - A[0] * B[2],
          A[0] * B[1] - A[1] * B[0]};
}

static double dot(const Vector &A, const Vector &B) {
  return A[0] * B[0] + A[1] * B[1] + A[2] * B[2];
}

/// \p W is 1 for a point and 0 for a direction.
static Vector mapBy(const Scene::Transform &M, const Vector &V, double W) {
  Vector Result;
  for (size_t Row = 0; Row != 3; ++Row)
    Result[Row] = dot({M[Row * 4], M[Row * 4 + 1], M[Row * 4 + 2]}, V) +
                  M[Row * 4 + 3] * W;
  return Result;
}

void RayQuery::start(const Call &Op, unsigned Lane, const Scene &Through) {
  *this = RayQuery(FixedFlags);
  World = &Through;
  Flags = FixedFlags | Op.operand(OperandRole::RayFlags).bits(Lane);
  Mask = Op.operand(OperandRole::InstanceMask).bits(Lane) & 0xFF;
  for (unsigned I = 0; I != 3; ++I) {
    Origin[I] = Op.operand(OperandRole::Origin, I).real(Lane);
    Direction[I] = Op.operand(OperandRole::Direction, I).real(Lane);
  }
  MinDistance = Op.operand(OperandRole::MinDistance).real(Lane);
  MaxDistance = Op.operand(OperandRole::MaxDistance).real(Lane);
  IsOver = false;
}

/// Nothing if the ray misses the primitive \p At, or its flags cull it.
std::optional<RayQuery::Hit> RayQuery::test(Hit At) const {
  const Scene::Instance &Instance = World->Instances[At.Instance];
  const Scene::Geometry &Geometry = Instance.Geometries[At.Geometry];
  At.IsBox = Geometry.HasBoxes;
  At.IsOpaque = Geometry.IsOpaque;
  if (Instance.Flags &
      (Scene::Instance::ForceOpaque | Scene::Instance::ForceNonOpaque))
    At.IsOpaque = Instance.Flags & Scene::Instance::ForceOpaque;
  if (Flags & (ForceOpaque | ForceNonOpaque))
    At.IsOpaque = Flags & ForceOpaque;
  if (!(Mask & Instance.Mask) ||
      Flags & (At.IsOpaque ? CullOpaque : CullNonOpaque) ||
      Flags & (At.IsBox ? SkipBoxes : SkipTriangles))
    return std::nullopt;

  Vector From = mapBy(Instance.ToObject, Origin, 1);
  Vector Along = mapBy(Instance.ToObject, Direction, 0);
  const double *Corners =
      &Geometry.Numbers[At.Primitive * Geometry.getStride()];
  if (At.IsBox) {
    double Enters = MinDistance, Leaves = MaxDistance;
    for (unsigned I = 0; I != 3; ++I) {
      double Low = (Corners[I] - From[I]) / Along[I];
      double High = (Corners[I + 3] - From[I]) / Along[I];
      if (std::signbit(Along[I]))
        std::swap(Low, High);
      Enters = std::fmax(Enters, Low);
      Leaves = std::fmin(Leaves, High);
    }
    return Enters <= Leaves ? std::optional(At) : std::nullopt;
  }

  // Cramer's rule for From + Distance Along = Corner + U First + V Second.
  Vector First = subtract(Corners + 3, Corners);
  Vector Second = subtract(Corners + 6, Corners);
  Vector Start = subtract(From.data(), Corners), Normal = cross(First, Second);
  double Facing = -dot(Along, Normal);
  double U = dot(Second, cross(Start, Along)) / Facing;
  double V = dot(First, cross(Along, Start)) / Facing;
  At.Distance = dot(Start, Normal) / Facing;
  At.Barycentrics = {U, V};
  At.IsFrontFace =
      (Facing > 0) !=
      bool(Instance.Flags & Scene::Instance::FrontIsCounterclockwise);
  bool IsCulled = !(Instance.Flags & Scene::Instance::NoCulling) &&
                  Flags & (At.IsFrontFace ? CullFrontFaces : CullBackFaces);
  bool IsHit = U >= 0 && V >= 0 && U + V <= 1 && At.Distance > MinDistance &&
               At.Distance < MaxDistance;
  return IsHit && !IsCulled ? std::optional(At) : std::nullopt;
}

void RayQuery::commit(const Hit &Found) {
  Committed = Found;
  MaxDistance = Found.Distance;
  IsOver |= bool(Flags & EndAtFirstHit);
}

/// Goes on to the next hit that the shader must judge.
bool RayQuery::proceed() {
  Candidate.reset();
  while (!IsOver && Next.Instance != World->Instances.size()) {
    const auto &Geometries = World->Instances[Next.Instance].Geometries;
    if (Next.Geometry == Geometries.size()) {
      Next = {Next.Instance + 1};
      continue;
    }
    const Scene::Geometry &Geometry = Geometries[Next.Geometry];
    if (Next.Primitive == Geometry.Numbers.size() / Geometry.getStride()) {
      Next = {Next.Instance, Next.Geometry + 1};
      continue;
    }
    std::optional<Hit> Found = test(Next);
    ++Next.Primitive;
    if (Found && (Found->IsBox || !Found->IsOpaque)) {
      Candidate = Found;
      return true;
    }
    if (Found)
      commit(*Found);
  }
  return false;
}

/// The ops that ask the same of the candidate and of the committed hit.
#define BOTH(Name)                                                             \
  {OpCode::RayQuery_Candidate##Name, OpCode::RayQuery_Committed##Name}
static constexpr std::pair<OpCode, OpCode> HitOps[] = {
    BOTH(ObjectToWorld3x4),
    BOTH(WorldToObject3x4),
    BOTH(TriangleFrontFace),
    BOTH(TriangleBarycentrics),
    BOTH(InstanceIndex),
    BOTH(InstanceID),
    BOTH(GeometryIndex),
    BOTH(PrimitiveIndex),
    BOTH(ObjectRayOrigin),
    BOTH(ObjectRayDirection),
    BOTH(InstanceContributionToHitGroupIndex),
    BOTH(ClusterID),
    BOTH(TriangleObjectPosition)};
#undef BOTH

static unsigned getIndex(const Call &Op, unsigned Lane, OperandRole Role,
                         unsigned Count) {
  return Op.operand(Role).bits(Lane) % Count;
}

/// \p Asked is an op on the candidate.
void RayQuery::describe(const Call &Op, unsigned Lane, OpCode Asked,
                        const Hit &Of) const {
  constexpr uint32_t NoCluster = UINT32_MAX;
  const Scene::Instance &Instance = World->Instances[Of.Instance];
  Values Result = Op.result();
  auto Component = [&](unsigned Count) {
    return getIndex(Op, Lane, OperandRole::Component, Count);
  };
  auto Element = [&](const Scene::Transform &M) {
    return M[getIndex(Op, Lane, OperandRole::Row, 3) * 4 +
             getIndex(Op, Lane, OperandRole::Column, 4)];
  };
  switch (Asked) {
  case OpCode::RayQuery_CandidateType:
    return Result.set(Lane, {Of.IsBox});
  case OpCode::RayQuery_CandidateProceduralPrimitiveNonOpaque:
    return Result.set(Lane, {!Of.IsOpaque});
  case OpCode::RayQuery_CandidateTriangleRayT:
    return Result.setReal(Lane, Of.Distance);
  case OpCode::RayQuery_CandidateObjectToWorld3x4:
    return Result.setReal(Lane, Element(Instance.ToWorld));
  case OpCode::RayQuery_CandidateWorldToObject3x4:
    return Result.setReal(Lane, Element(Instance.ToObject));
  case OpCode::RayQuery_CandidateTriangleFrontFace:
    return Result.set(Lane, {Of.IsFrontFace});
  case OpCode::RayQuery_CandidateTriangleBarycentrics:
    return Result.setReal(Lane, Of.Barycentrics[Component(2)]);
  case OpCode::RayQuery_CandidateInstanceIndex:
    return Result.set(Lane, {Of.Instance});
  case OpCode::RayQuery_CandidateInstanceID:
    return Result.set(Lane, {Instance.Id});
  case OpCode::RayQuery_CandidateGeometryIndex:
    return Result.set(Lane, {Of.Geometry});
  case OpCode::RayQuery_CandidatePrimitiveIndex:
    return Result.set(Lane, {Of.Primitive});
  case OpCode::RayQuery_CandidateObjectRayOrigin:
    return Result.setReal(Lane,
                          mapBy(Instance.ToObject, Origin, 1)[Component(3)]);
  case OpCode::RayQuery_CandidateObjectRayDirection:
    return Result.setReal(Lane,
                          mapBy(Instance.ToObject, Direction, 0)[Component(3)]);
  case OpCode::RayQuery_CandidateInstanceContributionToHitGroupIndex:
    return Result.set(Lane, {Instance.Contribution});
  case OpCode::RayQuery_CandidateClusterID:
    return Result.set(Lane, {NoCluster});
  case OpCode::RayQuery_CandidateTriangleObjectPosition:
    for (unsigned I = 0; !Of.IsBox && I != Scene::TriangleNumbers; ++I)
      Result.setReal(Lane,
                     Instance.Geometries[Of.Geometry]
                         .Numbers[Of.Primitive * Scene::TriangleNumbers + I],
                     I);
    return;
  default:
    llvm_unreachable("not an op on the candidate");
  }
}

void RayQuery::execute(const Call &Op, unsigned Lane) {
  enum { Nothing, Triangle, Box };
  Values Result = Op.result();
  OpCode Code = Op.op().Code;
  switch (Code) {
  case OpCode::RayQuery_Proceed:
    return Result.set(Lane, {proceed()});
  case OpCode::RayQuery_Abort:
    IsOver = true;
    return;
  case OpCode::RayQuery_CommitNonOpaqueTriangleHit:
  case OpCode::RayQuery_CommitProceduralPrimitiveHit:
    if (Candidate && Op.count(OperandRole::Distance))
      Candidate->Distance = Op.operand(OperandRole::Distance).real(Lane);
    if (Candidate)
      commit(*Candidate);
    return;
  case OpCode::RayQuery_CommittedStatus:
    return Result.set(Lane, {uint64_t(!Committed         ? Nothing
                                      : Committed->IsBox ? Box
                                                         : Triangle)});
  case OpCode::RayQuery_RayFlags:
    return Result.set(Lane, {Flags});
  case OpCode::RayQuery_WorldRayOrigin:
    return Result.setReal(
        Lane, Origin[getIndex(Op, Lane, OperandRole::Component, 3)]);
  case OpCode::RayQuery_WorldRayDirection:
    return Result.setReal(
        Lane, Direction[getIndex(Op, Lane, OperandRole::Component, 3)]);
  case OpCode::RayQuery_RayTMin:
    return Result.setReal(Lane, MinDistance);
  case OpCode::RayQuery_CommittedRayT:
    return Result.setReal(Lane, MaxDistance);
  default:
    break;
  }
  // Of a hit that there is not, all is undefined.
  const auto *Twin =
      find_if(HitOps, [&](auto Known) { return Known.second == Code; });
  bool IsOfCommitted = Twin != std::end(HitOps);
  if (const std::optional<Hit> &Of = IsOfCommitted ? Committed : Candidate)
    describe(Op, Lane, IsOfCommitted ? Twin->first : Code, *Of);
}
