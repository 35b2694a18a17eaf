#include "DxilIO/Parts/PipelineState.h"

#include "DXIL/ShaderFlags.h"
#include "DXIL/ViewIdState.h"
#include "DxilContainer/ByteReader.h"
#include "DxilContainer/ByteWriter.h"
#include "DxilIO/Parts/SignatureParts.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

unsigned dxc::getPipelineStateVersion(const ShaderInfo &Info) {
  static constexpr unsigned FirstValidators[] = {1, 6, 8, 10};
  return count_if(FirstValidators,
                  [&](unsigned Minor) { return Info.validatorHas(Minor); });
}

uint64_t dxc::getUsedGroupSharedSize(const Module &M) {
  uint64_t Size = 0;
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.isConstantUsed())
      Size += getGroupSharedSize(Variable);
  return Size;
}

namespace {
/// The signature elements, with the two tables that they refer to.
struct ElementTables {
  ByteWriter Strings, Elements;
  SmallVector<uint32_t, 16> Indices;

  explicit ElementTables(const ShaderInfo &Info);
  uint32_t addString(StringRef Text) {
    uint32_t Offset = Strings.size();
    Strings.cString(Text);
    return Offset;
  }
};
} // namespace

ElementTables::ElementTables(const ShaderInfo &Info) {
  addString("");
  for (const Signature &Sig : Info.Main.IO)
    for (const SignatureElement &E : Sig) {
      bool IsNamed = E.Kind == Semantic::Arbitrary && !E.Name.empty();
      size_t First = std::search(Indices.begin(), Indices.end(),
                                 E.Indices.begin(), E.Indices.end()) -
                     Indices.begin();
      if (First == Indices.size())
        Indices.append(E.Indices);
      constexpr unsigned Allocated = 0x40;
      Elements.u32(IsNamed ? addString(E.Name) : 0, First)
          .u8(E.Rows, E.isAllocated() ? E.StartRow : 0,
              E.Columns |
                  (E.isAllocated() ? Allocated | E.StartColumn << 4 : 0),
              E.Kind, getSignatureFormat(E.Type, Info).Number, E.Mode,
              E.Stream << 4 | (E.DynamicMask & 15), 0);
    }
}

/// The sixteen bytes whose meaning depends on the stage.
static std::string writeStageInfo(const EntryPoint &Entry,
                                  uint64_t GroupSharedSize) {
  const EntryProperties &P = Entry.Properties;
  bool HasPosition = Entry.IO[OutputSignature].has(Semantic::Position);
  ByteWriter Out;
  switch (Entry.Kind) {
  case Stage::Vertex:
    Out.u8(HasPosition);
    break;
  case Stage::Hull:
    Out.u32(P.InputControlPoints, P.OutputControlPoints, P.Domain,
            P.TessellatorOutput);
    break;
  case Stage::Domain:
    Out.u32(P.InputControlPoints, HasPosition, P.Domain);
    break;
  case Stage::Geometry:
    Out.u32(P.InputPrimitive, P.OutputTopology, std::max(P.StreamMask, 1U),
            HasPosition);
    break;
  case Stage::Pixel:
    Out.u8(Entry.IO[OutputSignature].hasDepth(),
           Entry.IO[InputSignature].runsPerSample());
    break;
  case Stage::Mesh:
    Out.u32(GroupSharedSize, 0, P.PayloadSize)
        .u16(P.MaxVertices, P.MaxPrimitives);
    break;
  case Stage::Amplification:
    Out.u32(P.PayloadSize);
    break;
  default:
    break;
  }
  return Out.resize(16).take();
}

/// Each version adds fields to the end of the one before.
static std::string writeRuntimeInfo(const Module &M, const EntryPoint &Entry,
                                    unsigned Version, uint32_t NameOffset) {
  static constexpr size_t Sizes[] = {24, 36, 48, 52, 56};
  const EntryProperties &P = Entry.Properties;
  const auto &[Inputs, Outputs, Patch] = Entry.IO;
  // The tags of another stage count for nothing.
  bool HasGroup = is_contained(
      {Stage::Compute, Stage::Mesh, Stage::Amplification}, Entry.Kind);
  uint64_t GroupSharedSize = HasGroup ? getUsedGroupSharedSize(M) : 0;

  ByteWriter Out;
  Out.bytes(writeStageInfo(Entry, GroupSharedSize))
      .u32(P.MinWaveSize, P.MinWaveSize ? P.MaxWaveSize : UINT32_MAX)
      .u8(Entry.Kind, bool(Entry.Flags & flag::ViewID));
  if (Entry.Kind == Stage::Geometry)
    Out.u16(P.MaxVertices);
  else
    Out.u8(Patch.countRows(), Entry.Kind == Stage::Mesh ? P.OutputTopology : 0);
  Out.u8(Inputs.size(), Outputs.size(), Patch.size(), Inputs.countRows());
  for (unsigned Stream = 0; Stream != MaxStreams; ++Stream)
    Out.u8(Outputs.countRows(Stream));
  Out.words(HasGroup ? P.NumThreads : Dimensions())
      .u32(NameOffset, GroupSharedSize);
  return Out.resize(Sizes[Version]).take();
}

static uint32_t getBindingType(const Resource &R) {
  enum : uint32_t { Sampler = 1, CBuffer, FirstSRV, FirstUAV = 6 };
  enum : uint32_t { Typed, Raw, Structured, Counted };
  uint32_t First = R.Class == ResourceClass::UAV ? FirstUAV : FirstSRV;
  switch (R.Properties.Kind) {
  case ResourceKind::Sampler:
    return Sampler;
  case ResourceKind::CBuffer:
    return CBuffer;
  case ResourceKind::StructuredBuffer:
    return First + (R.Properties.HasCounter ? Counted : Structured);
  case ResourceKind::RawBuffer:
  case ResourceKind::AccelerationStructure:
    return First + Raw;
  default:
    return First + Typed;
  }
}

static void writeBindings(ByteWriter &Out, ArrayRef<Resource> Resources,
                          unsigned Version) {
  Out.u32(Resources.size());
  if (!Resources.empty())
    Out.u32(Version < 2 ? 16 : 24);
  for (const Resource *R : inBindingOrder(Resources)) {
    Out.u32(getBindingType(*R), R->Space, R->LowerBound, R->getUpperBound());
    if (Version >= 2)
      Out.u32(R->Properties.Kind, R->HasAtomic64Use);
  }
}

/// The tables have the sizes of the signatures, and take what !dx.viewIdState
/// has by its own counts. False if that does not fit, or ends too soon.
static bool writeDependencies(ByteWriter &Out, StringRef Stored,
                              const EntryPoint &Entry) {
  const Signature &Outputs = Entry.IO[OutputSignature];
  const Signature &Patch = Entry.IO[PatchSignature];
  unsigned InputRows = Entry.IO[InputSignature].countRows();
  ByteReader State(Stored);
  ByteWriter Masks, Tables;
  bool Fits = true;
  // A set has a bit for each of Components, and a row has four components.
  auto CopySets = [&](ByteWriter &To, uint64_t Sets, uint64_t Components,
                      unsigned RoomSets, unsigned RoomRows) {
    size_t Room = RoomSets * divideCeil(RoomRows, 8) * 4,
           End = To.size() + Room;
    if (Room)
      To.bytes(State.bytes(Sets * divideCeil(Components, 32) * 4));
    Fits &= To.size() <= End;
    To.resize(End);
  };
  uint32_t InputCount = State.u32(), OutputCount = 0;
  auto CopyTable = [&](unsigned Rows) {
    OutputCount = State.u32();
    CopySets(Masks, 1, OutputCount, bool(Entry.Flags & flag::ViewID), Rows);
    CopySets(Tables, InputCount, OutputCount, 4 * InputRows, Rows);
  };
  for (unsigned Stream : seq(Entry.Kind == Stage::Geometry ? MaxStreams : 1))
    CopyTable(Outputs.countRows(Stream));
  if (Entry.Kind == Stage::Hull || Entry.Kind == Stage::Mesh)
    CopyTable(Patch.countRows());
  else if (Entry.Kind == Stage::Domain)
    CopySets(Tables, State.u32(), OutputCount, 4 * Patch.countRows(),
             Outputs.countRows());
  Out.bytes(Masks.str()).bytes(Tables.str());
  return Fits && (Stored.empty() || !State.overran());
}

Expected<std::string> dxc::writePipelineState(const Module &M,
                                              const ShaderInfo &Info,
                                              Leniency Mode) {
  for (const Signature &Sig : Info.Main.IO)
    if (!isUInt<8>(Sig.size()))
      return makeError("a signature has {0} elements, and PSV0 holds 255",
                       Sig.size());
  unsigned Version = getPipelineStateVersion(Info);
  ElementTables Tables(Info);
  uint32_t NameOffset = Version >= 3 ? Tables.addString(Info.Main.Name) : 0;
  std::string RuntimeInfo = writeRuntimeInfo(M, Info.Main, Version, NameOffset);

  ByteWriter Out;
  Out.u32(RuntimeInfo.size()).bytes(RuntimeInfo);
  writeBindings(Out, Info.Resources, Version);
  if (Version == 0)
    return Out.take();

  Tables.Strings.alignToWord();
  Out.u32(Tables.Strings.size()).bytes(Tables.Strings.str());
  Out.u32(Tables.Indices.size()).words(Tables.Indices);
  if (Tables.Elements.size())
    Out.u32(16).bytes(Tables.Elements.str());
  if (Mode == Leniency::Strict)
    if (Error E = ViewIdState::read(M, Info).takeError())
      return E;
  MetadataReader Reader(M, ViewIdStateMetadata);
  StringRef Stored =
      Reader.size() ? Reader.record(0, "the state").rawArray(0, 32) : "";
  if (!writeDependencies(Out, Stored, Info.Main))
    Reader.fail("its tables do not fit those of PSV0");
  return Reader.finish(Out.take());
}
