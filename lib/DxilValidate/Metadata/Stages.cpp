#include "DxilValidate/Metadata/MetadataRules.h"

using namespace llvm;
using namespace dxc;

constexpr unsigned MostControlPoints = 32;

namespace {
class StageChecker {
public:
  StageChecker(Subject &S, const EntryPoint &Entry)
      : S(S), Entry(Entry), P(Entry.Properties), F(*Entry.Function) {}

  void run();

private:
  template <typename... Ts>
  bool require(bool Holds, Rule Broken, Ts &&...Message) {
    return S.Found.require(Holds, Broken, F, std::forward<Ts>(Message)...);
  }
  void requireWithin(uint64_t Value, uint64_t Least, uint64_t Most, Rule Broken,
                     StringRef What) {
    require(Value >= Least && Value <= Most, Broken,
            "{0} is {1}, and must be from {2} to {3}", What, Value, Least,
            Most);
  }
  uint64_t countScalars(SignatureKind Kind) const;

  void checkWaveSize();
  void checkThreads(unsigned MostThreads, unsigned MostInZ);
  void checkGroupShared();
  void checkTessFactors();
  void checkHull();
  void checkGeometry();
  void checkMesh();
  void checkNode();
  void checkRayShader();

  Subject &S;
  const EntryPoint &Entry;
  const EntryProperties &P;
  const Function &F;
};
} // namespace

uint64_t StageChecker::countScalars(SignatureKind Kind) const {
  uint64_t Count = 0;
  for (const SignatureElement &E : Entry.IO[Kind])
    Count += uint64_t(E.Rows) * E.Columns;
  return Count;
}

void StageChecker::checkWaveSize() {
  auto IsSize = [&](uint32_t Size) {
    return require(isPowerOf2_32(Size) && Size >= 4 && Size <= 128,
                   Rule::WaveSizeValue,
                   "the wave size {0} is no power of two from 4 to 128", Size);
  };
  if (!P.MinWaveSize) {
    require(!P.HasWaveSizeRange && !P.PreferredWaveSize,
            Rule::WaveSizeAllZeroWhenUndefined);
    return;
  }
  require(Entry.Kind == Stage::Compute || Entry.Kind == Stage::Node,
          Rule::WaveSizeOnComputeOrNode);
  if (!IsSize(P.MinWaveSize))
    return;
  if (!P.HasWaveSizeRange) {
    require(!P.PreferredWaveSize, Rule::WaveSizeMaxAndPreferredZeroWhenNoRange);
    return;
  }
  if (!IsSize(P.MaxWaveSize) || P.MinWaveSize == P.MaxWaveSize ||
      !require(P.MinWaveSize < P.MaxWaveSize, Rule::WaveSizeMaxGreaterThanMin))
    return;
  if (P.PreferredWaveSize && IsSize(P.PreferredWaveSize))
    requireWithin(P.PreferredWaveSize, P.MinWaveSize, P.MaxWaveSize,
                  Rule::WaveSizePreferredInRange, "the preferred wave size");
}

void StageChecker::checkThreads(unsigned MostThreads, unsigned MostInZ) {
  auto [X, Y, Z] = P.NumThreads;
  Rule Range = Rule::ThreadGroupChannelRange;
  requireWithin(X, 1, MostThreads, Range, "the thread group's X");
  requireWithin(Y, 1, MostThreads, Range, "the thread group's Y");
  requireWithin(Z, 1, MostInZ, Range, "the thread group's Z");
  uint64_t Threads = SaturatingMultiply<uint64_t>(uint64_t(X) * Y, Z);
  require(Threads <= MostThreads, Rule::ThreadGroupSize,
          "the thread group has {0} threads, and may have {1}", Threads,
          MostThreads);
}

void StageChecker::checkGroupShared() {
  if (const Function *Patch = Entry.PatchConstantFunction)
    S.Found.require(!S.Reach.getGroupSharedBytes(*Patch),
                    Rule::GroupSharedStage, *Patch);
  uint64_t Bytes = S.Reach.getGroupSharedBytes(F);
  if (!Bytes || !require(is_contained({Stage::Compute, Stage::Amplification,
                                       Stage::Mesh, Stage::Node},
                                      Entry.Kind),
                         Rule::GroupSharedStage))
    return;
  uint32_t Limit =
      P.GroupSharedLimit.value_or((Entry.Kind == Stage::Mesh ? 28 : 32) * 1024);
  require(Bytes <= Limit,
          P.GroupSharedLimit ? Rule::GroupSharedLimit : Rule::GroupSharedSize,
          "it uses {0} bytes of groupshared memory, and may use {1}", Bytes,
          Limit);
}

void StageChecker::checkTessFactors() {
  if (!require(P.Domain != TessellatorDomain::Undefined, Rule::ValidDomain))
    return;
  // Isolines, triangles and quads are the domains 1, 2 and 3.
  unsigned Edges = unsigned(P.Domain) + 1, Inside = unsigned(P.Domain) - 1;
  const Signature &Patch = Entry.IO[PatchSignature];
  for (const SignatureElement &E : Patch) {
    bool IsEdges = E.Kind == Semantic::TessFactor;
    if (!IsEdges && E.Kind != Semantic::InsideTessFactor)
      continue;
    unsigned Wanted = IsEdges ? Edges : Inside;
    require(E.Rows == Wanted && E.Columns <= 1,
            IsEdges ? Rule::TessFactorSizeMatchDomain
                    : Rule::InsideTessFactorSizeMatchDomain,
            "{0} has {1} rows of {2}, and this domain needs {3} rows of 1",
            E.Name, E.Rows, E.Columns, Wanted);
  }
  if (Entry.Kind == Stage::Hull)
    require(Patch.has(Semantic::TessFactor) &&
                (!Inside || Patch.has(Semantic::InsideTessFactor)),
            Rule::TessFactorForDomain);
}

void StageChecker::checkHull() {
  enum Output { Point = 1, Line, Clockwise, CounterClockwise };
  constexpr unsigned LastPartitioning = 4, MostPassedScalars = 3968;

  requireWithin(P.InputControlPoints, 0, MostControlPoints,
                Rule::HSInputControlPointCountRange,
                "the number of input control points");
  require(P.InputControlPoints || Entry.IO[InputSignature].empty(),
          Rule::ZeroHSInputControlPointWithInput);
  requireWithin(P.OutputControlPoints, 1, MostControlPoints,
                Rule::OutputControlPointCountRange,
                "the number of output control points");
  // DXC's validator knows only the numbers next to each range as wrong.
  requireWithin(P.Partitioning, 1, LastPartitioning,
                P.Partitioning ? Rule::UnknownEnumerator
                               : Rule::TessellatorPartition,
                "the partitioning");
  requireWithin(P.TessellatorOutput, Point, CounterClockwise,
                P.TessellatorOutput > CounterClockwise + 1
                    ? Rule::UnknownEnumerator
                    : Rule::TessellatorOutputPrimitive,
                "the output topology");
  require(P.MaxTessFactor >= 1 && P.MaxTessFactor <= 64, Rule::MaxTessFactor);
  if (P.Domain == TessellatorDomain::IsoLine)
    require(P.TessellatorOutput != Clockwise &&
                P.TessellatorOutput != CounterClockwise,
            Rule::IsoLineOutputPrimitiveMismatch);
  else if (P.Domain != TessellatorDomain::Undefined)
    require(P.TessellatorOutput != Line, Rule::TriOutputPrimitiveMismatch);
  checkTessFactors();

  // Without a body, the control points pass through.
  if (!F.isDeclaration())
    return;
  require(P.InputControlPoints >= P.OutputControlPoints,
          Rule::HullPassThruControlPointCountMatch);
  require(countScalars(OutputSignature) * P.OutputControlPoints <=
              MostPassedScalars,
          Rule::OutputControlPointsTotalScalars);
}

void StageChecker::checkGeometry() {
  enum Topology { Points = 1, LineStrip = 3, TriangleStrip = 5 };
  requireWithin(P.MaxVertices, 0, 1024, Rule::GSOutputVertexCountRange,
                "the number of vertices");
  requireWithin(P.Instances, 1, 32, Rule::GSInstanceCountRange,
                "the number of instances");
  require(
      P.StreamMask % (1 << MaxStreams) &&
          is_contained({Points, LineStrip, TriangleStrip}, P.OutputTopology),
      Rule::GSValidOutputPrimitiveTopology);
  require(!P.InputPrimitive || countInputVertices(Entry),
          Rule::GSValidInputPrimitive);
  requireWithin(countScalars(OutputSignature) * P.MaxVertices, 0, 1024,
                Rule::GSTotalOutputVertexDataRange,
                "the number of scalars in all vertices");
}

void StageChecker::checkMesh() {
  requireWithin(P.MaxVertices, 0, 256, Rule::MeshShaderMaxVertexCount,
                "the number of vertices");
  requireWithin(P.MaxPrimitives, 0, 256, Rule::MeshShaderMaxPrimitiveCount,
                "the number of primitives");
  uint64_t VertexRows = Entry.IO[OutputSignature].countRows();
  uint64_t PrimitiveRows = Entry.IO[PatchSignature].countRows();
  require(VertexRows <= MaxSignatureRows, Rule::MeshVSigRowCount);
  require(PrimitiveRows <= MaxSignatureRows, Rule::MeshPSigRowCount);
  require(VertexRows + PrimitiveRows <= MaxSignatureRows,
          Rule::MeshTotalSigRowCount);

  // Vertices and primitives are kept in batches of 32.
  uint64_t Bytes =
      4 * (countScalars(OutputSignature) * alignTo(P.MaxVertices, 32) +
           countScalars(PatchSignature) * alignTo(P.MaxPrimitives, 32));
  requireWithin(Bytes, 0, 32 * 1024, Rule::MeshShaderOutputSize,
                "the size of the outputs");
  requireWithin(Bytes + P.PayloadSize, 0, 47 * 1024, Rule::MeshShaderInOutSize,
                "the size of the payload and the outputs");
}

void StageChecker::checkNode() {
  enum PortFlags : uint32_t {
    EmptyRecord = 0x8,
    ThreadRecord = 0x20,
    GroupRecord = 0x40,
    DispatchRecord = 0x60,
    Granularity = 0x60,
  };
  NodeLaunch Launch = P.Node.Launch;
  require(P.Node.Inputs.size() <= 1, Rule::MultipleNodeInputs);
  for (const NodePort &Input : P.Node.Inputs) {
    uint32_t Record = Input.Flags & Granularity;
    require(
        Input.Flags & EmptyRecord ||
            (Launch == NodeLaunch::Broadcasting && Record == DispatchRecord) ||
            (Launch == NodeLaunch::Coalescing && Record == GroupRecord) ||
            (Launch == NodeLaunch::Thread && Record == ThreadRecord),
        Rule::NodeLaunchInputType);
  }
}

void StageChecker::checkRayShader() {
  auto *Typed = cast_or_null<FunctionType>(S.Pointees.getValueType(F));
  if (!Typed)
    return;
  const uint32_t Declared[] = {P.PayloadSize, P.AttributeSize};
  for (auto [Parameter, Size] :
       zip(Typed->params().take_front(countRayParameters(Entry.Kind)),
           Declared)) {
    uint64_t Actual = S.getSize(getPointeeOrSelf(Parameter));
    require(Actual <= Size, Rule::RayShaderPayloadSize,
            "a parameter has {0} bytes, and the shader declares {1}", Actual,
            Size);
  }
}

void StageChecker::run() {
  require(!F.isDeclaration() || Entry.Kind == Stage::Hull, Rule::EntryFunction);
  checkWaveSize();
  checkGroupShared();
  require(Entry.Kind != Stage::Compute ||
              !getNumber(TagList(F.getContext(), Entry.Tags).get(NodeLaunchTag))
                   .value_or(0),
          Rule::ComputeWithNode);
  switch (Entry.Kind) {
  case Stage::Node:
    checkNode();
    [[fallthrough]];
  case Stage::Compute:
    return checkThreads(1024, 64);
  case Stage::Mesh:
    checkMesh();
    [[fallthrough]];
  case Stage::Amplification:
    return checkThreads(128, 128);
  case Stage::Hull:
    return checkHull();
  case Stage::Domain:
    requireWithin(P.InputControlPoints, 0, MostControlPoints,
                  Rule::DSInputControlPointCountRange,
                  "the number of control points");
    return checkTessFactors();
  case Stage::Geometry:
    return checkGeometry();
  default:
    if (Entry.isRayShader())
      checkRayShader();
  }
}

void dxc::checkStage(Subject &S, const EntryPoint &Entry) {
  StageChecker(S, Entry).run();
}
