// Expressions and small constructs in SPIR-V. Integers are always unsigned.
#ifndef DXC_LIB_SPIRV_FROMDXIL_EMITTER_H
#define DXC_LIB_SPIRV_FROMDXIL_EMITTER_H

#include "Spirv/Core/Builder.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace dxc::vulkan {

using spirv::Id;
using spirv::Words;
using spv::Op;
using Ids = llvm::SmallVector<Id, 4>;

class Emitter : public spirv::Builder {
public:
  explicit Emitter(spirv::Module &M) : Builder(M), Word(intType(32)) {}

  /// The 32-bit integer type.
  const Id Word;

  Id typeOf(Id Value) const { return module().typeOf(Value); }
  bool isType(Id Type, Op Kind) const {
    return module().definition(Type).is(Kind);
  }
  bool isFloat(Id Type) const { return isType(Type, Op::OpTypeFloat); }
  /// In bits, of an integer or float type.
  unsigned widthOf(Id Type) const {
    return module().definition(Type).operand(0);
  }
  std::optional<uint64_t> known(Id Value) const {
    return module().constantValue(Value);
  }
  Id zero(Id Type);
  Id real(Id Type, double Value);
  /// The constant with these bits and the type of \p Other.
  Id like(Id Other, uint64_t Bits) { return number(typeOf(Other), Bits); }

  // These have the type of their first operand.
  Id apply(Op Opcode, const Words &Operands);
  Id glsl(GLSLstd450 Function, const Words &Operands);
  Id glsl(GLSLstd450 Function, Id Type, const Words &Operands);
  /// Forbids fusing and reordering the instruction \p Result if \p Precise.
  Id exact(Id Result, bool Precise = true);

  // These fold constants, which most addresses are made of.
  Id add(Id A, Id B);
  Id multiply(Id A, Id B);
  Id divide(Id A, uint32_t Divisor);
  Id mask(Id A, uint64_t Bits);
  Id below(Id A, Id B);
  Id equal(Id A, Id B);
  Id both(Id A, Id B);
  Id select(Id Condition, Id IfTrue, Id IfFalse);

  /// OpUDiv or OpUMod, with Direct3D's result for a divisor of zero.
  Id divideOrOnes(Op Opcode, Id A, Id B);
  Id test(Op Opcode, const Words &Operands) {
    return emit(Opcode, boolType(), Operands);
  }
  Id bitcast(Id Type, Id Value);
  /// The integer with the same bits; a 32-bit one for a boolean.
  Id toBits(Id Value);
  Id fromBits(Id Type, Id Bits);
  /// Widens or narrows an integer or a float.
  Id resize(Id Value, unsigned Width, bool Signed = false);
  /// Truncates, saturates, and turns NaN into 0.
  Id floatToInteger(Id Value, unsigned Width, bool Signed);
  /// An integer made of \p Pieces, the lowest first, and the reverse.
  Id join(llvm::ArrayRef<Id> Pieces);
  Ids slice(Id Value, unsigned Width);

  /// A vector, or the one scalar, and the reverse.
  Id vector(llvm::ArrayRef<Id> Components);
  Ids components(Id Vector);

  Id local(Id Type) { return variable(spv::StorageClass::Function, Type); }
  Id load(Id Pointer);
  void store(Id Pointer, Id Value) { emitVoid(Op::OpStore, {Pointer, Value}); }
  /// Loads a built-in integer, or vector of \p Count.
  Id builtIn(spv::BuiltIn Which, unsigned Count = 1);

  /// Makes what was written to \p Memory visible within \p Scope, and waits
  /// for the invocations of \p Waiting if there is one.
  void barrier(std::optional<spv::Scope> Waiting, spv::Scope Scope,
               spv::MemorySemanticsMask Memory);

  using Action = llvm::function_ref<void()>;
  /// Jumps to \p Target unless the block has ended.
  void jump(Id Target);
  void ifElse(Id Condition, Action Then, Action Else = nullptr);
  /// The same, but for a constant condition emits only one action.
  void choose(Id Condition, Action Then, Action Else);
  /// What \p Compute gives if \p Condition holds, and otherwise zero.
  Id orZero(Id Condition, llvm::function_ref<Id()> Compute);
  /// \p Body gets the label after the loop. It returns whether to repeat, or 0
  /// to repeat until it branches to that label.
  void loop(llvm::function_ref<Id(Id Exit)> Body);
  void countUp(Id From, Id End, Id Step, llvm::function_ref<void(Id)> Body);
  /// A function without parameters or a result.
  Id procedure(Action Body);

private:
  bool hasEnded();

  llvm::SmallDenseMap<unsigned, Id, 8> BuiltIns;
};

} // namespace dxc::vulkan

#endif
