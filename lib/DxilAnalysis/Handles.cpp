#include "DxilAnalysis/Handles.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/Analysis/ValueTracking.h"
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

const Resource *HandleTracer::findDeclared(const OpCall &Op) const {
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
  std::optional<OpCall> Op = OpCall::match(Handle);
  for (unsigned Step = 0;
       Step != MaxSteps && Op && Op->code() == OpCode::AnnotateHandle; ++Step) {
    if (!Source.Properties)
      Source.Properties = ResourceProperties::decode(Op->properties());
    Op = OpCall::match(Op->resource());
  }
  if (!Op || !Op->op().has(OpProperty::CreatesHandle))
    return Source;
  Source.Creation = &Op->call();
  Source.Declared = findDeclared(*Op);
  if (!Source.Properties && Source.Declared)
    Source.Properties = Source.Declared->Properties;
  return Source;
}

/// The value that \p V passes on unchanged, if it does.
static Value *getForwarded(const Value *V) {
  if (auto Annotation = OpCall::match(V, OpCode::AnnotateHandle))
    return Annotation->resource();
  if (auto Creation = OpCall::match(V, OpCode::CreateHandleForLib))
    return Creation->variable();
  if (isa<FreezeInst, BitCastOperator>(V))
    return cast<User>(V)->getOperand(0);
  return nullptr;
}

Value *dxc::stripForwarding(Value *Handle) {
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    Value *Source = getForwarded(Handle);
    if (!Source)
      break;
    Handle = Source;
  }
  return Handle;
}

bool dxc::isUnsetHandle(const Value *Handle) {
  const auto *C = dyn_cast<Constant>(Handle);
  return C && (isa<UndefValue>(C) || C->isNullValue());
}

std::optional<SmallVector<StoreInst *, 8>> dxc::findStores(Value &Variable) {
  SmallVector<StoreInst *, 8> Stores;
  SmallVector<Value *, 8> Pointers = {&Variable};
  while (!Pointers.empty())
    for (User *U : Pointers.pop_back_val()->users()) {
      if (isa<GEPOperator>(U))
        Pointers.push_back(U);
      else if (auto *Store = dyn_cast<StoreInst>(U))
        Stores.push_back(Store);
      else if (!isa<LoadInst>(U))
        return std::nullopt;
    }
  return Stores;
}

Value *HandleTracer::getHoldingVariable(const Value *Handle) const {
  const auto *Load = dyn_cast<LoadInst>(Handle);
  if (!Load)
    return nullptr;
  Value *Base = getUnderlyingObject(Load->getOperand(0));
  bool IsVariable = isa<AllocaInst, GlobalVariable>(Base);
  return IsVariable && !ByVariable.contains(Base) ? Base : nullptr;
}

// A search backwards from the use. It does not ask which store reaches a load:
// a variable may hold whatever is stored anywhere in it.
HandleChoices HandleTracer::traceChoices(const Value *Handle,
                                         bool FollowsChoices) const {
  struct Step {
    const Value *V;
    /// The properties in the last annotateHandle that was passed.
    const Value *Annotation;
  };
  HandleChoices Found;
  SmallPtrSet<const Value *, 8> Seen;
  SmallVector<Step, 8> Pending = {{Handle, nullptr}};
  while (!Pending.empty()) {
    Step Next = Pending.pop_back_val();
    const Value *V = Next.V;
    if (isUnsetHandle(V) || !Seen.insert(V).second)
      continue;
    if (isOp(V, OpCode::AnnotateHandle))
      Next.Annotation = OpCall(*V).properties();
    auto Follow = [&](const Value *Earlier) {
      Pending.push_back({Earlier, Next.Annotation});
    };
    auto AddSource = [&](HandleSource Source) {
      if (Next.Annotation)
        Source.Properties = ResourceProperties::decode(Next.Annotation);
      Found.Sources.push_back(Source);
    };

    Value *Variable = getHoldingVariable(V);
    if (const Value *Source = getForwarded(V)) {
      Follow(Source);
    } else if (const Resource *R = ByVariable.lookup(V)) {
      AddSource({nullptr, R, R->Properties});
    } else if (createsHandle(V)) {
      AddSource(trace(V));
    } else if (const auto *Address = dyn_cast<GEPOperator>(V)) {
      append_range(Found.Indices, Address->indices());
      Follow(Address->getPointerOperand());
    } else if (isa<LoadInst>(V) && !Variable) {
      Follow(getPointerOperand(V));
    } else if (FollowsChoices && isa<PHINode, SelectInst>(V)) {
      // A select's first operand is its condition.
      for_each(drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)),
               Follow);
    } else {
      auto Stores =
          FollowsChoices && Variable ? findStores(*Variable) : std::nullopt;
      if (!Stores) {
        Found.IsComplete = false;
        break;
      }
      if (const auto *Element = dyn_cast<GEPOperator>(getPointerOperand(V)))
        append_range(Found.Indices, Element->indices());
      for (StoreInst *Store : *Stores)
        Follow(Store->getValueOperand());
    }
  }
  return Found;
}
