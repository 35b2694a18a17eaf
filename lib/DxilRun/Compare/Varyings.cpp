#include "DxilRun/Compare/Varyings.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/SmallFloats.h"
#include "Support/Error.h"
#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Scalar;
using Slot = Varyings::Slot;

/// More than a geometry shader can emit or read, so that each of its threads
/// has its own numbers for vertices.
constexpr uint32_t VerticesPerThread = 10'000;

static uint32_t getSemanticIndex(const SignatureElement &Element,
                                 uint32_t Row) {
  return Row < Element.Indices.size() ? Element.Indices[Row] : Row;
}

static std::string getSemantic(const SignatureElement &Element, uint32_t Row) {
  return Element.Name.upper() + utostr(getSemanticIndex(Element, Row));
}

/// The output of \p Earlier that has the semantic of a row of \p Input.
static std::optional<Slot> findSource(const EntryPoint &Earlier,
                                      SignatureKind Kind,
                                      const SignatureElement &Input,
                                      uint32_t Row) {
  for (SignatureKind Own : {OutputSignature, PatchSignature}) {
    // A pixel's inputs include those of a mesh's primitive.
    if (Earlier.Kind != Stage::Mesh &&
        (Own == PatchSignature) != (Kind == PatchSignature))
      continue;
    for (auto [Index, Element] : enumerate(Earlier.IO[Own])) {
      const auto *Found = find(Element.Indices, getSemanticIndex(Input, Row));
      if (Element.Stream == 0 && Element.Name.equals_insensitive(Input.Name) &&
          Found != Element.Indices.end())
        return Slot{Own, uint32_t(Index),
                    uint32_t(Found - Element.Indices.begin()), 0};
    }
  }
  return std::nullopt;
}

Error compare::checkLinkage(const EntryPoint &Earlier, const EntryPoint &Later,
                            bool BySemantic) {
  for (SignatureKind Kind : {InputSignature, PatchSignature}) {
    if (Kind == PatchSignature && Later.Kind != Stage::Domain)
      continue;
    for (const SignatureElement &Input : Later.IO[Kind])
      for (uint32_t Row = 0; Row < std::min(Input.Rows, MaxSignatureRows);
           ++Row) {
        std::optional<Slot> Source = findSource(Earlier, Kind, Input, Row);
        if (!Source && Input.Kind == Semantic::Arbitrary)
          return makeError("the {0} shader has the input {1}, which the {2} "
                           "shader does not give",
                           getStageName(Later.Kind), getSemantic(Input, Row),
                           getStageName(Earlier.Kind));
        // A mesh shader's outputs are matched by semantic alone.
        if (!Source || BySemantic || Earlier.Kind == Stage::Mesh)
          continue;
        const SignatureElement &Own = Earlier.IO[Source->Kind][Source->Element];
        if (Own.StartRow + Source->Row != Input.StartRow + Row ||
            Own.StartColumn != Input.StartColumn)
          return makeError("the {0} and {1} shaders have {2} in different "
                           "registers",
                           getStageName(Earlier.Kind), getStageName(Later.Kind),
                           getSemantic(Input, Row));
      }
  }
  return Error::success();
}

bool Varyings::accesses(const OpInfo &Op) {
  return !Op.operands().empty() &&
         Op.operands().front().Role == OperandRole::Element;
}

/// \p Value, which has the type of \p Stored, in the type of \p As.
static Scalar convert(const Output &Stored, const run::Leaf &As) {
  if (Stored.IsReal && As.Type->isFloatingPointTy() && Stored.Width != As.Bits)
    return {encodeReal(Stored.decode(Stored.Value.Bits), As.Bits),
            Stored.Value.IsUndefined};
  return Stored.Value;
}

Scalar Varyings::getWritten(Slot At, uint32_t Index,
                            const run::Leaf &As) const {
  const auto *Found =
      Written.find({At.Kind, At.Element, At.Row, At.Column, Index});
  return Found == Written.end() ? Scalar::undefined()
                                : convert(Found->second, As);
}

Scalar Varyings::getVertexInput(const run::Call &Op, Slot At, uint32_t Vertex) {
  const SignatureElement &Element = getElement(At);
  const run::Leaf &Part = Op.result().leaves().front();
  std::optional<Slot> Source;
  if (Earlier)
    Source = findSource(Earlier->Entry, At.Kind, Element, At.Row);
  if (Source) {
    Source->Column = At.Column;
    uint32_t Index = Vertex % Earlier->VertexCount;
    if (Source->Kind == PatchSignature)
      Index = Earlier->Entry.Kind == Stage::Mesh ? Vertex / 3 : 0;
    return Earlier->getWritten(*Source, Index, Part);
  }
  Key Name = Key(getSemantic(Element, At.Row)) / At.Kind / At.Column;
  // Vertices have different ids, or those that write to UAVs would race.
  if (Element.Kind == Semantic::VertexID)
    return {Vertex + Around.Given.seed(Name).below(2) * 64};
  Scalar Value = Around.getInput(Name / Vertex, Part, &Op.instruction());
  if (Element.Type == ComponentType::I1 ||
      Element.Kind == Semantic::IsFrontFace)
    return {Around.Given.seed(Name / Vertex).below(2)};
  return Value;
}

/// Where in its quad a pixel evaluates an input.
static std::pair<double, double> getPoint(const run::Call &Op, unsigned Lane,
                                          Interpolation Mode) {
  double X = Lane & 1, Y = Lane >> 1 & 1;
  auto Signed = [&](OperandRole Role, unsigned I) {
    return SignExtend64<4>(Op.operand(Role, I).bits(Lane)) / 16.0;
  };
  if (Op.op().Code == OpCode::EvalSnapped)
    return {X + Signed(OperandRole::Offset, 0),
            Y + Signed(OperandRole::Offset, 1)};
  if (Op.op().Code == OpCode::EvalSampleIndex)
    return {X + Signed(OperandRole::SampleIndex, 0), Y + 0.375};
  if (Op.op().Code == OpCode::EvalCentroid)
    return {X + 0.125, Y - 0.25};
  return {X + (int(Mode) - int(Interpolation::Linear)) / 32.0, Y};
}

/// Each quad lies in a triangle of its own.
Scalar Varyings::loadPixelInput(const run::Call &Op, unsigned Lane, Slot At) {
  const SignatureElement &Element = getElement(At);
  const run::Leaf &Part = Op.result().leaves().front();
  uint32_t Quad = Op.thread(Lane) / 4;
  if (Op.op().Code == OpCode::AttributeAtVertex)
    return getVertexInput(
        Op, At, Quad * 3 + Op.operand(OperandRole::Vertex).bits(Lane));
  if (!Part.Type->isFloatingPointTy() ||
      Element.Mode == Interpolation::Constant)
    return getVertexInput(Op, At, Quad * 3);

  auto [X, Y] = getPoint(Op, Lane, Element.Mode);
  Key Dice = Around.Given.seed(Key(getSemantic(Element, At.Row)) / At.Column);
  if (Element.Kind == Semantic::Position) {
    double Position[] = {Quad * 2 + X + 0.5, Dice.below(4) * 2 + Y + 0.5,
                         (Dice / Quad).fraction() * 0.9 + X / 32,
                         (Dice / Quad).fraction() * 4 + 0.5 + Y / 16};
    return {encodeReal(Position[At.Column], Part.Bits)};
  }
  Scalar First = getVertexInput(Op, At, Quad * 3);
  double Start = decodeReal(First.Bits, Part.Bits), Sum = Start;
  for (auto [Corner, Weight] : {std::pair(1, X / 4), std::pair(2, Y / 4)}) {
    double Step = (Dice / Quad / Corner).fraction() - 0.5;
    if (Earlier) {
      Scalar Other = getVertexInput(Op, At, Quad * 3 + Corner);
      First.IsUndefined |= Other.IsUndefined;
      Step = decodeReal(Other.Bits, Part.Bits) - Start;
      // What all vertices agree on stays exact, even an infinity.
      if (Other.Bits == First.Bits)
        continue;
    }
    Sum += Weight * Step;
  }
  return {encodeReal(Sum, Part.Bits), First.IsUndefined};
}

Scalar Varyings::load(const run::Call &Op, unsigned Lane, Slot At) {
  if (Entry.Kind == Stage::Pixel)
    return loadPixelInput(Op, Lane, At);
  uint32_t Thread = Op.thread(Lane);
  if (Entry.Kind == Stage::Vertex)
    return getVertexInput(Op, At, Thread);
  // The threads of a hull or a domain shader work on one patch.
  uint32_t Vertex = Entry.Kind == Stage::Geometry ? Thread * 32 : 0;
  // An input of the whole primitive has undef for a vertex.
  if (Op.count(OperandRole::Vertex)) {
    Scalar Index = Op.operand(OperandRole::Vertex).get(Lane);
    if (Index.IsUndefined && getElement(At).Kind == Semantic::Arbitrary)
      return Index;
    Vertex += Index.IsUndefined ? 0 : Index.Bits;
  }
  if (Entry.Kind == Stage::Hull && At.Kind != InputSignature) {
    // Without a function for control points, they pass through.
    if (Entry.Function || At.Kind == PatchSignature)
      return getWritten(At, Vertex, Op.result().leaves().front());
    if (At.Element >= Entry.IO[InputSignature].size())
      return Scalar::undefined();
    At.Kind = InputSignature;
  }
  return getVertexInput(Op, At, Vertex);
}

void Varyings::store(const run::Call &Op, unsigned Lane, Slot At) {
  uint32_t Thread = Op.thread(Lane);
  Scalar Index = {At.Kind == PatchSignature ? 0 : Thread};
  for (OperandRole Role : {OperandRole::Vertex, OperandRole::Primitive})
    if (Op.count(Role))
      Index = Op.operand(Role).get(Lane);
  if (Index.IsUndefined) {
    Around.Result.note({run::Finding::UndefinedAddress, &Op.instruction(),
                        "an output's index is undefined"});
    return;
  }
  run::Values Stored = Op.operand(OperandRole::Stored);
  Values &Into =
      Entry.Kind == Stage::Geometry ? Pending[Thread].first : Written;
  Into[{At.Kind, At.Element, At.Row, At.Column, uint32_t(Index.Bits)}] =
      Output::make({}, Stored.get(Lane), Stored.leaves().front().Bits,
                   Stored.type(), &Op.instruction(),
                   OpCall(Op.instruction()).stored());
}

Error Varyings::access(run::Call &Op) {
  const OpInfo &Info = Op.op();
  SignatureKind Kind = InputSignature;
  if (Info.has(OpProperty::AccessesPatch))
    Kind = PatchSignature;
  else if (Info.has(OpProperty::StoresOutput) ||
           (Info.has(OpProperty::LoadsControlPoint) &&
            Entry.Kind == Stage::Hull))
    Kind = OutputSignature;
  bool Stores = Op.count(OperandRole::Stored);
  for (unsigned Lane : Op.lanes()) {
    Scalar Row = Op.operand(OperandRole::Row).get(Lane);
    Slot At = {Kind, uint32_t(Op.operand(OperandRole::Element).bits(Lane)),
               uint32_t(Row.Bits),
               uint32_t(Op.operand(OperandRole::Column).bits(Lane))};
    if (At.Element >= Entry.IO[Kind].size() || At.Column >= 4)
      return makeErrorAt(Op.instruction(),
                         "the shader's signature has no such element");
    bool IsInside = !Row.IsUndefined && At.Row < getElement(At).Rows;
    if (Stores && IsInside)
      store(Op, Lane, At);
    else if (Stores)
      Around.Result.note({run::Finding::OutOfBounds, &Op.instruction(),
                          "an output has no such row"});
    else if (IsInside)
      Op.result().set(Lane, load(Op, Lane, At));
  }
  return Error::success();
}

void Varyings::emitVertex(const run::Call &Op) {
  for (unsigned Lane : Op.lanes()) {
    uint32_t Thread = Op.thread(Lane);
    uint64_t Stream = Op.operand(OperandRole::Stream).bits(Lane);
    auto &[Next, Count] = Pending[Thread];
    for (auto [Where, Value] : Next) {
      Where.back() = Thread * VerticesPerThread + Count;
      if (Entry.IO[Where[0]][Where[1]].Stream == Stream)
        Written[Where] = Value;
    }
    Next.clear();
    ++Count;
    if (Thread == 0)
      VertexCount = Count;
  }
}

void Varyings::discard(const run::Call &Op) {
  run::Values Condition = Op.operand(OperandRole::Input);
  for (unsigned Lane : Op.lanes() & ~Op.helpers())
    if (Condition.undefined().has(Lane))
      Around.Result.note({run::Finding::UndefinedBranch, &Op.instruction(),
                          "a discard depends on an undefined value"});
    else if (Condition.bits(Lane))
      Discarded.try_emplace(Op.thread(Lane), &Op.instruction());
}

static const char *getPattern(Stage Of, SignatureKind Kind) {
  if (Of == Stage::Pixel)
    return "{0} of pixel {1}";
  if (Of == Stage::Geometry)
    return "{0} of vertex {2} of thread {1}";
  if (Kind == PatchSignature)
    return Of == Stage::Mesh ? "{0} of primitive {1}" : "{0} of the patch";
  return "{0} of vertex {1}";
}

void Varyings::publish(const EntryPoint *Later, const BitVector &Helpers) {
  for (auto [Thread, By] : Discarded) {
    Place &Discard = Around.getPlace("the discard", Place::Event,
                                     getPattern(Stage::Pixel, OutputSignature));
    Around.Result.add({{&Discard, Thread, 0}, {1}, 1, false, false, By});
  }
  std::map<std::array<uint32_t, 4>, Place *> Known;
  for (auto [Where, Value] : Written) {
    auto [Kind, Index, Row, Column, Vertex] = Where;
    const SignatureElement &Element = Entry.IO[Kind][Index];
    // The rasterizer and the tessellator see system values.
    bool IsSeen = !Later || Element.Stream ||
                  (Element.Kind != Semantic::Arbitrary &&
                   (Later->Kind == Stage::Pixel || Kind == PatchSignature));
    if (!IsSeen || Discarded.count(Vertex) ||
        (Vertex < Helpers.size() && Helpers[Vertex]))
      continue;
    Place *&Scalar = Known[{Kind, Index, Row, Column}];
    if (!Scalar)
      Scalar = &Around.getPlace(
          (Later ? "the " + getStageName(Entry.Kind) + " shader's " : "") +
              getSemantic(Element, Row) + "." + Twine("xyzw"[Column]),
          Place::Register, getPattern(Entry.Kind, SignatureKind(Kind)));
    Value.At = {Scalar, Vertex, 0};
    if (Entry.Kind == Stage::Geometry)
      Value.At = {Scalar, Vertex / VerticesPerThread,
                  Vertex % VerticesPerThread};
    Around.Result.add(Value);
  }
}
