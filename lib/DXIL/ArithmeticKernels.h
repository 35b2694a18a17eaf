// Turns a function of C++ numbers into a loop over rows of words, which the
// compiler can vectorise. Only Arithmetic.cpp includes this.
#ifndef DXC_LIB_DXIL_ARITHMETICKERNELS_H
#define DXC_LIB_DXIL_ARITHMETICKERNELS_H

#include "DXIL/Arithmetic.h"
#include "DXIL/SmallFloats.h"

#include <cmath>
#include <limits>

namespace dxc::kernels {

/// Rounds after each operation, as float and double do.
class Half {
public:
  explicit Half(double Exact) : Bits(HalfFormat.encode(Exact)) {}
  static Half fromBits(uint32_t Bits) { return Half(Bits, nullptr); }

  uint32_t bits() const { return Bits; }
  operator double() const { return HalfFormat.decode(Bits); }

  Half operator+(Half Right) const { return Half(*this + double(Right)); }
  Half operator*(Half Right) const { return Half(*this * double(Right)); }

private:
  Half(uint32_t Bits, std::nullptr_t) : Bits(Bits) {}
  uint32_t Bits;
};

template <typename T> constexpr bool IsWide = sizeof(T) == 8;
template <typename T>
using BitsOf = std::conditional_t<IsWide<T>, uint64_t, uint32_t>;

inline uint32_t flush(uint32_t Float, Operation::Details Numbers) {
  constexpr uint32_t Exponent = 0x7F800000;
  return Float & ~(Float & Exponent ? 0 : Numbers.Flushed);
}

/// A signed integer is extended from its own width.
template <typename T>
T read(const uint32_t *Row, unsigned Count, size_t I,
       Operation::Details Numbers) {
  BitsOf<T> Bits = Row[I];
  if constexpr (IsWide<T>)
    Bits |= uint64_t(Row[Count + I]) << 32;
  if constexpr (std::is_same_v<T, Half>) {
    return Half::fromBits(Bits);
  } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    unsigned Unused = sizeof(T) * 8 - Numbers.OperandBits;
    return T(Bits << Unused) >> Unused;
  } else {
    return llvm::bit_cast<T>(Bits);
  }
}

/// An integer is cut to \p Width bits.
template <typename T> BitsOf<T> toBits(T Value, unsigned Width) {
  if constexpr (std::is_same_v<T, Half>)
    return Value.bits();
  else if constexpr (std::is_floating_point_v<T>)
    // Processors differ in which NaN they give.
    return llvm::bit_cast<BitsOf<T>>(
        std::isnan(Value) ? std::numeric_limits<T>::quiet_NaN() : Value);
  else
    return Value & ~BitsOf<T>(0) >> (sizeof(T) * 8 - Width);
}

template <typename Result, typename... Operands, typename Function,
          size_t... Position>
void applyToRows(const Function &F, uint32_t *__restrict Out,
                 const uint32_t *const *In, unsigned Count,
                 Operation::Details Numbers, std::index_sequence<Position...>) {
  const uint32_t *Rows[] = {In[Position]...};
  for (size_t I = 0; I != Count; ++I) {
    BitsOf<Result> Bits =
        toBits(Result(F(Numbers,
                        read<Operands>(Rows[Position], Count, I, Numbers)...)),
               Numbers.ResultBits);
    if constexpr (std::is_same_v<Result, float>)
      Bits = flush(Bits, Numbers);
    Out[I] = Bits;
    if constexpr (IsWide<Result>)
      Out[Count + I] = Bits >> 32;
  }
}

/// A kernel, and the shape of the rows that it reads and writes.
struct TypedKernel {
  Operation::Kernel Run = nullptr;
  bool HasWideResult = false;
  llvm::SmallVector<bool, Operation::MaxOperands> HasWideOperand;
};

/// \p F, which captures nothing, takes the details and then the operands.
template <typename Result, typename... Operands, typename Function>
TypedKernel withDetails(Function F) {
  // A kernel cannot capture F, and C++17 cannot make one from its type.
  static const Function Known = F;
  return {[](uint32_t *Out, const uint32_t *const *In, unsigned Count,
             Operation::Details Numbers) {
            applyToRows<Result, Operands...>(
                Known, Out, In, Count, Numbers,
                std::index_sequence_for<Operands...>());
          },
          IsWide<Result>,
          {IsWide<Operands>...}};
}

/// \p F takes only the operands.
template <typename Result, typename... Operands, typename Function>
TypedKernel kernel(Function F) {
  return withDetails<Result, Operands...>(
      [F](Operation::Details, Operands... X) { return F(X...); });
}

} // namespace dxc::kernels

#endif
