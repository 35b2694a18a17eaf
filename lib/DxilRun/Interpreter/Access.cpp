// A wave's reads and writes, with the checks on each.
#include "DXIL/Names.h"
#include "DxilRun/Interpreter/Wave.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static std::string describe(const Variable &V) {
  if (!V.Source)
    return "a null pointer";
  if (isa<GlobalVariable>(V.Source))
    return formatv("{0}'{1}'", V.Kind == Variable::Shared ? "groupshared " : "",
                   getUnmangledName(V.Source->getName()));
  return V.Source->hasName() ? "'" + V.Source->getName().str() + "'"
                             : "a local variable";
}

Access Wave::complete(unsigned Lane, Access By) const {
  By.Where = Now->Source;
  By.Thread = G.getFlatIndex(seat(Lane));
  return By;
}

/// \p Written is not set for a read.
void Wave::watch(unsigned Lane, const RaceDetector::Place &At, Access By,
                 std::optional<Scalar> Written,
                 function_ref<std::string()> DescribePlace) {
  if (Written && Written->IsUndefined)
    G.report(Finding::UndefinedStore, Now->Source, [&] {
      return describe(Lane) + " writes an undefined value to " +
             DescribePlace();
    });
  if (!G.How.FindsRaces || Helpers.has(Lane))
    return;
  By.Thread = seat(Lane);
  std::optional<RaceDetector::Record> Other =
      Written ? G.Races.write(At, Written->Bits, By) : G.Races.read(At, By);
  if (!Other)
    return;
  G.report(
      Finding::Race, Now->Source,
      [&] {
        return formatv("{0} {1} {2}, which {3} {4} with no barrier between",
                       describe(Lane),
                       By.IsAtomic ? "updates"
                       : Written   ? "writes"
                                   : "reads",
                       DescribePlace(),
                       G.describeThread(Other->Thread, Other->Launch),
                       Other->IsWrite ? "wrote" : "read");
      },
      Other->Where);
}

bool Wave::checkBounds(unsigned Lane, Pointer At, unsigned Bytes,
                       StringRef Verb) {
  const std::vector<Variable> &Variables = G.C.Variables;
  bool IsOwn = At.Object < Variables.size();
  size_t Other = At.Object - Variables.size();
  uint64_t Size = IsOwn                      ? Variables[At.Object].Size
                  : Other < G.Exposed.size() ? G.Exposed[Other]->Size
                                             : 0;
  if (At.Offset >= 0 && uint64_t(At.Offset) + Bytes <= Size)
    return true;
  G.report(Finding::OutOfBounds, Now->Source, [&] {
    return formatv(
        "{0} {1} {2} {3}, which has {4} bytes", describe(Lane), Verb,
        At.Offset == Pointer::FarAway ? "far outside"
                                      : formatv("byte {0} of", At.Offset).str(),
        IsOwn ? ::describe(Variables[At.Object]) : "a parameter or record",
        Size);
  });
  return false;
}

/// What \p At, in a library's variable for a resource, holds.
static Scalar loadHandle(Group &G, const Variable &From, Pointer At) {
  uint32_t Stride = std::max(From.Size, 1U);
  if (At.Offset >= 0 && At.Offset % Stride)
    return {};
  Descriptor Which{From.Declared,
                   At.Offset < 0 ? UINT32_MAX : At.Offset / Stride, false,
                   At.IsNonUniform, From.Declared->Properties};
  return {G.makeHandle(Which, &From)};
}

Scalar Wave::load(unsigned Lane, Scalar Address, const Leaf &Part,
                  unsigned Component, bool IsAtomic) {
  addSteps(1);
  if (Address.IsUndefined)
    return Scalar::undefined();
  const Code &C = G.C;
  Pointer At = Pointer::unpack(Address.Bits) + Part.Offset;
  const Variable *From =
      At.Object < C.Variables.size() ? &C.Variables[At.Object] : nullptr;
  if (From && From->Kind == Variable::Resources)
    return loadHandle(G, *From, At);
  unsigned Bytes = Part.getBytes();
  if (!checkBounds(Lane, At, Bytes, "reads"))
    return Scalar::undefined();

  size_t Offset = (From ? From->Start : 0) + At.Offset;
  if (From && From->Kind == Variable::Private)
    return Private.read(Lane * C.Private.size() + Offset, Bytes);
  if (From && From->Kind == Variable::ReadOnly)
    return C.ReadOnly.read(Offset, Bytes);
  Access By = complete(Lane, {nullptr, Part.Type, 0, Component, IsAtomic});
  if (!From)
    return G.Exposed[At.Object - C.Variables.size()]->read(Offset, Bytes, By);
  watch(Lane, {nullptr, Offset, Bytes}, By, std::nullopt, [&] {
    return formatv("byte {0} of {1}", At.Offset, ::describe(*From));
  });
  return G.Shared.read(Offset, Bytes);
}

void Wave::store(unsigned Lane, Scalar Address, const Leaf &Part, Scalar Value,
                 unsigned Component, bool IsAtomic) {
  addSteps(1);
  if (Address.IsUndefined)
    return report(Finding::UndefinedAddress, Lane,
                  "writes at an undefined address");
  const Code &C = G.C;
  Pointer At = Pointer::unpack(Address.Bits) + Part.Offset;
  const Variable *To =
      At.Object < C.Variables.size() ? &C.Variables[At.Object] : nullptr;
  unsigned Bytes = Part.getBytes();
  if (!checkBounds(Lane, At, Bytes, "writes"))
    return;

  size_t Offset = (To ? To->Start : 0) + At.Offset;
  if (To && To->Kind == Variable::Private)
    return Private.write(Lane * C.Private.size() + Offset, Bytes, Value);
  if (To && To->Kind != Variable::Shared)
    return report(Finding::OutOfBounds, Lane,
                  "writes to the constant " + ::describe(*To));
  Access By = complete(Lane, {nullptr, Part.Type, 0, Component, IsAtomic});
  if (!To)
    return G.Exposed[At.Object - C.Variables.size()]->write(Offset, Bytes,
                                                            Value, By);
  watch(Lane, {nullptr, Offset, Bytes}, By, Value,
        [&] { return formatv("byte {0} of {1}", At.Offset, ::describe(*To)); });
  G.Shared.write(Offset, Bytes, Value);
}

void Wave::forget(unsigned Lane, Scalar Address) {
  const Code &C = G.C;
  uint32_t Object = Pointer::unpack(Address.Bits).Object;
  if (Object >= C.Variables.size())
    return;
  const Variable &Local = C.Variables[Object];
  if (Local.Kind == Variable::Private)
    Private.forget(Lane * C.Private.size() + Local.Start, Local.Size);
  addSteps(Local.Size / 4096);
}

static bool isSameResource(const Descriptor &A, const Descriptor &B) {
  return A.Declared == B.Declared && A.Index == B.Index;
}

void Wave::checkHandles(Values Handles) {
  if (isUniform(Handles))
    return;
  LaneMask Lanes = live() & ~Handles.undefined();
  unsigned First = Lanes.first();
  for (unsigned Lane : Lanes) {
    if (Handles.bits(Lane) == Handles.bits(First))
      continue;
    const OpenHandle *A = G.findHandle(Handles.get(First));
    const OpenHandle *B = G.findHandle(Handles.get(Lane));
    if (!A || !B || isSameResource(A->Which, B->Which) ||
        (A->Which.IsNonUniform && B->Which.IsNonUniform))
      continue;
    return G.report(Finding::UnmarkedIndex, Now->Source, [&] {
      return formatv("{0} uses {1} while {2} uses {3}, and the index is not "
                     "marked with NonUniformResourceIndex",
                     describe(First), run::describe(A->Which), describe(Lane),
                     run::describe(B->Which));
    });
  }
}

const OpenHandle *Wave::open(unsigned Lane, Scalar Handle) {
  OpenHandle *Found = G.findHandle(Handle);
  if (Found && Found->Memory)
    return Found;
  if (Failure)
    return nullptr;
  if (!Found) {
    if (!Helpers.has(Lane))
      report(Finding::UndefinedAddress, Lane, "uses an undefined resource");
    return nullptr;
  }
  const Descriptor &Which = Found->Which;
  if (Which.Declared && Which.Index >= Which.Declared->Count) {
    report(Finding::OutOfBounds, Lane,
           formatv("uses {0}, which has {1} elements", run::describe(Which),
                   Which.Declared->Count));
    return nullptr;
  }
  Expected<Storage &> Memory = G.Outside.bind(Which);
  if (!Memory) {
    fail(Memory.takeError());
    return nullptr;
  }
  Found->Memory = &*Memory;
  return Found;
}

static bool isInside(const Storage &Memory, uint64_t Offset, unsigned Bytes) {
  uint64_t Size = std::min(Memory.Size, Memory.MappedSize);
  return Offset <= Size && Bytes <= Size - Offset;
}

Scalar Wave::read(unsigned Lane, const OpenHandle &From, uint64_t Offset,
                  unsigned Bytes, Access By) {
  addSteps(1);
  if (!isInside(*From.Memory, Offset, Bytes))
    return {};
  By = complete(Lane, By);
  if (const ResourceProperties &Kind = From.Which.Properties;
      Kind.IsUAV && !Kind.RasterizerOrdered)
    watch(Lane, {From.Memory, Offset, Bytes, Kind.GloballyCoherent}, By,
          std::nullopt, [&] {
            return formatv("byte {0} of {1}", Offset,
                           run::describe(From.Which));
          });
  return From.Memory->read(Offset, Bytes, By);
}

void Wave::write(unsigned Lane, const OpenHandle &To, uint64_t Offset,
                 unsigned Bytes, Scalar Value, Access By) {
  addSteps(1);
  if (!isInside(*To.Memory, Offset, Bytes) || Helpers.has(Lane))
    return;
  By = complete(Lane, By);
  if (const ResourceProperties &Kind = To.Which.Properties;
      !Kind.RasterizerOrdered)
    watch(Lane, {To.Memory, Offset, Bytes, Kind.GloballyCoherent}, By, Value,
          [&] {
            return formatv("byte {0} of {1}", Offset, run::describe(To.Which));
          });
  To.Memory->write(Offset, Bytes, Value, By);
}
