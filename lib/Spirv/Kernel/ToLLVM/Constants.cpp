// Constants, and specialization constants, which stay settable as calls.
#include "Spirv/Core/Operands.h"
#include "Spirv/Kernel/ToLLVM/Translator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"

using namespace llvm;
using spv::Decoration;

namespace dxc::bridge {

Constant *Translator::fixedValue(Id ValueId, StringRef What) {
  if (std::optional<uint32_t> SpecId = Deferred.lookup(ValueId).SpecId)
    Problem.report(What + " depends on specialization constant " +
                   Twine(*SpecId) +
                   ", but LLVM IR needs its value\nnote: give it one with "
                   "--spec-constant " +
                   Twine(*SpecId) + "=VALUE, or pass --spec-defaults");
  else if (Deferred.contains(ValueId))
    refuse(What + " that only a device can compute");
  else if (auto *Fixed = dyn_cast<Constant>(value(ValueId)))
    return Fixed;
  else
    invalid("%" + Twine(ValueId) + " is not a constant");
  return PoisonValue::get(B.getInt32Ty());
}

uint64_t Translator::number(Id ValueId, StringRef What) {
  if (auto *Integer = dyn_cast<ConstantInt>(fixedValue(ValueId, What)))
    return Integer->getZExtValue();
  invalid("%" + Twine(ValueId) + " is not an integer constant");
  return 0;
}

/// Defers \p I if it takes code, or one of its operands does.
bool Translator::deferWithOperands(Inst I, bool TakesCode) {
  DeferredInfo Info;
  spirv::forEachId(M, I, [&](size_t Index, bool Certain) {
    auto Found = Certain ? Deferred.find(I.operand(Index)) : Deferred.end();
    if (Found == Deferred.end())
      return;
    TakesCode = true;
    Info.Depth = std::max(Info.Depth, Found->second.Depth + 1);
    if (!Info.SpecId)
      Info.SpecId = Found->second.SpecId;
  });
  if (!TakesCode)
    return false;
  // Operands that come earlier, and a limit, bound materialize's recursion.
  spirv::forEachId(M, I, [&](size_t Index, bool Certain) {
    Id Operand = I.operand(Index);
    if (!Certain || !(Deferred.contains(Operand) || Types.count(Operand)))
      value(Operand);
  });
  if (Info.Depth > MaxNesting)
    refuse("a constant of more than " + Twine(MaxNesting) + " levels");
  Deferred[I.result()] = Info;
  return true;
}

/// The code for a deferred constant or variable.
Value *Translator::materialize(Inst I) {
  if (isVariable(I))
    return builtInVariable(I);
  Value *Made = nullptr;
  if (I.is(Op::OpSpecConstantOp))
    Made = computeInner(I);
  else if (spirv::findOpcode(I.opcode())->Name.contains("Composite"))
    Made = construct(I);
  else
    Made = call(
        "SpecConstant", type(I.type()),
        {B.getInt32(*Deferred.lookup(I.result()).SpecId), scalarConstant(I)});
  if (!Made || Made->getType() != type(I.type()))
    return mismatch();
  if (isa<Instruction>(Made))
    setName(I.result(), *Made);
  return Made;
}

Value *Translator::constantComposite(Inst I) {
  Type *T = type(I.type());
  if (deferWithOperands(I, asMatrix(T)))
    return nullptr;
  SmallVector<Constant *> Members;
  for (Value *Member : constituents(I))
    Members.push_back(cast<Constant>(Member));
  if (Problem)
    return nullptr;
  if (T->isVectorTy())
    return ConstantVector::get(Members);
  return T->isArrayTy() ? ConstantArray::get(cast<ArrayType>(T), Members)
                        : ConstantStruct::get(cast<StructType>(T), Members);
}

/// The instruction that an OpSpecConstantOp holds.
Value *Translator::computeInner(Inst I) {
  Words Body = {I.type(), I.result(), I.operands().drop_front()};
  return compute(Inst(I.operandAs<Op>(0), Body));
}

/// Translates the operation into a function of its own, and folds that.
Value *Translator::constantOperation(Inst I) {
  auto Opcode = I.operandAs<Op>(0);
  const GrammarEntry *Inner = spirv::findOpcode(Opcode);
  if (!Inner || !Inner->HasType || Opcode == I.opcode() ||
      is_contained({Op::OpPhi, Op::OpVariable, Op::OpUntypedVariableKHR},
                   Opcode))
    return refuse(spirv::opcodeName(Opcode) + " in a constant");
  if (deferWithOperands(I, Opcode == Op::OpCooperativeMatrixLengthKHR))
    return nullptr;
  Function *Scratch = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                       Function::InternalLinkage, "", Out);
  B.SetInsertPoint(BasicBlock::Create(Context, "", Scratch));
  WeakTrackingVH Result = computeInner(I);
  if (!Problem)
    for (Instruction &Step : Scratch->getEntryBlock())
      if (Constant *Folded =
              ConstantFoldInstruction(&Step, Out.getDataLayout()))
        Step.replaceAllUsesWith(Folded);
  auto *Folded = dyn_cast_or_null<Constant>(Result);
  B.ClearInsertionPoint();
  MaybeUnused.clear();
  Scratch->eraseFromParent();
  return Folded ? Folded : refuse(Inner->Name + " in a constant");
}

/// Of a specialization constant, the default.
Constant *Translator::scalarConstant(Inst I) {
  Type *T = type(I.type());
  if (!I.is(Op::OpConstant) && !I.is(Op::OpSpecConstant))
    return T->isIntegerTy(1) ? B.getInt1(I.is(Op::OpConstantTrue) ||
                                         I.is(Op::OpSpecConstantTrue))
                             : mismatch();
  if (!isNumberOrVector(T) || T->isVectorTy())
    return mismatch();
  ArrayRef<uint32_t> Parts = I.operands();
  APInt Bits = APInt(64, Make_64(Parts.size() > 1 ? Parts[1] : 0, Parts[0]))
                   .trunc(T->getScalarSizeInBits());
  return T->isIntegerTy()
             ? ConstantInt::get(T, Bits)
             : ConstantFP::get(T, APFloat(T->getFltSemantics(), Bits));
}

/// Null if \p Text is no value of \p T.
static Constant *parseScalar(StringRef Text, Type *T) {
  if (T->isFloatingPointTy()) {
    APFloat Number(T->getFltSemantics());
    auto Status = expectedToOptional(
        Number.convertFromString(Text, RoundingMode::NearestTiesToEven));
    return Status && !(*Status & APFloat::opOverflow)
               ? ConstantFP::get(T, Number)
               : nullptr;
  }
  unsigned Bits = T->getIntegerBitWidth();
  if (Bits == 1 && (Text == "true" || Text == "false"))
    return ConstantInt::getBool(T, Text == "true");
  unsigned Radix = Text.contains('x') ? 0 : 10;
  if (uint64_t Number = 0; to_integer(Text, Number, Radix))
    return isUIntN(Bits, Number) ? ConstantInt::get(T, Number) : nullptr;
  int64_t Number = 0;
  return Bits > 1 && to_integer(Text, Number, Radix) && isIntN(Bits, Number)
             ? ConstantInt::getSigned(T, Number)
             : nullptr;
}

Value *Translator::specConstant(Inst I) {
  Constant *Default = scalarConstant(I);
  auto SpecId = decorationWord(I.result(), Decoration::SpecId);
  if (!Default || !SpecId)
    return Default;
  SpecIds.insert(*SpecId);
  if (auto Given = Chosen.Values.find(*SpecId); Given != Chosen.Values.end()) {
    Constant *Parsed = parseScalar(Given->second, Default->getType());
    if (!Parsed)
      Problem.report("specialization constant " + Twine(*SpecId) +
                     " has the type " + typeName(Default->getType()) +
                     ", and cannot be '" + Given->second + "'");
    return Parsed;
  }
  if (Chosen.TakeDefaults)
    return Default;
  Deferred[I.result()].SpecId = SpecId;
  return nullptr;
}

Value *Translator::constant(Inst I) {
  if (!I.type())
    return refuse("this instruction outside a function");
  Type *T = type(I.type());
  if (!T->isSized())
    return mismatch();
  switch (I.opcode()) {
  case Op::OpUndef:
    return UndefValue::get(T);
  case Op::OpConstantNull:
    return Constant::getNullValue(T);
  case Op::OpConstant:
  case Op::OpConstantTrue:
  case Op::OpConstantFalse:
    return scalarConstant(I);
  case Op::OpSpecConstant:
  case Op::OpSpecConstantTrue:
  case Op::OpSpecConstantFalse:
    return specConstant(I);
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
  case Op::OpConstantCompositeReplicateEXT:
  case Op::OpSpecConstantCompositeReplicateEXT:
    return constantComposite(I);
  case Op::OpSpecConstantOp:
    return constantOperation(I);
  default:
    return refuse("this instruction outside a function");
  }
}

} // namespace dxc::bridge
