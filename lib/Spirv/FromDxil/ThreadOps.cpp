// Where a thread is in its dispatch, barriers and derivatives.
#include "Spirv/FromDxil/Translation.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::BuiltIn;

namespace {

struct Fence {
  bool Waits = false;
  bool Resources = false;
  bool GroupShared = false;
  bool ReachesDevice = false;
};

} // namespace

static Fence decodeFence(Translation &T, const OpCall &C) {
  if (C.code() == OpCode::Barrier) {
    enum { Sync = 1, DeviceFence = 2, GroupFence = 4, GroupSharedFence = 8 };
    unsigned Mode = T.enumerant(C, OperandRole::Operation);
    return {bool(Mode & Sync), bool(Mode & (DeviceFence | GroupFence)),
            bool(Mode & GroupSharedFence), bool(Mode & DeviceFence)};
  }
  enum { ResourceMemory = 1, GroupSharedMemory = 2 };
  enum { Sync = 1, GroupScope = 2, DeviceScope = 4 };
  unsigned Semantics = T.enumerant(C, OperandRole::Semantics);
  unsigned Memory = C.hasMemoryTypes()
                        ? T.enumerant(C, OperandRole::MemoryTypes)
                        : unsigned(ResourceMemory);
  return {bool(Semantics & Sync), bool(Memory & ResourceMemory),
          bool(Memory & GroupSharedMemory), bool(Semantics & DeviceScope)};
}

static void emitFence(Emitter &E, Fence F) {
  using Semantics = spv::MemorySemanticsMask;
  Semantics Memory = Semantics::MaskNone;
  if (F.Resources)
    Memory = Semantics::UniformMemory | Semantics::ImageMemory;
  if (F.GroupShared)
    Memory = Memory | Semantics::WorkgroupMemory;
  E.barrier(F.Waits ? std::optional(spv::Scope::Workgroup) : std::nullopt,
            F.ReachesDevice ? spv::Scope::QueueFamily : spv::Scope::Workgroup,
            Memory);
}

std::optional<Ids> translateThreadOp(Translation &T, const OpCall &C) {
  Emitter &E = T.E;
  auto Component = [&](BuiltIn Which) {
    Id Vector = E.builtIn(Which, 3);
    return Ids{E.emit(Op::OpCompositeExtract, E.Word,
                      {Vector, T.enumerant(C, OperandRole::Component)})};
  };
  auto Derivative = [&](Op Opcode) {
    E.capability(spv::Capability::DerivativeControl);
    return mapParts(T.parts(C.input()), [&](ArrayRef<Id> X) {
      return E.resize(E.apply(Opcode, E.resize(X[0], 32)),
                      E.widthOf(E.typeOf(X[0])));
    });
  };
  switch (C.code()) {
  case OpCode::ThreadId:
    return Component(BuiltIn::GlobalInvocationId);
  case OpCode::GroupId:
    return Component(BuiltIn::WorkgroupId);
  case OpCode::ThreadIdInGroup:
    return Component(BuiltIn::LocalInvocationId);
  case OpCode::FlattenedThreadIdInGroup:
    return Ids{E.builtIn(BuiltIn::LocalInvocationIndex)};
  case OpCode::Barrier:
  case OpCode::BarrierByMemoryType:
  case OpCode::BarrierByMemoryHandle:
    emitFence(E, decodeFence(T, C));
    return Ids();
  case OpCode::DerivCoarseX:
    return Derivative(Op::OpDPdxCoarse);
  case OpCode::DerivCoarseY:
    return Derivative(Op::OpDPdyCoarse);
  case OpCode::DerivFineX:
    return Derivative(Op::OpDPdxFine);
  case OpCode::DerivFineY:
    return Derivative(Op::OpDPdyFine);
  case OpCode::IsHelperLane:
  case OpCode::IsDebuggingEnabled:
    return Ids{E.boolean(false)};
  case OpCode::ExperimentalNop:
  case OpCode::DebugBreak:
    return Ids();
  default:
    return std::nullopt;
  }
}

} // namespace dxc::vulkan
