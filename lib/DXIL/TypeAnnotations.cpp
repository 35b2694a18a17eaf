#include "DXIL/TypeAnnotations.h"

using namespace llvm;
using namespace dxc;

namespace {
enum ListTag : uint32_t { StructListTag, FunctionListTag };
enum FieldTag : uint32_t {
  MatrixTag = 2,
  OffsetTag = 3,
  NameTag = 6,
  TypeTag = 7,
  UsedTag = 9,
  ResourceTag = 10,
  BitFieldsTag = 11,
  BitFieldWidthTag = 12,
  VectorSizeTag = 13,
};
constexpr uint32_t RowMajor = 1;
} // namespace

bool dxc::isHlslMatrix(const Type *T) {
  const auto *Struct = dyn_cast<StructType>(T);
  if (!Struct || Struct->getNumElements() != 1 || !Struct->hasName() ||
      !Struct->getName().starts_with("class.matrix."))
    return false;
  const auto *Rows = dyn_cast<ArrayType>(Struct->getElementType(0));
  return Rows && Rows->getElementType()->isVectorTy() &&
         Rows->getNumElements() >= 1 && Rows->getNumElements() <= 4;
}

FixedVectorType *dxc::getFlatMatrixType(const Type *Matrix) {
  Type *Rows = Matrix->getStructElementType(0);
  auto *Row = cast<FixedVectorType>(Rows->getArrayElementType());
  Type *Element = Row->getElementType();
  return FixedVectorType::get(
      Element->isIntegerTy(1) ? Type::getInt32Ty(Row->getContext()) : Element,
      Rows->getArrayNumElements() * Row->getNumElements());
}

static FieldAnnotation readField(const MetadataRecord &Tags) {
  FieldAnnotation Field;
  Field.Tags = Tags.node();
  for (unsigned I = 1; I <= Tags.size(); I += 2) {
    Tags.field(I);
    switch (Tags.integer(I - 1)) {
    case NameTag:
      Field.Name = Tags.string(I);
      break;
    case OffsetTag:
      Field.Offset = Tags.integer(I);
      break;
    case TypeTag:
      if (Tags.integer(I) <= uint32_t(ComponentType::Last))
        Field.Type = ComponentType(Tags.integer(I));
      break;
    case UsedTag:
      Field.IsUsed = Tags.integer(I);
      break;
    case BitFieldsTag: {
      Field.HasBitFields = true;
      MetadataRecord Parts = Tags.record(I, "a list of bit fields");
      for (unsigned Part : seq(Parts.size()))
        Field.BitFieldWidths.push_back(
            Parts.record(Part, "a bit field").taggedInteger(BitFieldWidthTag));
      break;
    }
    case MatrixTag: {
      MetadataRecord Shape = Tags.record(I, "a matrix's shape");
      Field.Matrix = {Shape.integer(0, 4), Shape.integer(1, 4),
                      Shape.integer(2) == RowMajor};
      if (!Field.Matrix->Rows || !Field.Matrix->Columns)
        Shape.fail(Field.Matrix->Rows ? 1 : 0, "at least 1");
      break;
    }
    default:
      break;
    }
  }
  return Field;
}

static void readStructs(const MetadataRecord &List, TypeAnnotations &Result) {
  for (unsigned I = 1; I < List.size(); I += 2) {
    auto *Key = mdconst::dyn_extract_or_null<Constant>(List.field(I));
    auto *Struct = Key ? dyn_cast<StructType>(Key->getType()) : nullptr;
    if (!Struct) {
      // An object has one field in DXIL, and nothing to say about it.
      if (!Key || !Key->getType()->isTargetExtTy())
        List.fail(I, "an undef struct");
      continue;
    }
    MetadataRecord Record = List.record(I + 1, "a struct's annotation");
    StructAnnotation Annotation;
    Annotation.Size = Record.integer(0);
    unsigned Count = Struct->getNumElements();
    if (Record.size() == 1 && Count)
      continue;
    Annotation.Fields.reserve(Count);
    for (unsigned Field = 1; Field <= Count; ++Field)
      Annotation.Fields.push_back(
          readField(Record.record(Field, "a field's annotation")));
    if (Record.size() > Count + 1)
      Annotation.Extra = Record.record(Count + 1, "template arguments").node();
    Result.Structs.insert({Struct, std::move(Annotation)});
  }
}

static void readFunctions(const MetadataRecord &List, TypeAnnotations &Result) {
  // Nodes are uniqued, and most functions share theirs.
  SmallPtrSet<MDNode *, 16> Checked;
  for (unsigned I = 1; I < List.size(); I += 2) {
    Function *F = List.function(I);
    MetadataRecord Record = List.record(I + 1, "a function's annotation");
    if (Checked.insert(Record.node()).second)
      for (unsigned P = 0; P != Record.size(); ++P)
        readField(Record.record(P, "a parameter's annotation")
                      .record(1, "a field's annotation"));
    if (F && Record.node())
      Result.Functions.insert({F, Record.node()});
  }
}

Expected<TypeAnnotations> TypeAnnotations::read(const Module &M) {
  TypeAnnotations Result;
  MetadataReader Reader(M, TypeAnnotationsMetadata);
  for (unsigned I = 0; I != Reader.size(); ++I) {
    MetadataRecord List = Reader.record(I, "a list of annotations");
    if (List.choice(0, FunctionListTag) == StructListTag)
      readStructs(List, Result);
    else
      readFunctions(List, Result);
  }
  return Reader.finish(std::move(Result));
}

const StructAnnotation *TypeAnnotations::find(Type *T) const {
  const auto *Found = Structs.find(dyn_cast_or_null<StructType>(T));
  return Found == Structs.end() ? nullptr : &Found->second;
}

static FieldAnnotation readSlot(Function &F, MDNode *Slots, unsigned Index) {
  if (!Slots || Index >= Slots->getNumOperands())
    return {};
  MetadataReader Reader(*F.getParent(), TypeAnnotationsMetadata);
  MetadataRecord Slot(Reader, Slots->getOperand(Index),
                      "a parameter's annotation");
  return readField(Slot.record(1, "a field's annotation"));
}

FieldAnnotation TypeAnnotations::findResult(Function &F) const {
  return readSlot(F, Functions.lookup(&F), 0);
}

FieldAnnotation TypeAnnotations::findParameter(Function &F,
                                               unsigned Index) const {
  return readSlot(F, Functions.lookup(&F), Index + 1);
}

static MDNode *restrictTags(LLVMContext &Context, MDNode *Node,
                            unsigned Minor) {
  static constexpr std::pair<FieldTag, unsigned> FirstModel[] = {
      {UsedTag, 5},
      {BitFieldsTag, 7},
      {BitFieldWidthTag, 7},
      {ResourceTag, 8},
      {VectorSizeTag, 8}};
  TagList Tags(Context, Node);
  for (auto [Tag, First] : FirstModel)
    if (Minor < First)
      Tags.set(Tag, nullptr);
  return Tags.node();
}

void TypeAnnotations::restrictTo(unsigned Minor) {
  if (Minor >= 8)
    return;
  for (auto &[Struct, Annotation] : Structs) {
    for (FieldAnnotation &Field : Annotation.Fields) {
      Field.Tags = restrictTags(Struct->getContext(), Field.Tags, Minor);
      Field.IsUsed &= Minor >= 5;
    }
    if (Minor < 5)
      Annotation.Extra = nullptr;
  }
  for (auto &[F, Node] : Functions) {
    LLVMContext &Context = F->getContext();
    SmallVector<Metadata *, 8> Parameters;
    for (Metadata *Operand : Node->operands()) {
      auto *Parameter = cast<MDNode>(Operand);
      auto *Tags = cast_or_null<MDNode>(Parameter->getOperand(1));
      Parameters.push_back(
          withField(Parameter, 1, restrictTags(Context, Tags, Minor)));
    }
    Node = MDNode::get(Context, Parameters);
  }
}

static MDNode *makeStructNode(LLVMContext &Context,
                              const StructAnnotation &Annotation) {
  SmallVector<Metadata *, 16> Fields = {makeInteger(Context, Annotation.Size)};
  for (const FieldAnnotation &Field : Annotation.Fields)
    Fields.push_back(TagList(Context, Field.Tags)
                         .setInteger(UsedTag, Field.IsUsed, 1,
                                     {ResourceTag, BitFieldsTag,
                                      BitFieldWidthTag, VectorSizeTag})
                         .node());
  if (Annotation.Extra)
    Fields.push_back(Annotation.Extra);
  return MDNode::get(Context, Fields);
}

MetadataList TypeAnnotations::makeNodes(LLVMContext &Context) const {
  MetadataList Nodes;
  SmallVector<Metadata *, 16> List = {makeInteger(Context, StructListTag)};
  for (const auto &[Struct, Annotation] : Structs)
    List.append({ConstantAsMetadata::get(UndefValue::get(Struct)),
                 makeStructNode(Context, Annotation)});
  if (!Structs.empty())
    Nodes.push_back(MDNode::get(Context, List));

  List = {makeInteger(Context, FunctionListTag)};
  for (const auto &[F, Node] : Functions)
    List.append({ConstantAsMetadata::get(F), Node});
  if (!Functions.empty())
    Nodes.push_back(MDNode::get(Context, List));
  return Nodes;
}

bool TypeAnnotations::write(Module &M) const {
  return setNamedMetadata(M, TypeAnnotationsMetadata,
                          makeNodes(M.getContext()));
}
