#include "DXIL/Signatures.h"
#include "DXIL/GuessOp.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

constexpr unsigned TagsField = 10;
constexpr uint32_t StreamTag = 0, DynamicMaskTag = 2, UsedMaskTag = 3;

bool Signature::has(Semantic Kind) const {
  return any_of(*this,
                [&](const SignatureElement &E) { return E.Kind == Kind; });
}

bool Signature::hasDepth() const {
  return has(Semantic::Depth) || has(Semantic::DepthLessEqual) ||
         has(Semantic::DepthGreaterEqual);
}

bool Signature::runsPerSample() const {
  return any_of(*this, [](const SignatureElement &E) {
    return E.Kind == Semantic::SampleIndex || E.Mode == Interpolation::Sample ||
           E.Mode == Interpolation::NoPerspectiveSample;
  });
}

unsigned Signature::countRows(unsigned Stream) const {
  unsigned Rows = 0;
  for (const SignatureElement &E : *this)
    if (E.isAllocated() && E.Stream == Stream)
      Rows = std::max(Rows, E.StartRow + E.Rows);
  return Rows;
}

static void checkPlace(const MetadataRecord &Record,
                       const SignatureElement &E) {
  Record.integer(6, MaxSignatureRows);
  Record.integer(7, 4);
  if (!E.Rows)
    Record.fail(6, "at least 1");
  if (E.isAllocated() && E.StartRow + E.Rows > MaxSignatureRows)
    Record.fail(8, "a row from which the element fits in 32 rows");
  if (E.isAllocated() && E.StartColumn + E.Columns > 4)
    Record.fail(9, "a column from which the element fits in 4 columns");
}

static SignatureElement readElement(const MetadataRecord &Record) {
  SignatureElement E;
  E.Node = Record.node();
  E.Name = Record.string(1);
  E.Type = Record.choice(2, ComponentType::Last, ComponentType::Invalid);
  if (E.Type == ComponentType::PackedS8x32 ||
      E.Type == ComponentType::PackedU8x32)
    E.Type = ComponentType::U32;
  E.Kind = Record.choice(3, Semantic::Invalid, Semantic::Invalid);
  MetadataRecord Indices = Record.record(4, "a list of semantic indices");
  for (unsigned I = 0; I != Indices.size(); ++I)
    E.Indices.push_back(Indices.integer(I));
  if (E.Indices.empty() && E.Kind != Semantic::Arbitrary)
    E.Indices.push_back(0);
  E.Mode = Record.choice(5, Interpolation::Invalid, Interpolation::Invalid);
  E.Rows = Record.integer(6);
  E.Columns = Record.integer(7);
  E.StartRow = int32_t(Record.integer(8));
  E.StartColumn = SignExtend32<8>(Record.integer(9));
  if (!Record.isLenient())
    checkPlace(Record, E);

  MetadataRecord Tags = Record.record(TagsField, "a signature element's tags");
  if (std::optional<unsigned> I = Tags.findTag(StreamTag))
    E.Stream = Tags.integer(*I, Tags.isLenient() ? UINT32_MAX : MaxStreams - 1);
  E.DynamicMask = Tags.taggedInteger(DynamicMaskTag);
  E.UsedMask = Tags.taggedInteger(UsedMaskTag);
  return E;
}

Signatures dxc::readSignatures(const MetadataRecord &Lists) {
  Signatures All;
  for (unsigned Kind = 0; Lists.node() && Kind != All.size(); ++Kind) {
    MetadataRecord List = Lists.record(Kind, "a signature");
    All[Kind].reserve(List.size());
    for (unsigned I = 0; I != List.size(); ++I)
      All[Kind].push_back(readElement(List.record(I, "a signature element")));
  }
  return All;
}

/// For an element that was not read from a node.
static MDNode *makeElementNode(LLVMContext &Context, const SignatureElement &E,
                               uint32_t Id) {
  SmallVector<Metadata *, 4> Indices;
  for (uint32_t Index : E.Indices)
    Indices.push_back(makeInteger(Context, Index));
  auto Byte = [&](auto Number) {
    return makeInteger(Context, uint8_t(Number), 8);
  };
  return MDNode::get(
      Context,
      {makeInteger(Context, Id), MDString::get(Context, E.Name), Byte(E.Type),
       Byte(E.Kind), MDNode::get(Context, Indices), Byte(E.Mode),
       makeInteger(Context, E.Rows), Byte(E.Columns),
       makeInteger(Context, uint32_t(E.StartRow)), Byte(E.StartColumn),
       TagList(Context, nullptr).setInteger(StreamTag, E.Stream).nodeOrNull()});
}

MDNode *dxc::makeSignaturesNode(LLVMContext &Context, const Signatures &All) {
  SmallVector<Metadata *, 3> Lists;
  for (const Signature &Elements : All) {
    SmallVector<Metadata *, 16> Nodes;
    for (const SignatureElement &E : Elements) {
      MDNode *Old = E.Node ? E.Node : makeElementNode(Context, E, Nodes.size());
      TagList Tags(Context, cast_or_null<MDNode>(Old->getOperand(TagsField)));
      Tags.setInteger(DynamicMaskTag, E.DynamicMask, 32, UsedMaskTag);
      Tags.setInteger(UsedMaskTag, E.UsedMask);
      SmallVector<Metadata *, TagsField + 1> Fields(Old->operands());
      Fields[2] = makeInteger(Context, uint8_t(E.Type), 8);
      Fields[TagsField] = Tags.nodeOrNull();
      Nodes.push_back(remakeNode(Context, Old, Fields));
    }
    Lists.push_back(Nodes.empty() ? nullptr : MDNode::get(Context, Nodes));
  }
  return count(Lists, nullptr) == 3 ? nullptr : MDNode::get(Context, Lists);
}

static std::optional<SignatureKind> getSignatureKind(const OpInfo &Op,
                                                     Stage Of) {
  if (Op.has(OpProperty::LoadsInput))
    return InputSignature;
  if (Op.has(OpProperty::StoresOutput))
    return OutputSignature;
  if (Op.has(OpProperty::AccessesPatch))
    return PatchSignature;
  if (Op.has(OpProperty::LoadsControlPoint))
    return Of == Stage::Hull ? OutputSignature : InputSignature;
  return std::nullopt;
}

std::optional<SignatureAccess>
dxc::getSignatureAccess(const Instruction &I, const Signatures &All, Stage Of) {
  const OpInfo *Op = guessOp(&I);
  std::optional<SignatureKind> Kind =
      Op ? getSignatureKind(*Op, Of) : std::nullopt;
  std::optional<OpCall> Call = Kind ? OpCall::match(&I) : std::nullopt;
  if (!Call)
    return std::nullopt;
  std::optional<uint64_t> Element = Call->constant(OperandRole::Element);
  std::optional<uint64_t> Column = Call->constant(OperandRole::Column);
  if (!Element || !Column || *Element >= All[*Kind].size() || *Column >= 4)
    return std::nullopt;
  return SignatureAccess{Call->code(),       *Kind,
                         uint32_t(*Element), Call->constant(OperandRole::Row),
                         uint32_t(*Column),  Call->find(OperandRole::Stored)};
}
