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

  void checkEntry(const MDNode &Entry);
  void checkAnnotations(const MDNode &List);
  void checkPayloads(const MDNode &List);

private:
  using TagVisitor = function_ref<void(uint64_t Tag, const Metadata *Value)>;

  bool hasFields(const Metadata *Node, unsigned Count, StringRef What);
  void checkTags(const Metadata *List, uint32_t Known, StringRef What,
                 TagVisitor Visit = nullptr);
  void checkProperty(uint64_t Tag, const Metadata *Value);
  void checkWaveSize(uint64_t Tag, const Metadata *Value);
  void checkSignatures(const Metadata *Lists);
  void checkResources(const Metadata *Lists);
  void checkField(const Metadata *Field);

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

/// The set of the tags from 0 to \p Last.
static constexpr uint32_t upTo(unsigned Last) { return (2U << Last) - 1; }

bool ShapeChecker::hasFields(const Metadata *Node, unsigned Count,
                             StringRef What) {
  size_t Actual = getFields(Node).size();
  return isa_and_nonnull<MDTuple>(Node) &&
         Found.require(Actual == Count, Rule::MetadataShape, {},
                       "{0} has {1} fields, but must have {2}", What, Actual,
                       Count);
}

void ShapeChecker::checkTags(const Metadata *List, uint32_t Known,
                             StringRef What, TagVisitor Visit) {
  ArrayRef<MDOperand> Fields = getFields(List);
  if (Fields.size() % 2)
    return Found.add(Rule::MetadataShape, {},
                     "{0} must have pairs of a tag and a value", What);
  for (size_t I = 0; I != Fields.size(); I += 2) {
    uint64_t Tag = getNumber(Fields[I]).value_or(UINT32_MAX);
    if (Tag >= 32 || !(Known >> Tag & 1))
      Found.add(Rule::MetadataShape, {}, "field {0} of {1} is no known tag", I,
                What);
    else if (!Fields[I + 1])
      Found.add(Rule::MetadataShape, {}, "tag {0} of {1} has no value", Tag,
                What);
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
      checkTags(Port, upTo(6), "a node's input or output");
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
      if (hasFields(Element, 11, "a signature element"))
        checkTags(getFields(Element).back(), upTo(3), "a signature element");
}

void ShapeChecker::checkResources(const Metadata *Lists) {
  struct ClassShape {
    StringLiteral Name;
    unsigned Fields;
    uint32_t Tags;
  };
  static constexpr ClassShape Shapes[] = {{"an SRV", 9, upTo(1)},
                                          {"a UAV", 11, upTo(4)},
                                          {"a constant buffer", 8, upTo(0)},
                                          {"a sampler", 8, UINT32_MAX}};
  constexpr unsigned SamplerModeField = 6, LastSamplerMode = 2;

  if (!hasFields(Lists, 4, "the list of resource classes"))
    return;
  for (auto [Class, List, Shape] : enumerate(getFields(Lists), Shapes))
    for (const Metadata *Record : getFields(List)) {
      if (!hasFields(Record, Shape.Fields, Shape.Name))
        continue;
      ArrayRef<MDOperand> Fields = getFields(Record);
      checkTags(Fields.back(), Shape.Tags, Shape.Name);
      if (ResourceClass(Class) == ResourceClass::Sampler)
        Found.require(getNumber(Fields[SamplerModeField]) <= LastSamplerMode,
                      Rule::ValidSamplerMode, {});
    }
}

void ShapeChecker::checkEntry(const MDNode &Entry) {
  enum { Signatures = 2, Resources, Properties, Count };
  if (!hasFields(&Entry, Count, "an entry point"))
    return;
  checkSignatures(Entry.getOperand(Signatures));
  checkResources(Entry.getOperand(Resources));
  unsigned WaveSizes = 0;
  checkTags(Entry.getOperand(Properties), upTo(GroupSharedLimitTag),
            "an entry point", [&](uint64_t Tag, const Metadata *Value) {
              WaveSizes += Tag == WaveSizeTag || Tag == WaveSizeRangeTag;
              checkProperty(Tag, Value);
            });
  Found.require(WaveSizes < 2, Rule::WaveSizeTagDuplicate, {});
}

void ShapeChecker::checkField(const Metadata *Field) {
  // Tags 0 and 1 were for snorm and unorm.
  constexpr uint32_t Known = upTo(13) & ~upTo(1);
  if (CheckedFields.insert(Field).second)
    checkTags(Field, Known, "the annotation of a field");
}

void ShapeChecker::checkAnnotations(const MDNode &List) {
  enum { OfStructs, OfFunctions };
  ArrayRef<MDOperand> Fields = List.operands();
  if (Fields.size() < 3 || getNumber(Fields[0]) > unsigned(OfFunctions))
    return Found.add(Rule::MetadataShape, {},
                     "a list of type annotations must be 0 or 1, and then one "
                     "or more pairs");
  bool HasFunctions = getNumber(Fields[0]) == unsigned(OfFunctions);
  for (size_t I = 2; I < Fields.size(); I += 2) {
    ArrayRef<MDOperand> Members = getFields(Fields[I]);
    if (HasFunctions) {
      for (const Metadata *Parameter : Members)
        if (hasFields(Parameter, 3, "the annotation of a parameter"))
          checkField(getFields(Parameter)[1]);
      continue;
    }
    // The size comes first, and template arguments may follow the fields.
    auto *Example = mdconst::dyn_extract_or_null<Constant>(Fields[I - 1]);
    if (Example && !Members.empty())
      for (const Metadata *Field : Members.drop_front().take_front(
               Example->getType()->getNumContainedTypes()))
        checkField(Field);
  }
}

void ShapeChecker::checkPayloads(const MDNode &List) {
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
      checkTags(Field, upTo(0), "the annotation of a payload's field");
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
  for (const MDNode *Entry : getNodes(M, EntryPointsMetadata))
    Checker.checkEntry(*Entry);
}

void dxc::checkAnnotationShapes(const Module &M, Findings &Found) {
  ShapeChecker Checker(M, Found);
  for (const MDNode *List : getNodes(M, TypeAnnotationsMetadata))
    Checker.checkAnnotations(*List);
  for (const MDNode *List : getNodes(M, "dx.dxrPayloadAnnotations"))
    Checker.checkPayloads(*List);
}
