#include "DxilValidate/Metadata/Elements.h"
#include "DxilValidate/Ops/OpRules.h"

#include "llvm/ADT/BitVector.h"

using namespace llvm;
using namespace dxc;

static bool needsEntry(const OpCall &Call) {
  switch (Call.code()) {
  case OpCode::DomainLocation:
  case OpCode::OutputControlPointID:
  case OpCode::Coverage:
  case OpCode::InnerCoverage:
  case OpCode::ViewID:
    return true;
  default:
    return Call.hasElement() || Call.hasStream();
  }
}

void SignatureOpChecker::checkAccess(const CallRules &Rules,
                                     const EntryPoint &Entry,
                                     SignatureKind In) {
  const OpCall &Call = Rules.Call;
  const Use &Id = Call.use(OperandRole::Element);
  std::optional<uint64_t> Index = Rules.requireConstant(Id);
  if (!Index ||
      !Rules.requireBelow(Id, Entry.IO[In].size(), Rule::OpConstRange))
    return;
  const SignatureElement &E = Entry.IO[In][*Index];
  Rules.requireBelow(Call.use(OperandRole::Row), E.Rows, Rule::OperandRange);

  // DXC's validator accepts the column after the last.
  const Use &Operand = Call.use(OperandRole::Column);
  std::optional<uint64_t> Column = Rules.requireConstant(Operand);
  if (Column)
    Rules.requireBelow(Operand, E.Columns,
                       *Column == E.Columns ? Rule::OperandSpecification
                                            : Rule::OperandRange);
  if (Column && *Column <= std::min(E.Columns, 4U) && Call.hasStored())
    ByEntry[&Entry].Written[{In, *Index}] |= 1U << *Column;

  if (Call.code() == OpCode::AttributeAtVertex) {
    Rules.require(E.Mode == Interpolation::Constant,
                  Rule::AttributeAtVertexNoInterpolation);
  } else if (In == InputSignature && Call.code() != OpCode::LoadInput) {
    Rules.require(isInterpolated(E.Mode), Rule::EvalInterpolationMode);
    Rules.require(E.Kind != Semantic::Position, Rule::CannotPullPosition);
  }
}

static void checkVertex(const CallRules &Rules, const EntryPoint &Entry) {
  const Use &Vertex = Rules.Call.use(OperandRole::Vertex);
  if (Entry.Kind == Stage::Vertex || Entry.Kind == Stage::Pixel)
    Rules.require(isUndefined(Vertex), Rule::OperandForStage);
  else
    Rules.requireBelow(Vertex, countInputVertices(Entry), Rule::OperandRange);
}

static void checkStream(const CallRules &Rules, const EntryPoint &Entry) {
  const Use &Operand = Rules.Call.use(OperandRole::Stream);
  std::optional<uint64_t> Stream = Rules.requireConstant(Operand);
  if (Stream && Rules.requireBelow(Operand, MaxStreams, Rule::OperandRange))
    Rules.S.Found.require(Entry.Properties.StreamMask >> *Stream & 1,
                          Rule::OperandRange, Rules.Call.call(),
                          "the shader has no stream {0}", *Stream);
}

void SignatureOpChecker::checkFor(const CallRules &Rules,
                                  const EntryPoint &Entry) {
  const OpCall &Call = Rules.Call;
  bool IsInEntry = Call.call().getFunction() == Entry.Function;
  auto RequireIn = [&](bool Holds, StringRef Where) {
    return S.Found.require(Holds, Rule::OpcodeInInvalidFunction, Call.call(),
                           "{0} is only for {1}", Call.op().Name, Where);
  };
  constexpr StringLiteral PatchFunction = "a patch constant function";

  switch (Call.code()) {
  case OpCode::LoadInput:
    checkVertex(Rules, Entry);
    [[fallthrough]];
  case OpCode::EvalCentroid:
  case OpCode::EvalSampleIndex:
  case OpCode::EvalSnapped:
  case OpCode::AttributeAtVertex:
    return checkAccess(Rules, Entry, InputSignature);
  case OpCode::LoadOutputControlPoint:
    RequireIn(!IsInEntry || S.isLibrary(), PatchFunction);
    [[fallthrough]];
  case OpCode::StoreOutput:
  case OpCode::StoreVertexOutput:
    return checkAccess(Rules, Entry, OutputSignature);
  case OpCode::StorePatchConstant:
    if (!RequireIn(!IsInEntry, PatchFunction))
      return;
    [[fallthrough]];
  case OpCode::LoadPatchConstant:
  case OpCode::StorePrimitiveOutput:
    return checkAccess(Rules, Entry, PatchSignature);
  case OpCode::OutputControlPointID:
    RequireIn(IsInEntry, "a hull shader's own function");
    return;
  case OpCode::DomainLocation: {
    const Use &Component = Call.use(OperandRole::Component);
    bool IsQuad = Entry.Properties.Domain == TessellatorDomain::Quad;
    Rules.requireConstant(Component);
    Rules.requireBelow(Component, IsQuad ? 2 : 3, Rule::DomainLocationIdxOOB);
    return;
  }
  case OpCode::Coverage:
    ByEntry[&Entry].ReadsCoverage = true;
    return;
  case OpCode::InnerCoverage:
    ByEntry[&Entry].ReadsInnerCoverage = true;
    return;
  case OpCode::ViewID:
    ByEntry[&Entry].ReadsViewId = true;
    return;
  default:
    if (Call.hasStream())
      checkStream(Rules, Entry);
  }
}

void SignatureOpChecker::check(const OpCall &Call) {
  if (!needsEntry(Call))
    return;
  CallRules Rules{S, Call};
  const Function &F = *Call.call().getFunction();
  if (const EntryPoint *Entry = S.findEntry(F))
    return checkFor(Rules, *Entry);
  ArrayRef<const EntryPoint *> Hulls = S.findHullShaders(F);
  if (!Rules.require(!Hulls.empty(), Rule::SignatureOperationNotInEntry))
    return;
  // Hull shaders that share the function need agree only on what it writes.
  for (const EntryPoint *Hull : Call.hasStored() ? Hulls : Hulls.take_front())
    checkFor(Rules, *Hull);
}

static bool hasFreeRow(const Signature &Elements) {
  BitVector Taken(MaxSignatureRows);
  for (const SignatureElement &E : Elements)
    if (E.isAllocated() && uint64_t(E.StartRow) + E.Rows <= MaxSignatureRows)
      Taken.set(E.StartRow, E.StartRow + E.Rows);
  return !Taken.all();
}

void SignatureOpChecker::finish(const EntryPoint &Entry) {
  const Accesses &Seen = ByEntry[&Entry];
  const Function &F = *Entry.Function;
  S.Found.require(!Seen.ReadsCoverage || !Seen.ReadsInnerCoverage,
                  Rule::PSCoverageAndInnerCoverage, F);
  if (Seen.ReadsViewId && S.Info.Model.Kind == Stage::Pixel)
    S.Found.require(hasFreeRow(Entry.IO[InputSignature]), Rule::ViewIdNeedsSlot,
                    F);

  // A hull shader's control points may pass through.
  SignatureKind In =
      Entry.Kind == Stage::Hull ? PatchSignature : OutputSignature;
  for (auto [Index, E] : enumerate(Entry.IO[In])) {
    Semantic Kind = getEffectiveSemantic(E.Kind, Entry.Kind, In);
    if (Kind == Semantic::Arbitrary || Kind == Semantic::Target ||
        E.Columns > 4)
      continue;
    ElementRules Rules{S.Found, Entry, In, E};
    unsigned Written = Seen.Written.lookup({In, Index});
    Rules.require(Written == maskTrailingOnes<unsigned>(E.Columns),
                  Rule::UndefinedOutput);
    Rules.require(Kind != Semantic::Position || Written == 15,
                  Rule::CompletePosition);
  }
}
