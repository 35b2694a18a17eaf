// What each system value is, where it may be, and what type it has.
#include "DxilValidate/Metadata/Elements.h"

using namespace llvm;
using namespace dxc;

namespace {
/// The signatures that there are, as bits.
enum Place : uint16_t {
  Nowhere = 0,
  VertexInput = 1 << 0,
  /// The vertices that stages hand on, unless they are named below.
  Between = 1 << 1,
  GeometryInput = 1 << 2,
  GeometryOutput = 1 << 3,
  PixelInput = 1 << 4,
  PixelOutput = 1 << 5,
  PatchConstants = 1 << 6,
  MeshVertex = 1 << 7,
  MeshPrimitive = 1 << 8,

  Varyings = Between | GeometryInput | GeometryOutput | PixelInput,
  /// Where the values that steer the rasterizer are plain data.
  Unrasterized = VertexInput | PatchConstants,
};

enum class Scalars : uint8_t { Any, Floats, Unsigned, Uint32, Int32, Bools };

struct SystemValue {
  Semantic Kind;
  StringLiteral Name;
  Scalars Type;
  /// Zero for any number.
  uint8_t Columns;
  ElementUse Use;
  /// Where it has that use, and where it is arbitrary.
  uint16_t Special, Plain;
};
} // namespace

// clang-format off
static constexpr SystemValue SystemValues[] = {
  {Semantic::VertexID, "SV_VertexID", Scalars::Unsigned, 1, ElementUse::SystemValue, VertexInput},
  {Semantic::InstanceID, "SV_InstanceID", Scalars::Unsigned, 1, ElementUse::SystemValue, VertexInput, Varyings},
  {Semantic::Position, "SV_Position", Scalars::Floats, 4, ElementUse::SystemValue, Varyings | MeshVertex, Unrasterized},
  {Semantic::RenderTargetArrayIndex, "SV_RenderTargetArrayIndex", Scalars::Unsigned, 1, ElementUse::SystemValue,
   Varyings | MeshPrimitive, Unrasterized},
  {Semantic::ViewportArrayIndex, "SV_ViewportArrayIndex", Scalars::Unsigned, 1, ElementUse::SystemValue,
   Varyings | MeshPrimitive, Unrasterized},
  {Semantic::ClipDistance, "SV_ClipDistance", Scalars::Floats, 0, ElementUse::ClipOrCull, Varyings | MeshVertex, Unrasterized},
  {Semantic::CullDistance, "SV_CullDistance", Scalars::Floats, 0, ElementUse::ClipOrCull, Varyings | MeshVertex, Unrasterized},
  {Semantic::PrimitiveID, "SV_PrimitiveID", Scalars::Unsigned, 1, ElementUse::Generated, GeometryOutput | PixelInput},
  {Semantic::PrimitiveID, "SV_PrimitiveID", Scalars::Unsigned, 1, ElementUse::SystemValue, MeshPrimitive},
  {Semantic::PrimitiveID, "SV_PrimitiveID", Scalars::Unsigned, 1, ElementUse::Unpacked, GeometryInput},
  {Semantic::SampleIndex, "SV_SampleIndex", Scalars::Unsigned, 1, ElementUse::Unpacked, PixelInput},
  {Semantic::IsFrontFace, "SV_IsFrontFace", Scalars::Int32, 1, ElementUse::Generated, GeometryOutput | PixelInput},
  {Semantic::Coverage, "SV_Coverage", Scalars::Uint32, 1, ElementUse::Unpacked, PixelOutput},
  {Semantic::Target, "SV_Target", Scalars::Any, 0, ElementUse::Target, PixelOutput},
  {Semantic::Depth, "SV_Depth", Scalars::Floats, 1, ElementUse::Unpacked, PixelOutput},
  {Semantic::DepthLessEqual, "SV_DepthLessEqual", Scalars::Floats, 1, ElementUse::Unpacked, PixelOutput},
  {Semantic::DepthGreaterEqual, "SV_DepthGreaterEqual", Scalars::Floats, 1, ElementUse::Unpacked, PixelOutput},
  {Semantic::StencilRef, "SV_StencilRef", Scalars::Unsigned, 1, ElementUse::Unpacked, PixelOutput},
  {Semantic::TessFactor, "SV_TessFactor", Scalars::Floats, 0, ElementUse::TessFactor, PatchConstants},
  {Semantic::InsideTessFactor, "SV_InsideTessFactor", Scalars::Floats, 0, ElementUse::TessFactor, PatchConstants},
  {Semantic::Barycentrics, "SV_Barycentrics", Scalars::Floats, 0, ElementUse::Unpacked, PixelInput},
  {Semantic::ShadingRate, "SV_ShadingRate", Scalars::Unsigned, 1, ElementUse::SystemValue, Varyings | MeshPrimitive},
  {Semantic::CullPrimitive, "SV_CullPrimitive", Scalars::Bools, 1, ElementUse::Unpacked, MeshPrimitive},
};
// clang-format on

static Place getPlace(Stage Of, SignatureKind In) {
  auto Choose = [In](Place Input, Place Output, Place Patch = Nowhere) {
    return std::array{Input, Output, Patch}[In];
  };
  switch (Of) {
  case Stage::Vertex:
    return Choose(VertexInput, Between);
  case Stage::Hull:
  case Stage::Domain:
    return Choose(Between, Between, PatchConstants);
  case Stage::Geometry:
    return Choose(GeometryInput, GeometryOutput);
  case Stage::Pixel:
    return Choose(PixelInput, PixelOutput);
  case Stage::Mesh:
    return Choose(Nowhere, MeshVertex, MeshPrimitive);
  default:
    return Nowhere;
  }
}

/// Null where \p Kind is arbitrary or forbidden.
static const SystemValue *findSystemValue(Semantic Kind, Place At) {
  const auto *Row = find_if(SystemValues, [&](const SystemValue &V) {
    return V.Kind == Kind && V.Special & At;
  });
  return Row == std::end(SystemValues) ? nullptr : Row;
}

ElementUse dxc::getElementUse(Semantic Kind, Stage Of, SignatureKind In) {
  Place At = getPlace(Of, In);
  if (Kind == Semantic::Arbitrary)
    return At & ~PixelOutput ? ElementUse::Arbitrary : ElementUse::Forbidden;
  if (const SystemValue *Special = findSystemValue(Kind, At))
    return Special->Use;
  bool IsPlain = any_of(SystemValues, [&](const SystemValue &V) {
    return V.Kind == Kind && V.Plain & At;
  });
  return IsPlain ? ElementUse::Arbitrary : ElementUse::Forbidden;
}

Semantic dxc::getEffectiveSemantic(Semantic Kind, Stage Of, SignatureKind In) {
  ElementUse Use = getElementUse(Kind, Of, In);
  if (Use == ElementUse::Forbidden)
    return Semantic::Invalid;
  return Use == ElementUse::Arbitrary ? Semantic::Arbitrary : Kind;
}

static bool isInteger(ComponentType T) {
  return T >= ComponentType::I1 && T <= ComponentType::U64;
}

static bool isFloat(ComponentType T) {
  return T >= ComponentType::F16 && T <= ComponentType::UNormF64;
}

static bool hasType(const SignatureElement &E, const SystemValue &V) {
  if (getComponentInfo(E.Type).Bits > 32 ||
      (V.Columns && E.Columns != V.Columns))
    return false;
  switch (V.Type) {
  case Scalars::Any:
    return true;
  case Scalars::Floats:
    return isFloat(E.Type);
  case Scalars::Unsigned:
    return E.Type == ComponentType::U32 || E.Type == ComponentType::U16;
  case Scalars::Uint32:
    return E.Type == ComponentType::U32;
  case Scalars::Int32:
    return E.Type == ComponentType::U32 || E.Type == ComponentType::I32;
  case Scalars::Bools:
    return E.Type == ComponentType::I1;
  }
  llvm_unreachable("unknown kind of scalar");
}

static void checkSystemValue(const ElementRules &Rules,
                             const SignatureElement &E, const SystemValue &V) {
  constexpr uint64_t Targets = 8;
  Rules.require(E.Name.equals_insensitive(V.Name), Rule::SemaKindMatchesName);
  Rules.require(hasType(E, V), Rule::SemanticCompType);
  if (V.Use == ElementUse::Target) {
    for (auto [Row, Index] : enumerate(E.Indices))
      Rules.require(Index == E.StartRow + Row, Rule::PSTargetIndexMatchesRow);
    Rules.require(E.StartColumn == 0, Rule::PSTargetCol0);
    Rules.require(E.StartRow + uint64_t(E.Rows) <= Targets,
                  Rule::SemanticIndexMax);
    Rules.require(E.Rows <= 1, Rule::NoPSOutputIdx);
    return;
  }
  if (V.Use == ElementUse::ClipOrCull)
    return;

  bool IsBarycentrics = V.Kind == Semantic::Barycentrics;
  Rules.require(E.Indices.front() <= IsBarycentrics, Rule::SemanticIndexMax);
  Rules.require(E.Rows <= 1 || V.Use == ElementUse::TessFactor,
                Rule::SystemValueRows);
  if (IsBarycentrics) {
    Rules.require(isInterpolated(E.Mode), Rule::BarycentricsInterpolation);
    Rules.require(E.Columns == 3, Rule::BarycentricsFloat3);
  }
}

void dxc::checkElement(Subject &S, const EntryPoint &Entry, SignatureKind In,
                       const SignatureElement &E) {
  ElementRules Rules{S.Found, Entry, In, E};
  Rules.require(!E.Name.empty() && E.Name.size() <= 64, Rule::SemanticLen);
  Rules.require(isInteger(E.Type) || isFloat(E.Type), Rule::SignatureCompType);
  Rules.require(E.Mode != Interpolation::Invalid, Rule::InterpModeValid);
  Rules.require(!isInteger(E.Type) || !isInterpolated(E.Mode),
                Rule::IntegerInterpMode);
  Rules.require(E.Rows && E.Columns, Rule::SignatureOutOfRange);

  ElementUse Use = getElementUse(E.Kind, Entry.Kind, In);
  if (Use == ElementUse::Forbidden) {
    Rules.require(false, Rule::SemanticForStage);
    bool IsEverHeld = E.Kind == Semantic::Arbitrary ||
                      findSystemValue(E.Kind, Place(~Nowhere));
    Rules.require(IsEverHeld, Rule::SemaKindValid);
  } else if (Use == ElementUse::Unpacked) {
    Rules.require(!E.isAllocated(), Rule::SemanticShouldNotBeAllocated);
  } else {
    Rules.require(E.isAllocated(), Rule::SemanticShouldBeAllocated);
  }
  if (const SystemValue *V = findSystemValue(E.Kind, getPlace(Entry.Kind, In)))
    checkSystemValue(Rules, E, *V);
}
