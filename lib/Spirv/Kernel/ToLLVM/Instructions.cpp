#include "Spirv/Core/Operands.h"
#include "Spirv/Kernel/ToLLVM/Translator.h"

using namespace llvm;
using spv::Decoration;

namespace dxc::bridge {

static std::optional<unsigned> equivalent(ArrayRef<Equivalent> Table,
                                          Op InSpirv) {
  for (Equivalent Row : Table)
    if (Row.InSpirv == InSpirv)
      return Row.InLLVM;
  return std::nullopt;
}

static bool haveSameShape(Type *A, Type *B) {
  return A->isVectorTy() == B->isVectorTy() &&
         (!A->isVectorTy() || cast<VectorType>(A)->getElementCount() ==
                                  cast<VectorType>(B)->getElementCount());
}

Value *Translator::arithmetic(Inst I, unsigned Opcode) {
  Type *T = type(I.type());
  Value *Left = value(I.operand(0)), *Right = value(I.operand(1));
  if (Instruction::isShift(Opcode) && T->isIntOrIntVectorTy() &&
      Right->getType()->isIntOrIntVectorTy() &&
      haveSameShape(T, Right->getType()))
    Right = B.CreateZExtOrTrunc(Right, T);
  if (I.is(Op::OpVectorTimesScalar) && T->isVectorTy() &&
      Right->getType() == T->getScalarType())
    Right = B.CreateVectorSplat(cast<VectorType>(T)->getElementCount(), Right);
  bool IsFloat =
      is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                    Instruction::FDiv, Instruction::FRem},
                   Opcode);
  bool FitsOpcode = IsFloat ? T->isFPOrFPVectorTy() : T->isIntOrIntVectorTy();
  if (Left->getType() != T || Right->getType() != T || !FitsOpcode)
    return mismatch();
  // A constant is computed ahead of any test that guards its uses.
  if (Instruction::isIntDivRem(Opcode) && Deferred.contains(I.result()))
    Right =
        B.CreateSelect(B.CreateIsNull(Right), ConstantInt::get(T, 1), Right);
  Value *Result = B.CreateBinOp(Instruction::BinaryOps(Opcode), Left, Right);
  addFlags(I, Result);
  return Result;
}

Value *Translator::unary(Inst I) {
  Value *X = value(I.operand(0));
  bool IsFloat = I.is(Op::OpFNegate);
  if (!(IsFloat ? X->getType()->isFPOrFPVectorTy()
                : X->getType()->isIntOrIntVectorTy()))
    return mismatch();
  Value *Result = IsFloat               ? B.CreateFNeg(X)
                  : I.is(Op::OpSNegate) ? B.CreateNeg(X)
                                        : B.CreateNot(X);
  addFlags(I, Result);
  return Result;
}

/// The remainder that has the sign of the divisor.
Value *Translator::modulo(Inst I) {
  bool IsFloat = I.is(Op::OpFMod);
  Value *Rest = arithmetic(I, IsFloat ? Instruction::FRem : Instruction::SRem);
  if (!Rest)
    return nullptr;
  Value *Divisor = value(I.operand(1)),
        *Zero = Constant::getNullValue(Rest->getType());
  auto Below = IsFloat ? CmpInst::FCMP_OLT : CmpInst::ICMP_SLT;
  Value *RestIsNegative = B.CreateCmp(Below, Rest, Zero);
  Value *SignsDiffer =
      B.CreateXor(RestIsNegative, B.CreateCmp(Below, Divisor, Zero));
  Value *Wraps = B.CreateAnd(
      SignsDiffer,
      B.CreateCmp(IsFloat ? CmpInst::FCMP_ONE : CmpInst::ICMP_NE, Rest, Zero));
  return B.CreateSelect(
      Wraps, IsFloat ? B.CreateFAdd(Rest, Divisor) : B.CreateAdd(Rest, Divisor),
      Rest);
}

Value *Translator::compare(Inst I, CmpInst::Predicate Predicate) {
  Value *Left = value(I.operand(0)), *Right = value(I.operand(1));
  Type *T = Left->getType();
  bool FitsPredicate = CmpInst::isFPPredicate(Predicate)
                           ? T->isFPOrFPVectorTy()
                           : T->isIntOrIntVectorTy() || T->isPointerTy();
  if (T != Right->getType() || !FitsPredicate)
    return mismatch();
  Value *Result = B.CreateCmp(Predicate, Left, Right);
  addFlags(I, Result);
  return Result;
}

Value *Translator::bitcast(Value *V, Type *To) {
  Type *From = V->getType();
  if (From->isPointerTy() && To->isPointerTy())
    return B.CreateAddrSpaceCast(V, To);
  Type *Address = Out.getDataLayout().getIntPtrType(Context);
  if (From->isPointerTy())
    return bitcast(B.CreatePtrToInt(V, Address), To);
  if (To->isPointerTy()) {
    V = bitcast(V, Address);
    return V ? B.CreateIntToPtr(V, To) : nullptr;
  }
  return CastInst::castIsValid(Instruction::BitCast, From, To)
             ? B.CreateBitCast(V, To)
             : mismatch();
}

Value *Translator::convert(Inst I, unsigned Opcode) {
  Type *To = type(I.type());
  Value *V = value(I.operand(0));
  if (decoration(I.result(), Decoration::SaturatedConversion) ||
      decoration(I.result(), Decoration::FPRoundingMode))
    return instructionCall(I);
  unsigned FromBits = V->getType()->getScalarSizeInBits(),
           ToBits = To->getScalarSizeInBits();
  if (Opcode == Instruction::FPExt && FromBits == ToBits &&
      V->getType()->isFPOrFPVectorTy() && FromBits == 16)
    V = B.CreateFPExt(V, V->getType()->getWithNewType(B.getFloatTy()));
  if (ToBits < V->getType()->getScalarSizeInBits())
    Opcode = Opcode == Instruction::FPExt ? unsigned(Instruction::FPTrunc)
             : Opcode == Instruction::ZExt || Opcode == Instruction::SExt
                 ? unsigned(Instruction::Trunc)
                 : Opcode;
  auto Cast = Instruction::CastOps(Opcode);
  return CastInst::castIsValid(Cast, V->getType(), To)
             ? B.CreateCast(Cast, V, To)
             : mismatch();
}

void Translator::addFlags(Inst I, Value *Result) {
  auto *New = cast<Instruction>(Result);
  if (isa<OverflowingBinaryOperator>(New)) {
    New->setHasNoSignedWrap(
        decoration(I.result(), Decoration::NoSignedWrap).has_value());
    New->setHasNoUnsignedWrap(
        decoration(I.result(), Decoration::NoUnsignedWrap).has_value());
  } else if (isa<FPMathOperator>(New)) {
    using Mode = spv::FPFastMathModeMask;
    auto Flags = Mode(
        decorationWord(I.result(), Decoration::FPFastMathMode).value_or(0));
    auto Has = [&](Mode Bit) {
      return (Flags & (Bit | Mode::Fast)) != Mode::MaskNone;
    };
    New->setFast(Has(Mode::Fast));
    New->setHasNoNaNs(Has(Mode::NotNaN));
    New->setHasNoInfs(Has(Mode::NotInf));
    New->setHasNoSignedZeros(Has(Mode::NSZ));
    New->setHasAllowReciprocal(Has(Mode::AllowRecip));
  }
}

Value *Translator::functionCall(Inst I) {
  Function *Callee = function(I.operand(0));
  auto Arguments = map_to_vector(I.operands().drop_front(),
                                 [&](Id Each) { return value(Each); });
  if (!Callee ||
      !equal(Callee->getFunctionType()->params(),
             map_range(Arguments, [](Value *V) { return V->getType(); })))
    return mismatch();
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(Callee->getCallingConv());
  Call->setAttributes(Callee->getAttributes().removeFnAttributes(Context));
  return Call;
}

Value *Translator::terminator(Inst I) {
  switch (I.opcode()) {
  case Op::OpReturn:
    return B.CreateRetVoid();
  case Op::OpReturnValue:
    return B.CreateRet(value(I.operand(0)));
  case Op::OpUnreachable:
    return B.CreateUnreachable();
  case Op::OpBranch:
    return B.CreateBr(block(I.operand(0)));
  default:
    break;
  }
  Value *Selector = value(I.operand(0));
  auto *T = dyn_cast<IntegerType>(Selector->getType());
  if (Problem || !T || T->isIntegerTy(1) == I.is(Op::OpSwitch))
    return mismatch();
  if (I.is(Op::OpBranchConditional))
    return B.CreateCondBr(Selector, block(I.operand(1)), block(I.operand(2)));
  SwitchInst *Switch = B.CreateSwitch(Selector, block(I.operand(1)));
  size_t Width = spirv::caseWords(M, I);
  for (ArrayRef<uint32_t> Rest = I.operands().drop_front(2);
       Width && Rest.size() > Width; Rest = Rest.drop_front(Width + 1)) {
    APInt Case(64, Make_64(Width > 1 ? Rest[1] : 0, Rest[0]));
    Switch->addCase(B.getInt(Case.trunc(T->getBitWidth())), block(Rest[Width]));
  }
  return Switch;
}

Value *Translator::compute(Inst I) {
  switch (I.opcode()) {
  case Op::OpUndef:
    return constant(I);
  case Op::OpPhi:
    if (!type(I.type())->isSized())
      return mismatch();
    return Phis
        .emplace_back(I, B.CreatePHI(type(I.type()), I.operands().size() / 2))
        .second;
  case Op::OpReturn:
  case Op::OpReturnValue:
  case Op::OpUnreachable:
  case Op::OpBranch:
  case Op::OpBranchConditional:
  case Op::OpSwitch:
    return terminator(I);
  case Op::OpFunctionCall:
    return functionCall(I);
  case Op::OpExtInst:
    return extendedCall(I);
  case Op::OpSelect: {
    Value *Condition = value(I.operand(0));
    Value *First = value(I.operand(1)), *Second = value(I.operand(2));
    if (SelectInst::areInvalidOperands(Condition, First, Second))
      return mismatch();
    return B.CreateSelect(Condition, First, Second);
  }
  case Op::OpCopyObject: {
    // from-llvm writes freeze this way, and a freeze is never wrong.
    Value *V = value(I.operand(0));
    inheritPointee(I);
    bool IsDefined = isa<Constant>(V) && !isa<UndefValue>(V);
    bool IsNumber =
        V->getType()->isIntOrIntVectorTy() || V->getType()->isFPOrFPVectorTy();
    return IsNumber && !IsDefined ? B.CreateFreeze(V) : V;
  }
  case Op::OpExpectKHR:
    return value(I.operand(0));

  case Op::OpCompositeConstruct:
  case Op::OpCompositeConstructReplicateEXT:
    return construct(I);
  case Op::OpCompositeExtract:
    return extract(value(I.operand(0)), I.operands().drop_front());
  case Op::OpCompositeInsert: {
    Value *Member = value(I.operand(0));
    return insert(value(I.operand(1)), Member, I.operands().drop_front(2));
  }
  case Op::OpVectorShuffle:
    return shuffle(I);
  case Op::OpVectorExtractDynamic:
  case Op::OpVectorInsertDynamic:
    return dynamicElement(I);
  case Op::OpCopyLogical:
    return canExpand(info(I.type()))
               ? copyLogical(value(I.operand(0)), type(I.type()))
               : nullptr;

  case Op::OpVariable:
  case Op::OpUntypedVariableKHR:
    return localVariable(I);
  case Op::OpLoad:
  case Op::OpStore:
    return memoryAccess(I);
  case Op::OpCopyMemory:
  case Op::OpCopyMemorySized:
    return copyMemory(I);
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
  case Op::OpUntypedAccessChainKHR:
  case Op::OpUntypedInBoundsAccessChainKHR:
  case Op::OpUntypedPtrAccessChainKHR:
  case Op::OpUntypedInBoundsPtrAccessChainKHR:
    return accessChain(I);
  case Op::OpArrayLength:
  case Op::OpUntypedArrayLengthKHR:
    return arrayLength(I);
  default:
    // LLVM has no operators on matrices.
    return I.type() && asMatrix(type(I.type())) ? instructionCall(I)
                                                : operation(I);
  }
}

Value *Translator::operation(Inst I) {
  switch (I.opcode()) {
  case Op::OpBitcast:
  case Op::OpPtrCastToGeneric:
  case Op::OpGenericCastToPtr:
    inheritPointee(I);
    return bitcast(value(I.operand(0)), type(I.type()));
  case Op::OpSNegate:
  case Op::OpFNegate:
  case Op::OpNot:
  case Op::OpLogicalNot:
    return unary(I);
  case Op::OpSMod:
  case Op::OpFMod:
    return modulo(I);
  case Op::OpVectorTimesScalar:
    return arithmetic(I, Instruction::FMul);
  case Op::OpLogicalAnd:
    return arithmetic(I, Instruction::And);
  case Op::OpLogicalOr:
    return arithmetic(I, Instruction::Or);
  case Op::OpLogicalEqual:
  case Op::OpPtrEqual:
    return compare(I, CmpInst::ICMP_EQ);
  case Op::OpLogicalNotEqual:
  case Op::OpPtrNotEqual:
    return compare(I, CmpInst::ICMP_NE);
  default:
    break;
  }
  if (auto Opcode = equivalent(equivalentOpcodes(), I.opcode()))
    return Instruction::isCast(*Opcode) ? convert(I, *Opcode)
                                        : arithmetic(I, *Opcode);
  if (auto Predicate = equivalent(equivalentPredicates(), I.opcode()))
    return compare(I, CmpInst::Predicate(*Predicate));
  return instructionCall(I);
}

void Translator::translate(Inst I) {
  if (isDebugInfo(I) ||
      is_contained({Op::OpLoopMerge, Op::OpSelectionMerge, Op::OpLifetimeStart,
                    Op::OpLifetimeStop, Op::OpAssumeTrueKHR},
                   I.opcode()))
    return;
  if (B.GetInsertBlock()->getTerminator()) {
    invalid("it follows the terminator of its block");
    return;
  }
  Value *Result = compute(I);
  if (Problem || !I.result())
    return;
  if (Result->getType() != type(I.type()))
    mismatch();
  else if (!Result->getType()->isVoidTy())
    Locals[I.result()] = Result;
  if (isa<Instruction>(Result))
    setName(I.result(), *Result);
}

} // namespace dxc::bridge
