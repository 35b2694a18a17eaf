#include "DxilRun/Call.h"

#include "DXIL/SmallFloats.h"
#include "DxilRun/Interpreter/Wave.h"

#include "llvm/Support/FormatVariadic.h"

#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

std::string run::describe(const Descriptor &Which) {
  const Resource *Declared = Which.Declared;
  if (!Declared)
    return formatv("{0}DescriptorHeap[{1}]",
                   Which.IsSamplerHeap ? "Sampler" : "Resource", Which.Index);
  std::string Name = Declared->Name.empty() ? Declared->describeRegister()
                                            : "'" + Declared->Name.str() + "'";
  return Declared->Count == 1 && !Which.Index
             ? Name
             : formatv("element {0} of {1}", Which.Index, Name).str();
}

double Values::real(unsigned Lane, unsigned I) const {
  return decodeReal(bits(Lane, I), Leaves[I].Bits);
}

void Values::setReal(unsigned Lane, double Value, unsigned I) const {
  set(Lane, {encodeReal(Value, Leaves[I].Bits)}, I);
}

LaneMask WaveView::lanes() const { return W.active(); }

LaneMask WaveView::helpers() const { return W.helpers(); }

uint32_t WaveView::thread(unsigned Lane) const {
  return W.group().getFlatIndex(W.seat(Lane));
}

const Descriptor *WaveView::describe(Scalar Handle) const {
  const OpenHandle *Found = W.group().findHandle(Handle);
  return Found ? &Found->Which : nullptr;
}

Scalar WaveView::makeHandle(const Descriptor &Which) const {
  return {W.group().makeHandle(Which, nullptr)};
}

Scalar WaveView::makePointer(Storage &Memory) const {
  Group &G = W.group();
  G.Exposed.push_back(&Memory);
  return {
      Pointer{uint32_t(G.C.Variables.size() + G.Exposed.size() - 1)}.pack()};
}

ArrayRef<Leaf> WaveView::getLeaves(Type *T) const {
  const Shape *Form = W.group().C.Types.get(T);
  return Form ? ArrayRef(Form->Leaves) : ArrayRef<Leaf>();
}

Scalar WaveView::load(unsigned Lane, Scalar Pointer, const Leaf &Part) const {
  Scalar Loaded = W.load(Lane, Pointer, Part);
  Loaded.Bits &= maxUIntN(Part.Bits);
  return Loaded;
}

void WaveView::store(unsigned Lane, Scalar Pointer, const Leaf &Part,
                     Scalar Value) const {
  W.store(Lane, Pointer, Part, Value);
}

Values Invocation::argument(unsigned I) const {
  return W.values(S.Operands[I]);
}

Values Invocation::result() const { return W.values(S.Result); }

const OpInfo &Call::op() const { return *S.Op; }

const CallInst &Call::instruction() const { return *cast<CallInst>(S.Source); }

Values Call::operand(unsigned Position) const {
  return W.values(S.Operands[Position]);
}

Values Call::operand(OperandRole Role, unsigned I) const {
  assert(I < count(Role) && "the op has no such operand");
  ArrayRef<OpOperand> Known = S.Op->operands();
  return operand(
      find_if(Known, [&](const OpOperand &Each) { return Each.Role == Role; }) -
      Known.begin() + I);
}

unsigned Call::count(OperandRole Role) const {
  return count_if(S.Op->operands(),
                  [&](const OpOperand &Each) { return Each.Role == Role; });
}

Values Call::result() const { return W.values(S.Result); }

std::optional<double> Call::derive(unsigned I, unsigned Lane,
                                   Axis Along) const {
  unsigned From = Lane / 4 * 4, To = From + (Along == Axis::X ? 1 : 2);
  Values Operand = operand(OperandRole::Coordinate, I);
  LaneMask Known = W.findCurrent(OpCall(instruction(), op()).coordinate(I)) &
                   ~Operand.undefined();
  if (!Known.has(From) || !Known.has(To))
    return std::nullopt;
  return Operand.real(To) - Operand.real(From);
}
