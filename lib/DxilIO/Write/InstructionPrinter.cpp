#include "DxilIO/Write/InstructionPrinter.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Parts/Summary.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace dxc;
using legacy::InstructionPrinter;
using Opcodes = llvm::Instruction;

const legacy::AttributeGroup *
InstructionPrinter::findAttributes(unsigned Id, unsigned Index) const {
  if (Id)
    for (const AttributeGroup &Group : M.Attributes[Id - 1])
      if (Group.Index == Index)
        return &Group;
  return nullptr;
}

void InstructionPrinter::printAttributes(unsigned Id, unsigned Index) {
  if (const AttributeGroup *Group = findAttributes(Id, Index))
    for (const Attribute &A : Group->Attributes)
      print(A, OS << ' ');
}

void InstructionPrinter::printAttributeReference(unsigned Id) {
  const AttributeGroup *Group =
      findAttributes(Id, AttributeList::FunctionIndex);
  if (!Group)
    return;
  auto [Known, IsNew] = GroupIds.try_emplace(*Group, GroupIds.size());
  if (IsNew)
    ReferencedGroups.push_back(Group);
  OS << " #" << Known->second;
}

void InstructionPrinter::printMetadataName(StringRef Name) {
  OS << '!';
  for (auto [Index, C] : enumerate(Name.bytes()))
    if (isAlpha(C) || StringRef("-$._").contains(C) || (Index && isDigit(C)))
      OS << C;
    else
      OS << '\\' << hexdigit(C >> 4) << hexdigit(C & 15);
}

void InstructionPrinter::printAttachments(ArrayRef<Attachment> Attachments,
                                          StringRef Separator) {
  for (auto [Kind, Attached] : Attachments) {
    OS << Separator;
    printMetadataName(M.KindNames[Kind]);
    OS << ' ';
    printReference(Attached);
  }
}

void InstructionPrinter::printCallingConvention(unsigned Convention) {
  if (Convention == CallingConv::Fast)
    OS << " fastcc";
  else if (Convention != CallingConv::C)
    OS << " cc" << Convention;
}

void InstructionPrinter::printFlags(const Instruction &I) {
  unsigned Flags = encodeFlags(*I.Source);
  auto PrintIf = [&](unsigned Flag, StringRef Word) {
    if (Flags & Flag)
      OS << ' ' << Word;
  };
  if (I.Opcode == Opcodes::Shl || isa<OverflowingBinaryOperator>(I.Source)) {
    PrintIf(NoUnsignedWrap, "nuw");
    PrintIf(NoSignedWrap, "nsw");
  } else if (Opcodes::isBinaryOp(I.Opcode) && I.Type->isIntOrIntVectorTy()) {
    PrintIf(Exact, "exact");
  } else if (Flags & Fast) {
    OS << " fast";
  } else {
    PrintIf(NoNaNs, "nnan");
    PrintIf(NoInfs, "ninf");
    PrintIf(NoSignedZeros, "nsz");
    PrintIf(AllowReciprocal, "arcp");
  }
}

void InstructionPrinter::printCall(const Instruction &I) {
  const auto *Call = cast_or_null<CallInst>(I.Source);
  OS << (Call && Call->isTailCall() ? "tail call" : "call");
  if (Call)
    printCallingConvention(Call->getCallingConv());
  printAttributes(I.Attributes, AttributeList::ReturnIndex);
  OS << ' ';
  printType(I.Type);
  OS << ' ';
  printValue(*I.Operands.back());
  OS << '(';
  for (auto [Index, Argument] : enumerate(I.Operands.drop_back())) {
    OS << (Index ? ", " : "");
    printType(Argument->Type);
    printAttributes(I.Attributes, AttributeList::FirstArgIndex + Index);
    OS << ' ';
    printValue(*Argument);
  }
  OS << ')';
  printAttributeReference(I.Attributes);
}

void InstructionPrinter::printMemoryOperands(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(I.Source);
  const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I.Source);
  OS << (Exchange && Exchange->isWeak() ? "weak " : "")
     << (I.isVolatile() ? "volatile " : "");
  if (Update)
    OS << AtomicRMWInst::getOperationName(Update->getOperation()) << ' ';

  bool HasOperands = I.Opcode != Opcodes::Alloca ||
                     cast<AllocaInst>(I.Source)->isArrayAllocation();
  if (I.Opcode == Opcodes::Alloca || I.Opcode == Opcodes::Load) {
    printType(I.Opcode == Opcodes::Load ? I.Type : I.getPointee());
    OS << (HasOperands ? ", " : "");
  }
  if (HasOperands)
    printTypedValues(I.Operands);

  if (Update)
    OS << ' ' << toIRString(Update->getOrdering());
  else if (Exchange)
    OS << ' ' << toIRString(Exchange->getSuccessOrdering()) << ' '
       << toIRString(Exchange->getFailureOrdering());
  else if (I.getAlignment())
    OS << ", align " << I.getAlignment();
}

void InstructionPrinter::printOperands(const Instruction &I) {
  ArrayRef<Value *> Operands = I.Operands;
  switch (I.Opcode) {
  case Opcodes::Alloca:
  case Opcodes::Load:
  case Opcodes::Store:
  case Opcodes::AtomicRMW:
  case Opcodes::AtomicCmpXchg:
    return printMemoryOperands(I);
  case Opcodes::Br:
    if (Operands.size() == 1)
      return printTypedValues(Operands);
    return printTypedValues({Operands[0], Operands[2], Operands[1]});
  case Opcodes::Switch:
    printTypedValues(Operands.take_front(2));
    OS << " [";
    for (size_t Case = 2; Case < Operands.size(); Case += 2) {
      OS << "\n    ";
      printTypedValues(Operands.slice(Case, 2));
    }
    OS << "\n  ]";
    return;
  case Opcodes::PHI:
    printType(I.Type);
    for (auto [Index, Operand] : enumerate(Operands)) {
      OS << (Index % 2 ? ", " : Index ? ", [ " : " [ ");
      printValue(*Operand);
      OS << (Index % 2 ? " ]" : "");
    }
    return;
  default:
    break;
  }

  if (const auto *Compare = dyn_cast<CmpInst>(I.Source))
    OS << Compare->getPredicate() << ' ';
  if (isa<CmpInst>(I.Source) || Opcodes::isBinaryOp(I.Opcode)) {
    printTypedValue(*Operands[0]);
    OS << ", ";
    return printValue(*Operands[1]);
  }
  if (Operands.empty())
    OS << "void";
  printTypedValues(Operands);
  ArrayRef<unsigned> Indices;
  if (const auto *Extract = dyn_cast<ExtractValueInst>(I.Source))
    Indices = Extract->getIndices();
  if (const auto *Insert = dyn_cast<InsertValueInst>(I.Source))
    Indices = Insert->getIndices();
  for (unsigned Index : Indices)
    OS << ", " << Index;
}

void InstructionPrinter::printComments(const Instruction &I) {
  if (I.Opcode == Opcodes::Call && I.Operands[0]->Wrapped) {
    const Node *Variable = I.Operands.drop_back(2).back()->Wrapped;
    const Node *Name = Variable->Operands[2];
    OS << " ; var:";
    printQuoted(Name ? Name->Text : "");
    OS << ' ';
    printNode(*I.Operands.drop_back().back()->Wrapped);
  } else if (I.Location) {
    OS << " ; line:" << I.Location->Numbers[0]
       << " col:" << I.Location->Numbers[1];
  }

  const OpInfo *Op = I.Source ? getOpInfo(I.Source) : nullptr;
  if (!Op)
    return;
  OS << "  ; " << Op->Name << '(';
  interleave(
      Op->operands(), OS, [&](const OpOperand &O) { OS << O.Name; }, ",");
  OS << ')';
  if (Op->Code == OpCode::AnnotateHandle)
    if (std::string Resource =
            describeResourceProperties(*cast<CallInst>(I.Source));
        !Resource.empty())
      OS << "  resource: " << Resource;
}

void InstructionPrinter::printInstruction(const Instruction &I) {
  OS << "  ";
  if (!I.Type->isVoidTy()) {
    printValue(I);
    OS << " = ";
  }
  if (I.Opcode == Opcodes::Call) {
    printCall(I);
  } else if (I.Opcode == Opcodes::GetElementPtr || Opcodes::isCast(I.Opcode)) {
    printCastOrAddress(I);
  } else {
    OS << Opcodes::getOpcodeName(I.Opcode);
    printFlags(I);
    if (I.Opcode != Opcodes::Unreachable) {
      OS << ' ';
      printOperands(I);
    }
  }
  if (I.Location)
    OS << ", !dbg !" << I.Location->Id;
  printAttachments(I.Attachments, ", ");
  printComments(I);
  OS << '\n';
}
