#include "DXIL/Diagnostics.h"
#include "DxilLinAlg/Emulate/Memory.h"
#include "DxilLinAlg/Emulate/Ops.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

/// Whether \p Vector can be read as components of the type numbered \p Number.
static bool canHold(const Value *Vector, std::optional<uint64_t> Number) {
  ComponentType T = toComponentType(Number.value_or(0));
  return isLinAlgComponent(T) && (getComponentsPerScalar(T) == 1 ||
                                  Vector->getType()->isIntOrIntVectorTy(32));
}

static StringRef checkMemoryOp(const LinAlgCall &Op, const MatrixType &T) {
  GlobalVariable *Array = Memory::getSharedArray(Op.memory());
  if (!Array)
    return "its memory is not in one groupshared array of numbers";
  if (T.Scope == MatrixScope::Thread)
    return "its matrix has Thread scope";
  if (Op.constant(OperandRole::Layout) > uint64_t(MatrixLayout::ColumnMajor))
    return "its layout is neither RowMajor nor ColumnMajor";
  if (Op.hasOutputType())
    return isLinAlgComponent(toComponentType(
               Op.constant(OperandRole::OutputType).value_or(0)))
               ? ""
               : "its target type is no constant component type";
  Type *Scalar = stripArrays(Array->getValueType())->getScalarType();
  bool Holds = Scalar->isIntegerTy(32) ||
               Scalar->isIntegerTy(getBits(T.Component)) ||
               Scalar == getNativeType(Scalar->getContext(), T.Component);
  return Holds ? "" : "its array cannot hold the matrix's component type";
}

static StringRef checkOuterProduct(const LinAlgCall &Op, const MatrixType &T) {
  Value *A = Op.factor(0), *B = Op.factor(1);
  if (T.Scope != MatrixScope::Thread)
    return "its matrix does not have Thread scope";
  bool Fits =
      A->getType()->getScalarType() == B->getType()->getScalarType() &&
      (OuterProduct::isPacked(Op, T.Component, T.Rows, T.Columns) ||
       (getVectorLength(A) == T.Rows && getVectorLength(B) == T.Columns));
  return Fits ? "" : "its vectors do not fit its matrix";
}

static StringRef checkConvert(const LinAlgCall &Op) {
  Value *Input = Op.vector();
  auto From = Op.constant(OperandRole::InputType);
  auto To = Op.constant(OperandRole::OutputType);
  if (!canHold(Input, From) || !canHold(&Op.call(), To))
    return "its vectors do not fit their interpretations";
  unsigned Count =
      getVectorLength(Input) * getComponentsPerScalar(toComponentType(*From));
  return getVectorLength(&Op.call()) <=
                 divideCeil(Count, getComponentsPerScalar(toComponentType(*To)))
             ? ""
             : "its result is longer than its input";
}

/// An atomic cannot reach a number that is not aligned to its size.
static StringRef checkAccumulation(const LinAlgCall &Op, unsigned Bytes) {
  bool HasStride = Op.hasLayout() && Op.constant(OperandRole::Layout) <=
                                         uint64_t(MatrixLayout::ColumnMajor);
  if (Op.constant(OperandRole::Start).value_or(0) % Bytes)
    return "its offset is not a multiple of the size of an element";
  return HasStride && Op.constant(OperandRole::Stride).value_or(0) % Bytes
             ? "its stride is not a multiple of the size of an element"
             : "";
}

static StringRef findProblem(const LinAlgCall &Op, const TypeTable &Types,
                             const HandleTracer &Resources) {
  // lib_6_x allows these to wait for a link.
  for (OperandRole Role : {OperandRole::Transpose, OperandRole::IsOutputSigned})
    if (Op.has(Role) && !Op.constant(Role))
      return "an operand that must be a constant is not";
  if (Value *Handle = Op.find(OperandRole::Resource)) {
    auto Resource = Resources.trace(Handle).Properties;
    if (Resource && (Resource->Kind != ResourceKind::RawBuffer ||
                     (Op.call().getType()->isVoidTy() && !Resource->IsUAV)))
      return "its resource is not the right kind of ByteAddressBuffer";
    if (Op.hasLayout() &&
        Op.constant(OperandRole::Layout).value_or(UINT32_MAX) >
            uint64_t(MatrixLayout::OuterProductOptimalTranspose))
      return "its layout is not one of the six";
  }

  Value *Operand = Op.find(OperandRole::Matrix);
  MatrixType T = Types.lookup((Operand ? Operand : &Op.call())->getType());
  if (Op.hasMemory())
    return checkMemoryOp(Op, T);
  switch (Op.code()) {
  case OpCode::LinAlgMatrixSetElement:
    return T.IRType == Op.call().getType() ? ""
                                           : "it changes the matrix's type";
  case OpCode::LinAlgMatrixAccumulateToDescriptor:
    return checkAccumulation(Op, getBytes(T.Component));
  case OpCode::LinAlgVectorAccumulateToDescriptor:
    return checkAccumulation(
        Op, divideCeil(Op.stored()->getType()->getScalarSizeInBits(), 8));
  case OpCode::LinAlgMatrixOuterProduct:
    return checkOuterProduct(Op, T);
  case OpCode::LinAlgConvert:
    return checkConvert(Op);
  case OpCode::LinAlgMatVecMul:
  case OpCode::LinAlgMatVecMulAdd:
    return canHold(Op.vector(), Op.constant(OperandRole::InputType))
               ? ""
               : "its input does not fit its interpretation";
  default:
    return "";
  }
}

Error emulate::checkEmulable(const LinAlgCall &Op, const TypeTable &Types,
                             const HandleTracer &Resources) {
  StringRef Problem = findProblem(Op, Types, Resources);
  if (Problem.empty())
    return Error::success();
  return makeErrorAt(Op.call(), Op.op().Name +
                                    " cannot be emulated: " + Problem +
                                    "\nnote: -dxil-verify --strict shows where "
                                    "a shader departs from the proposal");
}
