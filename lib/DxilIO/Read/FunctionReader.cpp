#include "DxilIO/Read/FunctionReader.h"
#include "DXIL/ImportedForm.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Read/Traces.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using namespace dxc::legacy;

namespace {
class FunctionReader {
public:
  FunctionReader(Tables &Shared, Function &F)
      : Stream(Shared.Stream), Attributes(Shared.Attributes),
        Types(Shared.Types), Values(Shared.Values), Nodes(Shared.Metadata),
        F(F), Context(F.getContext()), Layout(F.getDataLayout()) {}

  bool read();

private:
  bool readRecord(Record &R);
  bool readBlock(unsigned Id);
  bool readLocation(Record &R);
  bool readName(Record &R);
  bool readAttachments(Record &R);

  Instruction *readInstruction(Record &R);
  Instruction *readBinary(Record &R);
  Instruction *readCast(Record &R);
  Instruction *readCompare(Record &R);
  Instruction *readAddress(Record &R);
  Instruction *readAggregateAccess(Record &R);
  Instruction *readSelect(Record &R);
  Instruction *readVectorAccess(Record &R);
  Instruction *readBranch(Record &R);
  Instruction *readSwitch(Record &R);
  Instruction *readPhi(Record &R);
  Instruction *readAlloca(Record &R);
  Instruction *readLoadOrStore(Record &R);
  Instruction *readAtomic(Record &R);
  Instruction *readCall(Record &R);

  /// Operands count back from the next value, modulo 2^32.
  uint32_t readId(Record &R) { return Values.size() - R.next(); }
  Value *readOperand(Record &R, Type *T) { return Values.get(readId(R), T); }
  /// A type follows the operand only if it refers forward.
  Value *readTypedOperand(Record &R) {
    uint32_t Id = readId(R);
    return Id < Values.size() ? Values.lookup(Id)
                              : Values.get(Id, Types.getOpaque(R.next()));
  }
  Value *readPointer(Record &R) {
    Value *V = readTypedOperand(R);
    return V && V->getType()->isPointerTy() ? V : nullptr;
  }
  BasicBlock *getBlock(uint64_t Id) {
    return Id < Blocks.size() ? Blocks[Id] : nullptr;
  }
  Instruction *noteAlignment(Instruction *I, MaybeAlign Stated) {
    if (!Stated)
      I->setMetadata(NoAlignAttachment, MDNode::get(Context, {}));
    return I;
  }

  RecordStream &Stream;
  AttributeTable &Attributes;
  TypeTable &Types;
  ValueTable &Values;
  MetadataTable &Nodes;
  Function &F;
  LLVMContext &Context;
  const DataLayout &Layout;
  std::vector<BasicBlock *> Blocks;
  size_t CurrentBlock = 0;
  std::vector<Instruction *> Instructions;
  /// Each with its pointee.
  SmallVector<std::pair<Instruction *, Type *>, 0> PointerCasts;
  DebugLoc LastLocation;
};
} // namespace

bool FunctionReader::read() {
  size_t FirstValue = Values.size(), FirstNode = Nodes.size();
  for (Argument &A : F.args())
    Values.add(&A);
  bool Succeeded = Stream.readBlock(
      FUNCTION_BLOCK_ID, [&](Record &R) { return readRecord(R); },
      [&](unsigned Id) { return readBlock(Id); });
  Nodes.endFunction(FirstNode);
  if (!Values.endFunction(FirstValue) || !Succeeded)
    return false;
  if (Blocks.empty() || CurrentBlock != Blocks.size())
    return Stream.fail("a function ends in the middle of a block");
  for (auto [Cast, Pointee] : PointerCasts)
    if (Cast->use_empty())
      Cast->setMetadata(UnusedCastAttachment,
                        cast<MDNode>(makeTypedPointer(
                            {PoisonValue::get(Cast->getType()), Pointee})));
  return true;
}

bool FunctionReader::readBlock(unsigned Id) {
  switch (Id) {
  case CONSTANTS_BLOCK_ID:
    return Values.readConstants();
  case METADATA_BLOCK_ID:
    return Nodes.readBlock();
  case VALUE_SYMTAB_BLOCK_ID:
    return Stream.readBlock(Id, [&](Record &R) { return readName(R); });
  case METADATA_ATTACHMENT_ID:
    return Stream.readBlock(Id, [&](Record &R) { return readAttachments(R); });
  default:
    return Stream.skipBlock();
  }
}

bool FunctionReader::readRecord(Record &R) {
  if (R.Code == FUNC_CODE_DECLAREBLOCKS) {
    // Each block needs a terminator, which takes at least a few bits.
    uint64_t Count = R.next();
    if (!Blocks.empty() || Count > (Stream.getSizeInBits() - Stream.tell()) / 4)
      return false;
    while (Blocks.size() < Count)
      Blocks.push_back(BasicBlock::Create(Context, "", &F));
    return true;
  }
  if (R.Code == FUNC_CODE_DEBUG_LOC || R.Code == FUNC_CODE_DEBUG_LOC_AGAIN)
    return readLocation(R);

  Instruction *I = CurrentBlock < Blocks.size() ? readInstruction(R) : nullptr;
  if (!I)
    return false;
  I->insertInto(Blocks[CurrentBlock], Blocks[CurrentBlock]->end());
  Instructions.push_back(I);
  CurrentBlock += I->isTerminator();
  return I->getType()->isVoidTy() || Values.add(I);
}

bool FunctionReader::readLocation(Record &R) {
  if (Instructions.empty())
    return false;
  if (R.Code == FUNC_CODE_DEBUG_LOC) {
    unsigned Line = R.next(), Column = R.next();
    uint64_t ScopeField = R.next(), InlinedAtField = R.next();
    MDNode *Scope = Nodes.getNode(ScopeField - 1);
    MDNode *InlinedAt =
        InlinedAtField ? Nodes.getNode(InlinedAtField - 1) : nullptr;
    if (!Scope)
      return false;
    LastLocation = DILocation::get(Context, Line, Column, Scope, InlinedAt);
  }
  Instructions.back()->setDebugLoc(LastLocation);
  return true;
}

bool FunctionReader::readName(Record &R) {
  Value *V =
      R.Code == VST_CODE_BBENTRY ? getBlock(R.next()) : Values.lookup(R.next());
  std::string Name = R.restAsString();
  if (!V || isa<Constant>(V) || is_contained(Name, '\0'))
    return false;
  V->setName(Name);
  return true;
}

bool FunctionReader::readAttachments(Record &R) {
  // Pairs of a kind and a node, after an instruction unless on the function.
  Instruction *I = nullptr;
  if (R.remaining() % 2) {
    uint64_t Id = R.next();
    if (Id >= Instructions.size())
      return false;
    I = Instructions[Id];
  }
  while (R.remaining()) {
    std::optional<unsigned> Kind = Nodes.getKind(R.next());
    MDNode *Node = Nodes.getNode(R.next());
    if (!Kind || !Node || *Kind == LLVMContext::MD_dbg ||
        *Kind == LLVMContext::MD_DIAssignID)
      return false;
    if (I)
      I->setMetadata(*Kind, Node);
    else
      F.setMetadata(*Kind, Node);
  }
  return true;
}

Instruction *FunctionReader::readInstruction(Record &R) {
  switch (R.Code) {
  case FUNC_CODE_INST_BINOP:
    return readBinary(R);
  case FUNC_CODE_INST_CAST:
    return readCast(R);
  case FUNC_CODE_INST_CMP2:
    return readCompare(R);
  case FUNC_CODE_INST_GEP:
    return readAddress(R);
  case FUNC_CODE_INST_EXTRACTVAL:
  case FUNC_CODE_INST_INSERTVAL:
    return readAggregateAccess(R);
  case FUNC_CODE_INST_VSELECT:
    return readSelect(R);
  case FUNC_CODE_INST_EXTRACTELT:
  case FUNC_CODE_INST_INSERTELT:
  case FUNC_CODE_INST_SHUFFLEVEC:
    return readVectorAccess(R);
  case FUNC_CODE_INST_RET: {
    if (!R.remaining())
      return ReturnInst::Create(Context);
    Value *Result = readTypedOperand(R);
    return Result ? ReturnInst::Create(Context, Result) : nullptr;
  }
  case FUNC_CODE_INST_BR:
    return readBranch(R);
  case FUNC_CODE_INST_SWITCH:
    return readSwitch(R);
  case FUNC_CODE_INST_UNREACHABLE:
    return new UnreachableInst(Context);
  case FUNC_CODE_INST_PHI:
    return readPhi(R);
  case FUNC_CODE_INST_ALLOCA:
    return readAlloca(R);
  case FUNC_CODE_INST_LOAD:
  case FUNC_CODE_INST_STORE:
    return readLoadOrStore(R);
  case FUNC_CODE_INST_CMPXCHG:
  case FUNC_CODE_INST_ATOMICRMW_OLD:
    return readAtomic(R);
  case FUNC_CODE_INST_CALL:
    return readCall(R);
  default:
    return Stream.failUnsupported("an instruction of kind " + Twine(R.Code));
  }
}

Instruction *FunctionReader::readBinary(Record &R) {
  Value *Left = readTypedOperand(R);
  Value *Right = Left ? readOperand(R, Left->getType()) : nullptr;
  if (!Right)
    return nullptr;
  std::optional<Instruction::BinaryOps> Opcode;
  if (Left->getType()->isFPOrFPVectorTy())
    Opcode = decode(FloatOperators, R.next());
  else if (Left->getType()->isIntOrIntVectorTy())
    Opcode = decode(IntegerOperators, R.next());
  if (!Opcode)
    return nullptr;
  Instruction *I = BinaryOperator::Create(*Opcode, Left, Right);
  applyFlags(*I, R.optional());
  return I;
}

Instruction *FunctionReader::readCast(Record &R) {
  Value *Source = readTypedOperand(R);
  uint64_t TypeId = R.next();
  Type *To = Types.getOpaque(TypeId);
  std::optional<Instruction::CastOps> Opcode = decode(Casts, R.next());
  if (!Source || !To || !Opcode)
    return nullptr;
  if (!CastInst::castIsValid(*Opcode, Source, To) ||
      (To->isTargetExtTy() || Source->getType()->isTargetExtTy()))
    return Stream.fail("a cast is invalid; only numbers, vectors and pointers "
                       "can be cast");
  Instruction *Cast = CastInst::Create(*Opcode, Source, To);
  if (*Opcode == Instruction::BitCast && To->isPointerTy())
    PointerCasts.emplace_back(Cast,
                              Types.getTyped(TypeId)->getContainedType(0));
  return Cast;
}

Instruction *FunctionReader::readCompare(Record &R) {
  Value *Left = readTypedOperand(R);
  Value *Right = Left ? readOperand(R, Left->getType()) : nullptr;
  uint64_t Field = R.next();
  if (!Right || Field > CmpInst::LAST_ICMP_PREDICATE)
    return nullptr;
  auto Predicate = CmpInst::Predicate(Field);
  Type *Scalar = Left->getType()->getScalarType();
  if (CmpInst::isIntPredicate(Predicate) && Scalar->isIntOrPtrTy())
    return new ICmpInst(Predicate, Left, Right);
  if (!CmpInst::isFPPredicate(Predicate) || !Scalar->isFloatingPointTy())
    return nullptr;
  Instruction *I = new FCmpInst(Predicate, Left, Right);
  applyFlags(*I, R.optional());
  return I;
}

Instruction *FunctionReader::readAddress(Record &R) {
  bool InBounds = R.next();
  Type *Source = Types.getSized(R.next());
  Value *Base = readPointer(R);
  SmallVector<Value *, 4> Indices;
  while (R.remaining())
    if (!Indices.emplace_back(readTypedOperand(R)))
      return nullptr;
  if (!Source || !Base || !getIndexedType(Source, Indices))
    return nullptr;
  return GetElementPtrInst::Create(Source, Base, Indices,
                                   InBounds ? GEPNoWrapFlags::inBounds()
                                            : GEPNoWrapFlags::none());
}

Instruction *FunctionReader::readAggregateAccess(Record &R) {
  bool IsInsert = R.Code == FUNC_CODE_INST_INSERTVAL;
  Value *Aggregate = readTypedOperand(R);
  Value *Inserted = IsInsert ? readTypedOperand(R) : nullptr;
  SmallVector<unsigned, 4> Indices(R.rest());
  if (!Aggregate || Indices.empty())
    return nullptr;
  Type *Element =
      ExtractValueInst::getIndexedType(Aggregate->getType(), Indices);
  if (!Element || (IsInsert && (!Inserted || Inserted->getType() != Element)))
    return nullptr;
  if (IsInsert)
    return InsertValueInst::Create(Aggregate, Inserted, Indices);
  return ExtractValueInst::Create(Aggregate, Indices);
}

Instruction *FunctionReader::readSelect(Record &R) {
  Value *IfTrue = readTypedOperand(R);
  Value *IfFalse = IfTrue ? readOperand(R, IfTrue->getType()) : nullptr;
  Value *Condition = readTypedOperand(R);
  if (!IfFalse || !Condition ||
      SelectInst::areInvalidOperands(Condition, IfTrue, IfFalse))
    return nullptr;
  return SelectInst::Create(Condition, IfTrue, IfFalse);
}

Instruction *FunctionReader::readVectorAccess(Record &R) {
  Value *Vector = readTypedOperand(R);
  if (!Vector || !Vector->getType()->isVectorTy())
    return nullptr;
  if (R.Code == FUNC_CODE_INST_EXTRACTELT) {
    Value *Index = readTypedOperand(R);
    if (!Index || !ExtractElementInst::isValidOperands(Vector, Index))
      return nullptr;
    return ExtractElementInst::Create(Vector, Index);
  }
  bool IsInsert = R.Code == FUNC_CODE_INST_INSERTELT;
  Value *Second = readOperand(R, IsInsert ? Vector->getType()->getScalarType()
                                          : Vector->getType());
  Value *Third = readTypedOperand(R);
  if (!Second || !Third)
    return nullptr;
  if (IsInsert && InsertElementInst::isValidOperands(Vector, Second, Third))
    return InsertElementInst::Create(Vector, Second, Third);
  if (!IsInsert && ShuffleVectorInst::isValidOperands(Vector, Second, Third))
    return new ShuffleVectorInst(Vector, Second, Third);
  return nullptr;
}

Instruction *FunctionReader::readBranch(Record &R) {
  BasicBlock *IfTrue = getBlock(R.next());
  if (!R.remaining())
    return IfTrue ? BranchInst::Create(IfTrue) : nullptr;
  BasicBlock *IfFalse = getBlock(R.next());
  Value *Condition = readOperand(R, Type::getInt1Ty(Context));
  if (!IfTrue || !IfFalse || !Condition)
    return nullptr;
  return BranchInst::Create(IfTrue, IfFalse, Condition);
}

Instruction *FunctionReader::readSwitch(Record &R) {
  Type *T = Types.getOpaque(R.next());
  Value *Condition = readOperand(R, T);
  BasicBlock *Default = getBlock(R.next());
  SmallVector<std::pair<ConstantInt *, BasicBlock *>, 8> Cases;
  while (R.remaining()) {
    auto *Case = dyn_cast_or_null<ConstantInt>(Values.lookup(R.next()));
    if (!Cases.emplace_back(Case, getBlock(R.next())).second || !Case ||
        Case->getType() != T)
      return nullptr;
  }
  if (!Condition || !Default || !T->isIntegerTy())
    return nullptr;
  auto *Switch = SwitchInst::Create(Condition, Default, Cases.size());
  for (auto [Case, Target] : Cases)
    Switch->addCase(Case, Target);
  return Switch;
}

Instruction *FunctionReader::readPhi(Record &R) {
  Type *T = Types.getSized(R.next());
  SmallVector<std::pair<Value *, BasicBlock *>, 4> Incoming;
  while (R.remaining()) {
    Value *V = Values.get(uint32_t(Values.size() - decodeSigned(R.next())), T);
    if (!Incoming.emplace_back(V, getBlock(R.next())).second || !V)
      return nullptr;
  }
  if (!T)
    return nullptr;
  auto *Phi = PHINode::Create(T, Incoming.size());
  for (auto [V, From] : Incoming)
    Phi->addIncoming(V, From);
  return Phi;
}

Instruction *FunctionReader::readAlloca(Record &R) {
  Type *T = Types.getSized(R.next());
  Type *CountType = Types.getOpaque(R.next());
  Value *Count = Values.get(R.next(), CountType);
  uint64_t Flags = R.next();
  if (!T || !Count || !CountType->isIntegerTy() ||
      !(Flags & AllocaHasExplicitType))
    return nullptr;
  MaybeAlign Stated = decodeAlignment(Flags & 31);
  return noteAlignment(
      new AllocaInst(T, 0, Count, Stated.value_or(Layout.getPrefTypeAlign(T))),
      Stated);
}

Instruction *FunctionReader::readLoadOrStore(Record &R) {
  Value *Pointer = readPointer(R);
  bool IsLoad = R.Code == FUNC_CODE_INST_LOAD;
  Value *Stored = IsLoad ? nullptr : readTypedOperand(R);
  Type *T = IsLoad   ? Types.getOpaque(R.next())
            : Stored ? Stored->getType()
                     : nullptr;
  MaybeAlign Stated = decodeAlignment(R.next());
  bool Volatile = R.next();
  if (!Pointer || !T || !T->isSized())
    return nullptr;
  Align Alignment = Stated ? *Stated : Layout.getABITypeAlign(T);
  if (IsLoad)
    return noteAlignment(new LoadInst(T, Pointer, "", Volatile, Alignment),
                         Stated);
  return noteAlignment(new StoreInst(Stored, Pointer, Volatile, Alignment),
                       Stated);
}

Instruction *FunctionReader::readAtomic(Record &R) {
  Value *Pointer = readPointer(R);
  bool IsExchange = R.Code == FUNC_CODE_INST_CMPXCHG;
  // atomicrmw leaves its operand's type to the pointee, which we do not track.
  Value *Operand = IsExchange ? readTypedOperand(R) : Values.lookup(readId(R));
  if (!Pointer || !Operand || !Operand->getType()->isIntegerTy())
    return nullptr;
  Value *New = IsExchange ? readOperand(R, Operand->getType()) : Operand;
  std::optional<AtomicRMWInst::BinOp> Operation =
      IsExchange ? AtomicRMWInst::Xchg : decode(AtomicOperators, R.next());
  bool Volatile = R.next();
  std::optional<AtomicOrdering> Order = decode(Orderings, R.next());
  SyncScope::ID Scope = R.next() ? SyncScope::System : SyncScope::SingleThread;
  if (!New || !Operation || !Order)
    return nullptr;
  Align Alignment(PowerOf2Ceil(Layout.getTypeStoreSize(Operand->getType())));
  if (!IsExchange) {
    auto *I = new AtomicRMWInst(*Operation, Pointer, Operand, Alignment, *Order,
                                Scope);
    I->setVolatile(Volatile);
    return I;
  }
  std::optional<AtomicOrdering> OnFailure = decode(Orderings, R.next());
  if (!OnFailure || !AtomicCmpXchgInst::isValidFailureOrdering(*OnFailure))
    return nullptr;
  auto *I = new AtomicCmpXchgInst(Pointer, Operand, New, Alignment, *Order,
                                  *OnFailure, Scope);
  I->setVolatile(Volatile);
  I->setWeak(R.optional());
  return I;
}

Instruction *FunctionReader::readCall(Record &R) {
  uint64_t AttributeId = R.next(), Flags = R.next();
  if (!(Flags & CallHasExplicitType))
    return nullptr;
  uint64_t TypeId = R.next();
  auto *Signature = dyn_cast_or_null<FunctionType>(Types.getOpaque(TypeId));
  auto *Callee = dyn_cast_or_null<Function>(readTypedOperand(R));
  if (!Callee || Callee->getFunctionType() != Signature)
    return Stream.failUnsupported("a call through a pointer");

  SmallVector<Value *, 16> Arguments;
  for (Type *Parameter : Signature->params()) {
    Value *Argument = nullptr;
    if (!Parameter->isMetadataTy())
      Argument = readOperand(R, Parameter);
    else if (Metadata *MD = Nodes.get(readId(R)))
      Argument = MetadataAsValue::get(Context, MD);
    if (!Arguments.emplace_back(Argument))
      return nullptr;
  }
  CallInst *Call = CallInst::Create(Callee, Arguments);
  Call->setCallingConv(Flags >> 1 & CallingConv::MaxID);
  Call->setTailCall(Flags & 1);
  Call->setAttributes(
      Attributes.get(AttributeId, cast<FunctionType>(Types.getTyped(TypeId))));
  return Call;
}

bool legacy::readFunctionBody(Tables &Shared, Function &F) {
  return FunctionReader(Shared, F).read();
}
