#include "Spirv/Kernel/FromLLVM/Emitter.h"
#include "Spirv/Kernel/FromLLVM/Lowering.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using spv::Decoration;
using spv::MemoryAccessMask;

namespace dxc::bridge {

static Op equivalent(ArrayRef<Equivalent> Table, unsigned InLLVM) {
  return find_if(Table, [&](Equivalent E) { return E.InLLVM == InLLVM; })
      ->InSpirv;
}

static Words memoryOperands(Align Alignment, bool IsVolatile) {
  return {MemoryAccessMask::Aligned | (IsVolatile ? MemoryAccessMask::Volatile
                                                  : MemoryAccessMask::MaskNone),
          std::min<uint64_t>(Alignment.value(), 1U << 31)};
}

Id Emitter::value(const Value *V) {
  if (auto *Global = dyn_cast<GlobalVariable>(V)) {
    Id Result = global(*Global);
    Current->Globals.insert(Result);
    return Result;
  }
  if (auto *C = dyn_cast<Constant>(V))
    return constant(C);
  Id Result = Locals.lookup(V);
  return Result
             ? Result
             : B.undef(refuse("an operand of type " + typeName(V->getType())));
}

Id Emitter::castTo(Id Value, Id Type) {
  return M.typeOf(Value) == Type ? Value : B.emit(Op::OpBitcast, Type, Value);
}

Id Emitter::valueAs(const Value *V, Id Type) {
  if (isa<ConstantPointerNull>(V))
    return B.null(Type);
  if (isa<UndefValue>(V) && V->getType()->isPointerTy())
    return B.undef(Type);
  return castTo(value(V), Type);
}

Id Emitter::pointerTo(const Value *Pointer, Type *Pointee) {
  if (!Pointer->getType()->isPointerTy())
    return B.undef(
        refuse("an address of type " + typeName(Pointer->getType())));
  return valueAs(Pointer,
                 pointerType(Pointer->getType()->getPointerAddressSpace(),
                             Untyped ? 0 : storedType(Pointee)));
}

/// Each block after one of its predecessors, and so after its dominators. The
/// function's own order is kept if it is one.
static SmallVector<const BasicBlock *> blockOrder(const Function &F) {
  SmallPtrSet<const BasicBlock *, 16> Reached = {&F.getEntryBlock()};
  for (const BasicBlock &Block : F) {
    if (!Reached.contains(&Block))
      return to_vector(ReversePostOrderTraversal<const Function *>(&F));
    Reached.insert_range(successors(&Block));
  }
  return to_vector(make_pointer_range(F));
}

void Emitter::emitBody(const Function &F) {
  SmallVector<const BasicBlock *> Order = blockOrder(F);
  Phis.clear();
  for (const BasicBlock *Block : Order)
    B.name(Locals[Block] = B.newId(), Block->getName());
  for (const BasicBlock *Block : Order) {
    B.beginBlock(label(Block));
    for (const Instruction &I : *Block) {
      Id FirstNew = M.bound();
      if (Id Result = emitInstruction(I)) {
        Locals[&I] = Result;
        if (Result >= FirstNew || isa<PHINode>(I))
          B.name(Result, I.getName());
      }
      if (Problem)
        return;
    }
  }
  for (auto [Block, Emitted] : zip(Order, B.function().Blocks))
    for (auto [Node, Slot] : zip(Block->phis(), Emitted.Body)) {
      const Phi &P = Phis[&Node];
      Slot = M.create(Op::OpPhi, P.Type, P.Result, P.Incoming);
    }
}

/// A phi gets its pointee from its first predecessor; the others cast to it.
void Emitter::feedPhis(const BasicBlock &From) {
  SmallPtrSet<const BasicBlock *, 4> Seen;
  for (const BasicBlock *To : successors(&From)) {
    if (!Seen.insert(To).second || To->phis().empty())
      continue;
    // Searching a phi for each of many predecessors would be quadratic.
    if (!Phis.contains(&*To->phis().begin()))
      for (const PHINode &Node : To->phis())
        for (auto [Block, Incoming] :
             zip(Node.blocks(), Node.incoming_values()))
          Phis[&Node].Sources[Block] = Incoming;
    for (const PHINode &Node : To->phis()) {
      Phi &P = Phis[&Node];
      const Value *Incoming = P.Sources[&From];
      if (!P.Result) {
        P.Type = M.typeOf(value(Incoming));
        P.Result = B.newId();
      }
      P.Incoming.add(Words(valueAs(Incoming, P.Type), label(&From)));
    }
  }
}

void Emitter::emitTerminator(const Instruction &I) {
  feedPhis(*I.getParent());
  if (auto *Return = dyn_cast<ReturnInst>(&I))
    return Return->getReturnValue()
               ? B.emitVoid(Op::OpReturnValue, plain(Return->getReturnValue()))
               : B.emitVoid(Op::OpReturn);
  if (isa<UnreachableInst>(I))
    return B.emitVoid(Op::OpUnreachable);
  if (auto *Branch = dyn_cast<BranchInst>(&I)) {
    Id First = label(Branch->getSuccessor(0));
    if (I.getParent()->getUniqueSuccessor())
      return B.emitVoid(Op::OpBranch, First);
    return B.emitVoid(
        Op::OpBranchConditional,
        {value(Branch->getCondition()), First, label(Branch->getSuccessor(1))});
  }
  auto *Switch = dyn_cast<SwitchInst>(&I);
  if (!Switch) {
    refuse(Twine("the instruction '") + I.getOpcodeName() + "'");
    return;
  }
  Words Operands = {value(Switch->getCondition()),
                    label(Switch->getDefaultDest())};
  for (auto Case : Switch->cases()) {
    uint64_t Bits = Case.getCaseValue()->getLimitedValue();
    Operands.add(Bits);
    if (Case.getCaseValue()->getBitWidth() > 32)
      Operands.add(Bits >> 32);
    Operands.add(label(Case.getCaseSuccessor()));
  }
  B.emitVoid(Op::OpSwitch, Operands);
}

Id Emitter::emitOperator(const Instruction &I, Op Opcode) {
  if (I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    Opcode = Opcode == Op::OpBitwiseAnd  ? Op::OpLogicalAnd
             : Opcode == Op::OpBitwiseOr ? Op::OpLogicalOr
             : Opcode == Op::OpIEqual    ? Op::OpLogicalEqual
                                         : Op::OpLogicalNotEqual;
  Words Operands;
  for (const Value *Operand : I.operand_values())
    Operands.add(value(Operand));
  Id Result = B.emit(Opcode, type(I.getType()), Operands);

  if (isa<OverflowingBinaryOperator>(I)) {
    if (I.hasNoSignedWrap())
      B.decorate(Result, Decoration::NoSignedWrap);
    if (I.hasNoUnsignedWrap())
      B.decorate(Result, Decoration::NoUnsignedWrap);
  } else if (isa<FPMathOperator>(I)) {
    using Mode = spv::FPFastMathModeMask;
    auto If = [](bool Holds, Mode Bit) { return Holds ? Bit : Mode::MaskNone; };
    Mode Flags = If(I.hasNoNaNs(), Mode::NotNaN) |
                 If(I.hasNoInfs(), Mode::NotInf) |
                 If(I.hasNoSignedZeros(), Mode::NSZ) |
                 If(I.hasAllowReciprocal(), Mode::AllowRecip) |
                 If(I.isFast(), Mode::Fast);
    if (Flags != Mode::MaskNone)
      B.decorate(Result, Decoration::FPFastMathMode, Flags);
    Current->ForbidsContraction |=
        isa<BinaryOperator>(I) && !I.hasAllowContract();
  }
  return Result;
}

Id Emitter::emitCompare(const CmpInst &Compare) {
  CmpInst::Predicate Predicate = Compare.getPredicate();
  if (Predicate == CmpInst::FCMP_TRUE || Predicate == CmpInst::FCMP_FALSE)
    return constant(ConstantInt::getBool(Compare.getType(),
                                         Predicate == CmpInst::FCMP_TRUE));
  Op Opcode = equivalent(equivalentPredicates(), Predicate);
  if (!Compare.getOperand(0)->getType()->isPointerTy())
    return emitOperator(Compare, Opcode);
  Words Addresses;
  for (const Value *Pointer : Compare.operand_values())
    Addresses.add(B.emit(Op::OpConvertPtrToU,
                         B.intType(DL.getPointerSizeInBits()), value(Pointer)));
  return B.emit(Opcode, B.boolType(), Addresses);
}

Id Emitter::emitIntegerCast(const CastInst &Cast) {
  Type *From = Cast.getSrcTy(), *To = Cast.getDestTy();
  Id Result = value(Cast.getOperand(0));
  Id FromType = type(From), ToType = type(To);
  if (Problem)
    return Result;
  unsigned FromBits = From->getScalarSizeInBits(),
           ToBits = To->getScalarSizeInBits();
  bool IsSigned = isa<SExtInst>(Cast);
  auto Number = [&](Type *Like, uint64_t Bits) {
    return constant(ConstantInt::get(
        Like->getWithNewBitWidth(storageBits(Like->getScalarSizeInBits())),
        Bits));
  };
  if (FromBits == 1)
    return B.emit(
        Op::OpSelect, ToType,
        {Result, Number(To, IsSigned ? maxUIntN(ToBits) : 1), Number(To, 0)});
  if (ToBits == 1)
    return B.emit(
        Op::OpINotEqual, ToType,
        {B.emit(Op::OpBitwiseAnd, FromType, {Result, Number(From, 1)}),
         Number(From, 0)});

  if (IsSigned && isOddInteger(From)) {
    Id Unused = Number(From, storageBits(FromBits) - FromBits);
    Result = B.emit(Op::OpShiftLeftLogical, FromType, {Result, Unused});
    Result = B.emit(Op::OpShiftRightArithmetic, FromType, {Result, Unused});
  }
  if (FromType != ToType)
    Result = B.emit(IsSigned ? Op::OpSConvert : Op::OpUConvert, ToType, Result);
  if (isOddInteger(To) && !isa<ZExtInst>(Cast))
    Result = B.emit(Op::OpBitwiseAnd, ToType,
                    {Result, Number(To, maxUIntN(ToBits))});
  return Result;
}

Id Emitter::emitSpaceCast(Id Pointer, unsigned From, unsigned To) {
  if (From == To || Problem)
    return Pointer;
  if ((From != GenericSpace && To != GenericSpace) || From == ConstantSpace ||
      To == ConstantSpace)
    return B.undef(refuse("a cast from address space " + Twine(From) + " to " +
                          Twine(To)));
  spirv::Instruction Type = M.definition(M.typeOf(Pointer));
  if (Untyped)
    Pointer = castTo(Pointer, pointerType(From, 0));
  return B.emit(To == GenericSpace ? Op::OpPtrCastToGeneric
                                   : Op::OpGenericCastToPtr,
                pointerType(To, Untyped ? 0 : Type.operand(1)), Pointer);
}

Id Emitter::emitCast(const CastInst &Cast) {
  Type *From = Cast.getSrcTy(), *To = Cast.getDestTy();
  if (From == To)
    return value(Cast.getOperand(0));
  if (Cast.isIntegerCast())
    return emitIntegerCast(Cast);
  Id Operand = value(Cast.getOperand(0));
  if (isa<AddrSpaceCastInst>(Cast))
    return emitSpaceCast(Operand, From->getPointerAddressSpace(),
                         To->getPointerAddressSpace());
  return B.emit(equivalent(equivalentOpcodes(), Cast.getOpcode()), type(To),
                Operand);
}

Id Emitter::emitAlloca(const AllocaInst &Alloca) {
  auto *Count = dyn_cast<ConstantInt>(Alloca.getArraySize());
  if (!Count || Alloca.getAddressSpace() != PrivateSpace)
    return refuse("an alloca of variable size, or outside address space 0,");
  Type *Contents = Alloca.getAllocatedType();
  if (!Count->isOne())
    Contents = ArrayType::get(Contents, Count->getLimitedValue());
  Id Result = variable(spv::StorageClass::Function, storedType(Contents));
  B.decorate(Result, Decoration::Alignment, Alloca.getAlign().value());
  return Result;
}

Id Emitter::emitMemoryAccess(const Instruction &I) {
  Type *Contents = getLoadStoreType(&I);
  // In a wider integer it would touch bytes that are not its own.
  if (containsType(Contents, isOddInteger))
    return refuse("the type " + typeName(Contents) + " in memory");
  Id Pointer = pointerTo(getLoadStorePointerOperand(&I), Contents);
  Words Access = memoryOperands(getLoadStoreAlignment(&I), I.isVolatile());
  if (isa<LoadInst>(I))
    return B.emit(Op::OpLoad, type(Contents), {Pointer, Access});
  B.emitVoid(Op::OpStore, {Pointer, plain(I.getOperand(0)), Access});
  return 0;
}

Id Emitter::emitAddress(const GetElementPtrInst &GEP) {
  if (!GEP.hasIndices())
    return value(GEP.getPointerOperand());
  if (GEP.getType()->isVectorTy())
    return type(GEP.getType());
  Words Operands;
  if (Untyped)
    Operands.add(storedType(GEP.getSourceElementType()));
  Operands.add(pointerTo(GEP.getPointerOperand(), GEP.getSourceElementType()));
  for (const Value *Index : GEP.indices())
    Operands.add(value(Index));
  Op Typed =
      GEP.isInBounds() ? Op::OpInBoundsPtrAccessChain : Op::OpPtrAccessChain;
  Op Other = GEP.isInBounds() ? Op::OpUntypedInBoundsPtrAccessChainKHR
                              : Op::OpUntypedPtrAccessChainKHR;
  return B.emit(Untyped ? Other : Typed,
                pointerType(GEP.getAddressSpace(),
                            storedType(GEP.getResultElementType())),
                Operands);
}

/// extractelement and insertelement.
Id Emitter::emitElementAccess(const Instruction &I) {
  bool Inserts = isa<InsertElementInst>(I);
  Id Type = type(I.getType()), Vector = value(I.getOperand(0));
  const Value *Index = I.getOperand(Inserts ? 2 : 1);
  auto *Fixed = dyn_cast<ConstantInt>(Index);
  if (Problem ||
      (Fixed && Fixed->uge(cast<FixedVectorType>(I.getOperand(0)->getType())
                               ->getNumElements())))
    return B.undef(Type);
  if (!Inserts)
    return Fixed ? B.emit(Op::OpCompositeExtract, Type,
                          {Vector, Fixed->getZExtValue()})
                 : B.emit(Op::OpVectorExtractDynamic, Type,
                          {Vector, value(Index)});
  Id Element = value(I.getOperand(1));
  return Fixed ? B.emit(Op::OpCompositeInsert, Type,
                        {Element, Vector, Fixed->getZExtValue()})
               : B.emit(Op::OpVectorInsertDynamic, Type,
                        {Vector, Element, value(Index)});
}

Id Emitter::emitCall(const CallInst &Call) {
  if (auto *Copy = dyn_cast<MemCpyInst>(&Call)) {
    if (auto *Length = dyn_cast<Constant>(Copy->getLength());
        Length && Length->isNullValue())
      return 0;
    Align Both = std::min(Copy->getDestAlign().valueOrOne(),
                          Copy->getSourceAlign().valueOrOne());
    B.emitVoid(Op::OpCopyMemorySized,
               {plain(Copy->getRawDest()), plain(Copy->getRawSource()),
                value(Copy->getLength()),
                memoryOperands(Both, Copy->isVolatile())});
    return 0;
  }
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return refuse(Call.isInlineAsm() ? "inline assembly" : "an indirect call");
  if (Callee->getCallingConv() == CallingConv::SPIR_KERNEL)
    return refuse("a call to the kernel '" + Callee->getName() + "'");
  if (Callee->isDeclaration())
    if (const Builtin &What = builtin(*Callee); What.Kind != Builtin::Import)
      return emitBuiltin(Call, What);

  const FunctionInfo &Info = declare(*Callee);
  Current->Callees.insert(Callee);
  ArrayRef<Id> Signature = M.definition(Info.Type).operands();
  Words Operands = Info.Result;
  for (auto [Argument, Type] : zip(Call.args(), Signature.drop_front()))
    Operands.add(valueAs(Argument, Type));
  return B.emit(Op::OpFunctionCall, Signature.front(), Operands);
}

Id Emitter::emitInstruction(const Instruction &I) {
  if (I.isTerminator()) {
    emitTerminator(I);
    return 0;
  }
  if (I.isBinaryOp())
    return emitOperator(I, equivalent(equivalentOpcodes(), I.getOpcode()));
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return emitCast(*Cast);
  switch (I.getOpcode()) {
  case Instruction::FNeg:
    return emitOperator(I, Op::OpFNegate);
  case Instruction::ICmp:
  case Instruction::FCmp:
    return emitCompare(cast<CmpInst>(I));
  case Instruction::Alloca:
    return emitAlloca(cast<AllocaInst>(I));
  case Instruction::Load:
  case Instruction::Store:
    return emitMemoryAccess(I);
  case Instruction::GetElementPtr:
    return emitAddress(cast<GetElementPtrInst>(I));
  case Instruction::Call:
    return emitCall(cast<CallInst>(I));
  case Instruction::PHI: {
    const Phi &P = Phis[&cast<PHINode>(I)];
    return B.emit(Op::OpPhi, P.Type, {}, P.Result);
  }
  case Instruction::Select: {
    Id Condition = value(I.getOperand(0)), First = value(I.getOperand(1));
    Id Type = M.typeOf(First);
    return B.emit(Op::OpSelect, Type,
                  {Condition, First, valueAs(I.getOperand(2), Type)});
  }
  case Instruction::Freeze: {
    Id Operand = value(I.getOperand(0));
    return B.emit(Op::OpCopyObject, M.typeOf(Operand), Operand);
  }
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return emitElementAccess(I);
  case Instruction::ShuffleVector: {
    // Both write an undefined lane as -1.
    Words Operands = {value(I.getOperand(0)), value(I.getOperand(1)),
                      cast<ShuffleVectorInst>(I).getShuffleMask()};
    return B.emit(Op::OpVectorShuffle, type(I.getType()), Operands);
  }
  case Instruction::ExtractValue: {
    Words Operands = {value(I.getOperand(0)),
                      cast<ExtractValueInst>(I).getIndices()};
    return B.emit(Op::OpCompositeExtract, type(I.getType()), Operands);
  }
  case Instruction::InsertValue: {
    Words Operands = {plain(I.getOperand(1)), value(I.getOperand(0)),
                      cast<InsertValueInst>(I).getIndices()};
    return B.emit(Op::OpCompositeInsert, type(I.getType()), Operands);
  }
  default:
    return refuse(Twine("the instruction '") + I.getOpcodeName() + "'");
  }
}

} // namespace dxc::bridge
