// The ways in which atomics and wave ops make one number of two.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_COMBINATIONS_H
#define DXC_LIB_DXILRUN_INTERPRETER_COMBINATIONS_H

#include "DXIL/Arithmetic.h"
#include "DxilRun/Lanes.h"

namespace dxc::run {

enum class Combination : uint8_t {
  Add,
  Subtract,
  Multiply,
  And,
  Or,
  Xor,
  Min,
  Max,
  UnsignedMin,
  UnsignedMax,
};

inline std::optional<Operation> findCombination(Combination Kind,
                                                llvm::Type *T) {
  using llvm::Instruction;
  bool IsReal = T->isFloatingPointTy();
  auto Operator = [&](unsigned OnIntegers, unsigned OnReals) {
    return Operation::forInstruction(IsReal ? OnReals : OnIntegers, T, T);
  };
  auto Op = [&](OpCode OnIntegers, OpCode OnReals) {
    return Operation::forOp(IsReal ? OnReals : OnIntegers, {T, T}, T);
  };
  switch (Kind) {
  case Combination::Add:
    return Operator(Instruction::Add, Instruction::FAdd);
  case Combination::Subtract:
    return Operator(Instruction::Sub, Instruction::FSub);
  case Combination::Multiply:
    return Operator(Instruction::Mul, Instruction::FMul);
  case Combination::And:
    return Operation::forInstruction(Instruction::And, T, T);
  case Combination::Or:
    return Operation::forInstruction(Instruction::Or, T, T);
  case Combination::Xor:
    return Operation::forInstruction(Instruction::Xor, T, T);
  case Combination::Min:
    return Op(OpCode::IMin, OpCode::FMin);
  case Combination::Max:
    return Op(OpCode::IMax, OpCode::FMax);
  case Combination::UnsignedMin:
    return Op(OpCode::UMin, OpCode::FMin);
  case Combination::UnsignedMax:
    return Op(OpCode::UMax, OpCode::FMax);
  }
  llvm_unreachable("unknown combination");
}

inline Scalar combine(const Operation &With, Scalar Left, Scalar Right) {
  return {With.evaluate({Left.Bits, Right.Bits}),
          Left.IsUndefined || Right.IsUndefined};
}

/// What an atomic does to a value in memory.
struct AtomicUpdate {
  /// Without it, Given replaces the value.
  Operation Combine;
  Scalar Given;
  /// If the value is not this, it stays.
  std::optional<Scalar> Expected;

  /// Nothing if \p Old stays.
  std::optional<Scalar> apply(Scalar Old) const {
    if (!Expected)
      return Combine ? combine(Combine, Old, Given) : Given;
    if (Old.IsUndefined || Expected->IsUndefined)
      return Scalar::undefined();
    return Old.Bits == Expected->Bits ? std::optional(Given) : std::nullopt;
  }
};

} // namespace dxc::run

#endif
