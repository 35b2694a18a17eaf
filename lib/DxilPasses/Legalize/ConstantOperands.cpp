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
  return Index && (!Index->uge(Begin) || Index->uge(End)) &&
         keepComputed(Operand);
}

/// Saves a look at the metadata for the most common operands.
static bool isNonZeroConstant(const Value *V) {
  const auto *Number = dyn_cast<ConstantInt>(V);
  return Number && !Number->isZero();
}

static bool legalizeBias(Use &Operand) {
  constexpr float MinBias = -16, MaxBias = 15.99F;
  const auto *Bias = dyn_cast<ConstantFP>(Operand);
  return Bias && Bias->getType()->isFloatTy() &&
         (Bias->getValueAPF() < APFloat(MinBias) ||
          Bias->getValueAPF() > APFloat(MaxBias)) &&
         keepComputed(Operand);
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

static bool legalizeCBufferLoad(CallInst &Load, unsigned UnitBytes,
                                Declarations &Declared) {
  Use &Place = Load.getArgOperandUse(2);
  if (!isNonZeroConstant(Place))
    return false;
  uint64_t Size = Declared.getProperties(Load.getArgOperand(1)).Size;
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

static bool legalizeSignatureAccess(CallInst &Call, OpCode Op,
                                    Declarations &Declared) {
  Use &Row = Call.getArgOperandUse(2);
  bool NamesVertex =
      Op == OpCode::LoadInput && isNonZeroConstant(Call.getArgOperand(4));
  if (!NamesVertex && !isNonZeroConstant(Row))
    return false;
  const EntryPoint *Shader = Declared.getShader(*Call.getFunction());
  if (!Shader)
    return false;
  bool Changed = NamesVertex && legalizeIndex(Call.getArgOperandUse(4), 0,
                                              countInputVertices(*Shader));
  if (auto Access = getSignatureAccess(Call, Shader->IO, Shader->Kind))
    Changed |=
        legalizeIndex(Row, 0, Shader->IO[Access->Kind][Access->Element].Rows);
  return Changed;
}

bool legalize::legalizeConstantOperands(CallInst &Call, const OpInfo &Op,
                                        Declarations &Declared) {
  constexpr unsigned RowBytes = 16;
  switch (Op.Code) {
  case OpCode::Acos:
  case OpCode::Asin:
  case OpCode::Log:
  case OpCode::DerivCoarseX:
  case OpCode::DerivCoarseY:
  case OpCode::DerivFineX:
  case OpCode::DerivFineY:
    return legalizeFinite(Call.getArgOperandUse(1));
  case OpCode::SampleBias:
  case OpCode::SampleCmpBias:
    return legalizeBias(Call.getArgOperandUse(Call.arg_size() - 2));
  case OpCode::CBufferLoad:
    return legalizeCBufferLoad(Call, 1, Declared);
  case OpCode::CBufferLoadLegacy:
    return legalizeCBufferLoad(Call, RowBytes, Declared);
  case OpCode::CreateHandle:
    return legalizeRegister(Call, Call.getArgOperandUse(3), Declared);
  case OpCode::CreateHandleFromBinding:
    return legalizeRegister(Call, Call.getArgOperandUse(2), Declared);
  case OpCode::LoadInput:
  case OpCode::LoadOutputControlPoint:
  case OpCode::LoadPatchConstant:
  case OpCode::StoreOutput:
  case OpCode::StorePatchConstant:
  case OpCode::StorePrimitiveOutput:
  case OpCode::StoreVertexOutput:
    return legalizeSignatureAccess(Call, Op.Code, Declared);
  default:
    return false;
  }
}
