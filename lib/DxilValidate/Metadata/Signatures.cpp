// The rules about a signature as a whole.
#include "DxilValidate/Metadata/Elements.h"
#include "DxilValidate/Metadata/MetadataRules.h"

#include <set>

using namespace llvm;
using namespace dxc;

bool ElementRules::require(bool Holds, Rule Broken) const {
  if (Holds)
    return true;
  StringRef Patch =
      Entry.Kind == Stage::Mesh ? "primitive output" : "patch constant";
  StringRef What = std::array<StringRef, 3>{"input", "output", Patch}[In];
  bool HasIndex = !Element.Indices.empty() && Element.Indices.front();
  Found.add(Broken, *Entry.Function, "{0} '{1}{2}': {3}", What, Element.Name,
            HasIndex ? utostr(Element.Indices.front()) : "",
            getRuleInfo(Broken).Meaning);
  return false;
}

static bool isDepth(Semantic Kind) {
  return Kind == Semantic::Depth || Kind == Semantic::DepthLessEqual ||
         Kind == Semantic::DepthGreaterEqual;
}

static bool hasPerspective(Interpolation Mode) {
  return Mode != Interpolation::NoPerspective &&
         Mode != Interpolation::NoPerspectiveCentroid &&
         Mode != Interpolation::NoPerspectiveSample;
}

namespace {
/// What the elements of one stream have taken so far.
class StreamContents {
public:
  void add(const ElementRules &Rules, Semantic Kind);

private:
  std::set<std::pair<std::string, uint32_t>> Names;
  uint64_t SystemValues = 0;
  SmallDenseSet<int64_t, 4> ClipRows;
  uint64_t ClipComponents = 0;
  bool HasDepth = false;
  /// Without perspective, and with.
  bool HasBarycentrics[2] = {};
};
} // namespace

void StreamContents::add(const ElementRules &Rules, Semantic Kind) {
  const SignatureElement &E = Rules.Element;
  for (uint32_t Index : E.Indices)
    if (!Rules.require(Names.emplace(E.Name.upper(), Index).second,
                       Rule::NoSemanticOverlap))
      return;

  if (Kind == Semantic::ClipDistance || Kind == Semantic::CullDistance) {
    for (int64_t Row : seq(std::min(E.Rows, MaxSignatureRows)))
      ClipRows.insert(E.StartRow + Row);
    ClipComponents += E.Columns;
    Rules.require(ClipRows.size() <= 2, Rule::ClipCullMaxRows);
    Rules.require(ClipComponents <= 8, Rule::ClipCullMaxComponents);
  } else if (isDepth(Kind)) {
    Rules.require(!std::exchange(HasDepth, true),
                  Rule::PSMultipleDepthSemantic);
  } else if (Kind == Semantic::Barycentrics) {
    Rules.require(!std::exchange(HasBarycentrics[hasPerspective(E.Mode)], true),
                  Rule::BarycentricsTwoPerspectives);
  } else if (Kind != Semantic::Arbitrary && Kind != Semantic::Target &&
             Kind != Semantic::Invalid) {
    uint64_t Bit = uint64_t(1) << unsigned(Kind);
    Rules.require(!(SystemValues & Bit), Rule::DuplicateSysValue);
    SystemValues |= Bit;
  }
}

static void checkInterpolation(const ElementRules &Rules) {
  Interpolation Mode = Rules.Element.Mode;
  Stage Kind = Rules.Entry.Kind;
  if (Rules.In == PatchSignature && Kind == Stage::Mesh)
    Rules.require(Mode == Interpolation::Constant, Rule::ConstantInterpMode);
  else if (Rules.In == PatchSignature ||
           (Rules.In == InputSignature && Kind == Stage::Vertex) ||
           (Rules.In == OutputSignature && Kind == Stage::Pixel))
    Rules.require(Mode == Interpolation::Undefined, Rule::NoInterpMode);
}

/// Returns the stream in which the element counts.
static unsigned checkStream(Subject &S, const ElementRules &Rules) {
  constexpr uint32_t Points = 1;
  uint32_t Stream = Rules.Element.Stream;
  // A library's geometry shaders have only stream 0.
  bool IsGeometry = S.Info.Model.Kind == Stage::Geometry;
  if (Stream && IsGeometry)
    Rules.require(Rules.Entry.Properties.OutputTopology == Points,
                  Rule::MultiStreamMustBePoint);
  unsigned Streams = IsGeometry && Rules.In == OutputSignature ? MaxStreams : 1;
  return Rules.require(Stream < Streams, Rule::StreamIndexRange) ? Stream : 0;
}

static void checkPixelShader(Subject &S, const EntryPoint &Entry) {
  const Signature &Inputs = Entry.IO[InputSignature];
  const Signature &Outputs = Entry.IO[OutputSignature];
  for (const SignatureElement &E : Outputs)
    ElementRules{S.Found, Entry, OutputSignature, E}.require(
        getElementUse(E.Kind, Stage::Pixel, OutputSignature) !=
            ElementUse::Forbidden,
        Rule::PSOutputSemantic);

  bool IsConservative = Outputs.hasDepth() && !Outputs.has(Semantic::Depth);
  if (!IsConservative || Inputs.runsPerSample())
    return;
  for (const SignatureElement &E : Inputs)
    if (E.Kind == Semantic::Position)
      ElementRules{S.Found, Entry, InputSignature, E}.require(
          E.Mode == Interpolation::Undefined ||
              E.Mode == Interpolation::NoPerspectiveCentroid,
          Rule::PSConsistentInterp);
}

void dxc::checkSignatures(Subject &S, const EntryPoint &Entry) {
  if (all_of(Entry.IO, [](const Signature &Each) { return Each.empty(); }))
    return;
  if (Entry.isRayShader())
    return S.Found.add(Rule::RayShaderSignatures, *Entry.Function);
  if (Entry.Kind == Stage::Compute)
    return S.Found.add(Rule::CSNoSignatures, *Entry.Function);

  for (SignatureKind In : {InputSignature, OutputSignature, PatchSignature}) {
    std::array<StreamContents, MaxStreams> Streams;
    for (const SignatureElement &E : Entry.IO[In]) {
      ElementRules Rules{S.Found, Entry, In, E};
      checkElement(S, Entry, In, E);
      checkInterpolation(Rules);
      Streams[checkStream(S, Rules)].add(
          Rules, getEffectiveSemantic(E.Kind, Entry.Kind, In));
    }
    checkPacking(S, Entry, In);
  }
  if (Entry.Kind == Stage::Pixel)
    checkPixelShader(S, Entry);
}
