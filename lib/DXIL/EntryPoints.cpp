#include "DXIL/EntryPoints.h"

#include "DXIL/SystemValues.h"

using namespace llvm;
using namespace dxc;

namespace {
enum NodePortTag : uint32_t {
  TargetTag,
  PortFlagsTag,
  RecordTypeTag,
  MaxRecordsTag,
  SharedWithTag,
  ArraySizeTag,
  SparseTag,
};
enum NodeRecordTag : uint32_t { RecordSizeTag, GridTag, RecordAlignmentTag };
} // namespace

StringRef dxc::getUnmangledName(StringRef Symbol) {
  return Symbol.consume_front("\01?") ? Symbol.split('@').first : Symbol;
}

static Dimensions readDimensions(const MetadataRecord &Record) {
  if (!Record.node())
    return {};
  return {Record.integer(0), Record.integer(1), Record.integer(2)};
}

static NodeId readNodeId(const MetadataRecord &Tags, uint32_t Tag) {
  MetadataRecord Id = Tags.taggedRecord(Tag, "a node's id");
  return Id.node() ? NodeId{Id.string(0), Id.integer(1)} : NodeId();
}

static std::vector<NodePort> readNodePorts(const MetadataRecord &List) {
  std::vector<NodePort> Ports(List.size());
  for (auto [I, Port] : enumerate(Ports)) {
    MetadataRecord Tags = List.record(I, "a node's input or output");
    Port.Flags = Tags.taggedInteger(PortFlagsTag);
    Port.MaxRecords = Tags.taggedInteger(MaxRecordsTag);
    Port.MaxRecordsSharedWith = Tags.taggedInteger(SharedWithTag, -1);
    Port.ArraySize = Tags.taggedInteger(ArraySizeTag);
    Port.AllowsSparseNodes = Tags.taggedInteger(SparseTag);
    Port.Target = readNodeId(Tags, TargetTag);

    MetadataRecord Type = Tags.taggedRecord(RecordTypeTag, "a node's record");
    Port.RecordSize = Type.taggedInteger(RecordSizeTag);
    Port.RecordAlignment = Type.taggedInteger(RecordAlignmentTag);
    MetadataRecord Grid = Type.taggedRecord(GridTag, "a record's grid");
    if (Grid.node()) {
      Port.GridOffset = Grid.integer(0);
      Port.GridType = Grid.choice(1, ComponentType::Last);
      Port.GridComponents = Grid.integer(2);
    }
  }
  return Ports;
}

static NodeProperties readNode(const MetadataRecord &Tags) {
  NodeProperties Node;
  if (std::optional<unsigned> I = Tags.findTag(NodeLaunchTag))
    Node.Launch = Tags.choice(*I, NodeLaunch::Mesh, NodeLaunch::Invalid);
  Node.IsProgramEntry = Tags.taggedInteger(NodeIsProgramEntryTag);
  Node.Id = readNodeId(Tags, NodeIdTag);
  Node.SharesInputOf = readNodeId(Tags, NodeSharedInputTag);
  Node.RootArgumentsIndex = Tags.taggedInteger(NodeRootArgumentsTag, -1);
  Node.DispatchGrid =
      readDimensions(Tags.taggedRecord(NodeDispatchGridTag, "a node's grid"));
  Node.MaxDispatchGrid = readDimensions(
      Tags.taggedRecord(NodeMaxDispatchGridTag, "a node's grid"));
  Node.MaxRecursionDepth = Tags.taggedInteger(NodeMaxRecursionTag);
  Node.Inputs = readNodePorts(Tags.taggedRecord(NodeInputsTag, "node inputs"));
  Node.Outputs =
      readNodePorts(Tags.taggedRecord(NodeOutputsTag, "node outputs"));
  return Node;
}

static TessellatorDomain readDomain(const MetadataRecord &State, unsigned I) {
  return State.choice(I, TessellatorDomain::Quad, TessellatorDomain::Undefined);
}

static float readFloat(const MetadataRecord &Record, unsigned I) {
  auto *Number = mdconst::dyn_extract_or_null<ConstantFP>(Record.field(I));
  if (Number && Number->getType()->isFloatTy())
    return Number->getValue().convertToFloat();
  Record.fail(I, "a float");
  return 0;
}

/// Reads the value of one tag, which is field \p I of \p Tags.
static void readProperty(const MetadataRecord &Tags, unsigned I,
                         EntryPoint &Entry) {
  EntryProperties &P = Entry.Properties;
  auto Threads = [](const MetadataRecord &Parent, unsigned Field) {
    return readDimensions(Parent.record(Field, "a thread group's size"));
  };
  switch (Tags.integer(I - 1)) {
  case ShaderFlagsTag:
    Entry.Flags = Tags.wideInteger(I);
    break;
  case StageTag:
    Entry.Kind = Tags.choice(I, Stage::Node);
    break;
  case NumThreadsTag:
    P.NumThreads = Threads(Tags, I);
    break;
  case PayloadSizeTag:
    P.PayloadSize = Tags.integer(I);
    break;
  case AttributeSizeTag:
    P.AttributeSize = Tags.integer(I);
    break;
  case GroupSharedLimitTag:
    P.GroupSharedLimit = Tags.integer(I);
    break;
  case RootSignatureTag:
    P.RootSignature = Tags.record(I, "a root signature").rawArray(0, 8);
    break;
  case WaveSizeTag:
    P.MinWaveSize = P.MaxWaveSize = Tags.record(I, "a wave size").integer(0);
    break;
  case WaveSizeRangeTag: {
    MetadataRecord Range = Tags.record(I, "a range of wave sizes");
    P.MinWaveSize = Range.integer(0);
    P.HasWaveSizeRange = Range.integer(1);
    P.MaxWaveSize = Range.integer(P.HasWaveSizeRange);
    P.PreferredWaveSize = Range.integer(2);
    break;
  }
  case GeometryStateTag: {
    MetadataRecord State = Tags.record(I, "a geometry shader's state");
    P.InputPrimitive = State.integer(0);
    P.MaxVertices = State.integer(1);
    P.StreamMask = State.integer(2);
    P.OutputTopology = State.integer(3);
    P.Instances = State.integer(4);
    break;
  }
  case DomainStateTag: {
    MetadataRecord State = Tags.record(I, "a domain shader's state");
    P.Domain = readDomain(State, 0);
    P.InputControlPoints = State.integer(1);
    break;
  }
  case HullStateTag: {
    MetadataRecord State = Tags.record(I, "a hull shader's state");
    Entry.PatchConstantFunction = State.function(0);
    if (!Entry.PatchConstantFunction)
      State.fail(0, "the patch constant function");
    P.InputControlPoints = State.integer(1);
    P.OutputControlPoints = State.integer(2);
    P.Domain = readDomain(State, 3);
    P.Partitioning = State.integer(4);
    P.TessellatorOutput = State.integer(5);
    P.MaxTessFactor = readFloat(State, 6);
    break;
  }
  case MeshStateTag: {
    MetadataRecord State = Tags.record(I, "a mesh shader's state");
    P.NumThreads = Threads(State, 0);
    P.MaxVertices = State.integer(1);
    P.MaxPrimitives = State.integer(2);
    P.OutputTopology = State.integer(3);
    P.PayloadSize = State.integer(4);
    break;
  }
  case AmplificationStateTag: {
    MetadataRecord State = Tags.record(I, "an amplification shader's state");
    P.NumThreads = Threads(State, 0);
    P.PayloadSize = State.integer(1);
    break;
  }
  default:
    break;
  }
}

EntryPoint dxc::readEntryPoint(const MetadataRecord &Record, Stage ModuleKind) {
  EntryPoint Entry;
  Entry.Function = Record.function(0);
  Entry.Name = Record.string(1);
  Entry.Kind = ModuleKind;
  if (Entry.Function)
    Entry.IO = readSignatures(Record.record(2, "the list of signatures"));
  MetadataRecord Tags = Record.record(4, "an entry point's properties");
  Entry.Tags = Tags.node();
  for (unsigned I = 0; I < Tags.size(); I += 2) {
    Tags.field(I + 1);
    readProperty(Tags, I + 1, Entry);
  }
  resolveSemantics(Entry.IO, Entry.Kind);
  if (Entry.Kind == Stage::Node)
    Entry.Properties.Node = readNode(Tags);
  return Entry;
}

MDNode *dxc::makeEntryPointNode(LLVMContext &Context, const EntryPoint &Entry,
                                MDNode *Resources) {
  TagList Tags(Context, Entry.Tags);
  Tags.setInteger(ShaderFlagsTag, Entry.Flags, 64).moveToFront(ShaderFlagsTag);
  if (auto *Hull = cast_or_null<MDNode>(Tags.get(HullStateTag)))
    Tags.set(HullStateTag,
             withField(Hull, 0,
                       ConstantAsMetadata::get(Entry.PatchConstantFunction)));
  return MDNode::get(
      Context,
      {Entry.Function ? ConstantAsMetadata::get(Entry.Function) : nullptr,
       MDString::get(Context, Entry.Name),
       makeSignaturesNode(Context, Entry.IO), Resources, Tags.nodeOrNull()});
}
