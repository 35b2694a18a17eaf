// Which bits of an i32 may be one, and which are needed. Both look only a few
// steps up, so that the sweep stays linear.
#include "DxilPasses/Optimize/Combine.h"

using namespace llvm;
using namespace dxc;

constexpr uint32_t All = UINT32_MAX;
constexpr unsigned MostSteps = 4;

/// The bits up to the highest of \p Bits.
static uint32_t fillDown(uint64_t Bits) {
  return maskTrailingOnes<uint32_t>(std::min(bit_width(Bits), 32));
}

static std::optional<unsigned> getShiftCount(const Instruction &Shift) {
  const auto *Count = dyn_cast<ConstantInt>(Shift.getOperand(1));
  if (Count && !Count->uge(32))
    return Count->getZExtValue();
  return std::nullopt;
}

static uint32_t findOnes(const Value *V, unsigned Depth);

/// Whether \p V has the sizes of a texture. They are at most 16384 in
/// Direct3D 12, and no device comes near a million.
static bool isTextureSize(const Value *V) {
  std::optional<OpCall> Call = OpCall::match(V, OpCode::GetDimensions);
  return Call && optimize::findTexture(*Call);
}

static uint32_t findOnesOfOp(const OpCall &Call, unsigned Depth) {
  constexpr uint32_t LastThreadOfGroup = 1023;
  switch (Call.code()) {
  case OpCode::LegacyF32ToF16:
    return UINT16_MAX;
  case OpCode::FlattenedThreadIdInGroup:
  case OpCode::ThreadIdInGroup:
    return LastThreadOfGroup;
  case OpCode::UMin:
    return fillDown(std::min(findOnes(Call.input(0), Depth - 1),
                             findOnes(Call.input(1), Depth - 1)));
  default:
    return All;
  }
}

static uint32_t findOnes(const Value *V, unsigned Depth) {
  assert(V->getType()->isIntegerTy(32));
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->getZExtValue();
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !Depth)
    return All;
  auto Of = [&](unsigned N) { return findOnes(I->getOperand(N), Depth - 1); };
  auto WithoutLowest = [](uint32_t Bits, unsigned Count) {
    return Bits & ~maskTrailingOnes<uint32_t>(std::min(Count, 32U));
  };
  switch (I->getOpcode()) {
  case Instruction::And:
    return Of(0) & Of(1);
  case Instruction::Or:
  case Instruction::Xor:
    return Of(0) | Of(1);
  case Instruction::Select:
    return Of(1) | Of(2);
  case Instruction::PHI: {
    constexpr unsigned MostChoices = 4;
    uint32_t Ones = I->getNumOperands() > MostChoices ? All : 0;
    for (unsigned N = 0; Ones != All && N != I->getNumOperands(); ++N)
      Ones |= findOnes(I->getOperand(N), Depth / 2);
    return Ones;
  }
  case Instruction::Add: {
    uint32_t X = Of(0), Y = Of(1);
    return WithoutLowest(fillDown(uint64_t(X) + Y), countr_zero(X | Y));
  }
  case Instruction::Mul: {
    uint32_t X = Of(0), Y = Of(1);
    return WithoutLowest(fillDown(uint64_t(X) * Y),
                         countr_zero(X) + countr_zero(Y));
  }
  case Instruction::Shl:
  case Instruction::LShr:
    if (std::optional<unsigned> Count = getShiftCount(*I))
      return I->getOpcode() == Instruction::Shl ? Of(0) << *Count
                                                : Of(0) >> *Count;
    return All;
  case Instruction::ExtractValue:
    return isTextureSize(I->getOperand(0)) ? maskTrailingOnes<uint32_t>(20)
                                           : All;
  case Instruction::ZExt:
    return I->getOperand(0)->getType()->isIntegerTy(1) ? 1 : All;
  default:
    std::optional<OpCall> Call = OpCall::match(I);
    return Call ? findOnesOfOp(*Call, Depth) : All;
  }
}

uint32_t optimize::findPossibleOnes(const Value *V) {
  return findOnes(V, MostSteps);
}

/// An operand of \p I that is the same as \p I in the \p Needed bits, or null.
static Value *findStandIn(const Instruction &I, uint32_t Needed,
                          unsigned Depth) {
  auto Lacks = [&](unsigned N, uint32_t Bits) {
    return !(findOnes(I.getOperand(N), Depth) & Bits);
  };
  switch (I.getOpcode()) {
  case Instruction::And: {
    const auto *Mask = dyn_cast<ConstantInt>(I.getOperand(1));
    return Mask && Lacks(0, Needed & ~Mask->getZExtValue()) ? I.getOperand(0)
                                                            : nullptr;
  }
  case Instruction::Add:
  case Instruction::Sub:
    Needed = fillDown(Needed);
    [[fallthrough]];
  case Instruction::Or:
  case Instruction::Xor:
    if (Lacks(1, Needed))
      return I.getOperand(0);
    return I.isCommutative() && Lacks(0, Needed) ? I.getOperand(1) : nullptr;
  default:
    return nullptr;
  }
}

/// The bits of \p Operand that reach the \p Needed ones of its user.
static uint32_t findNeeded(const Use &Operand, uint32_t Needed) {
  const auto &I = *cast<Instruction>(Operand.getUser());
  switch (I.getOpcode()) {
  case Instruction::And:
    if (const auto *Mask = dyn_cast<ConstantInt>(I.getOperand(1)))
      return Needed & Mask->getZExtValue();
    return Needed;
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Select:
    return Needed;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    return fillDown(Needed);
  case Instruction::Shl:
  case Instruction::LShr:
    if (std::optional<unsigned> Count = getShiftCount(I))
      return I.getOpcode() == Instruction::Shl ? Needed >> *Count
                                               : Needed << *Count;
    return All;
  default:
    return All;
  }
}

static bool dropBits(Use &Operand, uint32_t Needed, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(Operand);
  if (!Depth || Needed == All ||
      !isa_and_nonnull<BinaryOperator, SelectInst, ZExtInst>(I))
    return false;
  Value *StandIn = findOnes(I, Depth) & Needed
                       ? findStandIn(*I, Needed, Depth - 1)
                       : Constant::getNullValue(I->getType());
  if (StandIn) {
    Operand = StandIn;
    return true;
  }
  bool Changed = false;
  if (I->hasOneUse())
    for (Use &Inner : I->operands())
      if (Inner->getType() == I->getType())
        Changed |= dropBits(Inner, findNeeded(Inner, Needed), Depth - 1);
  if (Changed)
    I->dropPoisonGeneratingFlags();
  return Changed;
}

bool optimize::dropUnneededBits(Use &Operand, uint32_t Needed) {
  if (!dropBits(Operand, Needed, MostSteps))
    return false;
  if (auto *User = cast<Instruction>(Operand.getUser()); !isa<CallInst>(User))
    User->dropPoisonGeneratingFlags();
  return true;
}
