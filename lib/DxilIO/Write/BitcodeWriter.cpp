// The module block of LLVM 3.7's bitcode.
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Write/RecordWriter.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/TypedPointerType.h"

#include <map>

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using legacy::Global;
using legacy::Node;

namespace {
class BitcodeWriter {
public:
  explicit BitcodeWriter(const legacy::Module &M) : M(M), Out(M) {}

  std::string write();

private:
  void writeAttributes();
  void writeTypes();
  unsigned addType(Type *T);
  void writeGlobals();
  void numberNode(Node *Root);
  void numberAttachments(ArrayRef<legacy::Attachment> Attachments);
  void numberMetadata();
  void writeMetadata();
  void writeDebugNode(const Node &Debug);

  const legacy::Module &M;
  legacy::RecordWriter Out;
  /// In the order of their numbers.
  std::vector<Node *> Nodes;
};
} // namespace

void BitcodeWriter::writeAttributes() {
  if (M.Attributes.empty())
    return;
  std::map<legacy::AttributeGroup, unsigned> GroupIds;
  Out.Stream.enterBlock(PARAMATTR_GROUP_BLOCK_ID, 2);
  for (const legacy::AttributeGroups &List : M.Attributes)
    for (const legacy::AttributeGroup &Group : List) {
      if (!GroupIds.try_emplace(Group, GroupIds.size() + 1).second)
        continue;
      Out.add(GroupIds.size(), Group.Index);
      for (const legacy::Attribute &A : Group.Attributes) {
        if (A.Code && A.Number)
          Out.add(1, A.Code, A.Number);
        else if (A.Code)
          Out.add(0, A.Code);
        else if (A.Value.empty())
          Out.add(3).addText(A.Key).add(0);
        else
          Out.add(4).addText(A.Key).add(0).addText(A.Value).add(0);
      }
      Out.emit(PARAMATTR_GRP_CODE_ENTRY);
    }
  Out.Stream.exitBlock();

  Out.Stream.enterBlock(PARAMATTR_BLOCK_ID, 2);
  for (const legacy::AttributeGroups &List : M.Attributes) {
    for (const legacy::AttributeGroup &Group : List)
      Out.add(GroupIds.at(Group));
    Out.emit(PARAMATTR_CODE_ENTRY);
  }
  Out.Stream.exitBlock();
}

/// Adds the fields of \p T and returns the code of its record.
unsigned BitcodeWriter::addType(Type *T) {
  auto AddAll = [&](ArrayRef<Type *> Parts) {
    for (Type *Part : Parts)
      Out.addType(Part);
  };
  switch (T->getTypeID()) {
  case Type::VoidTyID:
    return TYPE_CODE_VOID;
  case Type::HalfTyID:
    return TYPE_CODE_HALF;
  case Type::FloatTyID:
    return TYPE_CODE_FLOAT;
  case Type::DoubleTyID:
    return TYPE_CODE_DOUBLE;
  case Type::LabelTyID:
    return TYPE_CODE_LABEL;
  case Type::MetadataTyID:
    return TYPE_CODE_METADATA;
  case Type::IntegerTyID:
    Out.add(T->getIntegerBitWidth());
    return TYPE_CODE_INTEGER;
  case Type::TypedPointerTyID:
    AddAll(T->subtypes());
    Out.add(cast<TypedPointerType>(T)->getAddressSpace());
    return TYPE_CODE_POINTER;
  case Type::ArrayTyID:
    Out.add(T->getArrayNumElements());
    AddAll(T->subtypes());
    return TYPE_CODE_ARRAY;
  case Type::FixedVectorTyID:
    Out.add(cast<FixedVectorType>(T)->getNumElements());
    AddAll(T->subtypes());
    return TYPE_CODE_VECTOR;
  case Type::FunctionTyID:
    Out.add(/*IsVariadic=*/false);
    AddAll(T->subtypes());
    return TYPE_CODE_FUNCTION;
  default:
    auto *Struct = dyn_cast<StructType>(T);
    Out.add(Struct && Struct->isPacked());
    if (Struct && Struct->isLiteral()) {
      AddAll(T->subtypes());
      return TYPE_CODE_STRUCT_ANON;
    }
    AddAll(M.Structs.find(T)->second);
    return Struct && Struct->isOpaque() ? TYPE_CODE_OPAQUE
                                        : TYPE_CODE_STRUCT_NAMED;
  }
}

void BitcodeWriter::writeTypes() {
  Out.Stream.enterBlock(TYPE_BLOCK_ID_NEW, 3);
  unsigned ForName = Out.Stream.abbreviateText(TYPE_CODE_STRUCT_NAME);
  Out.add(M.Types.size()).emit(TYPE_CODE_NUMENTRY);
  for (Type *T : M.Types) {
    if (M.Structs.contains(T) && !legacy::getStructName(T).empty())
      Out.emit(ForName, legacy::getStructName(T));
    Out.emit(addType(T));
  }
  Out.Stream.exitBlock();
}

void BitcodeWriter::writeGlobals() {
  StringMap<unsigned> SectionIds;
  for (const Global &G : M.GlobalStorage)
    if (!G.Section.empty() &&
        SectionIds.try_emplace(G.Section, SectionIds.size() + 1).second)
      Out.addText(G.Section).emit(MODULE_CODE_SECTIONNAME);
  DenseMap<const Comdat *, unsigned> ComdatIds;
  for (const Comdat *C : M.Comdats) {
    ComdatIds.try_emplace(C, ComdatIds.size() + 1);
    Out.add(COMDAT_SELECTION_KIND_ANY, C->getName().size())
        .addText(C->getName())
        .emit(MODULE_CODE_COMDAT);
  }

  constexpr unsigned Default = 0;
  for (const Global *G : M.Variables) {
    unsigned AddressSpace = cast<TypedPointerType>(G->Type)->getAddressSpace();
    Out.addType(G->getPointee())
        .add(AddressSpace << 2 | legacy::VariableHasExplicitType |
                 G->IsConstant,
             G->Operands.empty() ? 0 : G->Operands[0]->Id + 1,
             *encode(legacy::Linkages, G->Linkage),
             legacy::encodeAlignment(G->Alignment),
             SectionIds.lookup(G->Section), /*Visibility=*/Default,
             /*ThreadLocality=*/Default, G->HasUnnamedAddress,
             G->IsExternallyInitialized, /*DllStorage=*/Default,
             ComdatIds.lookup(G->Comdat))
        .emit(MODULE_CODE_GLOBALVAR);
  }
  for (const Global *G : M.Functions)
    Out.addType(G->getPointee())
        .add(G->CallingConvention, G->Blocks.empty(),
             *encode(legacy::Linkages, G->Linkage), G->Attributes,
             legacy::encodeAlignment(G->Alignment),
             SectionIds.lookup(G->Section), /*Visibility=*/Default,
             /*Collector=*/Default, G->HasUnnamedAddress, /*Prologue=*/Default,
             /*DllStorage=*/Default, ComdatIds.lookup(G->Comdat),
             /*Prefix=*/Default, /*Personality=*/Default)
        .emit(MODULE_CODE_FUNCTION);
}

/// Numbers a node after its operands, so that only cycles refer forward.
void BitcodeWriter::numberNode(Node *Root) {
  SmallVector<std::pair<Node *, ArrayRef<Node *>>, 16> Stack;
  auto Enter = [&](Node *N) {
    if (!N || N->Id != legacy::Unnumbered || isLocal(*N))
      return;
    N->Id = 0;
    Stack.emplace_back(N, N->Operands);
  };
  for (Enter(Root); !Stack.empty();) {
    if (!Stack.back().second.empty()) {
      Enter(Stack.back().second.consume_front());
      continue;
    }
    Nodes.push_back(Stack.pop_back_val().first);
    Nodes.back()->Id = Out.NextNodeId++;
  }
}

void BitcodeWriter::numberAttachments(
    ArrayRef<legacy::Attachment> Attachments) {
  for (auto [Kind, Attached] : Attachments) {
    Out.KindIds.try_emplace(Kind, Out.KindIds.size());
    numberNode(Attached);
  }
}

void BitcodeWriter::numberMetadata() {
  // Readers that ignore the table of kinds rely on 3.7's fixed numbers.
  for (unsigned Kind = 0; Kind <= LLVMContext::MD_dereferenceable_or_null;
       ++Kind)
    Out.KindIds[Kind] = Kind;
  for (const legacy::NamedNodes &List : M.NamedMetadata)
    for (Node *Member : List.Nodes)
      numberNode(Member);
  for (const Global *F : M.Functions) {
    numberAttachments(F->Attachments);
    for (const legacy::Block *Block : F->Blocks)
      for (const legacy::Instruction *I : Block->Instructions) {
        numberAttachments(I->Attachments);
        if (!I->Source)
          for (const legacy::Value *Operand : I->Operands)
            numberNode(Operand->Wrapped);
        if (I->Location)
          for (Node *Operand : I->Location->Operands)
            numberNode(Operand);
      }
  }
}

static uint64_t encodeOperand(const Node *N) { return N ? N->Id + 1 : 0; }

void BitcodeWriter::writeDebugNode(const Node &Debug) {
  SmallVector<uint64_t, 20> Fields(Debug.Numbers);
  for (const legacy::FieldSchema &Layout : Debug.Schema->Fields) {
    uint64_t &Field = Fields[Layout.Position];
    if (isReference(Layout.Kind))
      Field = encodeOperand(Debug.Operands[Layout.Position]) -
              isStoredBare(*Debug.Schema, Layout);
    else if (Layout.Kind == legacy::FieldKind::Rotated)
      Field = int64_t(Field) < 0 ? ~(Field << 1) : Field << 1;
  }
  Out.add(Debug.Distinct);
  for (uint64_t Field : Fields)
    Out.add(Field);
  Out.emit(Debug.Schema->Code);
}

void BitcodeWriter::writeMetadata() {
  Out.Stream.enterBlock(METADATA_BLOCK_ID, 3);
  unsigned ForString = Out.Stream.abbreviateText(METADATA_STRING_OLD);
  unsigned ForName = Out.Stream.abbreviateText(METADATA_NAME);
  for (const Node *N : Nodes) {
    switch (N->Kind) {
    case Node::String:
      Out.emit(ForString, N->Text);
      break;
    case Node::Wrapper:
      Out.writeWrapper(*N);
      break;
    case Node::Tuple:
      for (const Node *Operand : N->Operands)
        Out.add(encodeOperand(Operand));
      Out.emit(N->Distinct ? METADATA_DISTINCT_NODE : METADATA_NODE);
      break;
    case Node::Debug:
      writeDebugNode(*N);
      break;
    }
  }
  for (const legacy::NamedNodes &List : M.NamedMetadata) {
    Out.emit(ForName, List.Name);
    for (const Node *Member : List.Nodes)
      Out.add(Member->Id);
    Out.emit(METADATA_NAMED_NODE);
  }
  Out.Stream.exitBlock();

  Out.Stream.enterBlock(METADATA_BLOCK_ID, 3);
  unsigned ForKind = Out.Stream.abbreviateText(METADATA_KIND, 1);
  for (auto [Kind, Id] : Out.KindIds)
    Out.add(Id).emit(ForKind, M.KindNames[Kind]);
  Out.Stream.exitBlock();
}

std::string BitcodeWriter::write() {
  std::vector<const legacy::Value *> Named;
  std::vector<legacy::Value *> Roots;
  for (Global *G : concat<Global *const>(M.Variables, M.Functions)) {
    G->Id = Out.NextValueId++;
    Named.push_back(G);
    append_range(Roots, G->Operands);
  }
  numberMetadata();
  for (const Node *N : Nodes)
    if (N->Wrapped)
      Roots.push_back(N->Wrapped);
  std::vector<legacy::Value *> Constants = Out.numberConstants(Roots);

  Out.Stream.enterBlock(MODULE_BLOCK_ID, 3);
  Out.add(1).emit(MODULE_CODE_VERSION);
  writeAttributes();
  writeTypes();
  if (!M.Triple.empty())
    Out.addText(M.Triple).emit(MODULE_CODE_TRIPLE);
  if (!M.Layout.empty())
    Out.addText(M.Layout).emit(MODULE_CODE_DATALAYOUT);
  writeGlobals();
  Out.writeConstants(Constants);
  writeMetadata();
  Out.writeNames(Named);
  for (const Global *F : M.Functions)
    if (!F->Blocks.empty())
      writeFunctionBlock(Out, *F);
  Out.Stream.exitBlock();
  return Out.Stream.getBytes().str();
}

Expected<std::string> dxc::writeDxilBitcode(const Module &M,
                                            const Selection &Selected,
                                            size_t *Instructions) {
  legacy::Module Lowered;
  if (Error E = lowerModule(M, Selected, Lowered))
    return std::move(E);
  if (Instructions) {
    *Instructions = 0;
    for (const legacy::Block &Block : Lowered.BlockStorage)
      *Instructions += Block.Instructions.size();
  }
  return BitcodeWriter(Lowered).write();
}
