// Once constants have been propagated, a read of a variable that was never set,
// or past its end, is an undef operand, which the validator mostly refuses.
#include "DXIL/TextureShape.h"
#include "DXIL/WellFormed.h"
#include "DxilPasses/Legalize/Declarations.h"
#include "DxilPasses/Legalize/Steps.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

/// Whether \p Operand applies to the resource and the mask of \p Call.
static bool mustBeDefined(const OpCall &Call, const OpOperand &Operand,
                          const ResourceProperties &Resource) {
  TextureShape Shape = getTextureShape(Resource.Kind);
  switch (Operand.Need) {
  case OperandNeed::Optional:
    return false;
  case OperandNeed::Defined:
    return true;
  case OperandNeed::IfStructured:
    return Resource.Kind == ResourceKind::StructuredBuffer;
  case OperandNeed::IfMultisampled:
    return Resource.isMultisampled();
  case OperandNeed::IfInMask:
    return Call.constant(OperandRole::Mask).value_or(0) >> Operand.Position & 1;
  case OperandNeed::PerDimension:
    return Operand.Position < Shape.Dimensions;
  case OperandNeed::PerCoordinate:
    return Operand.Position < Shape.countCoordinates();
  case OperandNeed::AllOrNone:
    return Operand.Position < Shape.countOffsets() &&
           !isa<UndefValue>(Call.use(Operand.Role));
  }
  llvm_unreachable("unknown need");
}

static bool isUndefinedNumber(const Value *V) {
  return isa<UndefValue>(V) && V->getType()->getScalarSizeInBits();
}

bool legalize::defineOpOperands(const OpCall &Call, Declarations &Declared) {
  if (none_of(Call.operands(), isUndefinedNumber))
    return false;
  ResourceProperties Resource;
  if (Call.hasResource())
    Resource = Declared.getProperties(Call.resource());
  bool Changed = false;
  for (Use &Operand : Call.operands())
    if (isUndefinedNumber(Operand) &&
        mustBeDefined(Call, Call.describe(Operand), Resource)) {
      Operand = Constant::getNullValue(Operand->getType());
      Changed = true;
    }
  return Changed;
}

bool legalize::defineOperands(Instruction &I) {
  bool Changed = false;
  for (Use &Operand : I.operands())
    if (isa<UndefValue>(Operand) && !Operand->getType()->isPointerTy() &&
        !mayBeUndefined(Operand)) {
      // Zero is as good a choice as any, but for a divisor.
      bool IsDivisor = I.isIntDivRem() && Operand.getOperandNo() == 1;
      Operand = IsDivisor ? ConstantInt::get(Operand->getType(), 1)
                          : Constant::getNullValue(Operand->getType());
      Changed = true;
    }
  return Changed;
}
