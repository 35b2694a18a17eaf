#include "DxilLinAlg/MatrixHandles/ValueOps.h"
#include "DXIL/MatrixHandleOps.h"
#include "DXIL/Resources.h"
#include "DxilLinAlg/MatrixHandles/TraceHandles.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;

static constexpr uint32_t LeastAlignment = 128;
static constexpr uint32_t OldOuterProductOptimal = 3;

/// The opcodes of matrixOp.
enum Arithmetic : uint32_t { Multiply, MultiplyAccumulate, SumAccumulate };

static uint64_t getArithmetic(CallInst &Call) {
  return cast<ConstantInt>(getHandleOperand(Call, OperandRole::Operation))
      ->getLimitedValue();
}

static bool overwritesMatrix(HandleOp Op) {
  return is_contained({HandleOp::Fill, HandleOp::Cast,
                       HandleOp::LoadFromDescriptor, HandleOp::LoadFromMemory},
                      Op);
}

Value *dxc::getWrittenHandle(CallInst &Call) {
  HandleOp Op = *getHandleOp(&Call);
  if (createsMatrix(&Call))
    return &Call;
  if (Op == HandleOp::Arithmetic)
    return getHandleOperand(Call, OperandRole::Accumulator);
  if (overwritesMatrix(Op) || Op == HandleOp::SetElement)
    return getHandleOperand(Call, OperandRole::Matrix);
  return nullptr;
}

bool dxc::readsHandle(CallInst &Call, const Use &Operand) {
  HandleOp Op = *getHandleOp(&Call);
  if (Op == HandleOp::Arithmetic && getArithmetic(Call) == Multiply)
    return &Operand != &getHandleOperand(Call, OperandRole::Accumulator);
  if (Op == HandleOp::Annotate || overwritesMatrix(Op))
    return &Operand != &getHandleOperand(Call, OperandRole::Matrix);
  return true;
}

static bool isUnsignedInteger(ComponentType Component) {
  return !isFloatComponent(Component) && !isSignedInteger(Component);
}

static bool fitsProduct(const MatrixType &Product, Value *A, Value *B) {
  return any_of(
      std::array{1U, getComponentsPerScalar(Product.Component)},
      [&](unsigned Packed) {
        return getVectorLength(A) == divideCeil(Product.Rows, Packed) &&
               getVectorLength(B) == divideCeil(Product.Columns, Packed);
      });
}

namespace {
class OpEmitter {
public:
  OpEmitter(CallInst &Call, function_ref<Value *(Value *)> Contents,
            MadeTypes &Types)
      : Call(Call), Contents(Contents), Types(Types), Builder(&Call) {}

  Expected<Value *> emit();

private:
  Value *operand(OperandRole Role, unsigned I = 0) const {
    return getHandleOperand(Call, Role, I);
  }
  /// What a handle holds before the call.
  Value *matrix(OperandRole Role = OperandRole::Matrix, unsigned I = 0) const {
    return Contents(operand(Role, I));
  }
  Type *matrixType() const { return matrix()->getType(); }
  /// For the ops whose overloads are their result and each matrix operand.
  Value *combine(OpCode Code, Type *Result, ArrayRef<Value *> Operands);
  Value *convertMatrix(Value *Matrix, Type *To);
  Value *convertVector(Value *Vector, ComponentType From, ComponentType To,
                       unsigned Components);
  Value *emitDescriptorOp(OpCode Code);
  Expected<Value *> emitMemoryOp(OpCode Code);
  Expected<Value *> emitArithmetic();
  Expected<Value *> emitOuterProduct();
  Expected<Value *> emitMatVecMul(bool HasBias);

  CallInst &Call;
  function_ref<Value *(Value *)> Contents;
  MadeTypes &Types;
  IRBuilder<> Builder;
};
} // namespace

Value *OpEmitter::combine(OpCode Code, Type *Result,
                          ArrayRef<Value *> Operands) {
  SmallVector<Type *, 4> Overloads = {Result};
  for (Value *Operand : Operands)
    if (isMatrixType(Operand->getType()))
      Overloads.push_back(Operand->getType());
  return createOp(Builder, Code, Overloads, Operands);
}

Value *OpEmitter::convertMatrix(Value *Matrix, Type *To) {
  if (Matrix->getType() == To)
    return Matrix;
  return combine(OpCode::LinAlgCopyConvertMatrix, To,
                 {Matrix, Builder.getFalse()});
}

/// The first \p Components of \p Vector, which holds at least as many.
Value *OpEmitter::convertVector(Value *Vector, ComponentType From,
                                ComponentType To, unsigned Components) {
  unsigned Held = getVectorLength(Vector) * getComponentsPerScalar(From);
  Type *Scalar = getNativeType(Call.getContext(), To);
  auto *Result =
      FixedVectorType::get(Scalar ? Scalar : Builder.getInt32Ty(),
                           divideCeil(Held, getComponentsPerScalar(To)));
  Value *Converted =
      createOp(Builder, OpCode::LinAlgConvert, {Result, Vector->getType()},
               {Vector, Builder.getInt32(uint32_t(From)),
                Builder.getInt32(uint32_t(To))});
  if (Held <= Components)
    return Converted;
  return Builder.CreateShuffleVector(Converted, UndefValue::get(Result),
                                     createSequentialMask(0, Components, 0));
}

Value *OpEmitter::emitDescriptorOp(OpCode Code) {
  // It may become a constant only later, when the shader is linked.
  Value *Layout = Builder.CreateSelect(
      Builder.CreateICmpEQ(operand(OperandRole::Layout),
                           Builder.getInt32(OldOuterProductOptimal)),
      Builder.getInt32(uint32_t(MatrixLayout::OuterProductOptimal)),
      operand(OperandRole::Layout));
  Value *Operands[] = {matrix(),
                       operand(OperandRole::Resource),
                       operand(OperandRole::Start),
                       operand(OperandRole::Stride),
                       Layout,
                       Builder.getInt32(LeastAlignment)};
  bool Loads = Code == OpCode::LinAlgMatrixLoadFromDescriptor;
  return createOp(Builder, Code, matrixType(),
                  ArrayRef(Operands).drop_front(Loads));
}

static Type *getArrayElement(CallInst &Call) {
  Use &Pointer = getHandleOperand(Call, OperandRole::Memory);
  if (Type *Typed = getTypedType(*Call.getCalledFunction()))
    if (auto *Known = dyn_cast<TypedPointerType>(
            Typed->getFunctionParamType(Pointer.getOperandNo())))
      return stripArrays(Known->getElementType());
  auto *Array = dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer.get()));
  return Array ? stripArrays(Array->getValueType()) : nullptr;
}

/// The handle form converts to and from the array's type. The value form does
/// not, so the data passes through a matrix of that type.
Expected<Value *> OpEmitter::emitMemoryOp(OpCode Code) {
  MatrixType Staged = Types.lookup(matrixType());
  Type *Element = getArrayElement(Call);
  ComponentType InArray =
      Element ? getComponentType(Element, !isUnsignedInteger(Staged.Component))
              : ComponentType::Invalid;
  if (InArray == ComponentType::Invalid)
    return makeError("the groupshared array does not hold numbers\nnote: use "
                     "16-, 32- or 64-bit integers or floats");
  bool IsPacked = getComponentsPerScalar(Staged.Component) > 1 &&
                  Element->isIntOrIntVectorTy(32);
  if (!IsPacked) {
    Staged = MatrixType::get(Call.getContext(), InArray, Staged.Rows,
                             Staged.Columns, Staged.Use, Staged.Scope);
    Types[Staged.IRType] = Staged;
  }

  SmallVector<Value *, 6> Operands = {
      operand(OperandRole::Memory), operand(OperandRole::Start),
      operand(OperandRole::Stride), operand(OperandRole::Layout)};
  if (Code == OpCode::LinAlgMatrixLoadFromMemory)
    return convertMatrix(
        createOp(Builder, Code, {Staged.IRType, Element}, Operands),
        matrixType());
  if (Code == OpCode::LinAlgMatrixAccumulateToMemory)
    Operands.insert(Operands.begin() + 1,
                    Builder.getInt32(uint32_t(Staged.Component)));
  Operands.insert(Operands.begin(), convertMatrix(matrix(), Staged.IRType));
  return createOp(Builder, Code, {Staged.IRType, Element}, Operands);
}

Expected<Value *> OpEmitter::emitArithmetic() {
  Value *A = matrix(OperandRole::Factor, 0),
        *B = matrix(OperandRole::Factor, 1);
  Value *C = matrix(OperandRole::Accumulator);
  Type *Result = C->getType();
  switch (getArithmetic(Call)) {
  case Multiply:
    return combine(OpCode::LinAlgMatrixMultiply, Result, {A, B});
  case MultiplyAccumulate:
    return combine(OpCode::LinAlgMatrixMultiplyAccumulate, Result, {A, B, C});
  case SumAccumulate:
    C = combine(OpCode::LinAlgMatrixAccumulate, Result, {C, A});
    return combine(OpCode::LinAlgMatrixAccumulate, Result, {C, B});
  default:
    return makeError("matrixOp has no opcode {0}\nnote: 0 is C = A * B, 1 is "
                     "C += A * B, 2 is C += A + B",
                     getArithmetic(Call));
  }
}

Expected<Value *> OpEmitter::emitMatVecMul(bool HasBias) {
  MatrixType Weights = Types.lookup(matrixType());
  ComponentType InputAs = upgradeComponent(operand(OperandRole::InputType, 0));
  ComponentType BiasAs =
      HasBias ? upgradeComponent(operand(OperandRole::InputType, 1)) : InputAs;
  if (InputAs == ComponentType::Invalid || BiasAs == ComponentType::Invalid)
    return makeError("a vector's interpretation is no LinAlg component type\n"
                     "note: those are numbered 2 to 12, 19 and 20");
  ComponentType Output = getComponentType(
      Call.getType(), !all_of(ArrayRef({Weights.Component, InputAs, BiasAs}),
                              isUnsignedInteger));

  // A vector of full length is not packed, whatever its interpretation.
  Value *Input = operand(OperandRole::Vector);
  if (getComponentsPerScalar(InputAs) > 1 &&
      getVectorLength(Input) == Weights.Columns)
    Input = convertVector(
        Input, getComponentType(Input->getType(), !isUnsignedInteger(InputAs)),
        InputAs, Weights.Columns);
  SmallVector<Type *, 4> Overloads = {Call.getType(), Weights.IRType,
                                      Input->getType()};
  SmallVector<Value *, 5> Operands = {
      matrix(), Builder.getInt1(!isUnsignedInteger(Output)), Input,
      Builder.getInt32(uint32_t(InputAs))};
  if (!HasBias)
    return createOp(Builder, OpCode::LinAlgMatVecMul, Overloads, Operands);

  // The value form takes a bias only of the result's type.
  Value *Bias = operand(OperandRole::Addend);
  if (Bias->getType() != Call.getType()) {
    if (getVectorLength(Bias) == Weights.Rows)
      BiasAs = getComponentType(Bias->getType(), !isUnsignedInteger(BiasAs));
    Bias = convertVector(Bias, BiasAs, Output, Weights.Rows);
  }
  Overloads.push_back(Bias->getType());
  Operands.push_back(Bias);
  return createOp(Builder, OpCode::LinAlgMatVecMulAdd, Overloads, Operands);
}

Expected<Value *> OpEmitter::emitOuterProduct() {
  Value *A = operand(OperandRole::Factor, 0),
        *B = operand(OperandRole::Factor, 1);
  Type *Result = Contents(&Call)->getType();
  if (A->getType()->getScalarType() != B->getType()->getScalarType() ||
      !fitsProduct(Types.lookup(Result), A, B))
    return makeError("the vectors of an outer product need one element "
                     "type, and the lengths M and N");
  return createOp(Builder, OpCode::LinAlgMatrixOuterProduct,
                  {Result, A->getType(), B->getType()}, {A, B});
}

Expected<Value *> OpEmitter::emit() {
  HandleOp Op = *getHandleOp(&Call);
  for (Use &Operand : Call.args())
    if (Operand->getType() == getMatrixRefType(Call.getContext()) &&
        readsHandle(Call, Operand) && isa<UndefValue>(Contents(Operand)))
      return makeError("a Thread-scope matrix is read before anything is "
                       "written to it\nnote: load it first");

  switch (Op) {
  case HandleOp::Create: {
    // The value form cannot even ask the length of undef.
    Type *T = Contents(&Call)->getType();
    if (Types.lookup(T).Scope == MatrixScope::Thread)
      return UndefValue::get(T);
    return createOp(Builder, OpCode::LinAlgFillMatrix,
                    {T, Builder.getInt32Ty()}, Builder.getInt32(0));
  }
  case HandleOp::OuterProduct:
    return emitOuterProduct();
  case HandleOp::Fill:
    return createOp(Builder, OpCode::LinAlgFillMatrix,
                    {matrixType(), operand(OperandRole::Input)->getType()},
                    operand(OperandRole::Input));
  case HandleOp::Cast:
    return convertMatrix(matrix(OperandRole::Source), matrixType());
  case HandleOp::SetElement:
    return createOp(
        Builder, OpCode::LinAlgMatrixSetElement,
        {matrixType(), matrixType(), operand(OperandRole::Input)->getType()},
        {matrix(), operand(OperandRole::Index), operand(OperandRole::Input)});
  case HandleOp::Arithmetic:
    return emitArithmetic();
  case HandleOp::Length:
    return createOp(Builder, OpCode::LinAlgMatrixLength, matrixType(),
                    matrix());
  case HandleOp::GetCoordinate:
    return createOp(Builder, OpCode::LinAlgMatrixGetCoordinate, matrixType(),
                    {matrix(), operand(OperandRole::Index)});
  case HandleOp::GetElement:
    return combine(OpCode::LinAlgMatrixGetElement, Call.getType(),
                   {matrix(), operand(OperandRole::Index)});
  case HandleOp::LoadFromDescriptor:
    return emitDescriptorOp(OpCode::LinAlgMatrixLoadFromDescriptor);
  case HandleOp::StoreToDescriptor:
    return emitDescriptorOp(OpCode::LinAlgMatrixStoreToDescriptor);
  case HandleOp::AccumulateToDescriptor:
    return emitDescriptorOp(OpCode::LinAlgMatrixAccumulateToDescriptor);
  case HandleOp::LoadFromMemory:
    return emitMemoryOp(OpCode::LinAlgMatrixLoadFromMemory);
  case HandleOp::StoreToMemory:
    return emitMemoryOp(OpCode::LinAlgMatrixStoreToMemory);
  case HandleOp::AccumulateToMemory:
    return emitMemoryOp(OpCode::LinAlgMatrixAccumulateToMemory);
  case HandleOp::MatVecMul:
  case HandleOp::MatVecMulAdd:
    return emitMatVecMul(Op == HandleOp::MatVecMulAdd);
  case HandleOp::QueryAccumulatorLayout:
    return createOp(Builder, OpCode::LinAlgMatrixQueryAccumulatorLayout, {},
                    {});
  case HandleOp::Annotate:
    break;
  }
  llvm_unreachable("an annotation has no value form");
}

Expected<Value *> dxc::emitValueOp(CallInst &Call,
                                   function_ref<Value *(Value *)> Contents,
                                   MadeTypes &Types) {
  return OpEmitter(Call, Contents, Types).emit();
}

void dxc::expandOuterProduct(CallInst &Product, const MatrixType &Type) {
  IRBuilder<> Builder(&Product);
  llvm::Type *T = Type.IRType, *I32 = Builder.getInt32Ty();
  auto Binary = [&](OpCode Code, Value *Left, uint32_t Right) {
    return createOp(Builder, Code, I32, {Left, Builder.getInt32(Right)});
  };
  // The components of a vector of an 8-bit type, four to a word, are widened.
  OpCall Outer(Product);
  Value *Factors[] = {Outer.factor(0), Outer.factor(1)};
  bool IsPacked = getVectorLength(Factors[0]) < Type.Rows ||
                  getVectorLength(Factors[1]) < Type.Columns;
  for (Value *&Factor : MutableArrayRef(Factors).take_front(IsPacked ? 2 : 0)) {
    auto *Wide = FixedVectorType::get(
        Builder.getFloatTy(),
        getVectorLength(Factor) * getComponentsPerScalar(Type.Component));
    Factor = createOp(Builder, OpCode::LinAlgConvert, {Wide, Factor->getType()},
                      {Factor, Builder.getInt32(uint32_t(Type.Component)),
                       Builder.getInt32(uint32_t(ComponentType::F32))});
  }
  Value *Empty = createOp(Builder, OpCode::LinAlgFillMatrix, {T, I32},
                          Builder.getInt32(0));
  Value *Length = createOp(Builder, OpCode::LinAlgMatrixLength, T, Empty);
  // The loop runs at least once; setting an element out of range does nothing.
  Value *Trips = Binary(OpCode::UMax, Length, 1);
  BasicBlock *Before = Product.getParent();
  auto [Body, Index] =
      SplitBlockAndInsertSimpleForLoop(Trips, Product.getIterator());

  PHINode *Partial = PHINode::Create(T, 2, "", Body->getParent()->begin());
  Builder.SetInsertPoint(Body);
  Builder.SetCurrentDebugLocation(Product.getDebugLoc());
  Value *At =
      createOp(Builder, OpCode::LinAlgMatrixGetCoordinate, T, {Partial, Index});
  for (auto [Axis, Factor] : enumerate(Factors)) {
    Value *Position = Builder.CreateExtractElement(At, Builder.getInt32(Axis));
    Factor = Builder.CreateExtractElement(
        Factor, Binary(OpCode::UMin, Position, getVectorLength(Factor) - 1));
  }
  llvm::Type *Scalar = Factors[0]->getType();
  Value *Element = Builder.CreateBinOp(
      Scalar->isIntegerTy() ? Instruction::Mul : Instruction::FMul, Factors[0],
      Factors[1]);
  Value *Next = createOp(Builder, OpCode::LinAlgMatrixSetElement,
                         {T, T, Scalar}, {Partial, Index, Element});
  Partial->addIncoming(Empty, Before);
  Partial->addIncoming(Next, Body->getParent());
  Product.replaceAllUsesWith(Next);
  Product.eraseFromParent();
}
