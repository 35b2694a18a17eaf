#include "DxilIO/Read/MetadataTable.h"
#include "DXIL/ImportedForm.h"
#include "DxilIO/Legacy/DebugLinks.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Read/Limits.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using namespace dxc::legacy;

Metadata *MetadataTable::get(uint64_t Id) {
  if (Id >= size() || !Nodes[Id])
    return Stream.fail("metadata " + Twine(Id) + " is not defined");
  return Nodes[Id];
}

MDNode *MetadataTable::getNode(uint64_t Id) {
  if (auto *Node = dyn_cast_or_null<MDNode>(get(Id)))
    return Node;
  return Stream.fail("metadata " + Twine(Id) + " is not a node");
}

std::optional<unsigned> MetadataTable::getKind(uint64_t Id) const {
  auto Found = Kinds.find(uint32_t(Id));
  return Found == Kinds.end() ? std::nullopt : std::optional(Found->second);
}

Metadata *MetadataTable::getOperand(uint64_t Field) {
  if (Field == 0)
    return nullptr;
  uint64_t Id = Field - 1;
  if (Id < size())
    return Nodes[Id];
  // LLVM resolves a chain of forward references by recursion.
  if (Id > Stream.getSizeInBits() || Placeholders.size() > MaxForwardNodes)
    return Stream.fail("metadata refers too far ahead");
  TempMDTuple &Placeholder = Placeholders[Id];
  if (!Placeholder)
    Placeholder = MDTuple::getTemporary(M.getContext(), {});
  return Placeholder.get();
}

bool MetadataTable::readBlock() {
  size_t First = size();
  return Stream.readBlock(METADATA_BLOCK_ID, [&](Record &R) {
    return readRecord(R);
  }) && finishBlock(First);
}

bool MetadataTable::finishBlock(size_t First) {
  if (!Placeholders.empty())
    return Stream.fail("metadata is used and never defined");
  for (size_t Id = First; Id < size(); ++Id)
    if (auto *Node = dyn_cast_or_null<MDNode>(Nodes[Id]);
        Node && !Node->isResolved())
      Node->resolveCycles();
  return true;
}

bool MetadataTable::readRecord(Record &R) {
  Metadata *Defined = nullptr;
  switch (R.Code) {
  case METADATA_NAME:
    NextName = R.restAsString();
    return true;
  case METADATA_NAMED_NODE:
    return readNamedNode(R);
  case METADATA_KIND: {
    uint32_t Id = R.next();
    std::string Name = R.restAsString();
    if (Name.empty())
      return false;
    Kinds[Id] = M.getContext().getMDKindID(Name);
    return true;
  }
  case METADATA_STRING_OLD:
    Defined = MDString::get(M.getContext(), R.restAsString());
    break;
  case METADATA_VALUE:
    Defined = readValue(R);
    break;
  case METADATA_NODE:
  case METADATA_DISTINCT_NODE:
    Defined = readTuple(R);
    break;
  default:
    const NodeSchema *Schema = findSchema(R.Code);
    if (!Schema)
      return Stream.failUnsupported("metadata of kind " + Twine(R.Code));
    Defined = readDebugNode(R, *Schema);
  }
  if (!Defined)
    return false;

  Nodes.emplace_back(Defined);
  if (auto Awaited = Placeholders.find(size() - 1);
      Awaited != Placeholders.end()) {
    if (isa<LocalAsMetadata>(Defined))
      return false;
    Awaited->second->replaceAllUsesWith(Defined);
    Placeholders.erase(Awaited);
  }
  return true;
}

bool MetadataTable::readNamedNode(Record &R) {
  std::string Name = std::exchange(NextName, "");
  if (Name.empty() || StringRef(Name).starts_with(FormPrefix))
    return false;
  NamedMDNode *List = M.getOrInsertNamedMetadata(Name);
  while (R.remaining()) {
    MDNode *Node = getNode(R.next());
    if (!Node)
      return false;
    List->addOperand(Node);
  }
  return true;
}

Metadata *MetadataTable::readValue(Record &R) {
  uint64_t TypeId = R.next();
  Value *V = Values.get(R.next(), Types.getOpaque(TypeId));
  if (!V)
    return nullptr;
  if (auto *Pointer = dyn_cast<TypedPointerType>(Types.getTyped(TypeId));
      Pointer && isa<Constant>(V))
    return makeTypedPointer({cast<Constant>(V), Pointer->getElementType()});
  return ValueAsMetadata::get(V);
}

Metadata *MetadataTable::readTuple(Record &R) {
  SmallVector<Metadata *, 16> Operands;
  while (R.remaining())
    if (isa_and_nonnull<LocalAsMetadata>(
            Operands.emplace_back(getOperand(R.next()))))
      return nullptr;
  return R.Code == METADATA_DISTINCT_NODE
             ? MDTuple::getDistinct(M.getContext(), Operands)
             : MDTuple::get(M.getContext(), Operands);
}

Metadata *MetadataTable::readDebugNode(Record &R, const NodeSchema &Schema) {
  LLVMContext &Context = M.getContext();
  bool Distinct = R.next();
  FlatNode Flat{&Schema, {R.rest().begin(), R.rest().end()}};
  if (Flat.Fields.size() < Schema.Fields.size())
    return nullptr;
  for (const FieldSchema &Layout : Schema.Fields) {
    Field &Value = Flat.Fields[Layout.Position];
    if (Layout.Kind == FieldKind::Rotated)
      Value.Number =
          Value.Number & 1 ? ~(Value.Number >> 1) : Value.Number >> 1;
    if (!isReference(Layout.Kind))
      continue;
    Value = getOperand(Value.Number + isStoredBare(Schema, Layout));
    if (!Value.Reference ? Layout.Kind == FieldKind::LocalScope
        : Layout.Kind == FieldKind::String
            ? !isa<MDString>(Value.Reference)
            : isa<LocalAsMetadata>(Value.Reference))
      return nullptr;
  }

  MDNode *Node = buildDebugNode(Context, Flat, Distinct);
  for (const FieldSchema &Layout : Schema.Fields) {
    Field Value = Flat.Fields[Layout.Position];
    if (!(Layout.Traits & FieldSchema::Homeless))
      continue;
    if (Value.Number)
      Value = ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt64Ty(Context), Value.Number));
    if (Value.Reference)
      addHomelessField(M, Node, MDString::get(Context, Layout.Name),
                       Value.Reference);
  }
  return Node;
}
