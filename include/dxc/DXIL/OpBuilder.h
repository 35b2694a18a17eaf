// Making a call of an op by what its operands are for.
#ifndef DXC_DXIL_OPBUILDER_H
#define DXC_DXIL_OPBUILDER_H

#include "dxc/DXIL/Ops.h"

#include <variant>

namespace dxc {

/// The operation of OpCode::AtomicBinOp.
enum class AtomicOperation : uint8_t {
  Add,
  And,
  Or,
  Xor,
  Min,
  Max,
  UnsignedMin,
  UnsignedMax,
  Exchange,
};

/// \code
///   Expected<CallInst *> Store = OpBuilder(Builder, OpCode::BufferStore)
///                                    .resource(Handle)
///                                    .coordinate(Offset)
///                                    .stored(X, Y)
///                                    .mask(0b11)
///                                    .create();
/// \endcode
/// Ops.def has the roles of each op, and all of them must be given. Where a
/// role has more operands than it is given, the rest are undef.
class OpBuilder {
public:
  /// A value, or a number that becomes a constant of the operand's type.
  class Operand {
  public:
    Operand(llvm::Value *V) : Given(V) {}
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> ||
                                                      std::is_enum_v<T>>>
    Operand(T Number)
        : Given(
              std::conditional_t<std::is_floating_point_v<T>, double, int64_t>(
                  Number)) {}

  private:
    friend OpBuilder;
    std::variant<llvm::Value *, int64_t, double> Given;
  };

  /// The call will go where \p Builder then inserts, which is in a function.
  OpBuilder(llvm::IRBuilderBase &Builder, OpCode Code)
      : Builder(Builder), Op(getOpInfo(Code)) {}

  // For each role, such as Coordinate: coordinate(X, Y...).
#define DXIL_ROLE(Name, Accessor)                                              \
  template <typename... Ts> decltype(auto) Accessor(Ts... Operands) {          \
    return set(OperandRole::Name, {Operand(Operands)...});                     \
  }
#include "dxc/DXIL/OperandRoles.def"

  OpBuilder &set(OperandRole Role, llvm::ArrayRef<Operand> Operands);

  /// The types for $0, $1... They are needed only if there is a choice that no
  /// value among the operands makes, as with the result of a load.
  OpBuilder &overload(llvm::ArrayRef<llvm::Type *> Types);

  /// An error, and no change to the module, if the operands do not fit the op.
  /// Whether the op suits the stage and the model is for the validator to say.
  llvm::Expected<llvm::CallInst *> create(const llvm::Twine &Name = "");

private:
  llvm::Error checkRoles() const;
  const Operand *find(const OpOperand &Wanted) const;
  llvm::Expected<llvm::Value *> makeValue(const OpOperand &Wanted,
                                          llvm::Type *T) const;

  struct GivenRole {
    OperandRole Role;
    llvm::SmallVector<Operand, 4> Operands;
  };

  llvm::IRBuilderBase &Builder;
  const OpInfo &Op;
  llvm::SmallVector<GivenRole, 6> Roles;
  llvm::SmallVector<llvm::Type *, 4> Overloads;
};

} // namespace dxc

#endif
