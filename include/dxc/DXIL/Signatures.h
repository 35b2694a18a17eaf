// The signatures of an entry point, and the ops that read and write them.
#ifndef DXC_DXIL_SIGNATURES_H
#define DXC_DXIL_SIGNATURES_H

#include "dxc/DXIL/ComponentType.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/IR/Instruction.h"

#include <array>

namespace dxc {

enum class Semantic : uint8_t {
  Arbitrary,
  VertexID,
  InstanceID,
  Position,
  RenderTargetArrayIndex,
  ViewportArrayIndex,
  ClipDistance,
  CullDistance,
  OutputControlPointID,
  DomainLocation,
  PrimitiveID,
  GSInstanceID,
  SampleIndex,
  IsFrontFace,
  Coverage,
  InnerCoverage,
  Target,
  Depth,
  DepthLessEqual,
  DepthGreaterEqual,
  StencilRef,
  DispatchThreadID,
  GroupID,
  GroupIndex,
  GroupThreadID,
  TessFactor,
  InsideTessFactor,
  ViewID,
  Barycentrics,
  ShadingRate,
  CullPrimitive,
  StartVertexLocation,
  StartInstanceLocation,
  Invalid,
};

enum class Interpolation : uint8_t {
  Undefined,
  Constant,
  Linear,
  Centroid,
  NoPerspective,
  NoPerspectiveCentroid,
  Sample,
  NoPerspectiveSample,
  Invalid,
};

constexpr unsigned MaxSignatureRows = 32;
constexpr unsigned MaxStreams = 4;

/// Ops name an element by its position in the signature.
struct SignatureElement {
  llvm::StringRef Name;
  ComponentType Type = ComponentType::Invalid;
  Semantic Kind = Semantic::Arbitrary;
  /// One for each row.
  llvm::SmallVector<uint32_t, 4> Indices;
  Interpolation Mode = Interpolation::Undefined;
  uint32_t Rows = 0;
  uint32_t Columns = 0;
  /// -1 for an element that has no register.
  int32_t StartRow = -1;
  int32_t StartColumn = -1;
  uint32_t Stream = 0;
  /// A bit for each of the element's own columns.
  uint32_t DynamicMask = 0;
  uint32_t UsedMask = 0;
  /// Written again with Type and the masks, which are all that can be changed.
  llvm::MDNode *Node = nullptr;

  bool isAllocated() const { return StartRow >= 0 && StartColumn >= 0; }
};

struct Signature : llvm::SmallVector<SignatureElement, 0> {
  bool has(Semantic Kind) const;
  bool hasDepth() const;
  bool runsPerSample() const;
  unsigned countRows(unsigned Stream = 0) const;
};

/// Patch is for patch constants, or a mesh shader's primitives.
enum SignatureKind : uint8_t {
  InputSignature,
  OutputSignature,
  PatchSignature
};
using Signatures = std::array<Signature, 3>;

/// A load or store of one component of a signature element.
struct SignatureAccess {
  OpCode Op;
  SignatureKind Kind;
  uint32_t Element;
  /// Not set if the row is chosen at run time.
  std::optional<uint32_t> Row;
  uint32_t Column;
  /// Null for a load.
  llvm::Value *Stored;
};

/// Not set for another instruction, or one that names no component of \p All.
/// loadOutputControlPoint reads the outputs of a hull shader, and the inputs of
/// any other stage \p Of.
std::optional<SignatureAccess>
getSignatureAccess(const llvm::Instruction &I, const Signatures &All, Stage Of);

} // namespace dxc

#endif
