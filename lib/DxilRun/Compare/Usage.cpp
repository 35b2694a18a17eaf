#include "DxilRun/Compare/Usage.h"

#include "DXIL/Guards.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

void compare::addLandmarks(const Instruction &I,
                           SmallVectorImpl<double> &Landmarks) {
  if (!isa<CmpInst, SwitchInst>(I))
    return;
  SmallVector<const Value *, 4> Compared(I.operand_values());
  if (const auto *Switch = dyn_cast<SwitchInst>(&I))
    for (const auto &Case : Switch->cases())
      Compared.push_back(Case.getCaseValue());
  for (const Value *Operand : Compared) {
    if (const auto *Whole = dyn_cast<ConstantInt>(Operand))
      Landmarks.push_back(Whole->getValue().signedRoundToDouble());
    const auto *Real = dyn_cast<ConstantFP>(Operand);
    if (Real && Real->getValue().isFinite() &&
        Real->getType()->getScalarSizeInBits() <= 64)
      Landmarks.push_back(Real->getValue().convertToDouble());
  }
}

/// Whether \p V is a few steps of arithmetic away from a value of which \p Is
/// holds.
static bool comesFrom(const Value *V, function_ref<bool(const Value *)> Is,
                      unsigned Steps = 2) {
  if (Is(V))
    return true;
  return Steps && isa<BinaryOperator, CastInst, FreezeInst>(V) &&
         any_of(cast<User>(V)->operand_values(), [&](const Value *Operand) {
           return comesFrom(Operand, Is, Steps - 1);
         });
}

static bool isThreadId(const Value *V) {
  return isOp(V, OpCode::ThreadId) || isOp(V, OpCode::DispatchRaysIndex);
}

static Usage::Purpose getPurpose(const Use &Used) {
  const auto &User = *cast<Instruction>(Used.getUser());
  if (isa<ICmpInst>(User)) {
    const Value *Other = User.getOperand(1 - Used.getOperandNo());
    if (comesFrom(Other, IsaPred<PHINode>))
      return Usage::Count;
    return comesFrom(Other, isThreadId) ? Usage::Limit : Usage::Integer;
  }
  if (isa<GetElementPtrInst>(User) ||
      (isa<ExtractElementInst>(User) && Used.getOperandNo() == 1))
    return Usage::Count;
  if (isOp(&User, OpCode::LegacyF16ToF32))
    return Usage::Halves;
  if (auto Double = OpCall::match(&User, OpCode::MakeDouble);
      Double && Double->input(1) == Used)
    return Usage::DoubleTop;
  if (std::optional<OpCode> Code = getOpCode(&User))
    return is_contained({OpCode::Unpack4x8, OpCode::Dot4AddI8Packed,
                         OpCode::Dot4AddU8Packed, OpCode::Countbits,
                         OpCode::FirstbitHi, OpCode::Msad, OpCode::FirstbitLo,
                         OpCode::MakeDouble},
                        *Code)
               ? Usage::Bits
               : Usage::Integer;
  return is_contained({Instruction::And, Instruction::Xor, Instruction::LShr,
                       Instruction::AShr},
                      getDxilOpcode(User))
             ? Usage::Bits
             : Usage::Integer;
}

/// Whether the result of \p I is about as large as its operands.
static bool passesOn(const Instruction &I) {
  if (const OpInfo *Op = getOpInfo(&I))
    return is_contained({OpCode::IMin, OpCode::IMax, OpCode::UMin, OpCode::UMax,
                         OpCode::FAbs, OpCode::WaveReadLaneFirst},
                        Op->Code);
  return isIdentityGuard(I) ||
         isa<CastInst, PHINode, SelectInst, FreezeInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst>(I) ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul,
                       Instruction::Shl, Instruction::UDiv, Instruction::SDiv},
                      getDxilOpcode(I));
}

static void followUses(const Value &Read, Usage &Found) {
  constexpr size_t MostFollowed = 24;
  SmallVector<const Value *, MostFollowed> Followed = {&Read};
  for (size_t Next = 0; Next != Followed.size(); ++Next)
    for (const Use &Used : Followed[Next]->uses()) {
      const auto &User = *cast<Instruction>(Used.getUser());
      addLandmarks(User, Found.Landmarks);
      bool IsReal = Next == 0 && isa<BitCastInst>(User) &&
                    User.getType()->isFPOrFPVectorTy();
      Found.Kind =
          std::max(Found.Kind, IsReal ? Usage::Real : getPurpose(Used));
      if (passesOn(User) && Followed.size() < MostFollowed &&
          !is_contained(Followed, &User))
        Followed.push_back(&User);
    }
}

/// Whether \p A and \p B are computed in the same way from the same values.
static bool areAlike(const Value *A, const Value *B, unsigned Depth = 5) {
  const auto *First = dyn_cast<Instruction>(A);
  const auto *Second = dyn_cast<Instruction>(B);
  if (A == B || !First || !Second || !Depth)
    return A == B;
  return First->isSameOperationAs(Second) &&
         equal(First->operand_values(), Second->operand_values(),
               [&](const Value *Own, const Value *Other) {
                 return areAlike(Own, Other, Depth - 1);
               });
}

/// \p Reader, and others that read the same. DXC loads a row of a cbuffer again
/// in each block that needs it.
static SmallVector<const Value *, 4> findReaders(const Value &Reader) {
  constexpr unsigned MostTried = 256;
  SmallVector<const Value *, 4> Readers = {&Reader};
  if (!isOp(&Reader, OpCode::CBufferLoadLegacy))
    return Readers;
  const Function *Callee = cast<CallInst>(Reader).getCalledFunction();
  for (auto [Tried, Other] : enumerate(Callee->users())) {
    if (Tried == MostTried)
      break;
    if (Other != &Reader && areAlike(&Reader, Other))
      Readers.push_back(Other);
  }
  return Readers;
}

const Usage &UsageCache::get(const Value *Reader, unsigned Component, Type *T) {
  auto [Entry, IsNew] = Known.try_emplace({Reader, Component, T});
  Usage &Found = Entry->second;
  if (!IsNew)
    return Found;
  if (T && T->isFloatingPointTy())
    Found.Kind = Usage::Real;
  if (!Reader)
    return Found;
  if (!Reader->getType()->isStructTy()) {
    followUses(*Reader, Found);
    return Found;
  }
  for (const Value *Whole : findReaders(*Reader))
    for (const User *Each : Whole->users())
      if (const auto *Part = dyn_cast<ExtractValueInst>(Each))
        if (Part->getIndices()[0] == Component || Part->getType()->isVectorTy())
          followUses(*Part, Found);
  return Found;
}
