#include "DxilIO/Parts/LibraryData.h"

#include "DxilAnalysis/Callers.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilAnalysis/Requirements.h"
#include "DxilAnalysis/Usage.h"
#include "DxilContainer/RuntimeData.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace dxc;

using Section = RuntimeSection;
constexpr uint32_t Null = RuntimeDataWriter::Null;
constexpr unsigned SubobjectWords = 6;
/// The last shader model whose RDAT tables are final.
constexpr unsigned NewestReleasedMinor = 9;

namespace {
/// Arguments are evaluated in any order, so each add has its own statement.
class LibraryWriter {
public:
  LibraryWriter(const Module &M, const ShaderInfo &Info,
                const ModuleRequirements &Needs)
      : M(M), Info(Info), Needs(Needs), Reach(M), Data(Info.validatorHas(7)) {}

  std::string write(ArrayRef<Subobject> Subobjects);

private:
  struct Uses {
    SmallSetVector<uint32_t, 4> Resources, Imports;
  };
  using Attributes = SmallVector<uint32_t, 8>;

  void addResources();
  void collectImports();
  void addFunction(const Function &F, const EntryPoint *Entry);
  uint32_t addSignature(const Signature &Elements);
  uint32_t addShader(const EntryPoint &Entry, uint32_t GroupSharedSize);
  uint32_t addNodeId(const NodeId &Id);
  uint32_t addNodePorts(ArrayRef<NodePort> Ports, bool AreOutputs);
  uint32_t addNode(const EntryProperties &P, uint32_t GroupSharedSize);
  void addSubobject(const Subobject &S);

  /// The tables for other stages than nodes are still a preview.
  bool hasShaderTables() const {
    return Info.validatorHas(NewestReleasedMinor + 1) &&
           (Info.Model.Minor > NewestReleasedMinor ||
            Info.Validator.getMajor() == 0);
  }

  const Module &M;
  const ShaderInfo &Info;
  const ModuleRequirements &Needs;
  Reachability Reach;
  RuntimeDataWriter Data;
  DenseMap<const Function *, Uses> UsesOf;
};
} // namespace

void LibraryWriter::addResources() {
  uint32_t Index = 0;
  for (const Resource *R : inBindingOrder(Info.Resources)) {
    const ResourceProperties &P = R->Properties;
    bool Atomic64 = R->HasAtomic64Use || Needs.Atomic64Resources.contains(R);
    uint32_t Flags = P.GloballyCoherent | P.HasCounter << 1 |
                     P.RasterizerOrdered << 2 | Atomic64 << 4 |
                     P.ReorderCoherent << 5;
    Data.addRecord(Section::Resources,
                   ByteWriter().u32(R->Class, P.Kind, R->Id, R->Space,
                                    R->LowerBound, R->getUpperBound(),
                                    Data.addString(R->Name), Flags));
    if (GlobalVariable *Variable = R->getVariable())
      forEachInstructionUsing(*Variable, [&](const Instruction &I) {
        UsesOf[I.getFunction()].Resources.insert(Index);
      });
    ++Index;
  }
}

void LibraryWriter::collectImports() {
  for (const Function &F : M)
    if (F.isDeclaration() && F.hasExternalLinkage() && isUserFunction(F))
      forEachInstructionUsing(F, [&](const Instruction &I) {
        UsesOf[I.getFunction()].Imports.insert(Data.addString(F.getName()));
      });
}

uint32_t LibraryWriter::addSignature(const Signature &Elements) {
  SmallVector<uint32_t, 16> Records;
  for (const SignatureElement &E : Elements) {
    ByteWriter Out;
    Out.u32(Data.addString(E.Name.rtrim("0123456789")));
    Out.u32(Data.addArray(E.Indices))
        .u8(E.Kind, E.Type, E.Mode, E.isAllocated() ? E.StartRow : -1,
            ((E.Columns - 1) & 3) | (E.StartColumn & 3) << 2 | E.Stream << 4,
            (E.UsedMask & 15) | E.DynamicMask << 4);
    Records.push_back(
        Data.addRecord(Section::SignatureElements, Out.alignToWord()));
  }
  return Data.addArray(Records);
}

uint32_t LibraryWriter::addShader(const EntryPoint &Entry,
                                  uint32_t GroupSharedSize) {
  const EntryProperties &P = Entry.Properties;
  ByteWriter Out;
  // The ViewID tables have their places, and DXC leaves them empty.
  auto Start = [&](ArrayRef<SignatureKind> Kinds, unsigned ViewIdTables) {
    for (SignatureKind Kind : Kinds)
      Out.u32(addSignature(Entry.IO[Kind]));
    Out.resize(Out.size() + 8 * ViewIdTables);
  };
  auto Finish = [&](Section Table) {
    return Data.addRecord(Table, Out.alignToWord());
  };
  switch (Entry.Kind) {
  case Stage::Pixel:
    Start({InputSignature, OutputSignature}, 0);
    return Finish(Section::PixelShaders);
  case Stage::Vertex:
    Start({InputSignature, OutputSignature}, 1);
    return Finish(Section::VertexShaders);
  case Stage::Geometry: {
    unsigned Streams = 0;
    for (const SignatureElement &E : Entry.IO[OutputSignature])
      Streams |= 1U << E.Stream;
    Start({InputSignature, OutputSignature}, 2);
    Out.u8(P.InputPrimitive, P.StreamMask & 1 ? P.OutputTopology : 0,
           P.MaxVertices, Streams);
    return Finish(Section::GeometryShaders);
  }
  case Stage::Hull:
    Start({InputSignature, OutputSignature, PatchSignature}, 4);
    Out.u8(P.InputControlPoints, P.OutputControlPoints, P.Domain,
           P.TessellatorOutput);
    return Finish(Section::HullShaders);
  case Stage::Domain:
    Start({InputSignature, OutputSignature, PatchSignature}, 3);
    Out.u8(P.InputControlPoints, P.Domain);
    return Finish(Section::DomainShaders);
  case Stage::Compute:
    Out.u32(Data.addArray(P.NumThreads), GroupSharedSize);
    return Finish(Section::ComputeShaders);
  case Stage::Mesh:
    Start({OutputSignature, PatchSignature}, 2);
    Out.u32(Data.addArray(P.NumThreads), GroupSharedSize, 0, P.PayloadSize)
        .u16(P.MaxVertices, P.MaxPrimitives)
        .u8(P.OutputTopology);
    return Finish(Section::MeshShaders);
  case Stage::Amplification:
    Out.u32(Data.addArray(P.NumThreads), GroupSharedSize, P.PayloadSize);
    return Finish(Section::AmplificationShaders);
  default:
    return Null;
  }
}

uint32_t LibraryWriter::addNodeId(const NodeId &Id) {
  return Data.addRecord(Section::NodeIds,
                        ByteWriter().u32(Data.addString(Id.Name), Id.Index));
}

uint32_t LibraryWriter::addNodePorts(ArrayRef<NodePort> Ports,
                                     bool AreOutputs) {
  enum : uint32_t {
    Target = 1,
    MaxRecords,
    SharedWith,
    RecordSize,
    Grid,
    ArraySize,
    Sparse,
    RecordAlignment,
  };
  SmallVector<uint32_t, 8> Records;
  for (const NodePort &Port : Ports) {
    Attributes List;
    auto Add = [&](bool IsPresent, uint32_t Kind, uint32_t Value) {
      if (IsPresent)
        List.push_back(Data.addRecord(Section::NodePortAttributes,
                                      ByteWriter().u32(Kind, Value)));
    };
    if (AreOutputs)
      Add(true, Target, addNodeId(Port.Target));
    Add(AreOutputs, ArraySize, Port.ArraySize);
    Add(Port.MaxRecords, MaxRecords, Port.MaxRecords);
    Add(!Port.MaxRecords && Port.MaxRecordsSharedWith >= 0, SharedWith,
        Port.MaxRecordsSharedWith);
    Add(Port.AllowsSparseNodes, Sparse, 1);
    Add(Port.RecordSize, RecordSize, Port.RecordSize);
    Add(Port.GridType != ComponentType::Invalid, Grid,
        uint16_t(Port.GridOffset) | (Port.GridComponents & 3) << 16 |
            uint32_t(Port.GridType) << 18);
    Add(Port.RecordAlignment, RecordAlignment, Port.RecordAlignment);
    Records.push_back(Data.addRecord(
        Section::NodePorts, ByteWriter().u32(Port.Flags, Data.addArray(List))));
  }
  return Data.addArray(Records);
}

uint32_t LibraryWriter::addNode(const EntryProperties &P,
                                uint32_t GroupSharedSize) {
  enum : uint32_t {
    Id = 1,
    NumThreads,
    SharesInputOf,
    DispatchGrid,
    MaxRecursionDepth,
    RootArgumentsIndex,
    MaxDispatchGrid,
  };
  const NodeProperties &Node = P.Node;
  Attributes List;
  auto Add = [&](uint32_t Kind, uint32_t Value) {
    List.push_back(
        Data.addRecord(Section::NodeAttributes, ByteWriter().u32(Kind, Value)));
  };
  auto AddId = [&](uint32_t Kind, const NodeId &Value) {
    if (!Value.Name.empty())
      Add(Kind, addNodeId(Value));
  };
  auto AddDimensions = [&](uint32_t Kind, const Dimensions &Value) {
    if (Value != Dimensions())
      Add(Kind, Data.addArray(Value));
  };
  AddId(Id, Node.Id);
  AddDimensions(NumThreads, P.NumThreads);
  if (Node.RootArgumentsIndex >= 0)
    Add(RootArgumentsIndex, Node.RootArgumentsIndex);
  AddId(SharesInputOf, Node.SharesInputOf);
  AddDimensions(DispatchGrid, Node.DispatchGrid);
  if (Node.MaxRecursionDepth)
    Add(MaxRecursionDepth, Node.MaxRecursionDepth);
  AddDimensions(MaxDispatchGrid, Node.MaxDispatchGrid);

  ByteWriter Out;
  Out.u32(Node.Launch, GroupSharedSize, Data.addArray(List));
  uint32_t Inputs = addNodePorts(Node.Inputs, /*AreOutputs=*/false);
  Out.u32(addNodePorts(Node.Outputs, /*AreOutputs=*/true), Inputs);
  return Data.addRecord(Section::Nodes, Out);
}

static uint16_t getShaderTraits(const EntryPoint &Entry, uint64_t Flags) {
  const Signature &Out = Entry.IO[OutputSignature];
  bool IsPixel = Entry.Kind == Stage::Pixel;
  return (Entry.Kind != Stage::Hull && Out.has(Semantic::Position)) << 1 |
         (IsPixel && Out.hasDepth()) << 2 |
         (IsPixel && Entry.IO[InputSignature].runsPerSample()) << 3 |
         bool(Flags & flag::ViewID) << 4;
}

void LibraryWriter::addFunction(const Function &F, const EntryPoint *Entry) {
  const Uses &Used = UsesOf[&F];
  Requirements Need = Needs.Functions.lookup(&F);
  Stage Kind = Entry ? Entry->Kind : Stage::Library;
  ByteWriter Out;
  Out.u32(Data.addString(F.getName()));
  Out.u32(Data.addString(getUnmangledName(F.getName())));
  for (ArrayRef<uint32_t> List :
       {Used.Resources.getArrayRef(), Used.Imports.getArrayRef()})
    Out.u32(List.empty() ? Null : Data.addArray(List));
  bool IsRay = Entry && Entry->isRayShader();
  Out.u32(Kind, IsRay ? Entry->Properties.PayloadSize : 0,
          IsRay ? Entry->Properties.AttributeSize : 0)
      .u64(getFeatures(Need.Flags))
      .u32(Need.Stages, unsigned(Kind) << 16 | 6 << 4 | Need.Minor);

  if (Info.validatorHas(8) && !Entry) {
    Out.u32(0, Null);
  } else if (Info.validatorHas(8)) {
    const EntryProperties &P = Entry->Properties;
    Out.u8(P.MinWaveSize, P.MaxWaveSize);
    if (Kind == Stage::Node)
      Out.u16(P.Node.IsProgramEntry)
          .u32(addNode(P, Reach.getGroupSharedBytes(F)));
    else if (hasShaderTables())
      Out.u16(getShaderTraits(*Entry, Need.Flags))
          .u32(addShader(*Entry, Reach.getGroupSharedBytes(F)));
    else
      Out.u16(0).u32(Null);
  }
  Data.addRecord(Section::Functions, Out);
}

/// RDAT has a hit group's shaders as any hit, closest hit, intersection.
constexpr unsigned HitGroupOrder[] = {1, 2, 0};

void LibraryWriter::addSubobject(const Subobject &S) {
  ByteWriter Out;
  Out.u32(S.Kind, Data.addString(S.Name)).words(S.Numbers);
  if (S.isRootSignature()) {
    Out.u32(Data.addBytes(S.Bytes), S.Bytes.size());
  } else if (S.Kind == SubobjectKind::HitGroup) {
    for (unsigned I : HitGroupOrder)
      Out.u32(Data.addString(S.Names[I]));
  } else if (S.Kind == SubobjectKind::Association) {
    SmallVector<uint32_t, 8> Names;
    for (StringRef Name : S.Names)
      Names.push_back(Data.addString(Name));
    Out.u32(Names.front(), Data.addArray(ArrayRef(Names).drop_front()));
  }
  Data.addRecord(Section::Subobjects, Out.resize(4 * SubobjectWords));
}

std::string LibraryWriter::write(ArrayRef<Subobject> Subobjects) {
  addResources();
  collectImports();
  DenseMap<const Function *, const EntryPoint *> Entries;
  for (const EntryPoint &Entry : Info.Exported)
    Entries[Entry.Function] = &Entry;
  for (const Function &F : M)
    if (!F.isDeclaration())
      addFunction(F, Entries.lookup(&F));
  if (Info.validatorHas(4))
    for (const Subobject &S : Subobjects)
      addSubobject(S);
  return Data.write();
}

Expected<std::string> dxc::writeLibraryData(const Module &M,
                                            const ShaderInfo &Info) {
  Expected<ModuleRequirements> Needs = computeRequirements(M, Info);
  if (!Needs)
    return Needs.takeError();
  Expected<std::vector<Subobject>> Subobjects = readSubobjects(M);
  if (!Subobjects)
    return Subobjects.takeError();
  return LibraryWriter(M, Info, *Needs).write(*Subobjects);
}

Expected<std::vector<Subobject>> dxc::parseSubobjects(const Part &Data) {
  RuntimeDataReader Reader(Data);
  std::vector<Subobject> Subobjects;
  for (ArrayRef<uint32_t> Words :
       Reader.getRecords(Section::Subobjects, SubobjectWords)) {
    Subobject S{Reader.getString(Words[1]), SubobjectKind(Words[0])};
    std::optional<unsigned> Count = countSubobjectNumbers(S.Kind);
    if (!Count)
      return Data.corrupted(0, "a subobject is of the unknown kind " +
                                   Twine(Words[0]));
    append_range(S.Numbers, Words.slice(2, *Count));
    Words = Words.drop_front(2 + *Count);
    if (S.isRootSignature()) {
      S.Bytes = Reader.getBytes(Words[0], Words[1]);
    } else if (S.Kind == SubobjectKind::HitGroup) {
      S.Names.resize(3);
      for (auto [I, Name] : zip(HitGroupOrder, Words))
        S.Names[I] = Reader.getString(Name);
    } else if (S.Kind == SubobjectKind::Association) {
      S.Names.push_back(Reader.getString(Words[0]));
      for (uint32_t Name : Reader.getArray(Words[1]))
        S.Names.push_back(Reader.getString(Name));
    }
    Subobjects.push_back(std::move(S));
  }
  if (Error E = Reader.takeError())
    return E;
  return Subobjects;
}
