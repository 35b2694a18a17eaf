#include "DxilAnalysis/Handles.h"

#include "dxc/DXIL/OpCall.h"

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
  const OpInfo *Op = getOpInfo(V);
  return Op && Op->has(OpProperty::CreatesHandle);
}

/// Gives a number that no record has if \p V is not a constant.
static uint64_t getKey(const Value *V) {
  constexpr uint64_t NoKey = uint64_t(1) << 32;
  const auto *Number = dyn_cast_or_null<ConstantInt>(V);
  return Number ? Number->getLimitedValue(NoKey) : NoKey;
}

const Resource *HandleTracer::findDeclared(const CallInst &Creation) const {
  OpCall Op(Creation);
  if (Op.code() == OpCode::CreateHandle)
    return ById.lookup({getKey(Op.resourceClass()), getKey(Op.rangeId())});

  if (Op.hasBinding()) {
    const auto *Binding = dyn_cast<Constant>(Op.binding());
    if (!Binding || !Binding->getType()->isStructTy())
      return nullptr;
    auto Field = [&](unsigned I) {
      return getKey(Binding->getAggregateElement(I));
    };
    enum { LowerBound, UpperBound, Space, Class };
    return ByBinding.lookup(
        {Field(Class), Field(Space), Field(LowerBound), Field(UpperBound)});
  }

  const auto *Load = dyn_cast_or_null<LoadInst>(Op.find(OperandRole::Variable));
  if (!Load)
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
    OpCall Annotation(*Handle);
    if (!Source.Properties)
      Source.Properties = ResourceProperties::decode(Annotation.properties());
    Handle = Annotation.resource();
  }
  if (!createsHandle(Handle))
    return Source;
  Source.Creation = cast<CallInst>(Handle);
  Source.Declared = findDeclared(*Source.Creation);
  if (!Source.Properties && Source.Declared)
    Source.Properties = Source.Declared->Properties;
  return Source;
}
