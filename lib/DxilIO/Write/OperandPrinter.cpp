#include "DxilIO/Write/OperandPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using legacy::OperandPrinter;

OperandPrinter::OperandPrinter(const Module &M, raw_ostream &OS)
    : M(M), OS(OS) {
  for (Type *Struct : make_first_range(M.Structs))
    if (getStructName(Struct).empty())
      UnnamedStructIds.try_emplace(Struct, UnnamedStructIds.size());
}

void OperandPrinter::printQuoted(StringRef Text) {
  OS << '"';
  for (unsigned char C : Text)
    if (isPrint(C) && C != '\\' && C != '"')
      OS << C;
    else
      OS << '\\' << hexdigit(C >> 4) << hexdigit(C & 15);
  OS << '"';
}

void OperandPrinter::printName(char Sigil, StringRef Name) {
  if (Sigil)
    OS << Sigil;
  if (Name.empty() || isDigit(Name[0]) || any_of(Name, [](char C) {
        return !isAlnum(C) && !StringRef("-._").contains(C);
      }))
    printQuoted(Name);
  else
    OS << Name;
}

void OperandPrinter::printAggregate(Type *T,
                                    function_ref<void()> PrintElements) {
  auto *Struct = dyn_cast<StructType>(T);
  bool IsPacked = Struct && Struct->isPacked();
  if (Struct && Struct->getNumElements() == 0) {
    OS << (IsPacked ? "<{}>" : "{}");
    return;
  }
  OS << (T->isArrayTy()    ? "["
         : T->isVectorTy() ? "<"
         : IsPacked        ? "<{ "
                           : "{ ");
  PrintElements();
  OS << (T->isArrayTy()    ? "]"
         : T->isVectorTy() ? ">"
         : IsPacked        ? " }>"
                           : " }");
}

void OperandPrinter::printStructBody(Type *T) {
  if (T->isStructTy() && cast<StructType>(T)->isOpaque()) {
    OS << "opaque";
    return;
  }
  const auto *Named = M.Structs.find(T);
  printAggregate(T, [&] {
    interleaveComma(Named == M.Structs.end() ? T->subtypes()
                                             : ArrayRef(Named->second),
                    OS, [&](Type *Field) { printType(Field); });
  });
}

void OperandPrinter::printType(Type *T) {
  if (T->isIntegerTy()) {
    OS << 'i' << T->getIntegerBitWidth();
  } else if (auto *Pointer = dyn_cast<TypedPointerType>(T)) {
    printType(Pointer->getElementType());
    if (Pointer->getAddressSpace())
      OS << " addrspace(" << Pointer->getAddressSpace() << ')';
    OS << '*';
  } else if (isa<ArrayType, FixedVectorType>(T)) {
    printAggregate(T, [&] {
      OS << (T->isArrayTy() ? T->getArrayNumElements()
                            : cast<FixedVectorType>(T)->getNumElements())
         << " x ";
      printType(T->getContainedType(0));
    });
  } else if (auto *Signature = dyn_cast<FunctionType>(T)) {
    printType(Signature->getReturnType());
    OS << " (";
    interleaveComma(Signature->params(), OS, [&](Type *P) { printType(P); });
    OS << ')';
  } else if (UnnamedStructIds.contains(T)) {
    OS << '%' << UnnamedStructIds.at(T);
  } else if (M.Structs.contains(T)) {
    printName('%', getStructName(T));
  } else if (T->isStructTy()) {
    printStructBody(T);
  } else {
    T->print(OS);
  }
}

void OperandPrinter::printPlainConstant(const Value &C) {
  const auto *Data = dyn_cast<ConstantDataSequential>(C.Source);
  if (isa<UndefValue>(C.Source)) {
    OS << "undef";
  } else if (!Data) {
    C.Source->printAsOperand(OS, /*PrintType=*/false);
  } else if (Data->isString()) {
    OS << 'c';
    printQuoted(Data->getAsString());
  } else {
    printAggregate(C.Type, [&] {
      interleaveComma(seq(Data->getNumElements()), OS, [&](uint64_t I) {
        Data->getElementAsConstant(I)->printAsOperand(OS);
      });
    });
  }
}

void OperandPrinter::printCastOrAddress(const Value &V) {
  bool IsAddress = V.Opcode == llvm::Instruction::GetElementPtr;
  OS << llvm::Instruction::getOpcodeName(V.Opcode)
     << (IsAddress && V.isInBounds() ? " inbounds " : " ")
     << (V.isConstant() ? "(" : "");
  if (IsAddress) {
    printType(V.Operands[0]->getPointee());
    OS << ", ";
  }
  printTypedValues(V.Operands);
  if (!IsAddress) {
    OS << " to ";
    printType(V.Type);
  }
  OS << (V.isConstant() ? ")" : "");
}

void OperandPrinter::printValue(const Value &V) {
  switch (V.Kind) {
  case Value::PlainConstant:
    return printPlainConstant(V);
  case Value::AggregateConstant:
    return printAggregate(V.Type, [&] { printTypedValues(V.Operands); });
  case Value::ConstantExpression:
    return printCastOrAddress(V);
  case Value::Metadata:
    return printReference(V.Wrapped);
  default:
    char Sigil = V.Kind == Value::Global ? '@' : '%';
    if (V.Name.empty())
      OS << Sigil << V.Id;
    else
      printName(Sigil, V.Name);
  }
}

void OperandPrinter::printTypedValue(const Value &V) {
  printType(V.Type);
  OS << ' ';
  printValue(V);
}

void OperandPrinter::printTypedValues(ArrayRef<Value *> Values) {
  interleaveComma(Values, OS, [&](const Value *V) { printTypedValue(*V); });
}

void OperandPrinter::printReference(const Node *N) {
  if (!N) {
    OS << "null";
  } else if (N->Kind == Node::String) {
    OS << '!';
    printQuoted(N->Text);
  } else if (N->Kind == Node::Wrapper) {
    printTypedValue(*N->Wrapped);
  } else {
    OS << '!' << N->Id;
  }
}

static std::string spellFlags(uint64_t Number) {
  SmallVector<DINode::DIFlags, 8> Flags;
  DINode::DIFlags Rest = DINode::splitFlags(DINode::DIFlags(Number), Flags);
  auto Words = to_vector<8>(map_range(
      Flags, [](DINode::DIFlags F) { return DINode::getFlagString(F).str(); }));
  if (Rest)
    Words.push_back(utostr(Rest));
  return join(Words, " | ");
}

static std::string spellNumber(legacy::FieldKind Kind, uint64_t Number) {
  StringRef Word;
  switch (Kind) {
  case legacy::FieldKind::Signed:
  case legacy::FieldKind::Rotated:
    return itostr(int64_t(Number));
  case legacy::FieldKind::Flags:
    return spellFlags(Number);
  case legacy::FieldKind::Bool:
    return Number ? "true" : "false";
  case legacy::FieldKind::Tag:
    Word = Number == legacy::AutoVariableTag       ? "DW_TAG_auto_variable"
           : Number == legacy::ArgumentVariableTag ? "DW_TAG_arg_variable"
                                                   : dwarf::TagString(Number);
    break;
  case legacy::FieldKind::Encoding:
    Word = dwarf::AttributeEncodingString(Number);
    break;
  case legacy::FieldKind::Language:
    Word = dwarf::LanguageString(Number);
    break;
  default:
    break;
  }
  return Word.empty() ? utostr(Number) : Word.str();
}

void OperandPrinter::printDebugField(const Node &N, const FieldSchema &Layout) {
  const Node *Operand = N.Operands[Layout.Position];
  OS << Layout.Name << ": ";
  if (Layout.Kind == FieldKind::String)
    printQuoted(Operand ? Operand->Text : "");
  else if (isReference(Layout.Kind))
    printReference(Operand);
  else
    OS << spellNumber(Layout.Kind, N.Numbers[Layout.Position]);
}

void OperandPrinter::printNode(const Node &N) {
  if (N.Distinct)
    OS << "distinct ";
  if (N.Kind == Node::Tuple) {
    OS << "!{";
    interleaveComma(N.Operands, OS, [&](const Node *O) { printReference(O); });
    OS << '}';
    return;
  }

  OS << '!' << N.Schema->Name << '(';
  ListSeparator Comma;
  for (const FieldSchema &Layout : N.Schema->Fields) {
    uint64_t Number = N.Numbers[Layout.Position];
    bool IsImplied = Layout.Kind == FieldKind::Tag &&
                     (Number == dwarf::DW_TAG_base_type ||
                      Number == dwarf::DW_TAG_template_value_parameter);
    if (IsImplied || !(Number || N.Operands[Layout.Position] ||
                       Layout.Traits & FieldSchema::Required))
      continue;
    OS << Comma;
    printDebugField(N, Layout);
  }
  if (N.Schema->Fields.empty())
    for (ArrayRef<uint64_t> Rest = N.Numbers; !Rest.empty();) {
      uint64_t Op = Rest.consume_front();
      OS << Comma << dwarf::OperationEncodingString(Op);
      size_t Count = Op == dwarf::DW_OP_bit_piece ? 2 : Op == dwarf::DW_OP_plus;
      while (Count-- && !Rest.empty())
        OS << Comma << Rest.consume_front();
    }
  OS << ')';
}
