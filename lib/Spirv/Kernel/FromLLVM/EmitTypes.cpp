// Types and constants.
#include "Spirv/Kernel/FromLLVM/Emitter.h"
#include "Spirv/Kernel/FromLLVM/Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using spv::Capability;

namespace dxc::bridge {

Id Emitter::type(Type *T) {
  if (Id Known = Types.lookup(T))
    return Known;
  SaveAndRestore Nested(Depth, Depth + 1);
  Id Result = Depth > MaxNesting
                  ? refuse("nesting deeper than " + Twine(MaxNesting))
                  : newType(T);
  return Types[T] = Result;
}

Id Emitter::storedType(Type *T) {
  // LLVM packs the lanes, which would each get a wider integer.
  if (containsType(T, [](Type *Member) {
        return Member->isVectorTy() && isOddInteger(Member);
      }))
    return refuse("the type " + typeName(T) + " in memory");
  return type(Stored.get(T));
}

Id Emitter::newType(Type *T) {
  switch (T->getTypeID()) {
  case Type::VoidTyID:
    return B.voidType();
  case Type::IntegerTyID:
    return integerType(T->getIntegerBitWidth());
  case Type::HalfTyID:
  case Type::FloatTyID:
  case Type::DoubleTyID:
    return B.floatType(T->getScalarSizeInBits());
  case Type::BFloatTyID:
    B.capability(Capability::BFloat16TypeKHR);
    return B.type(Op::OpTypeFloat, {16, spv::FPEncoding::BFloat16KHR});
  case Type::PointerTyID:
    return pointerType(T->getPointerAddressSpace(), Untyped ? 0 : B.intType(8));
  case Type::FixedVectorTyID: {
    unsigned Count = cast<FixedVectorType>(T)->getNumElements();
    if (!isVectorLength(Count) || T->isPtrOrPtrVectorTy())
      break;
    if (Count > 4)
      B.capability(Capability::Vector16);
    return B.vectorType(type(T->getScalarType()), Count);
  }
  case Type::ArrayTyID:
  case Type::StructTyID:
    return aggregateType(T);
  default:
    if (TargetExtType *Matrix = asMatrix(T))
      return matrixType(Matrix);
  }
  return refuse("the type " + typeName(T));
}

Id Emitter::integerType(unsigned Bits) {
  if (Bits == 1)
    return B.boolType();
  return Bits > 64 ? refuse("the type i" + Twine(Bits))
                   : B.intType(storageBits(Bits));
}

Id Emitter::int4Type() {
  B.capability(Capability::Int4TypeINTEL);
  B.capability(Capability::Int4CooperativeMatrixINTEL);
  return B.type(Op::OpTypeInt, {4, 0});
}

Id Emitter::matrixType(TargetExtType *Matrix) {
  Type *Component = Matrix->getTypeParameter(0);
  ArrayRef<unsigned> Shape = Matrix->int_params();
  bool IsInt4 = Component->isIntegerTy(4);
  StringRef Fault =
      !isNumberOrVector(Component) || Component->isVectorTy() ||
              (isOddInteger(Component) && !IsInt4)
          ? "its component must be a float, or an integer of 4 to 64 bits"
      : Shape[0] > unsigned(spv::Scope::Invocation) ? "its scope must be 0 to 4"
      : !Shape[1] || !Shape[2] ? "it must have rows and columns"
      : Shape[3] > 2 ? "its use must be 0 (A), 1 (B) or 2 (accumulator)"
                     : "";
  if (!Fault.empty())
    Problem.report("the type " + typeName(Matrix) + " is invalid: " + Fault);
  if (Component->isBFloatTy())
    B.capability(Capability::BFloat16CooperativeMatrixKHR);
  return B.cooperativeMatrixType(IsInt4 ? int4Type() : type(Component),
                                 spv::Scope(Shape[0]), Shape[1], Shape[2],
                                 spv::CooperativeMatrixUse(Shape[3]));
}

Id Emitter::aggregateType(Type *T) {
  auto *Struct = dyn_cast<StructType>(T);
  if (Struct && Struct->isOpaque())
    return B.type(Op::OpTypeOpaque, Struct->getName());
  Words Members;
  for (Type *Member : T->subtypes())
    Members.add(type(Member));
  if (Problem || !T->isSized() || isEmptyArray(T))
    return refuse("the type " + typeName(T));
  // A device lays types out as OpenCL does, whatever the module says.
  auto HasSameOffsets = [&] {
    return !Struct ||
           DL.getStructLayout(Struct)->getMemberOffsets() ==
               DeviceLayout.getStructLayout(Struct)->getMemberOffsets();
  };
  if (DL != DeviceLayout &&
      (DL.getTypeAllocSize(T) != DeviceLayout.getTypeAllocSize(T) ||
       !HasSameOffsets()))
    return refuse("a data layout that differs from SPIR's for " + typeName(T));

  if (!Struct) {
    uint64_t Count = T->getArrayNumElements();
    return B.type(
        Op::OpTypeArray,
        {Members[0], B.number(B.intType(isUInt<32>(Count) ? 32 : 64), Count)});
  }
  Id Result = B.structType(Members);
  if (Struct->hasName())
    B.name(Result, Struct->getName());
  if (Struct->isPacked())
    B.decorate(Result, spv::Decoration::CPacked);
  return Result;
}

spv::StorageClass Emitter::storageClass(unsigned Space) {
  if (Space > GenericSpace) {
    refuse("address space " + Twine(Space));
    Space = GlobalSpace;
  }
  if (Space == GenericSpace)
    B.capability(Capability::GenericPointer);
  return StorageClasses[Space];
}

Id Emitter::pointerType(unsigned Space, Id Pointee) {
  return Untyped ? B.untypedPointerType(storageClass(Space))
                 : B.pointerType(storageClass(Space), Pointee);
}

Id Emitter::variable(spv::StorageClass Storage, Id Type, Id Initializer) {
  return Untyped ? B.untypedVariable(Storage, Type, Initializer)
                 : B.variable(Storage, Type, Initializer);
}

Id Emitter::constant(const Constant *C) {
  if (Id Known = Constants.lookup(C))
    return Known;
  SaveAndRestore Nested(Depth, Depth + 1);
  Id Result = Depth > MaxNesting
                  ? B.undef(refuse("nesting deeper than " + Twine(MaxNesting)))
                  : newConstant(C);
  return Constants[C] = Result;
}

Id Emitter::newConstant(const Constant *C) {
  Type *T = C->getType();
  Id Type = type(T);
  // The unused bits of an odd integer must be 0, even if the rest is undefined.
  if (Problem || (isa<UndefValue>(C) && !isOddInteger(T)))
    return B.undef(Type);
  if (auto *Integer = dyn_cast<ConstantInt>(C); Integer && !T->isVectorTy())
    return T->isIntegerTy(1) ? B.boolean(Integer->isOne())
                             : B.number(Type, Integer->getZExtValue());
  if (auto *Float = dyn_cast<ConstantFP>(C); Float && !T->isVectorTy())
    return B.number(Type, Float->getValue().bitcastToAPInt().getZExtValue());
  if (C->isNullValue() || isa<UndefValue>(C))
    return B.null(Type);
  if ((T->isVectorTy() || T->isAggregateType()) && !isa<ConstantExpr>(C))
    return constantComposite(C);
  return constantAddress(C);
}

Id Emitter::constantComposite(const Constant *C) {
  Words Members;
  bool HasAddress = false;
  for (unsigned Index = 0; Constant *Member = C->getAggregateElement(Index);
       ++Index) {
    Members.add(constant(Member));
    spirv::Instruction Definition = M.definition(Members.back());
    HasAddress |= Definition.is(Op::OpSpecConstantOp) ||
                  Definition.is(Op::OpSpecConstantComposite);
    if (Members.size() > spirv::MaxInstructionWords)
      break;
  }
  return B.constant(HasAddress ? Op::OpSpecConstantComposite
                               : Op::OpConstantComposite,
                    type(C->getType()), Members);
}

/// The address of a global, and what can be computed from one.
Id Emitter::constantAddress(const Constant *C) {
  Id Type = type(C->getType());
  auto Compute = [&](Op Opcode, const Words &Operands) {
    return B.constant(Op::OpSpecConstantOp, Type, {Opcode, Operands});
  };
  if (auto *Global = dyn_cast<GlobalVariable>(C))
    return Compute(Op::OpBitcast, global(*Global));
  auto *Expression = dyn_cast<ConstantExpr>(C);
  if (!Expression)
    return B.undef(refuse("the address of '" + C->getName() + "' as a value"));

  Id Operand = constant(Expression->getOperand(0));
  APInt Offset(DL.getPointerSizeInBits(), 0);
  auto *GEP = dyn_cast<GEPOperator>(C);
  if (GEP && GEP->accumulateConstantOffset(DL, Offset)) {
    Id Bytes = constant(ConstantInt::get(C->getContext(), Offset));
    return Untyped ? Compute(Op::OpUntypedPtrAccessChainKHR,
                             {B.intType(8), Operand, Bytes})
                   : Compute(Op::OpPtrAccessChain, {Operand, Bytes});
  }
  if (isa<AddrSpaceCastOperator>(C) &&
      C->getType()->getPointerAddressSpace() == GenericSpace)
    return Compute(Op::OpPtrCastToGeneric, Operand);
  if (Expression->getOpcode() == Instruction::PtrToInt)
    return Compute(Op::OpConvertPtrToU, Operand);
  if (Expression->getOpcode() == Instruction::IntToPtr)
    return Compute(Op::OpConvertUToPtr, Operand);
  return B.undef(refuse(Twine("this constant ") + Expression->getOpcodeName()));
}

} // namespace dxc::bridge
