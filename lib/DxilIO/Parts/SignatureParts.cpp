#include "DxilIO/Parts/SignatureParts.h"

#include "DXIL/ShaderFlags.h"
#include "DxilContainer/ByteWriter.h"

using namespace llvm;
using namespace dxc;

SignatureFormat dxc::getSignatureFormat(ComponentType Type,
                                        const ShaderInfo &Info) {
  switch (Type) {
  case ComponentType::I1:
    return Info.validatorHas(5) ? SignatureFormat{1, "uint"}
                                : SignatureFormat();
  case ComponentType::U32:
    return {1, "uint"};
  case ComponentType::I32:
    return {2, "int"};
  case ComponentType::F32:
    return {3, "float"};
  case ComponentType::U16:
    return {4, "uint16", 5};
  case ComponentType::I16:
    return {5, "int16", 4};
  case ComponentType::F16:
    return {6, "fp16", 1};
  case ComponentType::U64:
    return {7, "uint64"};
  case ComponentType::I64:
    return {8, "int64"};
  case ComponentType::F64:
    return {9, "double"};
  default:
    return {};
  }
}

static SystemValue getSystemValue(Semantic Kind, TessellatorDomain Domain,
                                  bool IsFirstRow) {
  using S = Semantic;
  static constexpr std::pair<Semantic, SystemValue> Values[] = {
      {S::Position, {1, "POS"}},
      {S::ClipDistance, {2, "CLIPDST"}},
      {S::CullDistance, {3, "CULLDST"}},
      {S::RenderTargetArrayIndex, {4, "RTINDEX"}},
      {S::ViewportArrayIndex, {5, "VPINDEX"}},
      {S::VertexID, {6, "VERTID"}},
      {S::PrimitiveID, {7, "PRIMID"}},
      {S::InstanceID, {8, "INSTID"}},
      {S::IsFrontFace, {9, "FFACE"}},
      {S::SampleIndex, {10, "SAMPLE"}},
      {S::Barycentrics, {23, "BARYCEN"}},
      {S::ShadingRate, {24, "SHDINGRATE"}},
      {S::CullPrimitive, {25, "CULLPRIM"}},
      {S::Target, {64, "TARGET"}},
      {S::Depth, {65, "DEPTH"}},
      {S::Coverage, {66, "COVERAGE"}},
      {S::DepthGreaterEqual, {67, "DEPTHGE"}},
      {S::DepthLessEqual, {68, "DEPTHLE"}},
      {S::StencilRef, {69, "STENCILREF"}},
      {S::InnerCoverage, {70, "INNERCOV"}}};
  for (const auto &[Known, Value] : Values)
    if (Known == Kind)
      return Value;

  bool IsEdge = Kind == S::TessFactor;
  if (!IsEdge && Kind != S::InsideTessFactor)
    return {};
  if (Domain == TessellatorDomain::Quad)
    return IsEdge ? SystemValue{11, "QUADEDGE"} : SystemValue{12, "QUADINT"};
  if (Domain == TessellatorDomain::Triangle)
    return IsEdge ? SystemValue{13, "TRIEDGE"} : SystemValue{14, "TRIINT"};
  if (Domain == TessellatorDomain::IsoLine && IsEdge)
    return IsFirstRow ? SystemValue{16, "LINEDEN"} : SystemValue{15, "LINEDET"};
  return {};
}

static std::vector<SignatureRow> layOut(const ShaderInfo &Info,
                                        SignatureKind Kind, ByteWriter &Names) {
  std::vector<SignatureRow> Rows;
  StringMap<uint32_t> Offsets;
  for (const SignatureElement &E : Info.Main.IO[Kind]) {
    uint32_t Offset = Names.size();
    if (Info.validatorHas(7) || E.Kind != Semantic::Arbitrary)
      Offset = Offsets.try_emplace(E.Name, Offset).first->second;
    if (Offset == Names.size())
      Names.cString(E.Name);

    unsigned Shift = E.isAllocated() ? E.StartColumn : 0;
    for (auto [Row, Index] : enumerate(E.Indices))
      Rows.push_back(
          {&E, Offset, Index,
           getSystemValue(E.Kind, Info.Main.Properties.Domain, Row == 0),
           uint32_t(E.StartRow + (E.isAllocated() ? Row : 0)),
           uint8_t(maskTrailingOnes<unsigned>(E.Columns) << Shift),
           uint8_t(E.UsedMask << Shift)});
  }
  // Rows that tie end up as the validator has them only with its own sort.
  std::sort(Rows.begin(), Rows.end(), [](const auto &A, const auto &B) {
    return std::tie(A.Element->Stream, A.Register, A.NameOffset) <
           std::tie(B.Element->Stream, B.Register, B.NameOffset);
  });
  return Rows;
}

std::vector<SignatureRow> dxc::getSignatureRows(const ShaderInfo &Info,
                                                SignatureKind Kind) {
  ByteWriter Names;
  return layOut(Info, Kind, Names);
}

std::string dxc::writeSignaturePart(const ShaderInfo &Info,
                                    SignatureKind Kind) {
  constexpr size_t HeaderSize = 8, RowSize = 32;
  ByteWriter Names, Out;
  std::vector<SignatureRow> Rows = layOut(Info, Kind, Names);
  bool IsRead = Kind == InputSignature ||
                (Kind == PatchSignature && Info.Main.Kind == Stage::Domain);
  bool IsMinPrecision = !(Info.Main.Flags & flag::NativeLowPrecision);

  Out.u32(Rows.size(), HeaderSize);
  for (const SignatureRow &Row : Rows) {
    SignatureFormat Format = getSignatureFormat(Row.Element->Type, Info);
    // An input states the columns that are read, an output those not written.
    unsigned Usage = IsRead ? Row.UsedMask : ~Row.UsedMask & 15;
    if (!Info.validatorHas(5))
      Usage = IsRead ? 0 : ~Row.Mask;
    Out.u32(Row.Element->Stream,
            HeaderSize + RowSize * Rows.size() + Row.NameOffset,
            Row.SemanticIndex, Row.Value.Number, Format.Number, Row.Register)
        .u8(Row.Mask, Usage, 0, 0)
        .u32(IsMinPrecision ? Format.MinPrecision : 0);
  }
  Out.bytes(Names.str());
  if (Info.validatorHas(7))
    Out.alignToWord();
  return Out.take();
}
