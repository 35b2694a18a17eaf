#include "Spirv/Kernel/FromLLVM/Lowering.h"

using namespace llvm;

namespace dxc::bridge {

static Value *scopeOf(Rewriter &R, Instruction &I) {
  StringRef Name =
      I.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I)).value_or("");
  // The widest scope is right for any name that we do not know.
  return R.enumerant(StringSwitch<spv::Scope>(Name)
                         .Case("singlethread", spv::Scope::Invocation)
                         .Case("subgroup", spv::Scope::Subgroup)
                         .Case("workgroup", spv::Scope::Workgroup)
                         .Case("device", spv::Scope::Device)
                         .Default(spv::Scope::CrossDevice));
}

static Value *semanticsOf(Rewriter &R, AtomicOrdering Ordering) {
  using Mask = spv::MemorySemanticsMask;
  bool Acquires = isAcquireOrStronger(Ordering);
  bool Releases = isReleaseOrStronger(Ordering);
  Mask Order = Ordering == AtomicOrdering::SequentiallyConsistent
                   ? Mask::SequentiallyConsistent
               : Acquires && Releases ? Mask::AcquireRelease
               : Acquires             ? Mask::Acquire
               : Releases             ? Mask::Release
                                      : Mask::MaskNone;
  return R.semantics(R.enumerant(Order));
}

static StringRef builtinOf(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Xchg:
    return "AtomicExchange";
  case AtomicRMWInst::Add:
    return "AtomicIAdd";
  case AtomicRMWInst::Sub:
    return "AtomicISub";
  case AtomicRMWInst::And:
    return "AtomicAnd";
  case AtomicRMWInst::Or:
    return "AtomicOr";
  case AtomicRMWInst::Xor:
    return "AtomicXor";
  case AtomicRMWInst::Max:
    return "AtomicSMax";
  case AtomicRMWInst::Min:
    return "AtomicSMin";
  case AtomicRMWInst::UMax:
    return "AtomicUMax";
  case AtomicRMWInst::UMin:
    return "AtomicUMin";
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::FSub:
    return "AtomicFAddEXT";
  case AtomicRMWInst::FMax:
    return "AtomicFMaxEXT";
  case AtomicRMWInst::FMin:
    return "AtomicFMinEXT";
  default:
    return "";
  }
}

Value *lowerAtomic(Rewriter &R, Instruction &I) {
  Value *Scope = scopeOf(R, I);
  if (auto *Fence = dyn_cast<FenceInst>(&I))
    return R.builtin("MemoryBarrier", I.getType(),
                     {Scope, semanticsOf(R, Fence->getOrdering())});
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return R.builtin("AtomicLoad", I.getType(),
                     {Load->getPointerOperand(), Scope,
                      semanticsOf(R, Load->getOrdering())});
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return R.builtin("AtomicStore", I.getType(),
                     {Store->getPointerOperand(), Scope,
                      semanticsOf(R, Store->getOrdering()),
                      Store->getValueOperand()});
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Value *Expected = Swap->getCompareOperand();
    Value *Old = R.builtin("AtomicCompareExchange", Expected->getType(),
                           {Swap->getPointerOperand(), Scope,
                            semanticsOf(R, Swap->getMergedOrdering()),
                            semanticsOf(R, Swap->getFailureOrdering()),
                            Swap->getNewValOperand(), Expected});
    Value *Pair = R.CreateInsertValue(PoisonValue::get(I.getType()), Old, 0);
    return R.CreateInsertValue(Pair, R.CreateICmpEQ(Old, Expected), 1);
  }

  auto &Update = cast<AtomicRMWInst>(I);
  StringRef Name = builtinOf(Update.getOperation());
  if (Name.empty())
    return R.refuse("atomicrmw " +
                    AtomicRMWInst::getOperationName(Update.getOperation()));
  Value *Operand = Update.getValOperand();
  if (Update.getOperation() == AtomicRMWInst::FSub)
    Operand = R.CreateFNeg(Operand);
  return R.builtin(Name, I.getType(),
                   {Update.getPointerOperand(), Scope,
                    semanticsOf(R, Update.getOrdering()), Operand});
}

} // namespace dxc::bridge
