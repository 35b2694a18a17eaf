// Once constants have been propagated, a read of a variable that was never set,
// or past its end, is an undef operand, which the validator mostly refuses.
#include "DxilPasses/Legalize/Declarations.h"
#include "DxilPasses/Legalize/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

namespace {
/// How many operands of each kind an access to a texture has.
struct TextureShape {
  unsigned Dimensions = 0;
  bool IsArray = false;
  bool HasOffsets = true;
};
} // namespace

static TextureShape getShape(ResourceKind Kind) {
  switch (Kind) {
  case ResourceKind::Texture1D:
  case ResourceKind::Texture1DArray:
    return {1, Kind == ResourceKind::Texture1DArray};
  case ResourceKind::Texture2D:
  case ResourceKind::Texture2DMS:
    return {2};
  case ResourceKind::Texture2DArray:
  case ResourceKind::Texture2DMSArray:
    return {2, true};
  case ResourceKind::Texture3D:
    return {3};
  case ResourceKind::TextureCube:
  case ResourceKind::TextureCubeArray:
    return {3, Kind == ResourceKind::TextureCubeArray, false};
  default:
    return {};
  }
}

/// Ops take undef for what does not apply to the resource or the mask.
static bool applies(const CallInst &Call, const OpInfo &Op,
                    ArrayRef<OpOperand> Operands, StringRef Name,
                    const ResourceProperties &Resource) {
  auto Find = [&](StringRef Wanted) -> const Value * {
    const OpOperand *Found =
        find_if(Operands, [&](const OpOperand &O) { return O.Name == Wanted; });
    return Found == Operands.end()
               ? nullptr
               : Call.getArgOperand(Found - Operands.begin() + 1);
  };
  if (is_contained({"elementOffset", "wot"}, Name) ||
      (Name == "coord1" && Op.Code == OpCode::BufferStore))
    return Resource.Kind == ResourceKind::StructuredBuffer;
  if (Name == "mipLevelOrSampleCount")
    return Resource.isMultisampled();

  if (!isDigit(Name.back()))
    return false;
  unsigned Component = Name.back() - '0';
  Name = Name.drop_back();
  TextureShape Shape = getShape(Resource.Kind);
  if (Name == "coord")
    return Component < Shape.Dimensions +
                           (Shape.IsArray && Op.Code != OpCode::CalculateLOD);
  if (Name == "ddx" || Name == "ddy")
    return Component < Shape.Dimensions;
  if (Name == "offset")
    return Component < Shape.Dimensions && Shape.HasOffsets &&
           !isa_and_nonnull<UndefValue>(Find("offset0"));
  if (Name != "value")
    return false;
  const auto *Mask = dyn_cast_or_null<ConstantInt>(Find("mask"));
  return Mask ? Mask->getZExtValue() >> Component & 1
              : Op.Code == OpCode::RawBufferVectorStore;
}

static bool isUndefinedNumber(const Value *V) {
  return isa<UndefValue>(V) && V->getType()->getScalarSizeInBits();
}

bool legalize::defineOpOperands(CallInst &Call, const OpInfo &Op,
                                Declarations &Declared) {
  if (none_of(Call.args(), isUndefinedNumber))
    return false;
  bool NeedsAll = Op.has(OpTrait::LinAlg) || Op.Name.starts_with("HitObject");
  if (!NeedsAll && !Op.Operands.starts_with("Handle"))
    return false;
  ResourceProperties Resource = Declared.getProperties(Call.getArgOperand(1));
  SmallVector<OpOperand, 16> Operands = Op.getOperands();
  bool Changed = false;
  for (auto [Operand, Role] : zip(drop_begin(Call.args()), Operands))
    if (isUndefinedNumber(Operand) &&
        (NeedsAll || applies(Call, Op, Operands, Role.Name, Resource))) {
      Operand = Constant::getNullValue(Operand->getType());
      Changed = true;
    }
  return Changed;
}

static bool mayBeUndefined(const Use &Operand) {
  const User *I = Operand.getUser();
  if (isa<InsertElementInst, StoreInst>(I))
    return Operand.getOperandNo() == 0;
  if (isa<ShuffleVectorInst>(I))
    return Operand.getOperandNo() == 1;
  return isa<PHINode>(I);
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
