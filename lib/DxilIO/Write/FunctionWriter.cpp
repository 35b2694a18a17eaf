// The block of one function in LLVM 3.7's bitcode.
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Write/RecordWriter.h"

#include "llvm/Bitcode/LLVMBitCodes.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using legacy::encode;

namespace {
class FunctionWriter {
public:
  FunctionWriter(legacy::RecordWriter &Out, const legacy::Global &F)
      : Out(Out), F(F) {}

  void write();

private:
  void writeLocalMetadata();
  void writeLocation(const legacy::Node &Location);
  void writeAttachments();
  unsigned addInstruction(const legacy::Instruction &I);
  unsigned addMemoryAccess(const legacy::Instruction &I);
  unsigned addTerminator(const legacy::Instruction &I);
  unsigned addCall(const legacy::Instruction &I);

  /// Operands count back from the next value, modulo 2^32.
  void addOperand(const legacy::Value *V) {
    Out.add(uint32_t(NextId - (V->Wrapped ? V->Wrapped->Id : V->Id)));
  }
  void addTypedOperand(const legacy::Value *V) {
    addOperand(V);
    if (V->Id >= NextId)
      Out.addType(V->Type);
  }
  void addFlags(const legacy::Instruction &I) {
    if (unsigned Flags = legacy::encodeFlags(*I.Source))
      Out.add(Flags);
  }

  legacy::RecordWriter &Out;
  const legacy::Global &F;
  SmallVector<legacy::Instruction *, 512> Instructions;
  SmallVector<legacy::Node *, 16> LocalMetadata;
  bool HasAttachments = !F.Attachments.empty();
  unsigned NextId = 0;
  const legacy::Node *LastLocation = nullptr;
};
} // namespace

void FunctionWriter::write() {
  unsigned FirstValue = Out.NextValueId, FirstNode = Out.NextNodeId;
  Out.Stream.enterBlock(FUNCTION_BLOCK_ID, 2);
  Out.add(F.Blocks.size()).emit(FUNC_CODE_DECLAREBLOCKS);

  std::vector<const legacy::Value *> Named;
  auto NoteName = [&](const legacy::Value *V) {
    if (!V->Name.empty())
      Named.push_back(V);
  };
  for (legacy::Value *A : F.Arguments) {
    A->Id = Out.NextValueId++;
    NoteName(A);
  }
  SmallVector<legacy::Value *, 512> Operands;
  for (auto [Id, Block] : enumerate(F.Blocks)) {
    Block->Id = Id;
    NoteName(Block);
    append_range(Instructions, Block->Instructions);
    for (const legacy::Instruction *I : Block->Instructions) {
      HasAttachments |= !I->Attachments.empty();
      for (legacy::Value *Operand : I->Operands)
        if (Operand->isConstant() && Operand->Id == legacy::Unnumbered)
          Operands.push_back(Operand);
      if (legacy::Node *Wrapper = I->Source || I->Operands.empty()
                                      ? nullptr
                                      : I->Operands[0]->Wrapped;
          Wrapper && isLocal(*Wrapper))
        LocalMetadata.push_back(Wrapper);
    }
  }
  std::vector<legacy::Value *> Constants = Out.numberConstants(Operands);
  Out.writeConstants(Constants);
  NextId = Out.NextValueId;
  for (legacy::Instruction *I : Instructions)
    if (!I->Type->isVoidTy()) {
      I->Id = Out.NextValueId++;
      NoteName(I);
    }

  writeLocalMetadata();
  for (const legacy::Instruction *I : Instructions) {
    Out.emit(addInstruction(*I));
    NextId += !I->Type->isVoidTy();
    if (I->Location)
      writeLocation(*I->Location);
  }
  Out.writeNames(Named);
  writeAttachments();
  Out.Stream.exitBlock();

  for (legacy::Value *C : Constants)
    C->Id = legacy::Unnumbered;
  Out.NextValueId = FirstValue;
  Out.NextNodeId = FirstNode;
}

void FunctionWriter::writeLocalMetadata() {
  if (LocalMetadata.empty())
    return;
  Out.Stream.enterBlock(METADATA_BLOCK_ID, 2);
  for (legacy::Node *Wrapper : LocalMetadata) {
    Wrapper->Id = Out.NextNodeId++;
    Out.writeWrapper(*Wrapper);
  }
  Out.Stream.exitBlock();
}

void FunctionWriter::writeLocation(const legacy::Node &Location) {
  if (std::exchange(LastLocation, &Location) == &Location)
    return Out.emit(FUNC_CODE_DEBUG_LOC_AGAIN);
  const legacy::Node *InlinedAt = Location.Operands[3];
  Out.add(Location.Numbers[0], Location.Numbers[1],
          Location.Operands[2]->Id + 1, InlinedAt ? InlinedAt->Id + 1 : 0)
      .emit(FUNC_CODE_DEBUG_LOC);
}

void FunctionWriter::writeAttachments() {
  if (!HasAttachments)
    return;
  auto Emit = [&](ArrayRef<legacy::Attachment> Attachments) {
    for (auto [Kind, Attached] : Attachments)
      Out.add(Out.KindIds.lookup(Kind), Attached->Id);
    Out.emit(METADATA_ATTACHMENT);
  };
  Out.Stream.enterBlock(METADATA_ATTACHMENT_ID, 2);
  if (!F.Attachments.empty())
    Emit(F.Attachments);
  for (auto [Position, I] : enumerate(Instructions))
    if (!I->Attachments.empty()) {
      Out.add(Position);
      Emit(I->Attachments);
    }
  Out.Stream.exitBlock();
}

/// Adds the fields of \p I and returns the code of its record.
unsigned FunctionWriter::addInstruction(const legacy::Instruction &I) {
  ArrayRef<legacy::Value *> Operands = I.Operands;
  if (Instruction::isTerminator(I.Opcode))
    return addTerminator(I);
  if (Instruction::isCast(I.Opcode)) {
    addTypedOperand(Operands[0]);
    Out.addType(I.Type).add(*encode(legacy::Casts, I.Opcode));
    return FUNC_CODE_INST_CAST;
  }
  if (Instruction::isBinaryOp(I.Opcode)) {
    addTypedOperand(Operands[0]);
    addOperand(Operands[1]);
    Out.add(I.Type->isFPOrFPVectorTy()
                ? *encode(legacy::FloatOperators, I.Opcode)
                : *encode(legacy::IntegerOperators, I.Opcode));
    addFlags(I);
    return FUNC_CODE_INST_BINOP;
  }

  switch (I.Opcode) {
  case Instruction::ICmp:
  case Instruction::FCmp:
    addTypedOperand(Operands[0]);
    addOperand(Operands[1]);
    Out.add(cast<CmpInst>(I.Source)->getPredicate());
    addFlags(I);
    return FUNC_CODE_INST_CMP2;
  case Instruction::GetElementPtr:
    Out.add(I.isInBounds()).addType(Operands[0]->getPointee());
    for (const legacy::Value *Operand : Operands)
      addTypedOperand(Operand);
    return FUNC_CODE_INST_GEP;
  case Instruction::ExtractValue:
    addTypedOperand(Operands[0]);
    for (unsigned Index : cast<ExtractValueInst>(I.Source)->indices())
      Out.add(Index);
    return FUNC_CODE_INST_EXTRACTVAL;
  case Instruction::InsertValue:
    addTypedOperand(Operands[0]);
    addTypedOperand(Operands[1]);
    for (unsigned Index : cast<InsertValueInst>(I.Source)->indices())
      Out.add(Index);
    return FUNC_CODE_INST_INSERTVAL;
  case Instruction::Select:
    addTypedOperand(Operands[1]);
    addOperand(Operands[2]);
    addTypedOperand(Operands[0]);
    return FUNC_CODE_INST_VSELECT;
  case Instruction::ExtractElement:
    addTypedOperand(Operands[0]);
    addTypedOperand(Operands[1]);
    return FUNC_CODE_INST_EXTRACTELT;
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    addTypedOperand(Operands[0]);
    addOperand(Operands[1]);
    addTypedOperand(Operands[2]);
    return I.Opcode == Instruction::InsertElement ? FUNC_CODE_INST_INSERTELT
                                                  : FUNC_CODE_INST_SHUFFLEVEC;
  case Instruction::PHI:
    Out.addType(I.Type);
    for (size_t Pair = 0; Pair < Operands.size(); Pair += 2)
      Out.add(legacy::encodeSigned(int64_t(NextId) - Operands[Pair]->Id),
              Operands[Pair + 1]->Id);
    return FUNC_CODE_INST_PHI;
  case Instruction::Call:
    return addCall(I);
  default:
    return addMemoryAccess(I);
  }
}

unsigned FunctionWriter::addMemoryAccess(const legacy::Instruction &I) {
  ArrayRef<legacy::Value *> Operands = I.Operands;
  bool Volatile = I.isVolatile();
  auto AddOrder = [&](AtomicOrdering Order, SyncScope::ID Scope) {
    Out.add(Volatile, *encode(legacy::Orderings, Order),
            Scope != SyncScope::SingleThread);
  };
  switch (I.Opcode) {
  case Instruction::Alloca:
    Out.addType(I.getPointee())
        .addType(Operands[0]->Type)
        .add(Operands[0]->Id, legacy::encodeAlignment(I.getAlignment()) |
                                  legacy::AllocaHasExplicitType);
    return FUNC_CODE_INST_ALLOCA;
  case Instruction::Load:
    addTypedOperand(Operands[0]);
    Out.addType(I.Type).add(legacy::encodeAlignment(I.getAlignment()),
                            Volatile);
    return FUNC_CODE_INST_LOAD;
  case Instruction::Store:
    addTypedOperand(Operands[1]);
    addTypedOperand(Operands[0]);
    Out.add(legacy::encodeAlignment(I.getAlignment()), Volatile);
    return FUNC_CODE_INST_STORE;
  case Instruction::AtomicRMW: {
    const auto *Update = cast<AtomicRMWInst>(I.Source);
    addTypedOperand(Operands[0]);
    addOperand(Operands[1]);
    Out.add(*encode(legacy::AtomicOperators, Update->getOperation()));
    AddOrder(Update->getOrdering(), Update->getSyncScopeID());
    return FUNC_CODE_INST_ATOMICRMW_OLD;
  }
  default: {
    const auto *Exchange = cast<AtomicCmpXchgInst>(I.Source);
    addTypedOperand(Operands[0]);
    addTypedOperand(Operands[1]);
    addOperand(Operands[2]);
    AddOrder(Exchange->getSuccessOrdering(), Exchange->getSyncScopeID());
    Out.add(*encode(legacy::Orderings, Exchange->getFailureOrdering()),
            Exchange->isWeak());
    return FUNC_CODE_INST_CMPXCHG;
  }
  }
}

unsigned FunctionWriter::addTerminator(const legacy::Instruction &I) {
  ArrayRef<legacy::Value *> Operands = I.Operands;
  switch (I.Opcode) {
  case Instruction::Ret:
    if (!Operands.empty())
      addTypedOperand(Operands[0]);
    return FUNC_CODE_INST_RET;
  case Instruction::Br:
    // LLVM keeps the condition, the false target, then the true target.
    Out.add(Operands.back()->Id);
    if (Operands.size() > 1) {
      Out.add(Operands[1]->Id);
      addOperand(Operands[0]);
    }
    return FUNC_CODE_INST_BR;
  case Instruction::Switch:
    Out.addType(Operands[0]->Type);
    addOperand(Operands[0]);
    for (const legacy::Value *Operand : Operands.drop_front())
      Out.add(Operand->Id);
    return FUNC_CODE_INST_SWITCH;
  default:
    return FUNC_CODE_INST_UNREACHABLE;
  }
}

unsigned FunctionWriter::addCall(const legacy::Instruction &I) {
  const auto *Call = cast_or_null<CallInst>(I.Source);
  uint64_t Flags = Call ? Call->getCallingConv() << 1 | Call->isTailCall() : 0;
  Out.add(I.Attributes, Flags | legacy::CallHasExplicitType)
      .addType(I.Operands.back()->getPointee());
  addTypedOperand(I.Operands.back());
  for (const legacy::Value *Argument : I.Operands.drop_back())
    addOperand(Argument);
  return FUNC_CODE_INST_CALL;
}

void legacy::writeFunctionBlock(RecordWriter &Writer, const Global &F) {
  FunctionWriter(Writer, F).write();
}
