#include "DXIL/SystemValues.h"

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

struct Row {
  SystemValueInfo Info;
  /// Where it has its use, and where it is arbitrary.
  uint16_t Special, Plain;
};
} // namespace

// clang-format off
static constexpr Row SystemValues[] = {
  {{Semantic::VertexID, "SV_VertexID", Scalars::Unsigned, 1, ElementUse::SystemValue}, VertexInput},
  {{Semantic::InstanceID, "SV_InstanceID", Scalars::Unsigned, 1, ElementUse::SystemValue}, VertexInput, Varyings},
  {{Semantic::Position, "SV_Position", Scalars::Floats, 4, ElementUse::SystemValue}, Varyings | MeshVertex, Unrasterized},
  {{Semantic::RenderTargetArrayIndex, "SV_RenderTargetArrayIndex", Scalars::Unsigned, 1, ElementUse::SystemValue},
   Varyings | MeshPrimitive, Unrasterized},
  {{Semantic::ViewportArrayIndex, "SV_ViewportArrayIndex", Scalars::Unsigned, 1, ElementUse::SystemValue},
   Varyings | MeshPrimitive, Unrasterized},
  {{Semantic::ClipDistance, "SV_ClipDistance", Scalars::Floats, 0, ElementUse::ClipOrCull}, Varyings | MeshVertex, Unrasterized},
  {{Semantic::CullDistance, "SV_CullDistance", Scalars::Floats, 0, ElementUse::ClipOrCull}, Varyings | MeshVertex, Unrasterized},
  {{Semantic::PrimitiveID, "SV_PrimitiveID", Scalars::Unsigned, 1, ElementUse::Generated}, GeometryOutput | PixelInput},
  {{Semantic::PrimitiveID, "SV_PrimitiveID", Scalars::Unsigned, 1, ElementUse::SystemValue}, MeshPrimitive},
  {{Semantic::PrimitiveID, "SV_PrimitiveID", Scalars::Unsigned, 1, ElementUse::Unpacked}, GeometryInput},
  {{Semantic::SampleIndex, "SV_SampleIndex", Scalars::Unsigned, 1, ElementUse::Unpacked}, PixelInput},
  {{Semantic::IsFrontFace, "SV_IsFrontFace", Scalars::Int32, 1, ElementUse::Generated}, GeometryOutput | PixelInput},
  {{Semantic::Coverage, "SV_Coverage", Scalars::Uint32, 1, ElementUse::Unpacked}, PixelOutput},
  {{Semantic::Target, "SV_Target", Scalars::Any, 0, ElementUse::Target}, PixelOutput},
  {{Semantic::Depth, "SV_Depth", Scalars::Floats, 1, ElementUse::Unpacked}, PixelOutput},
  {{Semantic::DepthLessEqual, "SV_DepthLessEqual", Scalars::Floats, 1, ElementUse::Unpacked}, PixelOutput},
  {{Semantic::DepthGreaterEqual, "SV_DepthGreaterEqual", Scalars::Floats, 1, ElementUse::Unpacked}, PixelOutput},
  {{Semantic::StencilRef, "SV_StencilRef", Scalars::Unsigned, 1, ElementUse::Unpacked}, PixelOutput},
  {{Semantic::TessFactor, "SV_TessFactor", Scalars::Floats, 0, ElementUse::TessFactor}, PatchConstants},
  {{Semantic::InsideTessFactor, "SV_InsideTessFactor", Scalars::Floats, 0, ElementUse::TessFactor}, PatchConstants},
  {{Semantic::Barycentrics, "SV_Barycentrics", Scalars::Floats, 0, ElementUse::Unpacked}, PixelInput},
  {{Semantic::ShadingRate, "SV_ShadingRate", Scalars::Unsigned, 1, ElementUse::SystemValue}, Varyings | MeshPrimitive},
  {{Semantic::CullPrimitive, "SV_CullPrimitive", Scalars::Bools, 1, ElementUse::Unpacked}, MeshPrimitive},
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

const SystemValueInfo *dxc::findSystemValue(Semantic Kind, Stage Of,
                                            SignatureKind In) {
  Place At = getPlace(Of, In);
  for (const Row &V : SystemValues)
    if (V.Info.Kind == Kind && V.Special & At)
      return &V.Info;
  return nullptr;
}

ElementUse dxc::getElementUse(Semantic Kind, Stage Of, SignatureKind In) {
  Place At = getPlace(Of, In);
  if (Kind == Semantic::Arbitrary)
    return At & ~PixelOutput ? ElementUse::Arbitrary : ElementUse::Forbidden;
  if (const SystemValueInfo *Special = findSystemValue(Kind, Of, In))
    return Special->Use;
  bool IsPlain = any_of(SystemValues, [&](const Row &V) {
    return V.Info.Kind == Kind && V.Plain & At;
  });
  return IsPlain ? ElementUse::Arbitrary : ElementUse::Forbidden;
}

bool dxc::canBeInSignature(Semantic Kind) {
  return Kind == Semantic::Arbitrary || any_of(SystemValues, [&](const Row &V) {
           return V.Info.Kind == Kind;
         });
}

void dxc::resolveSemantics(Signatures &All, Stage Of) {
  for (SignatureKind In : {InputSignature, OutputSignature, PatchSignature})
    for (SignatureElement &E : All[In]) {
      if (E.Kind == Semantic::Arbitrary)
        continue;
      if (const SystemValueInfo *V = findSystemValue(E.Kind, Of, In))
        E.Name = V->Name;
      else if (getElementUse(E.Kind, Of, In) == ElementUse::Arbitrary)
        E.Kind = Semantic::Arbitrary;
    }
}
