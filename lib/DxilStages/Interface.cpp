#include "DxilStages/Interface.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/SystemValues.h"
#include "Support/Error.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

void stages::redirect(const Access &A, Place To, uint32_t Column) {
  assert(To.Kind == A.At.Kind && (!A.IsIndexed || To.Row == 0));
  auto Set = [Op = OpCall(*A.Call)](OperandRole Role, uint32_t Number) {
    Use &Operand = Op.use(Role);
    Operand = ConstantInt::get(Operand->getType(), Number);
  };
  Set(OperandRole::Element, To.Element);
  if (!A.IsIndexed)
    Set(OperandRole::Row, To.Row);
  Set(OperandRole::Column, Column);
}

bool Interface::owns(Side Of, SignatureKind Kind) const {
  if (Kind == PatchSignature)
    return (get(Of).Entry.Kind == Stage::Domain) == (Of == Consumer);
  return Kind == (Of == Producer ? OutputSignature : InputSignature);
}

SignatureKind Interface::getGroup(const Varying &V) const {
  if (V.Ends[Producer])
    return V.Ends[Producer]->Kind;
  // What the rasteriser adds is the same for a whole primitive.
  return get(Producer).Entry.Kind == Stage::Mesh ? PatchSignature
                                                 : OutputSignature;
}

Varying *Interface::find(Side Of, Place At) const {
  auto Found = ByPlace[Of].find(At);
  return Found == ByPlace[Of].end() ? nullptr : Found->second;
}

uint32_t Interface::getIndex(const Varying &V) const {
  Side Of = V.getSide(Producer);
  return getElement(V, Of).Indices[V.Ends[Of]->Row];
}

std::string Interface::describe(const Varying &V) const {
  StringRef Name = getElement(V, V.getSide(Producer)).Name;
  uint32_t Index = getIndex(V);
  return Name.str() + (V.IsSystemValue && !Index ? "" : utostr(Index));
}

std::string Interface::describe(const Varying &V, unsigned Mask) const {
  std::string Text = describe(V);
  unsigned Columns = getElement(V, V.getSide(Producer)).Columns;
  if (Mask == maskTrailingOnes<unsigned>(Columns))
    return Text;
  Text += '.';
  for (auto [Column, Letter] : enumerate(StringRef("xyzw")))
    if (Mask >> Column & 1)
      Text += Letter;
  return Text;
}

unsigned Interface::getWidth(const Varying &V, Side Of) const {
  unsigned Bits = getComponentInfo(getElement(V, Of).Type).Bits;
  bool IsNative = get(Of).Entry.Flags & flag::NativeLowPrecision;
  return Bits == 16 && IsNative ? Bits : std::max(Bits, 32U);
}

bool Interface::isHandedOn(const SignatureElement &E, Side Of) const {
  return Stream && E.isAllocated() && (Of == Consumer || E.Stream == *Stream);
}

Error Interface::forEachRow(Side Of, function_ref<Error(Place)> Visit) {
  const Shader &S = get(Of);
  Error All = Error::success();
  for (SignatureKind Kind : {InputSignature, OutputSignature, PatchSignature}) {
    const Signature &Elements = S.Entry.IO[Kind];
    if (!owns(Of, Kind))
      continue;
    if (Elements.size() > MaxStreams * MaxSignatureRows * 4 ||
        any_of(Elements, [](const SignatureElement &E) {
          return E.Indices.size() != E.Rows;
        }))
      return joinErrors(std::move(All),
                        makeError("{0}: a signature is malformed\nnote: dxval "
                                  "says what is wrong with it",
                                  S.Unit.Name));
    for (auto [Index, E] : enumerate(Elements))
      for (uint32_t Row = 0; isHandedOn(E, Of) && Row != E.Rows; ++Row)
        All = joinErrors(std::move(All), Visit({Kind, uint32_t(Index), Row}));
  }
  return All;
}

/// Whether the rasteriser supplies \p Input if no stage does.
static bool hasDefault(const SignatureElement &Input, Stage Of) {
  return Of == Stage::Pixel &&
         !is_contained({Semantic::Arbitrary, Semantic::Position,
                        Semantic::ClipDistance, Semantic::CullDistance},
                       Input.Kind);
}

/// The shaders do not say which stream of a geometry shader is rasterised, but
/// that one has a position and all the inputs.
void Interface::chooseStream() {
  const EntryPoint &Later = get(Consumer).Entry;
  const Signature &Outputs = get(Producer).Entry.IO[OutputSignature];
  SmallVector<unsigned, MaxStreams> Fitting;
  for (unsigned Candidate : seq(MaxStreams)) {
    std::set<std::pair<std::string, uint32_t>> Given;
    bool Fits = false;
    for (const SignatureElement &E : Outputs)
      if (E.Stream == Candidate) {
        Fits |= E.Kind == Semantic::Position;
        for (uint32_t Index : E.Indices)
          Given.emplace(E.Name.upper(), Index);
      }
    for (const SignatureElement &E : Later.IO[InputSignature])
      for (uint32_t Index : E.Indices)
        Fits &=
            hasDefault(E, Later.Kind) || Given.count({E.Name.upper(), Index});
    if (Fits)
      Fitting.push_back(Candidate);
  }
  if (Fitting.size() < 2) {
    Stream = Fitting.empty() ? 0 : Fitting.front();
    return;
  }
  get(Producer).Unit.Warnings.push_back(formatv(
      "the outputs of {0} stay as they are, since stream {1} or {2} may "
      "be the one that is rasterised",
      get(Producer).Unit.Name, Fitting[0], Fitting[1]));
}

Error Interface::reportMissing(const Varying &Input) const {
  bool IsPatch = Input.Ends[Consumer]->Kind == PatchSignature;
  SmallVector<std::string, 16> Given;
  for (const Varying &V : Varyings)
    if (V.Ends[Producer] &&
        (get(Producer).Entry.Kind == Stage::Mesh ||
         (V.Ends[Producer]->Kind == PatchSignature) == IsPatch))
      Given.push_back(describe(V));
  bool HasStreams = get(Producer).Entry.Properties.StreamMask > 1;
  return makeError("{0} has the input {1}, which {2} does not write\n"
                   "note: {3} {4}",
                   get(Consumer).Unit.Name, describe(Input),
                   get(Producer).Unit.Name,
                   HasStreams ? "no stream has all the inputs, and stream 0 has"
                   : IsPatch  ? "as patch constants it has"
                              : "it has",
                   Given.empty() ? "no outputs" : join(Given, ", "));
}

static bool isFloat(ComponentType Type) { return Type >= ComponentType::F16; }

static StringRef getTypeName(const SignatureElement &E, unsigned Width) {
  const ComponentInfo &Info = getComponentInfo(E.Type);
  return Info.Bits == 16 && Width != 16 ? Info.MinPrecisionName : Info.HlslName;
}

Error Interface::addInput(Place At, Varying *Source) {
  Varying &V = Source ? *Source : Varyings.emplace_back();
  if (V.Ends[Consumer])
    return makeError("{0} has the input {1} twice", get(Consumer).Unit.Name,
                     describe(V));
  V.Ends[Consumer] = At;
  ByPlace[Consumer][At] = &V;
  const SignatureElement &Input = getElement(V, Consumer);
  V.IsSystemValue |= Input.Kind != Semantic::Arbitrary;
  if (!Source)
    return hasDefault(Input, get(Consumer).Entry.Kind) ? Error::success()
                                                       : reportMissing(V);

  const SignatureElement &Output = getElement(V, Producer);
  if (V.IsSystemValue || (isFloat(Input.Type) == isFloat(Output.Type) &&
                          getWidth(V, Consumer) == getWidth(V, Producer)))
    return Error::success();
  return makeError("{0} has the input {1} as {2}, and {3} writes it as {4}\n"
                   "note: give it one type in both",
                   get(Consumer).Unit.Name, describe(V),
                   getTypeName(Input, getWidth(V, Consumer)),
                   get(Producer).Unit.Name,
                   getTypeName(Output, getWidth(V, Producer)));
}

Error Interface::match() {
  using Key = std::tuple<bool, std::string, uint32_t>;
  auto GetKey = [&](Side Of, Place At) {
    const EntryPoint &Entry = get(Of).Entry;
    const SignatureElement &E = Entry.IO[At.Kind][At.Element];
    // A pixel's inputs include those of a mesh's primitive.
    return Key(At.Kind == PatchSignature && Entry.Kind != Stage::Mesh,
               E.Name.upper(), E.Indices[At.Row]);
  };
  chooseStream();
  std::map<Key, Varying *> Outputs;
  Error E = forEachRow(Producer, [&](Place At) -> Error {
    Varying &V = Varyings.emplace_back();
    V.Ends[Producer] = At;
    V.IsSystemValue = getElement(V, Producer).Kind != Semantic::Arbitrary;
    ByPlace[Producer][At] = &V;
    if (Outputs.try_emplace(GetKey(Producer, At), &V).second)
      return Error::success();
    return makeError("{0} has the output {1} twice", get(Producer).Unit.Name,
                     describe(V));
  });
  if (E)
    return E;
  E = forEachRow(Consumer, [&](Place At) {
    return addInput(At, Outputs[GetKey(Consumer, At)]);
  });
  if (E)
    return E;

  for (Varying &V : Varyings)
    for (Side Of : {Producer, Consumer})
      if (V.IsSystemValue && V.Ends[Of])
        for (unsigned Column : seq(getElement(V, Of).Columns))
          V.Components[Column].IsPinned = true;
  return Error::success();
}

/// The signature that \p Op, which names an element, is about in stage \p Of.
static SignatureKind getAccessedSignature(const OpInfo &Op, Stage Of) {
  if (Op.has(OpProperty::AccessesPatch))
    return PatchSignature;
  bool IsOutput = Op.has(OpProperty::StoresOutput) ||
                  (Op.has(OpProperty::LoadsControlPoint) && Of == Stage::Hull);
  return IsOutput ? OutputSignature : InputSignature;
}

Error Interface::addAccess(Side By, CallInst &Call) {
  OpCall Op(Call);
  const EntryPoint &Entry = get(By).Entry;
  SignatureKind Kind = getAccessedSignature(Op.op(), Entry.Kind);
  if (!owns(By, Kind))
    return Error::success();
  const Signature &Elements = Entry.IO[Kind];
  uint64_t Element = Op.constant(OperandRole::Element).value_or(UINT64_MAX);
  uint64_t Column = Op.constant(OperandRole::Column).value_or(UINT64_MAX);
  if (Element >= Elements.size() || Column >= Elements[Element].Columns)
    return addContext(get(By).Unit.Name,
                      makeErrorAt(Call, "the signature has no such component"));
  std::optional<uint64_t> Row = Op.constant(OperandRole::Row);
  // An index may have folded to a row that is not there; the legaliser mends
  // it.
  if (Row >= Elements[Element].Rows)
    Row.reset();

  Place At = {Kind, uint32_t(Element), uint32_t(Row.value_or(0))};
  Access &A = Accesses.emplace_back(
      Access{&Call, By, At, uint32_t(Column), Op.hasStored(), !Row});
  for (uint32_t End = Row ? *Row + 1 : Elements[Element].Rows; At.Row != End;
       ++At.Row)
    if (Varying *V = find(By, At)) {
      Component &C = V->Components[Column];
      (A.IsStore ? C.Stores : C.Reads).push_back(&A);
      A.Targets.push_back(V);
    }
  return Error::success();
}

Error Interface::collect() {
  Accesses.clear();
  for (Varying &V : Varyings)
    for (Component &C : V.Components) {
      C.Stores.clear();
      C.Reads.clear();
    }
  for (Side By : {Producer, Consumer})
    for (Function &F : *get(By).Unit.M)
      for (Instruction &I : instructions(F))
        if (auto Op = OpCall::match(&I); Op && Op->hasElement())
          if (Error E = addAccess(By, Op->call()))
            return E;
  return Error::success();
}
