// The validator checks the range of some operands only if they are constants.
// One that became a constant out of range is computed again, so that the driver
// does with it whatever it did before.
#include "DxilPasses/Legalize/Declarations.h"
#include "DxilPasses/Legalize/Steps.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

static bool keepComputed(Use &Operand) {
  Type *T = Operand->getType();
  Instruction::BinaryOps Sum =
      T->isIntOrIntVectorTy() ? Instruction::Add : Instruction::FAdd;
  Operand = BinaryOperator::Create(
      Sum, Operand, Constant::getNullValue(T), "",
      cast<Instruction>(Operand.getUser())->getIterator());
  return true;
}

static bool legalizeIndex(Use &Operand, uint64_t Begin, uint64_t End) {
  const auto *Index = dyn_cast<ConstantInt>(Operand);
  if (!Index || (Index->uge(Begin) && !Index->uge(End)))
    return false;
  return keepComputed(Operand);
}

/// Saves a look at the metadata for the most common operands.
static bool isNonZeroConstant(const Value *V) {
  const auto *Number = dyn_cast<ConstantInt>(V);
  return Number && !Number->isZero();
}

static bool legalizeBias(Use &Operand) {
  constexpr float MinBias = -16, MaxBias = 15.99F;
  const auto *Bias = dyn_cast<ConstantFP>(Operand);
  if (!Bias || !Bias->getType()->isFloatTy())
    return false;
  float Number = Bias->getValueAPF().convertToFloat();
  if (Number < MinBias || Number > MaxBias)
    return keepComputed(Operand);
  return false;
}

static bool legalizeFinite(Use &Operand) {
  const auto *Real = dyn_cast<ConstantFP>(Operand);
  return Real && Real->isInfinity() && keepComputed(Operand);
}

bool legalize::legalizeDivisor(Instruction &I) {
  if (I.getOpcode() != Instruction::UDiv && I.getOpcode() != Instruction::SDiv)
    return false;
  const auto *Divisor = dyn_cast<ConstantInt>(I.getOperand(1));
  return Divisor && Divisor->isZero() && keepComputed(I.getOperandUse(1));
}

static bool legalizeCBufferPlace(const OpCall &Load, Use &Place,
                                 unsigned UnitBytes, Declarations &Declared) {
  if (!isNonZeroConstant(Place))
    return false;
  uint64_t Size = Declared.getProperties(Load.resource()).Size;
  return Size && legalizeIndex(Place, 0, divideCeil(Size, UnitBytes));
}

static bool legalizeRegister(CallInst &Creation, Use &Register,
                             Declarations &Declared) {
  const Resource *R =
      isa<ConstantInt>(Register) ? Declared.getResource(&Creation) : nullptr;
  return R && legalizeIndex(Register, R->LowerBound,
                            uint64_t(R->getUpperBound()) + 1);
}

static uint32_t countInputVertices(const EntryPoint &Shader) {
  const EntryProperties &P = Shader.Properties;
  if (Shader.Kind != Stage::Geometry)
    return P.InputControlPoints;
  // By primitive: point, line, triangle, and the two with adjacency.
  constexpr uint32_t Vertices[FirstPatch] = {0, 1, 2, 3, 0, 0, 4, 6};
  return P.InputPrimitive < FirstPatch ? Vertices[P.InputPrimitive]
                                       : P.InputPrimitive - FirstPatch + 1;
}

static bool legalizeVertex(CallInst &Load, Use &Vertex,
                           Declarations &Declared) {
  if (!isNonZeroConstant(Vertex))
    return false;
  const EntryPoint *Shader = Declared.getShader(*Load.getFunction());
  return Shader && legalizeIndex(Vertex, 0, countInputVertices(*Shader));
}

static bool legalizeRow(CallInst &Call, Use &Row, Declarations &Declared) {
  if (!isNonZeroConstant(Row))
    return false;
  const EntryPoint *Shader = Declared.getShader(*Call.getFunction());
  if (!Shader)
    return false;
  auto Access = getSignatureAccess(Call, Shader->IO, Shader->Kind);
  return Access &&
         legalizeIndex(Row, 0, Shader->IO[Access->Kind][Access->Element].Rows);
}

static bool legalizeOperand(const OpCall &Call, Use &Operand,
                            Declarations &Declared) {
  constexpr unsigned RowBytes = 16;
  switch (Call.describe(Operand).Range) {
  case OperandRange::Any:
  // It would be no more valid for being computed.
  case OperandRange::Enumeration:
    return false;
  case OperandRange::Finite:
    return legalizeFinite(Operand);
  case OperandRange::MipBias:
    return legalizeBias(Operand);
  case OperandRange::CBufferByte:
    return legalizeCBufferPlace(Call, Operand, 1, Declared);
  case OperandRange::CBufferRow:
    return legalizeCBufferPlace(Call, Operand, RowBytes, Declared);
  case OperandRange::Register:
    return legalizeRegister(Call.call(), Operand, Declared);
  case OperandRange::SignatureRow:
    return legalizeRow(Call.call(), Operand, Declared);
  case OperandRange::InputVertex:
    return legalizeVertex(Call.call(), Operand, Declared);
  }
  llvm_unreachable("unknown range");
}

bool legalize::legalizeConstantOperands(const OpCall &Call,
                                        Declarations &Declared) {
  bool Changed = false;
  for (Use &Operand : reverse(Call.operands()))
    Changed |= legalizeOperand(Call, Operand, Declared);
  return Changed;
}
