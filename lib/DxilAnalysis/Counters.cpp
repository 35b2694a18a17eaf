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

namespace {
/// The ops from First to Last count as Name. An op may count twice.
struct OpRange {
  StringLiteral Name;
  OpCode First;
  OpCode Last = First;
};
} // namespace

using O = OpCode;
constexpr OpRange OpRanges[] = {
    {"atomic", O::BufferUpdateCounter},
    {"atomic", O::AtomicBinOp, O::AtomicCompareExchange},
    {"barrier", O::Barrier},
    {"barrier", O::BarrierByMemoryType, O::BarrierByNodeRecordHandle},
    {"floats", O::FAbs, O::Round_z},
    {"floats", O::FMax, O::FMin},
    {"floats", O::Fma},
    {"floats", O::Dot2, O::Dot4},
    {"floats", O::Dot2AddHalf},
    {"floats", O::FDot},
    {"gs_cut", O::CutStream, O::EmitThenCutStream},
    {"gs_emit", O::EmitStream},
    {"gs_emit", O::EmitThenCutStream},
    {"ints", O::IMax, O::IMin},
    {"ints", O::IMul},
    {"ints", O::IMad},
    {"ints", O::Ibfe},
    {"ints", O::Dot4AddI8Packed},
    {"ints", O::VectorReduceAnd, O::VectorReduceOr},
    {"sig_ld", O::LoadInput},
    {"sig_ld", O::LoadOutputControlPoint, O::LoadPatchConstant},
    {"sig_st", O::StoreOutput},
    {"sig_st", O::StorePatchConstant},
    {"sig_st", O::StoreVertexOutput, O::StorePrimitiveOutput},
    {"tex_bias", O::SampleBias},
    {"tex_cmp", O::SampleCmp, O::SampleCmpLevelZero},
    {"tex_cmp", O::TextureGatherCmp},
    {"tex_cmp", O::SampleCmpLevel},
    {"tex_cmp", O::SampleCmpGrad, O::SampleCmpBias},
    {"tex_grad", O::SampleGrad},
    {"tex_load", O::TextureLoad},
    {"tex_load", O::BufferLoad},
    {"tex_load", O::RawBufferLoad},
    {"tex_load", O::RawBufferVectorLoad},
    {"tex_norm", O::Sample},
    {"tex_norm", O::SampleLevel},
    {"tex_norm", O::TextureGather},
    {"tex_norm", O::TextureGatherRaw},
    {"tex_store", O::TextureStore},
    {"tex_store", O::BufferStore},
    {"tex_store", O::RawBufferStore},
    {"tex_store", O::WriteSamplerFeedback, O::WriteSamplerFeedbackGrad},
    {"tex_store", O::TextureStoreSample},
    {"tex_store", O::RawBufferVectorStore},
    {"uints", O::Bfrev, O::FirstbitSHi},
    {"uints", O::UMax, O::UMin},
    {"uints", O::UMul, O::USubb},
    {"uints", O::UMad, O::Msad},
    {"uints", O::Ubfe, O::Bfi},
    {"uints", O::Dot4AddU8Packed},
    {"uints", O::VectorReduceAnd, O::VectorReduceOr},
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
      ++Opcodes[getDxilOpcode(I)];
      if (const OpInfo *Op = getOpInfo(&I))
        ++Ops[Op];
      else if (isa<AllocaInst>(I))
        CountBytes(I);
      else if (const Value *Pointer = getLoadStorePointerOperand(&I))
        ++Counters[classifyArray(getBase(Pointer)).AccessCounter];
      else if (isa<BranchInst>(I) && I.getNumSuccessors() > 1)
        ++Counters["branches"];
    }
  for (auto [Opcode, Count] : enumerate(Opcodes))
    Counters[classifyOpcode(Opcode)] += Count;
  for (auto [Op, Count] : Ops)
    for (const OpRange &Range : OpRanges)
      if (Op->Code >= Range.First && Op->Code <= Range.Last)
        Counters[Range.Name] += Count;

  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *, 32> Fields;
  for (auto [Name, Count] : Counters)
    if (Count && !Name.empty())
      Fields.append(
          {MDString::get(Context, Name), makeInteger(Context, Count)});
  return Fields.empty() ? nullptr : MDNode::get(Context, Fields);
}
