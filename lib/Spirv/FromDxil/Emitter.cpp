#include "Spirv/FromDxil/Emitter.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace llvm;

namespace dxc::vulkan {

Id Emitter::zero(Id Type) {
  if (isType(Type, Op::OpTypeBool))
    return boolean(false);
  if (isType(Type, Op::OpTypeCooperativeMatrixKHR))
    return composite(Type, zero(module().definition(Type).operand(0)));
  return isFloat(Type) || isType(Type, Op::OpTypeInt) ? number(Type, 0)
                                                      : null(Type);
}

Id Emitter::real(Id Type, double Value) {
  APFloat Number(Value);
  bool Inexact = false;
  if (widthOf(Type) != 64)
    Number.convert(widthOf(Type) == 16 ? APFloat::IEEEhalf()
                                       : APFloat::IEEEsingle(),
                   APFloat::rmNearestTiesToEven, &Inexact);
  return number(Type, Number.bitcastToAPInt().getZExtValue());
}

Id Emitter::apply(Op Opcode, const Words &Operands) {
  return emit(Opcode, typeOf(Operands[0]), Operands);
}

Id Emitter::glsl(GLSLstd450 Function, Id Type, const Words &Operands) {
  return emit(Op::OpExtInst, Type,
              {importSet("GLSL.std.450"), Function, Operands});
}

Id Emitter::glsl(GLSLstd450 Function, const Words &Operands) {
  return glsl(Function, typeOf(Operands[0]), Operands);
}

Id Emitter::exact(Id Result, bool Precise) {
  if (Precise)
    decorate(Result, spv::Decoration::NoContraction);
  return Result;
}

Id Emitter::add(Id A, Id B) {
  std::optional<uint64_t> X = known(A), Y = known(B);
  if (X && Y)
    return like(A, *X + *Y);
  return X == 0U ? B : Y == 0U ? A : apply(Op::OpIAdd, {A, B});
}

Id Emitter::multiply(Id A, Id B) {
  std::optional<uint64_t> X = known(A), Y = known(B);
  if (X && Y)
    return like(A, *X * *Y);
  if (X == 0U || Y == 1U)
    return A;
  return Y == 0U || X == 1U ? B : apply(Op::OpIMul, {A, B});
}

Id Emitter::divide(Id A, uint32_t Divisor) {
  if (std::optional<uint64_t> X = known(A))
    return like(A, *X / Divisor);
  if (Divisor == 1)
    return A;
  return isPowerOf2_32(Divisor)
             ? apply(Op::OpShiftRightLogical, {A, uint32(Log2_32(Divisor))})
             : apply(Op::OpUDiv, {A, like(A, Divisor)});
}

Id Emitter::mask(Id A, uint64_t Bits) {
  if (std::optional<uint64_t> X = known(A))
    return like(A, *X & Bits);
  return Bits ? apply(Op::OpBitwiseAnd, {A, like(A, Bits)}) : like(A, 0);
}

Id Emitter::below(Id A, Id B) {
  std::optional<uint64_t> X = known(A), Y = known(B);
  return X && Y ? boolean(*X < *Y) : test(Op::OpULessThan, {A, B});
}

Id Emitter::equal(Id A, Id B) {
  std::optional<uint64_t> X = known(A), Y = known(B);
  return X && Y ? boolean(*X == *Y) : test(Op::OpIEqual, {A, B});
}

Id Emitter::both(Id A, Id B) {
  if (A == boolean(true) || B == boolean(false))
    return B;
  return B == boolean(true) || A == boolean(false)
             ? A
             : test(Op::OpLogicalAnd, {A, B});
}

Id Emitter::select(Id Condition, Id IfTrue, Id IfFalse) {
  if (Condition == boolean(true) || IfTrue == IfFalse)
    return IfTrue;
  if (Condition == boolean(false))
    return IfFalse;
  Id Type = typeOf(IfTrue);
  if (!isType(Type, Op::OpTypeCooperativeMatrixKHR))
    return emit(Op::OpSelect, Type, {Condition, IfTrue, IfFalse});
  Id Chosen = local(Type);
  ifElse(
      Condition, [&] { store(Chosen, IfTrue); },
      [&] { store(Chosen, IfFalse); });
  return load(Chosen);
}

Id Emitter::divideOrOnes(Op Opcode, Id A, Id B) {
  Id IsZero = equal(B, like(B, 0));
  Id Result = apply(Opcode, {A, select(IsZero, like(B, 1), B)});
  return select(IsZero, like(A, UINT64_MAX), Result);
}

Id Emitter::bitcast(Id Type, Id Value) {
  if (typeOf(Value) == Type)
    return Value;
  std::optional<uint64_t> Bits = known(Value);
  return Bits && !isType(Type, Op::OpTypeVector)
             ? number(Type, *Bits)
             : emit(Op::OpBitcast, Type, Value);
}

Id Emitter::toBits(Id Value) {
  Id Type = typeOf(Value);
  return isType(Type, Op::OpTypeBool) ? select(Value, uint32(1), uint32(0))
                                      : bitcast(intType(widthOf(Type)), Value);
}

Id Emitter::fromBits(Id Type, Id Bits) {
  return isType(Type, Op::OpTypeBool)
             ? test(Op::OpINotEqual, {Bits, like(Bits, 0)})
             : bitcast(Type, Bits);
}

Id Emitter::resize(Id Value, unsigned Width, bool Signed) {
  unsigned Old = widthOf(typeOf(Value));
  if (Old == Width)
    return Value;
  if (isFloat(typeOf(Value)))
    return emit(Op::OpFConvert, floatType(Width), Value);
  if (std::optional<uint64_t> Bits = known(Value))
    return number(intType(Width), Signed ? SignExtend64(*Bits, Old) : *Bits);
  return emit(Signed ? Op::OpSConvert : Op::OpUConvert, intType(Width), Value);
}

Id Emitter::floatToInteger(Id Value, unsigned Width, bool Signed) {
  // The limits of most integer types are not halves.
  Value = resize(Value, std::max(32U, widthOf(typeOf(Value))));
  Id Float = typeOf(Value), Integer = intType(Width);
  double Limit = std::ldexp(1.0, int(Width) - Signed);
  Id Raised = glsl(GLSLstd450NMax, {Value, real(Float, Signed ? -Limit : 0)});
  Id Result = select(
      test(Op::OpFOrdGreaterThanEqual, {Value, real(Float, Limit)}),
      number(Integer, maxUIntN(Width - Signed)),
      emit(Signed ? Op::OpConvertFToS : Op::OpConvertFToU, Integer, Raised));
  return Signed ? select(test(Op::OpIsNan, Value), zero(Integer), Result)
                : Result;
}

Id Emitter::join(ArrayRef<Id> Pieces) {
  unsigned Width = widthOf(typeOf(Pieces[0])) * Pieces.size();
  if (Pieces.size() <= 4)
    return bitcast(intType(Width), vector(Pieces));
  return join({join(Pieces.take_front(4)), join(Pieces.drop_front(4))});
}

Ids Emitter::slice(Id Value, unsigned Width) {
  unsigned Count = widthOf(typeOf(Value)) / Width;
  Ids Pieces;
  if (std::optional<uint64_t> Bits = known(Value)) {
    for (unsigned I = 0; I != Count; ++I)
      Pieces.push_back(number(intType(Width), *Bits >> (I * Width)));
  } else if (Count == 1) {
    Pieces.push_back(Value);
  } else if (Count <= 4) {
    Pieces = components(bitcast(vectorType(intType(Width), Count), Value));
  } else {
    for (Id Half : slice(Value, 32))
      Pieces.append(slice(Half, Width));
  }
  return Pieces;
}

Id Emitter::vector(ArrayRef<Id> Components) {
  if (Components.size() == 1)
    return Components[0];
  Id Type = vectorType(typeOf(Components[0]), Components.size());
  return all_of(Components, [&](Id C) { return known(C).has_value(); })
             ? composite(Type, Components)
             : emit(Op::OpCompositeConstruct, Type, Components);
}

Ids Emitter::components(Id Vector) {
  spirv::Instruction Type = module().definition(typeOf(Vector));
  if (!Type.is(Op::OpTypeVector))
    return {Vector};
  Ids Result;
  for (unsigned I = 0; I != Type.operand(1); ++I)
    Result.push_back(
        emit(Op::OpCompositeExtract, Type.operand(0), {Vector, I}));
  return Result;
}

Id Emitter::load(Id Pointer) {
  return emit(Op::OpLoad, module().definition(typeOf(Pointer)).operand(1),
              Pointer);
}

Id Emitter::builtIn(spv::BuiltIn Which, unsigned Count) {
  Id &Variable = BuiltIns[unsigned(Which)];
  if (!Variable) {
    Variable = variable(spv::StorageClass::Input,
                        Count == 1 ? Word : vectorType(Word, Count));
    decorate(Variable, spv::Decoration::BuiltIn, Which);
  }
  return load(Variable);
}

void Emitter::barrier(std::optional<spv::Scope> Waiting, spv::Scope Scope,
                      spv::MemorySemanticsMask Memory) {
  using Semantics = spv::MemorySemanticsMask;
  if (Memory != Semantics::MaskNone)
    Memory = Memory | Semantics::AcquireRelease | Semantics::MakeAvailable |
             Semantics::MakeVisible;
  if (Waiting)
    emitVoid(Op::OpControlBarrier,
             {uint32(*Waiting), uint32(Scope), uint32(Memory)});
  else if (Memory != Semantics::MaskNone)
    emitVoid(Op::OpMemoryBarrier, {uint32(Scope), uint32(Memory)});
}

bool Emitter::hasEnded() {
  const spirv::InstructionList &Body = function().Blocks.back().Body;
  return !Body.empty() &&
         (Body.back().is(Op::OpBranch) || Body.back().is(Op::OpReturn));
}

void Emitter::jump(Id Target) {
  if (!hasEnded())
    emitVoid(Op::OpBranch, Target);
}

void Emitter::ifElse(Id Condition, Action Then, Action Else) {
  Id ThenLabel = newId(), Merge = newId(), ElseLabel = Else ? newId() : Merge;
  emitVoid(Op::OpSelectionMerge, {Merge, spv::SelectionControlMask::MaskNone});
  emitVoid(Op::OpBranchConditional, {Condition, ThenLabel, ElseLabel});
  beginBlock(ThenLabel);
  Then();
  jump(Merge);
  if (Else) {
    beginBlock(ElseLabel);
    Else();
    jump(Merge);
  }
  beginBlock(Merge);
}

void Emitter::choose(Id Condition, Action Then, Action Else) {
  if (Condition == boolean(true))
    Then();
  else if (Condition == boolean(false))
    Else();
  else
    ifElse(Condition, Then, Else);
}

Id Emitter::orZero(Id Condition, function_ref<Id()> Compute) {
  Id Skipping = currentBlock(), Computing = 0, Value = 0;
  ifElse(Condition, [&] {
    Value = Compute();
    Computing = currentBlock();
  });
  return apply(Op::OpPhi, {Value, Computing, zero(typeOf(Value)), Skipping});
}

static void emitLoop(Emitter &E, spv::LoopControlMask Control,
                     function_ref<Id(Id)> Body) {
  Id Header = E.newId(), First = E.newId(), Continue = E.newId(),
     Exit = E.newId();
  E.jump(Header);
  E.beginBlock(Header);
  E.emitVoid(Op::OpLoopMerge, {Exit, Continue, Control});
  E.jump(First);
  E.beginBlock(First);
  Id Again = Body(Exit);
  E.jump(Continue);
  E.beginBlock(Continue);
  if (Again)
    E.emitVoid(Op::OpBranchConditional, {Again, Header, Exit});
  else
    E.jump(Header);
  E.beginBlock(Exit);
}

void Emitter::loop(function_ref<Id(Id)> Body) {
  emitLoop(*this, spv::LoopControlMask::MaskNone, Body);
}

void Emitter::countUp(Id From, Id End, Id Step, function_ref<void(Id)> Body) {
  Id Counter = local(Word);
  store(Counter, From);
  // These loops are many and seldom run, so unrolling only slows the driver.
  emitLoop(*this, spv::LoopControlMask::DontUnroll, [&](Id Exit) -> Id {
    Id Index = load(Counter);
    ifElse(test(Op::OpUGreaterThanEqual, {Index, End}), [&] { jump(Exit); });
    Body(Index);
    store(Counter, add(Index, Step));
    return 0;
  });
}

Id Emitter::procedure(Action Body) {
  Id Result = beginFunction(functionType(voidType()));
  beginBlock();
  Body();
  if (!hasEnded())
    emitVoid(Op::OpReturn);
  endFunction();
  return Result;
}

} // namespace dxc::vulkan
