// The dx.op operations that compute on numbers.
#include "DxilAnalysis/Precision.h"
#include "Spirv/FromDxil/Translation.h"

using namespace llvm;

namespace dxc::vulkan {

static std::optional<GLSLstd450> libraryFunction(OpCode Code) {
  static constexpr std::pair<OpCode, GLSLstd450> Functions[] = {
      {OpCode::FAbs, GLSLstd450FAbs},
      {OpCode::Cos, GLSLstd450Cos},
      {OpCode::Sin, GLSLstd450Sin},
      {OpCode::Tan, GLSLstd450Tan},
      {OpCode::Acos, GLSLstd450Acos},
      {OpCode::Asin, GLSLstd450Asin},
      {OpCode::Atan, GLSLstd450Atan},
      {OpCode::Hcos, GLSLstd450Cosh},
      {OpCode::Hsin, GLSLstd450Sinh},
      {OpCode::Htan, GLSLstd450Tanh},
      {OpCode::Exp, GLSLstd450Exp2},
      {OpCode::Frc, GLSLstd450Fract},
      {OpCode::Log, GLSLstd450Log2},
      {OpCode::Sqrt, GLSLstd450Sqrt},
      {OpCode::Rsqrt, GLSLstd450InverseSqrt},
      {OpCode::Round_ne, GLSLstd450RoundEven},
      {OpCode::Round_ni, GLSLstd450Floor},
      {OpCode::Round_pi, GLSLstd450Ceil},
      {OpCode::Round_z, GLSLstd450Trunc},
      {OpCode::FMax, GLSLstd450NMax},
      {OpCode::FMin, GLSLstd450NMin},
      {OpCode::IMax, GLSLstd450SMax},
      {OpCode::IMin, GLSLstd450SMin},
      {OpCode::UMax, GLSLstd450UMax},
      {OpCode::UMin, GLSLstd450UMin},
      {OpCode::Fma, GLSLstd450Fma}};
  for (auto [From, To] : Functions)
    if (From == Code)
      return To;
  return std::nullopt;
}

/// On bits, which no driver assumes anything about.
static Id classify(Emitter &E, OpCode Code, Id Value) {
  unsigned Width = E.widthOf(E.typeOf(Value));
  uint64_t Smallest = Width == 16 ? 0x400 : 0x800000;
  Id Size = E.mask(E.toBits(Value), maxUIntN(Width - 1));
  Id Infinity = E.like(Size, maxUIntN(Width - 1) - (Smallest - 1));
  if (Code == OpCode::IsNaN)
    return E.below(Infinity, Size);
  if (Code == OpCode::IsInf)
    return E.equal(Size, Infinity);
  Id Finite = E.below(Size, Infinity);
  return Code == OpCode::IsFinite
             ? Finite
             : E.both(Finite, E.below(E.like(Size, Smallest - 1), Size));
}

/// Vulkan counts, finds and reverses bits only in words.
static Ids toWords(Emitter &E, Id Value) {
  return E.widthOf(E.typeOf(Value)) == 64 ? E.slice(Value, 32)
                                          : Ids{E.resize(Value, 32)};
}

static Id reverseBits(Emitter &E, Id Value) {
  Ids Reversed;
  for (Id Word : toWords(E, Value))
    Reversed.insert(Reversed.begin(), E.apply(Op::OpBitReverse, Word));
  return E.widthOf(E.typeOf(Value)) == 16 ? E.slice(Reversed[0], 16)[1]
                                          : E.join(Reversed);
}

/// DXIL counts the highest bit from the top. No bit gives -1.
static Id findBit(Emitter &E, OpCode Code, Id Value) {
  unsigned Width = E.widthOf(E.typeOf(Value));
  if (Code == OpCode::FirstbitSHi)
    Value = E.apply(Op::OpBitwiseXor,
                    {Value, E.apply(Op::OpShiftRightArithmetic,
                                    {Value, E.uint32(Width - 1)})});
  Id Result = E.uint32(-1);
  for (auto [I, Word] : enumerate(toWords(E, Value))) {
    Id Found = Code == OpCode::FirstbitLo
                   ? E.add(E.glsl(GLSLstd450FindILsb, Word), E.uint32(I * 32))
                   : E.apply(Op::OpISub, {E.uint32(Width - 1 - I * 32),
                                          E.glsl(GLSLstd450FindUMsb, Word)});
    Result = E.select(E.equal(Word, E.uint32(0)), Result,
                      E.glsl(GLSLstd450UMin, {Result, Found}));
  }
  return Result;
}

/// \p Field is the width and the offset, which may reach past the word.
static Id bitField(Emitter &E, Op Opcode, const Words &Values,
                   ArrayRef<Id> Field) {
  Id Offset = E.mask(Field[1], 31);
  Id Width =
      E.glsl(GLSLstd450UMin, {E.mask(Field[0], 31),
                              E.apply(Op::OpISub, {E.uint32(32), Offset})});
  return E.apply(Opcode, {Values, Offset, Width});
}

static Id byteOf(Emitter &E, Id Word, unsigned Index, bool Signed = false) {
  return E.apply(Signed ? Op::OpBitFieldSExtract : Op::OpBitFieldUExtract,
                 {Word, E.uint32(Index * 8), E.uint32(8)});
}

static Id maskedDifferences(Emitter &E, Id Reference, Id Source, Id Sum) {
  for (unsigned I = 0; I != 4; ++I) {
    Id Wanted = byteOf(E, Reference, I);
    Id Distance = E.glsl(GLSLstd450SAbs,
                         E.apply(Op::OpISub, {Wanted, byteOf(E, Source, I)}));
    Sum = E.add(Sum, E.select(E.equal(Wanted, E.uint32(0)), Wanted, Distance));
  }
  return Sum;
}

/// Direct3D rounds towards zero, and Vulkan either way.
static Id packHalf(Emitter &E, Id Value) {
  Id Float = E.typeOf(Value);
  Id Bits = E.exact(
      E.glsl(GLSLstd450PackHalf2x16, E.Word, E.vector({Value, E.zero(Float)})));
  Id Rounded = E.components(E.exact(
      E.glsl(GLSLstd450UnpackHalf2x16, E.vectorType(Float, 2), Bits)))[0];
  Id Grew = E.test(Op::OpFOrdGreaterThan, {E.glsl(GLSLstd450FAbs, Rounded),
                                           E.glsl(GLSLstd450FAbs, Value)});
  return E.apply(Op::OpISub, {Bits, E.toBits(Grew)});
}

static Id multiplyAdd(Emitter &E, Id A, Id B, Id Sum, bool Precise) {
  Id Product = E.exact(E.apply(Op::OpFMul, {A, B}), Precise);
  return Sum ? E.exact(E.apply(Op::OpFAdd, {Sum, Product}), Precise) : Product;
}

/// \p X is one vector after the other.
static Id dot(Emitter &E, ArrayRef<Id> X, Id Sum, bool Precise) {
  for (size_t I = 0, Count = X.size() / 2; I != Count; ++I)
    Sum = multiplyAdd(E, X[I], X[Count + I], Sum, Precise);
  return Sum;
}

/// One component of an op that works on each alike; 0 for another op.
static Id emitComponent(Emitter &E, const OpCall &C, Id Type, ArrayRef<Id> X) {
  OpCode Code = C.code();
  if (std::optional<GLSLstd450> Function = libraryFunction(Code))
    return E.exact(E.glsl(*Function, X),
                   Code == OpCode::Fma ||
                       (isPrecise(C.call()) && E.isFloat(Type)));
  switch (Code) {
  case OpCode::Saturate:
    return E.glsl(GLSLstd450NClamp, {X[0], E.zero(Type), E.real(Type, 1)});
  case OpCode::IsNaN:
  case OpCode::IsInf:
  case OpCode::IsFinite:
  case OpCode::IsNormal:
    return classify(E, Code, X[0]);
  case OpCode::Bfrev:
    return reverseBits(E, X[0]);
  case OpCode::Countbits: {
    Id Count = E.uint32(0);
    for (Id Word : toWords(E, X[0]))
      Count = E.add(Count, E.apply(Op::OpBitCount, Word));
    return Count;
  }
  case OpCode::FirstbitLo:
  case OpCode::FirstbitHi:
  case OpCode::FirstbitSHi:
    return findBit(E, Code, X[0]);
  case OpCode::FMad:
    return multiplyAdd(E, X[0], X[1], X[2], isPrecise(C.call()));
  case OpCode::IMad:
  case OpCode::UMad:
    return E.add(E.multiply(X[0], X[1]), X[2]);
  case OpCode::Msad:
    return maskedDifferences(E, X[0], X[1], X[2]);
  case OpCode::Ibfe:
    return bitField(E, Op::OpBitFieldSExtract, X[2], X);
  case OpCode::Ubfe:
    return bitField(E, Op::OpBitFieldUExtract, X[2], X);
  case OpCode::Bfi:
    return bitField(E, Op::OpBitFieldInsert, {X[3], X[2]}, X);
  case OpCode::Dot2:
  case OpCode::Dot3:
  case OpCode::Dot4:
    return dot(E, X, 0, isPrecise(C.call()));
  case OpCode::Dot2AddHalf:
    return dot(E,
               {E.resize(X[1], 32), E.resize(X[2], 32), E.resize(X[3], 32),
                E.resize(X[4], 32)},
               X[0], isPrecise(C.call()));
  case OpCode::Dot4AddI8Packed:
  case OpCode::Dot4AddU8Packed:
    E.capability(spv::Capability::DotProduct);
    E.capability(spv::Capability::DotProductInput4x8BitPacked);
    return E.add(
        X[0], E.apply(Code == OpCode::Dot4AddI8Packed ? Op::OpSDot : Op::OpUDot,
                      {X[1], X[2],
                       spv::PackedVectorFormat::PackedVectorFormat4x8Bit}));
  case OpCode::MakeDouble:
    return E.bitcast(Type, E.vector(X));
  case OpCode::BitcastI16toF16:
  case OpCode::BitcastF16toI16:
  case OpCode::BitcastI32toF32:
  case OpCode::BitcastF32toI32:
  case OpCode::BitcastI64toF64:
  case OpCode::BitcastF64toI64:
    return E.bitcast(Type, X[0]);
  case OpCode::LegacyF32ToF16:
    return packHalf(E, X[0]);
  case OpCode::LegacyF16ToF32:
    return E.components(
        E.glsl(GLSLstd450UnpackHalf2x16, E.vectorType(Type, 2), X[0]))[0];
  case OpCode::LegacyDoubleToFloat:
    return E.resize(X[0], 32);
  case OpCode::LegacyDoubleToSInt32:
  case OpCode::LegacyDoubleToUInt32:
    return E.floatToInteger(X[0], 32, Code == OpCode::LegacyDoubleToSInt32);
  default:
    return 0;
  }
}

/// An instruction whose result is a pair of words.
static Ids emitPair(Emitter &E, Op Opcode, Id A, Id B) {
  Id Pair = E.emit(Opcode, E.type(Op::OpTypeStruct, {E.Word, E.Word}), {A, B});
  return {E.emit(Op::OpCompositeExtract, E.Word, {Pair, 0}),
          E.emit(Op::OpCompositeExtract, E.Word, {Pair, 1})};
}

static Ids translatePack(Translation &T, const OpCall &C) {
  enum { Truncate, ClampUnsigned, ClampSigned };
  Emitter &E = T.E;
  unsigned Mode = T.enumerant(C, OperandRole::Operation);
  Id Packed = E.uint32(0);
  for (unsigned I = 0; I != 4; ++I) {
    Id Value = E.resize(T.scalar(C.input(I)), 32, true);
    int Least = Mode == ClampSigned ? -128 : 0;
    if (Mode != Truncate)
      Value = E.glsl(GLSLstd450SClamp,
                     {Value, E.uint32(Least), E.uint32(Least + 255)});
    Packed = E.apply(Op::OpBitFieldInsert,
                     {Packed, Value, E.uint32(I * 8), E.uint32(8)});
  }
  return {Packed};
}

/// The ops whose result has another shape than their operands.
static std::optional<Ids> translateReshaping(Translation &T, const OpCall &C) {
  Emitter &E = T.E;
  OpCode Code = C.code();
  auto Pair = [&](Op Opcode) {
    Id A = T.scalar(C.input(0));
    return emitPair(E, Opcode, A, T.scalar(C.input(1)));
  };
  switch (Code) {
  case OpCode::IMul:
  case OpCode::UMul: {
    Ids Halves =
        Pair(Code == OpCode::IMul ? Op::OpSMulExtended : Op::OpUMulExtended);
    return Ids{Halves[1], Halves[0]};
  }
  case OpCode::UAddc:
  case OpCode::USubb: {
    Ids Result =
        Pair(Code == OpCode::UAddc ? Op::OpIAddCarry : Op::OpISubBorrow);
    return Ids{Result[0], E.fromBits(E.boolType(), Result[1])};
  }
  case OpCode::UDiv: {
    Id A = T.scalar(C.input(0)), B = T.scalar(C.input(1));
    return Ids{E.divideOrOnes(Op::OpUDiv, A, B),
               E.divideOrOnes(Op::OpUMod, A, B)};
  }
  case OpCode::SplitDouble:
    return E.components(
        E.bitcast(E.vectorType(E.Word, 2), T.scalar(C.input(0))));
  case OpCode::Pack4x8:
    return translatePack(T, C);
  case OpCode::Unpack4x8: {
    bool Signed = T.enumerant(C, OperandRole::Operation);
    Ids Result = T.partTypes(C.call().getType());
    for (auto [I, Part] : enumerate(Result))
      Part =
          E.resize(byteOf(E, T.scalar(C.input()), I, Signed), E.widthOf(Part));
    return Result;
  }
  case OpCode::FDot: {
    Ids Both = T.parts(C.input(0));
    Both.append(T.parts(C.input(1)));
    return Ids{dot(E, Both, 0, isPrecise(C.call()))};
  }
  case OpCode::VectorReduceAnd:
  case OpCode::VectorReduceOr: {
    Op Opcode =
        Code == OpCode::VectorReduceAnd ? Op::OpBitwiseAnd : Op::OpBitwiseOr;
    Id Result = 0;
    for (Id Part : T.parts(C.input(0)))
      Result =
          Result ? E.apply(Opcode, {Result, E.toBits(Part)}) : E.toBits(Part);
    return Ids{E.fromBits(T.scalarType(C.call().getType()), Result)};
  }
  default:
    return std::nullopt;
  }
}

std::optional<Ids> translateMathOp(Translation &T, const OpCall &C) {
  if (std::optional<Ids> Result = translateReshaping(T, C))
    return Result;
  Type *ResultType = C.call().getType();
  if (!C.op().has(OpProperty::Arithmetic) || !ResultType->getScalarSizeInBits())
    return std::nullopt;
  SmallVector<Ids, 4> Operands;
  for (const Value *Input : C.all(OperandRole::Input))
    Operands.push_back(T.parts(Input));
  Id Type = T.scalarType(ResultType);
  Ids Result = mapParts(
      Operands, [&](ArrayRef<Id> X) { return emitComponent(T.E, C, Type, X); });
  return Result[0] ? std::optional(Result) : std::nullopt;
}

} // namespace dxc::vulkan
