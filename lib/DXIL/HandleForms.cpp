#include "DXIL/HandleForms.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Resources.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace dxc;

HandleForm dxc::getHandleForm(ShaderModel Model) {
  bool IsOld = Model.Minor < 6;
  if (Model.isLibrary())
    return IsOld ? HandleForm::OldLibrary : HandleForm::Library;
  return IsOld ? HandleForm::RangeId : HandleForm::Binding;
}

static StructType *getOperandType(Module &M, OpCode Op, OperandRole Role) {
  ArrayRef<OpOperand> Operands = getOpInfo(Op).operands();
  const OpOperand *Found =
      find_if(Operands, [&](const OpOperand &O) { return O.Role == Role; });
  assert(Found != Operands.end() && "the op has no such operand");
  // The opcode comes first.
  return cast<StructType>(
      declareOp(M, Op)->getArg(1 + (Found - Operands.begin()))->getType());
}

Constant *dxc::encodeProperties(Module &M,
                                const ResourceProperties &Properties) {
  return Properties.encode(
      getOperandType(M, OpCode::AnnotateHandle, OperandRole::Properties));
}

Value *dxc::annotateHandle(IRBuilderBase &Builder, Value *Handle,
                           const ResourceProperties &Properties) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  return createOp(Builder, OpCode::AnnotateHandle, {},
                  {Handle, encodeProperties(M, Properties)});
}

static Value *createByRegister(IRBuilderBase &Builder, HandleForm Form,
                               const Resource &R, Value *Index,
                               bool IsNonUniform) {
  Value *Register =
      R.LowerBound ? Builder.CreateAdd(Index, Builder.getInt32(R.LowerBound))
                   : Index;
  Constant *Class = Builder.getInt8(uint8_t(R.Class));
  Value *Flag = Builder.getInt1(IsNonUniform);
  if (Form == HandleForm::RangeId)
    return createOp(Builder, OpCode::CreateHandle, {},
                    {Class, Builder.getInt32(R.Id), Register, Flag});
  Constant *Binding = ConstantStruct::get(
      getOperandType(*Builder.GetInsertBlock()->getModule(),
                     OpCode::CreateHandleFromBinding, OperandRole::Binding),
      {Builder.getInt32(R.LowerBound), Builder.getInt32(R.getUpperBound()),
       Builder.getInt32(R.Space), Class});
  return createOp(Builder, OpCode::CreateHandleFromBinding, {},
                  {Binding, Register, Flag});
}

static Value *createFromVariable(IRBuilderBase &Builder, const Resource &R,
                                 Value *Index, bool IsNonUniform) {
  GlobalVariable *Variable = R.getVariable();
  assert(Variable && "a library's resource has a variable");
  Type *T = Variable->getValueType();
  Value *Pointer = Variable;
  if (T->isArrayTy())
    Pointer = Builder.CreateGEP(T, Variable, {Builder.getInt32(0), Index});
  if (auto *Address = dyn_cast<GetElementPtrInst>(Pointer);
      Address && IsNonUniform)
    markNonUniform(Address->getOperandUse(2));
  return createOp(Builder, OpCode::CreateHandleForLib, stripArrays(T),
                  Builder.CreateAlignedLoad(stripArrays(T), Pointer, Align(4)));
}

Value *dxc::createHandle(IRBuilderBase &Builder, HandleForm Form,
                         const Resource &R, Value *Index, bool IsNonUniform) {
  Value *Handle = Form == HandleForm::Binding || Form == HandleForm::RangeId
                      ? createByRegister(Builder, Form, R, Index, IsNonUniform)
                      : createFromVariable(Builder, R, Index, IsNonUniform);
  if (Form == HandleForm::Binding || Form == HandleForm::Library)
    return annotateHandle(Builder, Handle, R.Properties);
  return Handle;
}
