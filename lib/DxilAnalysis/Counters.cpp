#include "DxilAnalysis/Counters.h"

#include "DXIL/Guards.h"
#include "DXIL/Layout.h"
#include "DXIL/MetadataRecord.h"

#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

#include <map>

using namespace llvm;
using namespace dxc;

static constexpr std::pair<OpCounter, StringLiteral> CounterNames[] = {
    {OpCounter::Atomics, "atomic"},
    {OpCounter::Barriers, "barrier"},
    {OpCounter::Floats, "floats"},
    {OpCounter::Cuts, "gs_cut"},
    {OpCounter::Emits, "gs_emit"},
    {OpCounter::Ints, "ints"},
    {OpCounter::SignatureLoads, "sig_ld"},
    {OpCounter::SignatureStores, "sig_st"},
    {OpCounter::BiasedSamples, "tex_bias"},
    {OpCounter::ComparingSamples, "tex_cmp"},
    {OpCounter::GradientSamples, "tex_grad"},
    {OpCounter::Loads, "tex_load"},
    {OpCounter::Samples, "tex_norm"},
    {OpCounter::Stores, "tex_store"},
    {OpCounter::Uints, "uints"},
};

static StringRef classifyOpcode(unsigned Opcode) {
  using I = Instruction;
  auto Among = [&](std::initializer_list<unsigned> Opcodes) {
    return is_contained(Opcodes, Opcode);
  };
  if (Among({I::FAdd, I::FSub, I::FMul, I::FDiv, I::FRem, I::FPToUI, I::FPToSI,
             I::UIToFP, I::SIToFP, I::FPTrunc, I::FPExt, I::FCmp}))
    return "floats";
  if (Among({I::Add, I::Sub, I::Mul, I::SDiv, I::SRem, I::AShr, I::Trunc,
             I::SExt, I::ICmp}))
    return "ints";
  if (Among(
          {I::UDiv, I::URem, I::Shl, I::LShr, I::And, I::Or, I::Xor, I::ZExt}))
    return "uints";
  if (Among({I::AtomicCmpXchg, I::AtomicRMW}))
    return "atomic";
  return Opcode == I::Fence ? "fence" : "";
}

namespace {
struct ArrayInfo {
  StringRef BytesCounter;
  StringRef AccessCounter;
  Type *Array = nullptr;
};
} // namespace

/// Has no Array unless \p V is a variable of an array type that is counted.
static ArrayInfo classifyArray(const Value *V) {
  ArrayInfo Info;
  if (const auto *Local = dyn_cast<AllocaInst>(V)) {
    Info = {"array_local_bytes", "array_local_ldst", Local->getAllocatedType()};
  } else if (const auto *Global = dyn_cast<GlobalVariable>(V)) {
    if (Global->getAddressSpace() == GroupSharedAddressSpace)
      Info = {"array_tgsm_bytes", "array_tgsm_ldst", Global->getValueType()};
    else if (!Global->isConstant() && Global->hasInternalLinkage() &&
             !Global->getAddressSpace())
      Info = {"array_static_bytes", "array_static_ldst",
              Global->getValueType()};
  }
  return Info.Array && Info.Array->isArrayTy() ? Info : ArrayInfo();
}

static const Value *getBase(const Value *Pointer) {
  SmallPtrSet<const Value *, 4> Seen;
  while (isa<GEPOperator, BitCastOperator, AddrSpaceCastOperator>(Pointer) &&
         Seen.insert(Pointer).second)
    Pointer = cast<User>(Pointer)->getOperand(0);
  return Pointer;
}

MDNode *dxc::makeCountersNode(const Module &M, size_t Instructions) {
  std::map<StringRef, uint32_t> Counters = {{"insts", Instructions}};
  DxilLayout Layout(M.getDataLayout());
  auto CountBytes = [&](const Value &V) {
    if (ArrayInfo Info = classifyArray(&V); Info.Array)
      Counters[Info.BytesCounter] += Layout.getSize(Info.Array);
  };
  for (const GlobalVariable &Variable : M.globals())
    CountBytes(Variable);

  SmallDenseMap<const OpInfo *, uint32_t, 32> Ops;
  std::array<uint32_t, Instruction::OtherOpsEnd> Opcodes = {};
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      bool IsCall = isa<CallInst>(I);
      if (const OpInfo *Op = IsCall ? getOpInfo(&I) : nullptr) {
        ++Ops[Op];
        continue;
      }
      ++Opcodes[IsCall ? getDxilOpcode(I) : I.getOpcode()];
      if (isa<AllocaInst>(I))
        CountBytes(I);
      else if (const Value *Pointer = getLoadStorePointerOperand(&I))
        ++Counters[classifyArray(getBase(Pointer)).AccessCounter];
      else if (isa<BranchInst>(I) && I.getNumSuccessors() > 1)
        ++Counters["branches"];
    }
  for (auto [Opcode, Count] : enumerate(Opcodes))
    if (Count)
      Counters[classifyOpcode(Opcode)] += Count;
  for (auto [Op, Count] : Ops)
    for (auto [Counter, Name] : CounterNames)
      if (Op->addsTo(Counter))
        Counters[Name] += Count;

  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *, 32> Fields;
  for (auto [Name, Count] : Counters)
    if (Count && !Name.empty())
      Fields.append(
          {MDString::get(Context, Name), makeInteger(Context, Count)});
  return Fields.empty() ? nullptr : MDNode::get(Context, Fields);
}
