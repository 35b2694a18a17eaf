// A view of a call of an op, which reaches the operands by what they are for.
#ifndef DXC_DXIL_OPCALL_H
#define DXC_DXIL_OPCALL_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace dxc {

/// \code
///   if (auto Sample = OpCall::match(V); Sample && Sample->hasSampler())
///     U = Sample->coordinate(0);
/// \endcode
/// A view is two pointers. It is valid while the call is, and like a pointer it
/// can change the call even where it is const itself.
class OpCall {
public:
  /// Nothing unless \p V calls an op.
  static std::optional<OpCall> match(const llvm::Value *V) {
    if (const OpInfo *Op = getOpInfo(V))
      return OpCall(*V, *Op);
    return std::nullopt;
  }
  static std::optional<OpCall> match(const llvm::Value *V, OpCode Code) {
    if (isOp(V, Code))
      return OpCall(*V, getOpInfo(Code));
    return std::nullopt;
  }

  /// \p V must call an op.
  explicit OpCall(const llvm::Value &V) : OpCall(V, *getOpInfo(&V)) {}
  /// Saves the lookup; \p V must call \p Op.
  OpCall(const llvm::Value &V, const OpInfo &Op)
      : Call(const_cast<llvm::CallInst *>(llvm::cast<llvm::CallInst>(&V))),
        Op(&Op) {
    assert(getOpInfo(&V) == &Op && "not a call of this op");
  }

  llvm::CallInst &call() const { return *Call; }
  const OpInfo &op() const { return *Op; }
  OpCode code() const { return Op->Code; }

  // For each role, such as Coordinate: coordinate(I), which the op must have,
  // and hasCoordinate().
#define DXIL_ROLE(Name, Accessor)                                              \
  llvm::Value *Accessor(unsigned I = 0) const {                                \
    return use(OperandRole::Name, I);                                          \
  }                                                                            \
  bool has##Name() const { return has(OperandRole::Name); }
#include "dxc/DXIL/OperandRoles.def"

  /// The operands after the opcode.
  llvm::MutableArrayRef<llvm::Use> operands() const {
    return {Call->op_begin() + 1, Op->NumOperands - 1U};
  }

  /// Those of \p Role; none if the op lacks it.
  llvm::MutableArrayRef<llvm::Use> all(OperandRole Role) const {
    llvm::ArrayRef<OpOperand> Known = Op->operands();
    size_t Begin = 0;
    while (Begin != Known.size() && Known[Begin].Role != Role)
      ++Begin;
    size_t End = Begin;
    while (End != Known.size() && Known[End].Role == Role)
      ++End;
    return operands().slice(Begin, End - Begin);
  }

  bool has(OperandRole Role) const { return !all(Role).empty(); }

  /// For changing an operand, which the op must have.
  llvm::Use &use(OperandRole Role, unsigned I = 0) const {
    assert(I < all(Role).size() && "the op has no such operand");
    return all(Role)[I];
  }

  /// Null if the op has no such operand.
  llvm::Value *find(OperandRole Role, unsigned I = 0) const {
    llvm::MutableArrayRef<llvm::Use> Found = all(Role);
    return I < Found.size() ? Found[I].get() : nullptr;
  }

  /// Nothing unless the op has that operand and it is a constant integer.
  std::optional<uint64_t> constant(OperandRole Role, unsigned I = 0) const {
    if (auto *Number = llvm::dyn_cast_or_null<llvm::ConstantInt>(find(Role, I)))
      return Number->getLimitedValue();
    return std::nullopt;
  }

  /// What the table says of \p Operand, one of operands().
  const OpOperand &describe(const llvm::Use &Operand) const {
    assert(Operand.getUser() == Call && "an operand of another call");
    return Op->operands()[&Operand - operands().begin()];
  }

  /// Whether the op has a texel offset that is not a constant, and may not have
  /// one before shader model 6.7.
  bool hasVariableOffset() const {
    return Op->has(OpProperty::LiteralOffsets) &&
           !llvm::all_of(all(OperandRole::Offset),
                         llvm::IsaPred<llvm::Constant>);
  }

private:
  llvm::CallInst *Call;
  const OpInfo *Op;
};

} // namespace dxc

#endif
