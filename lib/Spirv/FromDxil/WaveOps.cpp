// Wave and quad operations.
#include "Spirv/FromDxil/Translation.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::BuiltIn;
using spv::GroupOperation;

static Id emitGroupOp(Emitter &E, Op Opcode, Id Type, const Words &Operands) {
  E.capability(*spirv::findOpcode(Opcode)->Capability);
  return E.emit(Opcode, Type, {E.uint32(spv::Scope::Subgroup), Operands});
}

static Id ballot(Emitter &E, Id Condition) {
  return emitGroupOp(E, Op::OpGroupNonUniformBallot, E.vectorType(E.Word, 4),
                     Condition);
}

static Id countBits(Emitter &E, GroupOperation Which, Id Ballot) {
  return emitGroupOp(E, Op::OpGroupNonUniformBallotBitCount, E.Word,
                     {Which, Ballot});
}

/// For the instructions that give some other lane's value.
static Id readLane(Emitter &E, Op Opcode, Id Value, const Words &Which = {}) {
  return emitGroupOp(E, Opcode, E.typeOf(Value), {Value, Which});
}

static Id combine(Emitter &E, Op Opcode, GroupOperation Which, Id Value) {
  // A boolean is combined as 0 or 1.
  Id Type = E.typeOf(Value);
  Id Operand = Type == E.boolType() ? E.toBits(Value) : Value;
  return E.fromBits(
      Type, emitGroupOp(E, Opcode, E.typeOf(Operand), {Which, Operand}));
}

/// The instruction that the operation and the signedness of \p C ask for.
static Op combiningOpcode(Translation &T, const OpCall &C) {
  bool IsFloat = C.call().getType()->isFPOrFPVectorTy();
  Op Sum = IsFloat ? Op::OpGroupNonUniformFAdd : Op::OpGroupNonUniformIAdd;
  Op Product = IsFloat ? Op::OpGroupNonUniformFMul : Op::OpGroupNonUniformIMul;
  constexpr Op And = Op::OpGroupNonUniformBitwiseAnd,
               Or = Op::OpGroupNonUniformBitwiseOr,
               Xor = Op::OpGroupNonUniformBitwiseXor;
  auto Choose = [&](ArrayRef<Op> Choices) {
    Op Chosen =
        Choices[T.enumerant(C, OperandRole::Operation, Choices.size() - 1)];
    if (IsFloat && is_contained({And, Or, Xor}, Chosen))
      T.fail("{0} cannot combine the bits of floats", C.op().Name);
    return Chosen;
  };
  if (C.code() == OpCode::WaveActiveBit)
    return Choose({And, Or, Xor});
  if (C.code() == OpCode::WaveMultiPrefixOp)
    return Choose({Sum, And, Or, Xor, Product});
  if (IsFloat)
    return Choose(
        {Sum, Product, Op::OpGroupNonUniformFMin, Op::OpGroupNonUniformFMax});
  if (T.enumerant(C, OperandRole::IsUnsigned))
    return Choose(
        {Sum, Product, Op::OpGroupNonUniformUMin, Op::OpGroupNonUniformUMax});
  return Choose(
      {Sum, Product, Op::OpGroupNonUniformSMin, Op::OpGroupNonUniformSMax});
}

/// Runs \p Compute once for each set of lanes that agree on \p Key, with only
/// those lanes active.
static Ids forEachPartition(Emitter &E, const Ids &Key,
                            function_ref<Ids()> Compute) {
  Ids Results;
  E.loop([&](Id) {
    Id Matches = E.boolean(true);
    for (Id Part : Key) {
      Id Bits = E.toBits(Part);
      Id First = readLane(E, Op::OpGroupNonUniformBroadcastFirst, Bits);
      Matches = E.both(Matches, E.equal(Bits, First));
    }
    E.ifElse(Matches, [&] {
      for (Id Value : Compute()) {
        Results.push_back(E.local(E.typeOf(Value)));
        E.store(Results.back(), Value);
      }
    });
    return E.test(Op::OpLogicalNot, Matches);
  });
  return mapParts(Results, [&](ArrayRef<Id> X) { return E.load(X[0]); });
}

/// The active lanes among those that the mask operands of \p C name.
static Id partitionMask(Translation &T, const OpCall &C) {
  Id Mask = T.E.vector(T.scalars(C, OperandRole::LaneMask, 4));
  return T.E.apply(Op::OpBitwiseAnd, {Mask, ballot(T.E, T.E.boolean(true))});
}

static Ids combineParts(Translation &T, const OpCall &C, GroupOperation Which) {
  Op Opcode = combiningOpcode(T, C);
  return mapParts(T.parts(C.input()), [&](ArrayRef<Id> X) {
    return combine(T.E, Opcode, Which, X[0]);
  });
}

static Ids readParts(Translation &T, const OpCall &C, Op Opcode,
                     const Words &Which = {}) {
  return mapParts(T.parts(C.input()), [&](ArrayRef<Id> X) {
    return readLane(T.E, Opcode, X[0], Which);
  });
}

static Ids translateQuadOp(Translation &T, const OpCall &C) {
  Emitter &E = T.E;
  T.UsesQuads = true;
  if (C.code() == OpCode::QuadOp)
    return readParts(T, C, Op::OpGroupNonUniformQuadSwap,
                     E.uint32(T.enumerant(C, OperandRole::Operation)));
  if (C.code() == OpCode::QuadReadLaneAt) {
    // OpGroupNonUniformQuadBroadcast wants one lane for all.
    Id Quad = E.mask(E.builtIn(BuiltIn::SubgroupLocalInvocationId), ~3U);
    return readParts(T, C, Op::OpGroupNonUniformShuffle,
                     E.add(Quad, E.mask(T.scalar(C.lane()), 3)));
  }
  Op Vote = T.enumerant(C, OperandRole::Operation) ? Op::OpLogicalAnd
                                                   : Op::OpLogicalOr;
  Id Result = T.scalar(C.input());
  for (unsigned Direction : {0, 1})
    Result = E.test(Vote, {Result, readLane(E, Op::OpGroupNonUniformQuadSwap,
                                            Result, E.uint32(Direction))});
  return {Result};
}

std::optional<Ids> translateWaveOp(Translation &T, const OpCall &C) {
  if (!C.op().has(OpTrait::Wave))
    return std::nullopt;
  Emitter &E = T.E;
  auto Vote = [&](Op Opcode) {
    return mapParts(T.parts(C.input()), [&](ArrayRef<Id> X) {
      return emitGroupOp(E, Opcode, E.boolType(), X[0]);
    });
  };
  switch (C.code()) {
  case OpCode::WaveIsFirstLane:
    return Ids{emitGroupOp(E, Op::OpGroupNonUniformElect, E.boolType(), {})};
  case OpCode::WaveGetLaneIndex:
    return Ids{E.builtIn(BuiltIn::SubgroupLocalInvocationId)};
  case OpCode::WaveGetLaneCount:
    return Ids{E.builtIn(BuiltIn::SubgroupSize)};
  case OpCode::GetGroupWaveIndex:
    return Ids{E.builtIn(BuiltIn::SubgroupId)};
  case OpCode::GetGroupWaveCount:
    return Ids{E.builtIn(BuiltIn::NumSubgroups)};
  case OpCode::WaveAnyTrue:
    return Vote(Op::OpGroupNonUniformAny);
  case OpCode::WaveAllTrue:
    return Vote(Op::OpGroupNonUniformAll);
  case OpCode::WaveActiveAllEqual:
    return Vote(Op::OpGroupNonUniformAllEqual);
  case OpCode::WaveActiveBallot:
    return E.components(ballot(E, T.scalar(C.input())));
  case OpCode::WaveReadLaneAt:
    return readParts(T, C, Op::OpGroupNonUniformShuffle, T.scalar(C.lane()));
  case OpCode::WaveReadLaneFirst:
    return readParts(T, C, Op::OpGroupNonUniformBroadcastFirst);
  case OpCode::WaveActiveOp:
  case OpCode::WaveActiveBit:
    return combineParts(T, C, GroupOperation::Reduce);
  case OpCode::WavePrefixOp:
    return combineParts(T, C, GroupOperation::ExclusiveScan);
  case OpCode::WaveAllBitCount:
    return Ids{
        countBits(E, GroupOperation::Reduce, ballot(E, T.scalar(C.input())))};
  case OpCode::WavePrefixBitCount:
    return Ids{countBits(E, GroupOperation::ExclusiveScan,
                         ballot(E, T.scalar(C.input())))};
  case OpCode::WaveMatch:
    return forEachPartition(E, T.parts(C.input()), [&] {
      return E.components(ballot(E, E.boolean(true)));
    });
  case OpCode::WaveMultiPrefixOp:
    return forEachPartition(E, E.components(partitionMask(T, C)), [&] {
      return combineParts(T, C, GroupOperation::ExclusiveScan);
    });
  case OpCode::WaveMultiPrefixBitCount:
    return Ids{
        countBits(E, GroupOperation::ExclusiveScan,
                  E.apply(Op::OpBitwiseAnd, {partitionMask(T, C),
                                             ballot(E, T.scalar(C.input()))}))};
  case OpCode::QuadOp:
  case OpCode::QuadReadLaneAt:
  case OpCode::QuadVote:
    return translateQuadOp(T, C);
  default:
    return std::nullopt;
  }
}

} // namespace dxc::vulkan
