#include "DxilContainer/RootSignature.h"
#include "DxilValidate/Container/PartRules.h"

#include <cmath>

using namespace llvm;
using namespace dxc;

constexpr uint32_t KnownRootFlags = 0x80000fff;
constexpr uint32_t FirstReservedSpace = 0xfffffff0;

// The flags of ranges. A root descriptor has only those about data.
constexpr uint32_t DescriptorsVolatile = 0x1;
constexpr uint32_t DataStatic = 0x8;
constexpr uint32_t DataFlags = 0xe;
constexpr uint32_t KeepsBoundsChecks = 0x10000;

namespace {
struct StageAccess {
  Stage Kind;
  /// The root flag that hides everything from the stage.
  uint32_t DenyFlag;
};
} // namespace

/// By Visibility.
constexpr StageAccess Stages[] = {{Stage::Compute, 0},
                                  {Stage::Vertex, 0x2},
                                  {Stage::Hull, 0x4},
                                  {Stage::Domain, 0x8},
                                  {Stage::Geometry, 0x10},
                                  {Stage::Pixel, 0x20},
                                  {Stage::Amplification, 0x100},
                                  {Stage::Mesh, 0x200}};

namespace {
/// A range of registers, and the parameter or static sampler that binds it.
struct Binding {
  DescriptorRange Range;
  Visibility VisibleTo;
  /// Null for a static sampler.
  const RootParameter *Parameter;
  size_t Index;

  auto getStart() const {
    return std::tuple(Range.Kind, Range.Space, Range.Register);
  }
  bool holds(DescriptorKind Kind, uint32_t Space, uint64_t Register) const {
    return Range.Kind == Kind && Range.Space == Space &&
           Range.Register <= Register && Register <= Range.getLastRegister();
  }
  std::string describe() const {
    return formatv("{0} {1}", Parameter ? "root parameter" : "static sampler",
                   Index);
  }
};

class RootSignatureChecker {
public:
  RootSignatureChecker(const RootSignature &Root, Findings &Found);

  /// False if it broke a rule.
  bool checkByItself();
  void checkAgainst(const ShaderInfo &Shader);

private:
  template <typename... Ts> bool require(bool Holds, Ts &&...Message) {
    return Found.require(Holds, Rule::RootSignatureIncompatible, {},
                         std::forward<Ts>(Message)...);
  }
  void checkVisibility(Visibility VisibleTo, StringRef What, size_t Index);
  void checkTable(const RootParameter &Table, size_t Index);
  void checkSampler(const StaticSampler &S, size_t Index);
  void checkBinding(const Binding &B);
  void checkOverlaps();

  const RootSignature &Root;
  Findings &Found;
  /// Ordered by getStart.
  std::vector<Binding> Bindings;
};
} // namespace

RootSignatureChecker::RootSignatureChecker(const RootSignature &Root,
                                           Findings &Found)
    : Root(Root), Found(Found) {
  for (auto [Index, P] : enumerate(Root.Parameters))
    for (const DescriptorRange &Range : P.Ranges)
      Bindings.push_back({Range, P.VisibleTo, &P, Index});
  for (auto [Index, S] : enumerate(Root.Samplers))
    Bindings.push_back({S.Binding, S.VisibleTo, nullptr, Index});
  sort(Bindings, [](const Binding &A, const Binding &B) {
    return std::tuple(A.getStart(), !A.Parameter, A.Index) <
           std::tuple(B.getStart(), !B.Parameter, B.Index);
  });
}

void RootSignatureChecker::checkVisibility(Visibility VisibleTo, StringRef What,
                                           size_t Index) {
  require(size_t(VisibleTo) < std::size(Stages),
          "{0} {1} has the unknown visibility {2}", What, Index,
          uint32_t(VisibleTo));
}

void RootSignatureChecker::checkTable(const RootParameter &Table,
                                      size_t Index) {
  size_t Samplers = count_if(Table.Ranges, [](const DescriptorRange &Range) {
    return Range.Kind == DescriptorKind::Sampler;
  });
  require(Samplers == 0 || Samplers == Table.Ranges.size(),
          "root parameter {0} has samplers and other resources in one table",
          Index);

  constexpr uint64_t TableEnd = uint64_t(UINT32_MAX) + 1;
  uint64_t End = 0;
  for (auto [Slot, Range] : enumerate(Table.Ranges)) {
    uint64_t Start = Range.OffsetInTable == DescriptorRange::Append
                         ? End
                         : Range.OffsetInTable;
    End = Range.Count == DescriptorRange::Unbounded ? TableEnd
                                                    : Start + Range.Count;
    require(Start < TableEnd && End <= TableEnd,
            "range {0} of root parameter {1} follows an unbounded range, or "
            "passes the greatest offset in a table",
            Slot, Index);
  }
}

void RootSignatureChecker::checkSampler(const StaticSampler &S, size_t Index) {
  // A filter is a reduction, and below it a bit for each linear step.
  constexpr uint32_t ReductionShift = 7, Comparison = 1, LastReduction = 3;
  constexpr uint32_t LinearSteps = 0x15, Anisotropic = 0x55;
  constexpr uint32_t LastAddressMode = 5, LastComparison = 8;
  uint32_t Reduction = S.Filter >> ReductionShift;
  uint32_t Steps = S.Filter - (Reduction << ReductionShift);
  require(Reduction <= LastReduction &&
              (Steps == Anisotropic || !(Steps & ~LinearSteps)),
          "static sampler {0} has the unknown filter {1:x}", Index, S.Filter);
  for (uint32_t Mode : S.AddressModes)
    require(Mode >= 1 && Mode <= LastAddressMode,
            "static sampler {0} has the unknown address mode {1}", Index, Mode);
  require(Reduction != Comparison ||
              (S.Comparison >= 1 && S.Comparison <= LastComparison),
          "static sampler {0} has the unknown comparison {1}", Index,
          S.Comparison);
  require(S.LodBias >= -16 && S.LodBias <= 15.99F,
          "static sampler {0} has the LOD bias {1}, not one from -16 to 15.99",
          Index, S.LodBias);
  require(S.MaxAnisotropy <= 16,
          "static sampler {0} has the anisotropy {1}, and 16 is the most",
          Index, S.MaxAnisotropy);
  require(!std::isnan(S.MinLod) && !std::isnan(S.MaxLod),
          "static sampler {0} has a LOD limit that is not a number", Index);
}

static bool hasSoundFlags(const DescriptorRange &Range, bool IsInTable) {
  uint32_t Known = IsInTable ? DescriptorsVolatile | KeepsBoundsChecks : 0;
  if (Range.Kind != DescriptorKind::Sampler)
    Known |= DataFlags;
  return !(Range.Flags & ~Known) && popcount(Range.Flags & DataFlags) <= 1 &&
         !(Range.Flags & DescriptorsVolatile && Range.Flags & DataStatic);
}

void RootSignatureChecker::checkBinding(const Binding &B) {
  const DescriptorRange &Range = B.Range;
  std::string Where = B.describe();
  require(Range.Kind <= DescriptorKind::Sampler,
          "{0} has a range of the unknown type {1}", Where,
          uint32_t(Range.Kind));
  require(Range.Count != 0 && Range.getLastRegister() <= UINT32_MAX,
          "{0} has a range that is empty, or passes the last register", Where);
  require(Range.Space < FirstReservedSpace,
          "{0} uses space {1:x}, which is reserved for the system", Where,
          Range.Space);
  require(hasSoundFlags(Range, B.Parameter && B.Parameter->IsTable),
          "{0} has the flags {1:x}, which do not go together or with its type",
          Where, Range.Flags);
}

void RootSignatureChecker::checkOverlaps() {
  // For each stage, the last range so far that it sees and that is sound.
  const Binding *Last[std::size(Stages)] = {};
  for (const Binding &B : Bindings) {
    const Binding *Other = nullptr;
    for (auto [Viewer, Before] : enumerate(Last)) {
      if (B.VisibleTo != Visibility::All && size_t(B.VisibleTo) != Viewer)
        continue;
      if (Before &&
          Before->holds(B.Range.Kind, B.Range.Space, B.Range.Register))
        Other = Before;
      else
        Before = &B;
    }
    if (Other)
      require(false, "{0} and {1} both bind {2}{3}, space{4}",
              Other->describe(), B.describe(), "tubs"[size_t(B.Range.Kind)],
              B.Range.Register, B.Range.Space);
  }
}

bool RootSignatureChecker::checkByItself() {
  size_t ErrorsBefore = Found.countErrors();
  require(!(Root.Flags & ~KnownRootFlags),
          "the root signature has the unknown flags {0:x}",
          Root.Flags & ~KnownRootFlags);
  for (auto [Index, P] : enumerate(Root.Parameters)) {
    checkVisibility(P.VisibleTo, "root parameter", Index);
    if (P.IsTable)
      checkTable(P, Index);
  }
  for (auto [Index, S] : enumerate(Root.Samplers)) {
    checkVisibility(S.VisibleTo, "static sampler", Index);
    checkSampler(S, Index);
  }
  for (const Binding &B : Bindings)
    checkBinding(B);
  if (Found.countErrors() == ErrorsBefore)
    checkOverlaps();
  return Found.countErrors() == ErrorsBefore;
}

/// A root descriptor is only an address, without a format or a counter.
static bool needsTable(const Resource &R) {
  const ResourceProperties &P = R.Properties;
  if (R.Class != ResourceClass::SRV && R.Class != ResourceClass::UAV)
    return false;
  return P.Kind == ResourceKind::StructuredBuffer
             ? P.HasCounter
             : P.Kind != ResourceKind::RawBuffer &&
                   P.Kind != ResourceKind::AccelerationStructure;
}

static std::string describe(const Resource &R) {
  std::string Extent = R.Count == 1 || R.Count == Resource::Unbounded
                           ? ""
                           : formatv(" and {0} more", R.Count - 1).str();
  return (R.Name.empty() ? "the resource" : "'" + R.Name.str() + "'") + " (" +
         R.describeRegister() + Extent + ")";
}

void RootSignatureChecker::checkAgainst(const ShaderInfo &Shader) {
  const StageAccess *Access = find_if(Stages, [&](const StageAccess &S) {
    return S.Kind == Shader.Model.Kind;
  });
  if (Access == std::end(Stages))
    Access = Stages;
  StringRef StageName = getStageName(Shader.Model.Kind);
  require(Shader.Resources.empty() || !(Root.Flags & Access->DenyFlag),
          "the root signature denies access to {0} shaders, and this one uses "
          "resources",
          StageName);

  std::vector<Binding> Visible;
  copy_if(Bindings, std::back_inserter(Visible), [&](const Binding &B) {
    return B.VisibleTo == Visibility::All ||
           B.VisibleTo == Visibility(Access - Stages);
  });
  for (const Resource &R : Shader.Resources) {
    auto Kind = DescriptorKind(R.Class);
    // Of an unbounded array, the first element is enough.
    uint32_t Last = R.getUpperBound() == Resource::Unbounded
                        ? R.LowerBound
                        : R.getUpperBound();
    auto After = partition_point(Visible, [&](const Binding &B) {
      return B.getStart() <= std::tuple(Kind, R.Space, R.LowerBound);
    });
    const Binding *B = After == Visible.begin() ? nullptr : &After[-1];
    if (!B || !B->holds(Kind, R.Space, Last))
      require(false, "the root signature does not bind {0} for {1} shaders",
              describe(R), StageName);
    else if (needsTable(R))
      require(B->Parameter->IsTable,
              "{0} binds {1} as a root descriptor, which serves only raw and "
              "structured buffers without a counter",
              B->describe(), describe(R));
  }
}

void dxc::checkRootSignaturePart(StringRef Bytes, const ShaderInfo *Shader,
                                 Findings &Found) {
  Expected<RootSignature> Root = RootSignature::parse(Bytes);
  if (!Root)
    return Found.add(Rule::RootSignatureIncompatible, {}, "{0}",
                     toString(Root.takeError()));
  RootSignatureChecker Checker(*Root, Found);
  if (Checker.checkByItself() && Shader)
    Checker.checkAgainst(*Shader);
}
