// The value of each arithmetic op and instruction, as Direct3D defines it. The
// interpreter and the constant folder both compute with these.
#ifndef DXC_LIB_DXIL_ARITHMETIC_H
#define DXC_LIB_DXIL_ARITHMETIC_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/InstrTypes.h"

namespace dxc {

/// A function of scalars of up to 64 bits, which are given as their bits.
///
/// It keeps denormals and gives only one NaN. It fuses nothing but Fma, and the
/// approximate ops are rounded once from a double.
class Operation {
public:
  static constexpr unsigned MaxOperands = 8;

  // Each gives nothing if there is no such operation on those scalar types.

  /// For an op whose result is a struct, \p Result is that of its \p Member.
  static std::optional<Operation> forOp(OpCode Code,
                                        llvm::ArrayRef<llvm::Type *> Operands,
                                        llvm::Type *Result,
                                        unsigned Member = 0);
  /// A unary or binary operator, or a cast between numbers.
  static std::optional<Operation>
  forInstruction(unsigned Opcode, llvm::Type *Operand, llvm::Type *Result);
  static std::optional<Operation> forComparison(llvm::CmpInst::Predicate Test,
                                                llvm::Type *Operand);
  /// Takes a denormal float to the zero of its sign.
  static Operation forFlushing();

  /// The same, with its result flushed if that is a float.
  Operation flushing() const;

  uint64_t evaluate(llvm::ArrayRef<uint64_t> Operands) const;

  /// Computes \p Count results at once. An operand or a result is a row of that
  /// many words, followed by a row of the high words if it has over 32 bits.
  /// \p Result may not overlap an operand.
  void apply(uint32_t *Result, const uint32_t *const *Operands,
             unsigned Count) const {
    Run(Result, Operands, Count, Numbers);
  }

  /// What a kernel knows of its numbers beside their C++ types.
  struct Details {
    uint8_t OperandBits, ResultBits;
    /// The bits that a denormal result loses.
    uint32_t Flushed = 0;
  };
  using Kernel = void (*)(uint32_t *, const uint32_t *const *, unsigned,
                          Details);

  /// No operation, which must not be applied.
  Operation() = default;
  explicit operator bool() const { return Run; }
  Operation(Kernel Run, Details Numbers) : Run(Run), Numbers(Numbers) {}

private:
  Kernel Run = nullptr;
  Details Numbers = {};
};

} // namespace dxc

#endif
