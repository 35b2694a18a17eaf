#include "Spirv/Kernel/Conventions.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::bridge {

DataLayout spirLayout(unsigned PointerBits) {
  return DataLayout(std::string(PointerBits == 32 ? "e-p:32:32" : "e") +
                    "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
                    "v256:256-v512:512-v1024:1024-G1");
}

void FirstError::report(const Twine &Message) {
  if (Text.empty())
    Text = Message.str();
}

Error FirstError::take(const Twine &Where) {
  if (Text.empty())
    return Error::success();
  Error E = createStringError(std::exchange(Text, ""));
  return Where.isTriviallyEmpty() ? std::move(E)
                                  : addContext(Where, std::move(E));
}

std::string typeName(const Type *T) {
  std::string Text;
  raw_string_ostream OS(Text);
  T->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  return Text;
}

TargetExtType *asMatrix(Type *T) {
  auto *Matrix = dyn_cast_or_null<TargetExtType>(T);
  return Matrix && Matrix->getName() == MatrixTypeName &&
                 Matrix->getNumTypeParameters() == 1 &&
                 Matrix->getNumIntParameters() == 4
             ? Matrix
             : nullptr;
}

Type *componentType(Type *MatrixOrOther) {
  TargetExtType *Matrix = asMatrix(MatrixOrOther);
  return Matrix ? Matrix->getTypeParameter(0) : MatrixOrOther->getScalarType();
}

Type *firstLeaf(Type *T) {
  while (T->isAggregateType() && T->getNumContainedTypes())
    T = T->getContainedType(0);
  return T;
}

bool isNumberOrVector(Type *T) {
  return T->isFPOrFPVectorTy() ||
         (T->isIntOrIntVectorTy() && !T->isIntOrIntVectorTy(1));
}

bool isVectorLength(uint64_t Count) {
  return is_contained({2U, 3U, 4U, 8U, 16U}, Count);
}

Type *builtInType(spv::BuiltIn Which, Type *SizeType) {
  using spv::BuiltIn;
  Type *Int32 = Type::getInt32Ty(SizeType->getContext());
  switch (Which) {
  case BuiltIn::NumWorkgroups:
  case BuiltIn::WorkgroupSize:
  case BuiltIn::WorkgroupId:
  case BuiltIn::LocalInvocationId:
  case BuiltIn::GlobalInvocationId:
  case BuiltIn::GlobalSize:
  case BuiltIn::EnqueuedWorkgroupSize:
  case BuiltIn::GlobalOffset:
    return FixedVectorType::get(SizeType, 3);
  case BuiltIn::LocalInvocationIndex:
  case BuiltIn::GlobalLinearId:
    return SizeType;
  case BuiltIn::WorkDim:
  case BuiltIn::SubgroupSize:
  case BuiltIn::SubgroupMaxSize:
  case BuiltIn::NumSubgroups:
  case BuiltIn::NumEnqueuedSubgroups:
  case BuiltIn::SubgroupId:
  case BuiltIn::SubgroupLocalInvocationId:
    return Int32;
  case BuiltIn::SubgroupEqMask:
  case BuiltIn::SubgroupGeMask:
  case BuiltIn::SubgroupGtMask:
  case BuiltIn::SubgroupLeMask:
  case BuiltIn::SubgroupLtMask:
    return FixedVectorType::get(Int32, 4);
  default:
    return nullptr;
  }
}

static bool isIn(Op Opcode, Op First, Op Last) {
  return Opcode >= First && Opcode <= Last;
}

bool isConversion(Op Opcode) {
  return isIn(Opcode, Op::OpConvertFToU, Op::OpFConvert) ||
         isIn(Opcode, Op::OpSatConvertSToU, Op::OpSatConvertUToS) ||
         Opcode == Op::OpBitcast;
}

bool isAtomic(Op Opcode) {
  return isIn(Opcode, Op::OpAtomicLoad, Op::OpAtomicXor) ||
         isIn(Opcode, Op::OpAtomicFlagTestAndSet, Op::OpAtomicFlagClear) ||
         isIn(Opcode, Op::OpAtomicFMinEXT, Op::OpAtomicFMaxEXT) ||
         Opcode == Op::OpAtomicFAddEXT;
}

static bool isJointMatrix(const GrammarEntry &Opcode) {
  return Opcode.Name.ends_with("INTEL") &&
         (Opcode.Name.starts_with("OpCooperativeMatrix") ||
          Opcode.Name.starts_with("OpJointMatrix"));
}

bool hasCallForm(Op Opcode) {
  static constexpr std::pair<Op, Op> Ranges[] = {
      {Op::OpVectorExtractDynamic, Op::OpCompositeInsert},
      {Op::OpGenericCastToPtrExplicit, Op::OpGenericCastToPtrExplicit},
      {Op::OpSNegate, Op::OpMatrixTimesScalar},
      {Op::OpDot, Op::OpBitCount},
      {Op::OpControlBarrier, Op::OpMemoryBarrier},
      {Op::OpGroupAll, Op::OpGroupSMax},
      {Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap},
      {Op::OpGroupNonUniformRotateKHR, Op::OpGroupNonUniformRotateKHR},
      {Op::OpSDot, Op::OpSUDotAccSat},
      {Op::OpCooperativeMatrixLoadKHR, Op::OpCooperativeMatrixLengthKHR},
      {Op::OpSubgroupShuffleINTEL, Op::OpSubgroupBlockWriteINTEL},
      {Op::OpConvertFToBF16INTEL, Op::OpConvertBF16ToFINTEL},
      {Op::OpGroupIMulKHR, Op::OpGroupLogicalXorKHR},
      {Op::OpRoundFToTF32INTEL, Op::OpRoundFToTF32INTEL}};
  const GrammarEntry *Entry = spirv::findOpcode(Opcode);
  return Entry && (isConversion(Opcode) || isAtomic(Opcode) ||
                   isJointMatrix(*Entry) || any_of(Ranges, [&](auto Range) {
                     return isIn(Opcode, Range.first, Range.second);
                   }));
}

std::optional<unsigned> strideIndex(const GrammarEntry &Opcode) {
  // In each of them the stride is followed by the memory operands alone.
  if (!Opcode.Name.starts_with("OpCooperativeMatrix") ||
      !(Opcode.Name.contains("Load") || Opcode.Name.contains("Store") ||
        Opcode.Name.contains("Prefetch")))
    return std::nullopt;
  return Opcode.Operands.size() - 2;
}

TargetExtType *movedMatrix(FunctionType *Signature) {
  for (Type *T : Signature->subtypes())
    if (TargetExtType *Matrix = asMatrix(T))
      return Matrix;
  return nullptr;
}

Type *requiredPointee(const GrammarEntry &Entry, Type *Result,
                      ArrayRef<Value *> Operands) {
  LLVMContext &Context = Result->getContext();
  StringRef Name = Entry.Name;
  if (Name.starts_with("OpAtomicFlag"))
    return Type::getInt32Ty(Context);
  if (Name.starts_with("OpAtomic"))
    return Result->isVoidTy() ? Operands.back()->getType() : Result;
  if (Name.starts_with("Op") || Name == "prefetch")
    return nullptr;
  if (Name.contains("_half"))
    return Type::getHalfTy(Context);
  if (Name == "vloadn")
    return Result->getScalarType();
  if (Name == "vstoren")
    return Operands.front()->getType()->getScalarType();
  if (Name == "printf")
    return Type::getInt8Ty(Context);
  if (Name == "frexp" || Name == "remquo" || Name == "lgamma_r")
    return Result->getWithNewType(Type::getInt32Ty(Context));
  return Result->isVoidTy() ? nullptr : Result;
}

ArrayRef<Equivalent> equivalentOpcodes() {
  using I = Instruction;
  static constexpr Equivalent Table[] = {{I::Add, Op::OpIAdd},
                                         {I::Sub, Op::OpISub},
                                         {I::Mul, Op::OpIMul},
                                         {I::UDiv, Op::OpUDiv},
                                         {I::SDiv, Op::OpSDiv},
                                         {I::URem, Op::OpUMod},
                                         {I::SRem, Op::OpSRem},
                                         {I::FAdd, Op::OpFAdd},
                                         {I::FSub, Op::OpFSub},
                                         {I::FMul, Op::OpFMul},
                                         {I::FDiv, Op::OpFDiv},
                                         {I::FRem, Op::OpFRem},
                                         {I::Shl, Op::OpShiftLeftLogical},
                                         {I::LShr, Op::OpShiftRightLogical},
                                         {I::AShr, Op::OpShiftRightArithmetic},
                                         {I::And, Op::OpBitwiseAnd},
                                         {I::Or, Op::OpBitwiseOr},
                                         {I::Xor, Op::OpBitwiseXor},
                                         {I::ZExt, Op::OpUConvert},
                                         {I::SExt, Op::OpSConvert},
                                         {I::Trunc, Op::OpUConvert},
                                         {I::FPExt, Op::OpFConvert},
                                         {I::FPTrunc, Op::OpFConvert},
                                         {I::FPToUI, Op::OpConvertFToU},
                                         {I::FPToSI, Op::OpConvertFToS},
                                         {I::UIToFP, Op::OpConvertUToF},
                                         {I::SIToFP, Op::OpConvertSToF},
                                         {I::PtrToInt, Op::OpConvertPtrToU},
                                         {I::PtrToAddr, Op::OpConvertPtrToU},
                                         {I::IntToPtr, Op::OpConvertUToPtr},
                                         {I::BitCast, Op::OpBitcast}};
  return Table;
}

ArrayRef<Equivalent> equivalentPredicates() {
  using C = CmpInst;
  static constexpr Equivalent Table[] = {
      {C::ICMP_EQ, Op::OpIEqual},
      {C::ICMP_NE, Op::OpINotEqual},
      {C::ICMP_UGT, Op::OpUGreaterThan},
      {C::ICMP_UGE, Op::OpUGreaterThanEqual},
      {C::ICMP_ULT, Op::OpULessThan},
      {C::ICMP_ULE, Op::OpULessThanEqual},
      {C::ICMP_SGT, Op::OpSGreaterThan},
      {C::ICMP_SGE, Op::OpSGreaterThanEqual},
      {C::ICMP_SLT, Op::OpSLessThan},
      {C::ICMP_SLE, Op::OpSLessThanEqual},
      {C::FCMP_OEQ, Op::OpFOrdEqual},
      {C::FCMP_ONE, Op::OpFOrdNotEqual},
      {C::FCMP_OGT, Op::OpFOrdGreaterThan},
      {C::FCMP_OGE, Op::OpFOrdGreaterThanEqual},
      {C::FCMP_OLT, Op::OpFOrdLessThan},
      {C::FCMP_OLE, Op::OpFOrdLessThanEqual},
      {C::FCMP_ORD, Op::OpOrdered},
      {C::FCMP_UNO, Op::OpUnordered},
      {C::FCMP_UEQ, Op::OpFUnordEqual},
      {C::FCMP_UNE, Op::OpFUnordNotEqual},
      {C::FCMP_UGT, Op::OpFUnordGreaterThan},
      {C::FCMP_UGE, Op::OpFUnordGreaterThanEqual},
      {C::FCMP_ULT, Op::OpFUnordLessThan},
      {C::FCMP_ULE, Op::OpFUnordLessThanEqual}};
  return Table;
}

} // namespace dxc::bridge
