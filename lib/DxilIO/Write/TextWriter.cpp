// A whole module in DXC's text dialect.
#include "DXIL/ImportedForm.h"
#include "DxilIO/Parts/Summary.h"
#include "DxilIO/Text.h"
#include "DxilIO/Write/InstructionPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using legacy::Global;
using legacy::Node;

namespace {
class TextWriter : legacy::InstructionPrinter {
public:
  using InstructionPrinter::InstructionPrinter;
  void write();

private:
  void numberNode(Node *Root);
  void number();
  void printVariable(const Global &Variable);
  void printPlacement(const Global &G, StringRef Separator);
  void printSignature(const Global &F);
  void printBody(const Global &F);
  void printMetadata();

  std::vector<const Node *> Nodes;
};
} // namespace

/// Numbers a node before its operands, as LLVM does.
void TextWriter::numberNode(Node *Root) {
  SmallVector<Node *, 32> Stack = {Root};
  while (!Stack.empty()) {
    Node *N = Stack.pop_back_val();
    if (!N || N->Id != legacy::Unnumbered || N->Kind == Node::String ||
        N->Kind == Node::Wrapper)
      continue;
    N->Id = Nodes.size();
    Nodes.push_back(N);
    append_range(Stack, reverse(N->Operands));
  }
}

void TextWriter::number() {
  unsigned NextId = 0;
  auto NumberValue = [&](legacy::Value *V) {
    if (V->Name.empty() && !V->Type->isVoidTy())
      V->Id = NextId++;
  };
  for_each(concat<Global *const>(M.Variables, M.Functions), NumberValue);
  for (const legacy::NamedNodes &List : M.NamedMetadata)
    for (Node *Member : List.Nodes)
      numberNode(Member);
  for (const Global *F : M.Functions) {
    NextId = 0;
    for_each(F->Arguments, NumberValue);
    for (legacy::Attachment A : F->Attachments)
      numberNode(A.Attached);
    for (legacy::Block *Block : F->Blocks) {
      NumberValue(Block);
      for (legacy::Instruction *I : Block->Instructions) {
        NumberValue(I);
        for (const legacy::Value *Operand : I->Operands)
          numberNode(Operand->Wrapped);
        numberNode(I->Location);
        for (legacy::Attachment A : I->Attachments)
          numberNode(A.Attached);
      }
    }
  }
}

static StringRef getLinkageWord(GlobalValue::LinkageTypes Linkage) {
  static constexpr StringLiteral Words[] = {
      "",           "available_externally ",
      "linkonce ",  "linkonce_odr ",
      "weak ",      "weak_odr ",
      "appending ", "internal ",
      "private ",   "extern_weak ",
      "common "};
  return Words[Linkage];
}

void TextWriter::printPlacement(const Global &G, StringRef Separator) {
  if (!G.Section.empty()) {
    OS << Separator << "section ";
    printQuoted(G.Section);
  }
  if (G.Comdat)
    OS << Separator << "comdat";
  if (G.Comdat && G.Comdat->getName() != G.Name) {
    OS << '(';
    printName('$', G.Comdat->getName());
    OS << ')';
  }
  if (G.Alignment)
    OS << Separator << "align " << G.Alignment;
}

void TextWriter::printVariable(const Global &Variable) {
  printValue(Variable);
  bool IsExternal = Variable.Operands.empty() &&
                    Variable.Linkage == GlobalValue::ExternalLinkage;
  OS << " = " << (IsExternal ? "external " : getLinkageWord(Variable.Linkage))
     << (Variable.HasUnnamedAddress ? "unnamed_addr " : "");
  if (unsigned Space = cast<TypedPointerType>(Variable.Type)->getAddressSpace())
    OS << "addrspace(" << Space << ") ";
  OS << (Variable.IsExternallyInitialized ? "externally_initialized " : "")
     << (Variable.IsConstant ? "constant " : "global ");
  if (Variable.Operands.empty())
    printType(Variable.getPointee());
  else
    printTypedValue(*Variable.Operands[0]);
  printPlacement(Variable, ", ");
  OS << '\n';
}

void TextWriter::printSignature(const Global &F) {
  OS << '\n';
  if (const legacy::AttributeGroup *Group =
          findAttributes(F.Attributes, AttributeList::FunctionIndex);
      Group && Group->Attributes[0].Code) {
    OS << "; Function Attrs:";
    for (const legacy::Attribute &A : Group->Attributes)
      if (A.Code)
        print(A, OS << ' ');
    OS << '\n';
  }
  OS << (F.Blocks.empty() ? "declare" : "define");
  if (F.Linkage != GlobalValue::ExternalLinkage)
    OS << ' ' << getLinkageWord(F.Linkage).rtrim();
  printCallingConvention(F.CallingConvention);
  printAttributes(F.Attributes, AttributeList::ReturnIndex);
  auto *Signature = cast<FunctionType>(F.getPointee());
  OS << ' ';
  printType(Signature->getReturnType());
  OS << ' ';
  printValue(F);
  OS << '(';
  for (auto [Index, Parameter] : enumerate(Signature->params())) {
    OS << (Index ? ", " : "");
    printType(Parameter);
    printAttributes(F.Attributes, AttributeList::FirstArgIndex + Index);
    if (!F.Blocks.empty() && !F.Arguments[Index]->Name.empty()) {
      OS << ' ';
      printValue(*F.Arguments[Index]);
    }
  }
  OS << (F.HasUnnamedAddress ? ") unnamed_addr" : ")");
  printAttributeReference(F.Attributes);
  printPlacement(F, " ");
  printAttachments(F.Attachments, " ");
}

void TextWriter::printBody(const Global &F) {
  DenseMap<const legacy::Value *, SmallVector<legacy::Value *, 2>> Predecessors;
  for (legacy::Block *Block : reverse(F.Blocks))
    for (const legacy::Value *Target : Block->Instructions.back()->Operands)
      if (Target->Kind == legacy::Value::Block)
        Predecessors[Target].push_back(Block);

  OS << " {";
  for (const legacy::Block *Block : F.Blocks) {
    bool IsEntry = Block == F.Blocks.front();
    uint64_t LineStart = OS.tell() + 1;
    if (!Block->Name.empty()) {
      OS << '\n';
      printName(0, Block->Name);
      OS << ':';
    } else if (!IsEntry) {
      OS << "\n; <label>:" << Block->Id;
    }
    if (!IsEntry) {
      constexpr int64_t CommentColumn = 50;
      OS.indent(std::max<int64_t>(1, CommentColumn - (OS.tell() - LineStart)))
          << (Predecessors.contains(Block) ? "; preds = "
                                           : "; No predecessors!");
      interleaveComma(Predecessors.lookup(Block), OS,
                      [&](const legacy::Value *From) { printValue(*From); });
    }
    OS << '\n';
    for (const legacy::Instruction *I : Block->Instructions)
      printInstruction(*I);
  }
  OS << '}';
}

void TextWriter::printMetadata() {
  OS << (M.NamedMetadata.empty() ? "" : "\n");
  for (const legacy::NamedNodes &List : M.NamedMetadata) {
    printMetadataName(List.Name);
    OS << " = !{";
    interleaveComma(List.Nodes, OS, [&](const Node *N) { printReference(N); });
    OS << "}\n";
  }
  OS << (Nodes.empty() ? "" : "\n");
  for (const Node *N : Nodes) {
    OS << '!' << N->Id << " = ";
    printNode(*N);
    OS << '\n';
  }
}

void TextWriter::write() {
  number();
  for (auto [Key, Text] :
       {std::pair("datalayout", M.Layout), std::pair("triple", M.Triple)})
    if (!Text.empty()) {
      OS << "target " << Key << " = ";
      printQuoted(Text);
      OS << '\n';
    }
  OS << (M.Structs.empty() ? "" : "\n");
  for (Type *Struct : make_first_range(M.Structs)) {
    printType(Struct);
    OS << " = type ";
    printStructBody(Struct);
    OS << '\n';
  }
  for (const Comdat *C : M.Comdats) {
    OS << '\n';
    printName('$', C->getName());
    OS << " = comdat any\n";
  }
  OS << (M.Variables.empty() ? "" : "\n");
  for (const Global *Variable : M.Variables)
    printVariable(*Variable);
  for (const Global *F : M.Functions) {
    printSignature(*F);
    if (!F->Blocks.empty())
      printBody(*F);
    OS << '\n';
  }
  OS << (ReferencedGroups.empty() ? "" : "\n");
  for (auto [Id, Group] : enumerate(ReferencedGroups)) {
    OS << "attributes #" << Id << " = {";
    for (const legacy::Attribute &A : Group->Attributes)
      print(A, OS << ' ');
    OS << " }\n";
  }
  printMetadata();
}

static void printParts(const Module &M, raw_ostream &OS) {
  const NamedMDNode *Parts = M.getNamedMetadata(PartsMetadata);
  if (!Parts)
    return;
  OS << '\n';
  for (const MDNode *Part : Parts->operands()) {
    OS << PartComment;
    ListSeparator Space(" ");
    for (const MDOperand &Operand : Part->operands())
      if (const auto *Bytes = dyn_cast_or_null<MDString>(Operand))
        OS << Space << toHex(Bytes->getString());
    OS << '\n';
  }
}

Expected<std::string> dxc::writeDxilText(const Module &M) {
  legacy::Module Lowered;
  if (Error E = lowerModule(M, {}, Lowered))
    return std::move(E);
  std::string Text;
  raw_string_ostream OS(Text);
  if (Error E = printSummary(M, OS))
    return std::move(E);
  TextWriter(Lowered, OS).write();
  printParts(M, OS);
  return Text;
}
