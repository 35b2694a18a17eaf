#include "DxilAnalysis/Handles.h"

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace dxc;

/// Unreachable code may define a value by itself, so walks are bounded.
constexpr unsigned MaxSteps = 1024;

HandleTracer::HandleTracer(ArrayRef<Resource> Resources) {
  for (const Resource &R : Resources) {
    auto Class = uint64_t(R.Class);
    ById.try_emplace({Class, R.Id}, &R);
    ByBinding.try_emplace({Class, R.Space, R.LowerBound, R.getUpperBound()},
                          &R);
    if (GlobalVariable *Variable = R.getVariable())
      ByVariable.try_emplace(Variable, &R);
  }
}

bool dxc::createsHandle(const Value *V) {
  std::optional<OpCode> Op = getOpCode(V);
  return Op == OpCode::CreateHandle || Op == OpCode::CreateHandleFromBinding ||
         Op == OpCode::CreateHandleFromHeap || Op == OpCode::CreateHandleForLib;
}

/// Gives a number that no record has if \p V is not a constant.
static uint64_t getKey(const Value *V) {
  constexpr uint64_t NoKey = uint64_t(1) << 32;
  const auto *Number = dyn_cast_or_null<ConstantInt>(V);
  return Number ? Number->getLimitedValue(NoKey) : NoKey;
}

const Resource *HandleTracer::findDeclared(const CallInst &Creation) const {
  const Value *First = Creation.getArgOperand(1);
  if (isOp(&Creation, OpCode::CreateHandle))
    return ById.lookup({getKey(First), getKey(Creation.getArgOperand(2))});

  if (isOp(&Creation, OpCode::CreateHandleFromBinding)) {
    const auto *Binding = dyn_cast<Constant>(First);
    if (!Binding || !Binding->getType()->isStructTy())
      return nullptr;
    auto Field = [&](unsigned I) {
      return getKey(Binding->getAggregateElement(I));
    };
    return ByBinding.lookup({Field(3), Field(2), Field(0), Field(1)});
  }

  const auto *Load = dyn_cast<LoadInst>(First);
  if (!Load || !isOp(&Creation, OpCode::CreateHandleForLib))
    return nullptr;
  const Value *Pointer = Load->getPointerOperand();
  for (unsigned Step = 0;
       Step != MaxSteps && isa<GEPOperator, BitCastOperator>(Pointer); ++Step)
    Pointer = cast<User>(Pointer)->getOperand(0);
  return ByVariable.lookup(Pointer);
}

HandleSource HandleTracer::trace(const Value *Handle) const {
  HandleSource Source;
  for (unsigned Step = 0;
       Step != MaxSteps && isOp(Handle, OpCode::AnnotateHandle); ++Step) {
    const auto *Annotation = cast<CallInst>(Handle);
    if (!Source.Properties)
      Source.Properties =
          ResourceProperties::decode(Annotation->getArgOperand(2));
    Handle = Annotation->getArgOperand(1);
  }
  if (!createsHandle(Handle))
    return Source;
  Source.Creation = cast<CallInst>(Handle);
  Source.Declared = findDeclared(*Source.Creation);
  if (!Source.Properties && Source.Declared)
    Source.Properties = Source.Declared->Properties;
  return Source;
}
