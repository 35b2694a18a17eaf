// The definitions in lib/DXIL serve the folder and the interpreter alike, so
// they are pinned from outside: to LLVM's, and to values that Direct3D states.
#include "DXIL/Arithmetic.h"
#include "DXIL/SmallFloats.h"

#include "llvm/IR/ConstantFold.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;
using namespace dxc;

namespace {
// NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
class Arithmetic : public testing::Test {
protected:
  /// Mostly short numbers and those near a limit.
  Constant *pick(Type *T) {
    unsigned Width = T->getScalarSizeInBits();
    APInt Bits = APInt(64, Random()).trunc(Width);
    if (Random() % 2)
      Bits = Bits.ashr(Random() % Width).rotl(Random() % 2 * Random() % Width);
    return T->isIntegerTy()
               ? ConstantInt::get(T, Bits)
               : ConstantFP::get(T, APFloat(T->getFltSemantics(), Bits));
  }

  static uint64_t bitsOf(const Constant *Number) {
    const auto *Real = dyn_cast<ConstantFP>(Number);
    return (Real ? Real->getValueAPF().bitcastToAPInt()
                 : Number->getUniqueInteger())
        .getZExtValue();
  }

  /// LLVM has no result for what only Direct3D defines.
  void expectEqual(uint64_t Ours, Constant *Theirs) {
    if (isa<PoisonValue>(Theirs))
      return;
    ++Compared;
    EXPECT_EQ(Ours,
              bitsOf(Theirs->isNaN() ? ConstantFP::getQNaN(Theirs->getType())
                                     : Theirs));
  }

  uint64_t op(OpCode Code, Type *Operand, Type *Result, ArrayRef<uint64_t> In,
              unsigned Member = 0) {
    return Operation::forOp(Code, SmallVector<Type *>(In.size(), Operand),
                            Result, Member)
        ->evaluate(In);
  }
  uint64_t instruction(unsigned Opcode, Type *Operand, Type *Result,
                       ArrayRef<uint64_t> In) {
    return Operation::forInstruction(Opcode, Operand, Result)->evaluate(In);
  }
  static uint64_t real(float X) { return bit_cast<uint32_t>(X); }

  LLVMContext Context;
  std::mt19937_64 Random;
  unsigned Compared = 0;
  Type *I16 = Type::getInt16Ty(Context), *I32 = Type::getInt32Ty(Context);
  Type *F32 = Type::getFloatTy(Context);
  std::vector<Type *> Types = {Type::getInt1Ty(Context),
                               Type::getInt8Ty(Context),
                               I16,
                               I32,
                               Type::getIntNTy(Context, 33),
                               Type::getInt64Ty(Context),
                               Type::getHalfTy(Context),
                               F32,
                               Type::getDoubleTy(Context)};
};
} // namespace

constexpr unsigned Rounds = 200;

TEST_F(Arithmetic, OperatorsAgreeWithLLVM) {
  for (Type *T : Types)
    for (unsigned Opcode :
         seq<unsigned>(Instruction::BinaryOpsBegin, Instruction::BinaryOpsEnd))
      if (auto Ours = Operation::forInstruction(Opcode, T, T))
        for (unsigned Round = 0; Round != Rounds; ++Round) {
          Constant *A = pick(T), *B = pick(T);
          expectEqual(Ours->evaluate({bitsOf(A), bitsOf(B)}),
                      ConstantFoldBinaryInstruction(Opcode, A, B));
        }
  EXPECT_GT(Compared, 70 * Rounds);
}

TEST_F(Arithmetic, CastsAgreeWithLLVM) {
  for (Type *From : Types)
    for (Type *To : Types)
      for (unsigned Opcode :
           seq_inclusive<unsigned>(Instruction::Trunc, Instruction::FPExt))
        for (unsigned Round = 0;
             Round != Rounds &&
             CastInst::castIsValid(Instruction::CastOps(Opcode), From, To);
             ++Round) {
          Constant *A = pick(From);
          expectEqual(instruction(Opcode, From, To, bitsOf(A)),
                      ConstantFoldCastInstruction(Opcode, A, To));
        }
  EXPECT_GT(Compared, 90 * Rounds);
}

TEST_F(Arithmetic, ComparisonsAgreeWithLLVM) {
  for (Type *T : Types)
    for (CmpInst::Predicate Test :
         T->isIntegerTy() ? ICmpInst::predicates() : FCmpInst::predicates())
      for (unsigned Round = 0; Round != Rounds; ++Round) {
        Constant *A = pick(T), *B = Round % 4 ? pick(T) : A;
        expectEqual(
            Operation::forComparison(Test, T)->evaluate({bitsOf(A), bitsOf(B)}),
            ConstantFoldCompareInstruction(Test, A, B));
      }
  EXPECT_EQ(Compared, (6 * 10 + 3 * 16) * Rounds);
}

TEST_F(Arithmetic, DefinesWhatLLVMDoesNot) {
  EXPECT_EQ(instruction(Instruction::UDiv, I32, I32, {7, 0}), UINT32_MAX);
  EXPECT_EQ(instruction(Instruction::URem, I16, I16, {7, 0}), UINT16_MAX);
  EXPECT_EQ(instruction(Instruction::SDiv, I32, I32, {1U << 31, UINT32_MAX}),
            1U << 31);
  EXPECT_EQ(instruction(Instruction::Shl, I32, I32, {1, 33}), 2U);
  EXPECT_EQ(instruction(Instruction::AShr, I16, I16, {0x8000, 17}), 0xC000U);
  EXPECT_EQ(instruction(Instruction::FPToUI, F32, I32, real(-3)), 0U);
  EXPECT_EQ(instruction(Instruction::FPToUI, F32, I16, real(1e9)), UINT16_MAX);
  EXPECT_EQ(instruction(Instruction::FPToSI, F32, I32, real(3e9)),
            uint32_t(INT32_MAX));
  EXPECT_EQ(instruction(Instruction::FPToSI, F32, I32, real(NAN)), 0U);
}

TEST_F(Arithmetic, OpsHaveDirect3DsEdges) {
  EXPECT_EQ(op(OpCode::Saturate, F32, F32, real(NAN)), 0U);
  EXPECT_EQ(op(OpCode::FMin, F32, F32, {real(NAN), real(2)}), real(2));
  EXPECT_EQ(op(OpCode::FMax, F32, F32, {real(2), real(NAN)}), real(2));
  EXPECT_EQ(op(OpCode::FMin, F32, F32, {real(0), real(-0.0)}), real(-0.0));
  EXPECT_EQ(op(OpCode::FMax, F32, F32, {real(-0.0), real(0)}), real(0));
  EXPECT_EQ(op(OpCode::Frc, F32, F32, real(-1e-20F)), real(1) - 1);
  EXPECT_EQ(op(OpCode::Round_ne, F32, F32, real(-0.5)), real(-0.0));
  EXPECT_EQ(op(OpCode::LegacyF32ToF16, F32, I32, real(1e9)), 0x7BFFU);
  EXPECT_EQ(op(OpCode::FirstbitHi, I16, I32, 0x0100), 7U);
  EXPECT_EQ(op(OpCode::FirstbitSHi, I16, I32, 0xFFFF), UINT32_MAX);
  EXPECT_EQ(op(OpCode::Ibfe, I32, I32, {8, 28, 0x90000000}), uint32_t(-7));
  EXPECT_EQ(op(OpCode::Ubfe, I32, I32, {32, 0, 5}), 0U);
  EXPECT_EQ(op(OpCode::Bfi, I32, I32, {4, 8, 0x1A, 0xFFFF}), 0xFAFFU);
  EXPECT_EQ(op(OpCode::Msad, I32, I32, {0x00050009, 0xFF070002, 1}), 10U);
  EXPECT_EQ(op(OpCode::IMul, I32, I32, {UINT32_MAX, 2}, 0), UINT32_MAX);
  EXPECT_EQ(op(OpCode::UMul, I32, I32, {UINT32_MAX, 2}, 0), 1U);
}

TEST_F(Arithmetic, FlushesOnlyWhenAsked) {
  Operation Multiply = *Operation::forInstruction(Instruction::FMul, F32, F32);
  uint64_t In[] = {real(-0x1p-100F), real(0x1p-40F)};
  EXPECT_EQ(Multiply.evaluate(In), real(-0x1p-140F));
  EXPECT_EQ(Multiply.flushing().evaluate(In), real(-0.0));
}

TEST_F(Arithmetic, SmallFloatsAgreeWithAPFloat) {
  const std::pair<FloatFormat, const fltSemantics &> Formats[] = {
      {HalfFormat, APFloat::IEEEhalf()},
      {BFloat16Format, APFloat::BFloat()},
      {E5M2Format, APFloat::Float8E5M2()},
      {E4M3Format, APFloat::Float8E4M3FN()}};
  for (const auto &[Ours, Theirs] : Formats) {
    unsigned Width = APFloat::getSizeInBits(Theirs);
    for (uint32_t Bits = 0; Bits < 1U << Width; Bits += Width == 8 ? 1 : 7) {
      double Value = APFloat(Theirs, APInt(Width, Bits)).convertToDouble();
      ASSERT_EQ(std::isnan(Ours.decode(Bits)), std::isnan(Value));
      if (std::isnan(Value))
        continue;
      ASSERT_EQ(bit_cast<uint64_t>(Ours.decode(Bits)),
                bit_cast<uint64_t>(Value));

      double Tie = (Value + Ours.decode(Bits + 1)) / 2;
      for (double Near : {Value, Tie, Tie * 1.0001, Tie * 0.9999, Value * 3})
        for (Rounding Mode : {Rounding::NearestEven, Rounding::TowardZero}) {
          APFloat Rounded(Near);
          bool IsInexact = false;
          Rounded.convert(Theirs,
                          Mode == Rounding::NearestEven
                              ? RoundingMode::NearestTiesToEven
                              : RoundingMode::TowardZero,
                          &IsInexact);
          if (std::isnan(Near))
            continue;
          // Without an infinity, APFloat overflows to NaN and we saturate.
          if (Rounded.isNaN())
            Rounded = APFloat::getLargest(Theirs, Near < 0);
          ASSERT_EQ(Ours.encode(Near, Mode),
                    Rounded.bitcastToAPInt().getZExtValue())
              << Near;
        }
    }
  }
}
