#include "DXIL/TypeAnnotations.h"
#include "DxilValidate/Metadata/MetadataRules.h"

using namespace llvm;
using namespace dxc;

namespace {
/// A node that is missing, or no tuple, is left to the readers to report.
class ShapeChecker {
public:
  ShapeChecker(const Module &M, Findings &Found)
      : Model(expectedToOptional(getShaderModel(M)).value_or(ShaderModel())),
        Found(Found) {}

  /// Only the first has the resources.
  void checkEntry(const MDNode &Entry, bool IsFirst);
  void checkAnnotations(const MDNode &List);
  void checkPayloads(const MDNode &List);

private:
  using TagVisitor = function_ref<void(uint64_t Tag, const Metadata *Value)>;

  bool hasFields(const Metadata *Node, unsigned Count, StringRef What);
  void checkKinds(const Metadata *Node, StringRef Kinds, StringRef What);
  void checkTags(const Metadata *List, StringRef Kinds, StringRef What,
                 TagVisitor Visit = nullptr);
  void checkProperty(uint64_t Tag, const Metadata *Value);
  void checkWaveSize(uint64_t Tag, const Metadata *Value);
  void checkPort(const Metadata *Port);
  void checkSignatures(const Metadata *Lists);
  void checkResources(const Metadata *Lists);
  void checkField(const Metadata *Field);
  void checkFunction(const Metadata *Key, const Metadata *Annotation);
  void checkStruct(const Metadata *Key, const Metadata *Annotation);

  ShaderModel Model;
  Findings &Found;
  /// A node may be named by many records.
  SmallPtrSet<const Metadata *, 32> CheckedFields;
};
} // namespace

static ArrayRef<MDOperand> getFields(const Metadata *Node) {
  const auto *Tuple = dyn_cast_or_null<MDTuple>(Node);
  return Tuple ? Tuple->operands() : ArrayRef<MDOperand>();
}

// The value of each tag, from tag 0 on: i is an integer, s a string, n a node,
// c a constant and * anything. There is no tag where there is a dash.
constexpr StringLiteral EntryTags = "innnnniiinnnniininninnnni";
constexpr StringLiteral PortTags = "niniiii";
constexpr StringLiteral RecordTags = "ini";
constexpr StringLiteral ElementTags = "i*ii";
constexpr StringLiteral FieldTags = "--nisisiiicnii";
static_assert(EntryTags.size() == GroupSharedLimitTag + 1);

/// What \p Value should have been; empty if it is of the \p Kind.
static StringRef findMismatch(const Metadata *Value, char Kind) {
  switch (Kind) {
  case 'i':
    return getNumber(Value) ? "" : "an integer";
  case 's':
    return isa_and_nonnull<MDString>(Value) ? "" : "a string";
  case 'n':
    return isa_and_nonnull<MDTuple>(Value) ? "" : "a node";
  case 'c':
    return isa_and_nonnull<ConstantAsMetadata>(Value) ? "" : "a constant";
  default:
    return "";
  }
}

void ShapeChecker::checkKinds(const Metadata *Node, StringRef Kinds,
                              StringRef What) {
  for (auto [I, Kind] : enumerate(Kinds)) {
    ArrayRef<MDOperand> Fields = getFields(Node);
    StringRef Wanted =
        findMismatch(I < Fields.size() ? Fields[I].get() : nullptr, Kind);
    Found.require(Wanted.empty(), Rule::MetadataShape, {},
                  "field {0} of {1} must be {2}", I, What, Wanted);
  }
}

bool ShapeChecker::hasFields(const Metadata *Node, unsigned Count,
                             StringRef What) {
  size_t Actual = getFields(Node).size();
  return isa_and_nonnull<MDTuple>(Node) &&
         Found.require(Actual == Count, Rule::MetadataShape, {},
                       "{0} has {1} fields, but must have {2}", What, Actual,
                       Count);
}

void ShapeChecker::checkTags(const Metadata *List, StringRef Kinds,
                             StringRef What, TagVisitor Visit) {
  ArrayRef<MDOperand> Fields = getFields(List);
  if (Fields.size() % 2)
    return Found.add(Rule::MetadataShape, {},
                     "{0} must have pairs of a tag and a value", What);
  for (size_t I = 0; I != Fields.size(); I += 2) {
    uint64_t Tag = getNumber(Fields[I]).value_or(UINT32_MAX);
    if (Tag >= Kinds.size() || Kinds[Tag] == '-')
      Found.add(Rule::MetadataShape, {}, "field {0} of {1} is no known tag", I,
                What);
    else if (StringRef Wanted = findMismatch(Fields[I + 1], Kinds[Tag]);
             !Wanted.empty())
      Found.add(Rule::MetadataShape, {},
                "the value of tag {0} of {1} must be {2}", Tag, What, Wanted);
    else if (Visit)
      Visit(Tag, Fields[I + 1]);
  }
}

void ShapeChecker::checkWaveSize(uint64_t Tag, const Metadata *Value) {
  ArrayRef<MDOperand> Sizes = getFields(Value);
  if (Tag == WaveSizeRangeTag) {
    Found.require(Model.Minor >= 8, Rule::WaveSizeRangeNeedsSM68Plus, {});
    Found.require(Sizes.size() == 3, Rule::WaveSizeRangeExpectsThreeParams, {});
  } else {
    Found.require(Model.Minor == 6 || Model.Minor == 7,
                  Rule::WaveSizeNeedsSM66or67, {});
    Found.require(Sizes.size() == 1, Rule::WaveSizeExpectsOneParam, {});
  }
  Found.require(all_of(Sizes, getNumber), Rule::WaveSizeNeedsConstantOperands,
                {});
}

void ShapeChecker::checkPort(const Metadata *Port) {
  constexpr uint64_t RecordTag = 2, GridTag = 1;
  auto CheckGrid = [&](uint64_t Tag, const Metadata *Value) {
    if (Tag == GridTag)
      hasFields(Value, 3, "a record's grid");
  };
  checkTags(Port, PortTags, "a node's input or output",
            [&](uint64_t Tag, const Metadata *Value) {
              if (Tag == RecordTag)
                checkTags(Value, RecordTags, "a node's record", CheckGrid);
            });
}

void ShapeChecker::checkProperty(uint64_t Tag, const Metadata *Value) {
  switch (Tag) {
  case GeometryStateTag:
    hasFields(Value, 5, "a geometry shader's state");
    break;
  case DomainStateTag:
    hasFields(Value, 2, "a domain shader's state");
    break;
  case HullStateTag:
    hasFields(Value, 7, "a hull shader's state");
    break;
  case MeshStateTag:
    hasFields(Value, 5, "a mesh shader's state");
    break;
  case AmplificationStateTag:
    hasFields(Value, 2, "an amplification shader's state");
    break;
  case WaveSizeTag:
  case WaveSizeRangeTag:
    checkWaveSize(Tag, Value);
    break;
  case GroupSharedLimitTag:
    Found.require(Model.Minor >= 10, Rule::MetadataShape, {},
                  "a limit of groupshared memory needs shader model 6.10");
    break;
  case NodeInputsTag:
  case NodeOutputsTag:
    for (const Metadata *Port : getFields(Value))
      checkPort(Port);
    break;
  case AutoBindingSpaceTag:
    checkKinds(Value, "i", "the space for automatic bindings");
    break;
  case NodeIdTag:
  case NodeSharedInputTag:
    checkKinds(Value, "si", "a node's id");
    break;
  case NodeDispatchGridTag:
  case NodeMaxDispatchGridTag:
    checkKinds(Value, "iii", "a node's grid");
    break;
  default:
    break;
  }
}

void ShapeChecker::checkSignatures(const Metadata *Lists) {
  if (!hasFields(Lists, 3, "the list of signatures"))
    return;
  for (const Metadata *Signature : getFields(Lists))
    for (const Metadata *Element : getFields(Signature))
      if (hasFields(Element, 11, "a signature element")) {
        checkKinds(Element, "i", "a signature element");
        checkTags(getFields(Element).back(), ElementTags,
                  "a signature element");
      }
}

void ShapeChecker::checkResources(const Metadata *Lists) {
  struct ClassShape {
    StringLiteral Name;
    unsigned Fields;
    StringLiteral Tags;
  };
  static constexpr ClassShape Shapes[] = {{"an SRV", 9, "ii"},
                                          {"a UAV", 11, "iiiii"},
                                          {"a constant buffer", 8, "i"},
                                          {"a sampler", 8, ""}};
  constexpr unsigned SamplerModeField = 6, LastSamplerMode = 2;

  if (!hasFields(Lists, 4, "the list of resource classes"))
    return;
  for (auto [Class, List, Shape] : enumerate(getFields(Lists), Shapes))
    for (const Metadata *Record : getFields(List)) {
      if (!hasFields(Record, Shape.Fields, Shape.Name))
        continue;
      ArrayRef<MDOperand> Fields = getFields(Record);
      if (ResourceClass(Class) != ResourceClass::Sampler)
        checkTags(Fields.back(), Shape.Tags, Shape.Name);
      else if (uint64_t Mode = getNumber(Fields[SamplerModeField]).value_or(0);
               Mode > LastSamplerMode)
        Found.add(Mode == LastSamplerMode + 1 ? Rule::ValidSamplerMode
                                              : Rule::UnknownEnumerator,
                  {}, "a sampler has the unknown mode {0}", Mode);
    }
}

void ShapeChecker::checkEntry(const MDNode &Entry, bool IsFirst) {
  enum { Signatures = 2, Resources, Properties, Count };
  if (!hasFields(&Entry, Count, "an entry point"))
    return;
  if (!IsFirst || !Model.isLibrary())
    checkSignatures(Entry.getOperand(Signatures));
  if (IsFirst)
    checkResources(Entry.getOperand(Resources));
  unsigned WaveSizes = 0;
  checkTags(Entry.getOperand(Properties), EntryTags, "an entry point",
            [&](uint64_t Tag, const Metadata *Value) {
              WaveSizes += Tag == WaveSizeTag || Tag == WaveSizeRangeTag;
              checkProperty(Tag, Value);
            });
  Found.require(WaveSizes < 2, Rule::WaveSizeTagDuplicate, {});
}

void ShapeChecker::checkField(const Metadata *Field) {
  constexpr uint64_t MatrixTag = 2;
  if (!CheckedFields.insert(Field).second)
    return;
  Found.require(isa_and_nonnull<MDTuple>(Field), Rule::MetadataShape, {},
                "the annotation of a field must be a node");
  checkTags(Field, FieldTags, "the annotation of a field",
            [&](uint64_t Tag, const Metadata *Value) {
              if (Tag == MatrixTag)
                hasFields(Value, 3, "a matrix's shape");
            });
}

void ShapeChecker::checkFunction(const Metadata *Key,
                                 const Metadata *Annotation) {
  constexpr StringLiteral What = "the annotation of a parameter";
  // The result comes first.
  if (auto *F = mdconst::dyn_extract_or_null<Function>(Key))
    hasFields(Annotation, 1 + F->arg_size(), "the annotation of a function");
  for (const Metadata *Parameter : getFields(Annotation)) {
    if (!hasFields(Parameter, 3, What))
      continue;
    checkKinds(Parameter, "inn", What);
    checkField(getFields(Parameter)[1]);
    Found.require(all_of(getFields(getFields(Parameter)[2]), getNumber),
                  Rule::MetadataShape, {},
                  "the semantic indices of a parameter must be integers");
  }
}

void ShapeChecker::checkStruct(const Metadata *Key,
                               const Metadata *Annotation) {
  auto *Example = mdconst::dyn_extract_or_null<Constant>(Key);
  // The size comes first, and is all that an empty struct has.
  ArrayRef<MDOperand> Members = getFields(Annotation);
  if (!Example || !Example->getType()->isStructTy() || Members.size() <= 1)
    return;
  size_t Count = Example->getType()->getStructNumElements();
  if (Members.size() == Count + 2)
    checkTags(Members.back(), "n", "the template arguments of a struct",
              [&](uint64_t, const Metadata *Arguments) {
                // Each is a type, given by a constant, or a number.
                for (const Metadata *Argument : getFields(Arguments))
                  if (hasFields(Argument, 2, "a template argument"))
                    checkTags(Argument, "ci", "a template argument");
              });
  else if (!hasFields(Annotation, Count + 1, "the annotation of a struct"))
    return;
  for (const Metadata *Field : Members.slice(1, Count))
    checkField(Field);
}

void ShapeChecker::checkAnnotations(const MDNode &List) {
  enum { OfStructs, OfFunctions };
  ArrayRef<MDOperand> Fields = List.operands();
  if (Fields.size() < 3 || getNumber(Fields[0]) > unsigned(OfFunctions))
    return Found.add(Rule::MetadataShape, {},
                     "a list of type annotations must be 0 or 1, and then one "
                     "or more pairs");
  for (size_t I = 2; I < Fields.size(); I += 2)
    if (getNumber(Fields[0]) == unsigned(OfFunctions))
      checkFunction(Fields[I - 1], Fields[I]);
    else
      checkStruct(Fields[I - 1], Fields[I]);
}

void ShapeChecker::checkPayloads(const MDNode &List) {
  // Read and write, for the caller and each of three stages.
  constexpr uint64_t AccessBits = 0x3333;
  ArrayRef<MDOperand> Fields = List.operands();
  if (Fields.size() % 2 == 0 || getNumber(Fields[0]) != 0U)
    return Found.add(Rule::MetadataShape, {},
                     "a list of payload annotations must be 0, and then pairs");
  for (size_t I = 2; I < Fields.size(); I += 2) {
    auto *Example = mdconst::dyn_extract_or_null<Constant>(Fields[I - 1]);
    if (!Example || !Example->getType()->isStructTy() ||
        getFields(Fields[I]).size() !=
            Example->getType()->getStructNumElements())
      return Found.add(Rule::MetadataShape, {},
                       "a payload annotation must be a struct, and a node "
                       "for each of its fields");
    for (const Metadata *Field : getFields(Fields[I]))
      checkTags(Field, "i", "the annotation of a payload's field",
                [&](uint64_t, const Metadata *Access) {
                  Found.require(
                      !(*getNumber(Access) & ~AccessBits), Rule::MetadataShape,
                      {}, "a payload's field has an unknown access qualifier");
                });
  }
}

static SmallVector<const MDNode *, 4> getNodes(const Module &M,
                                               StringRef Name) {
  const NamedMDNode *List = M.getNamedMetadata(Name);
  if (!List)
    return {};
  return {List->op_begin(), List->op_end()};
}

void dxc::checkRecordShapes(const Module &M, Findings &Found) {
  ShapeChecker Checker(M, Found);
  for (auto [Index, Entry] : enumerate(getNodes(M, EntryPointsMetadata)))
    Checker.checkEntry(*Entry, Index == 0);
}

void dxc::checkAnnotationShapes(const Module &M, Findings &Found) {
  ShapeChecker Checker(M, Found);
  for (const MDNode *List : getNodes(M, TypeAnnotationsMetadata))
    Checker.checkAnnotations(*List);
  for (const MDNode *List : getNodes(M, "dx.dxrPayloadAnnotations"))
    Checker.checkPayloads(*List);
}
