#include "DxilPasses/Optimize/Specialize.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ShaderInfo.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

std::optional<BufferRead> BufferRead::match(const Instruction &I,
                                            const HandleTracer &Handles) {
  const auto *Extract = dyn_cast<ExtractValueInst>(&I);
  const Value *Loaded = Extract ? Extract->getAggregateOperand() : &I;
  auto Load = OpCall::match(Loaded, Extract ? OpCode::CBufferLoadLegacy
                                            : OpCode::CBufferLoad);
  if (!Load ||
      !(I.getType()->isIntegerTy() || I.getType()->isFloatingPointTy()))
    return std::nullopt;
  const Resource *Buffer = Handles.trace(Load->resource()).Declared;
  if (!Buffer)
    return std::nullopt;
  if (!Extract)
    return BufferRead{Buffer->Name, Load->coordinate(), 1, 0};
  return BufferRead{Buffer->Name, Load->coordinate(), CBufferRowBytes,
                    Extract->getIndices()[0] * CBufferRowBytes /
                        Loaded->getType()->getNumContainedTypes()};
}

/// \p T as a cbuffer holds it: bools and minimum precision take 32 bits.
static Type *getStoredType(Type *T, const DataLayout &Layout) {
  if (T->getScalarSizeInBits() >= 32 ||
      (T->getScalarSizeInBits() == 16 && Layout.getTypeAllocSize(T) == 2))
    return T;
  return T->isHalfTy() ? Type::getFloatTy(T->getContext())
                       : Type::getInt32Ty(T->getContext());
}

/// What \p I gives if it reads at \p Offset, if all of those bytes are fixed.
static Constant *readBytes(const Instruction &I, const FixedRows &Rows,
                           uint64_t Offset) {
  auto Row = Rows.find(Offset / CBufferRowBytes);
  if (Row == Rows.end())
    return nullptr;
  Type *T = I.getType(), *Stored = getStoredType(T, I.getDataLayout());
  APInt Bits(Stored->getScalarSizeInBits(), 0);
  for (unsigned Bit = 0; Bit + 8 <= Bits.getBitWidth(); Bit += 8) {
    uint64_t Byte = Offset % CBufferRowBytes + Bit / 8;
    if (Byte >= CBufferRowBytes || !Row->second.Bytes[Byte])
      return nullptr;
    Bits.insertBits(*Row->second.Bytes[Byte], Bit, 8);
  }
  Constant *Value =
      ConstantExpr::getBitCast(ConstantInt::get(T->getContext(), Bits), Stored);
  if (Stored == T)
    return Value;
  return ConstantFoldCastOperand(T->isHalfTy() ? Instruction::FPTrunc
                                               : Instruction::Trunc,
                                 Value, T, I.getDataLayout());
}

Constant *dxc::getFixedValue(const Instruction &I, const BufferRead &Read,
                             const FixedBuffers &Fixed) {
  auto Rows = Fixed.find(Read.Buffer);
  const auto *Index = dyn_cast<ConstantInt>(Read.Index);
  if (!Index || Rows == Fixed.end())
    return nullptr;
  return readBytes(I, Rows->second,
                   Index->getLimitedValue(UINT32_MAX) * Read.Step +
                       Read.Offset);
}

bool dxc::hasIndexableRows(const FixedBuffers &Fixed) {
  return any_of(make_second_range(Fixed), [](const FixedRows &Rows) {
    return any_of(make_second_range(Rows), std::mem_fn(&FixedRow::IsIndexable));
  });
}

/// The code does not show which array a variable index is for, so it is
/// compared with each that leads to a constant.
static bool chooseByIndex(Instruction &I, const BufferRead &R,
                          const FixedRows &Rows) {
  auto Uses = to_vector(make_pointer_range(I.uses()));
  IRBuilder<> Builder(I.getNextNode());
  uint64_t Size = I.getDataLayout().getTypeAllocSize(I.getType());
  Value *Chosen = &I;
  for (const auto &[Number, Row] : Rows)
    for (uint64_t Byte = R.Offset; Row.IsIndexable && Byte < CBufferRowBytes;
         Byte += std::max(R.Step, Size)) {
      uint64_t Offset = Number * CBufferRowBytes + Byte;
      if (Constant *Value = readBytes(I, Rows, Offset))
        Chosen = Builder.CreateSelect(
            Builder.CreateICmpEQ(R.Index, Builder.getInt32(Offset / R.Step)),
            Value, Chosen);
    }
  for (Use *U : Uses)
    U->set(Chosen);
  return Chosen != &I;
}

bool dxc::specialize(Module &M, ArrayRef<Resource> Resources,
                     const FixedBuffers &Fixed) {
  HandleTracer Handles(Resources);
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      std::optional<BufferRead> Read = BufferRead::match(I, Handles);
      if (!Read || !Fixed.count(Read->Buffer))
        continue;
      if (!isa<Constant>(Read->Index)) {
        Changed |= chooseByIndex(I, *Read, Fixed.at(Read->Buffer));
      } else if (Constant *Value = getFixedValue(I, *Read, Fixed)) {
        I.replaceAllUsesWith(Value);
        I.eraseFromParent();
        Changed = true;
      }
    }
  return Changed;
}

static Expected<bool> applySettings(Module &M, ArrayRef<std::string> Settings) {
  if (Settings.empty())
    return false;
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  auto Members = SettingParser::read(M, Info->Resources);
  if (!Members)
    return Members.takeError();
  Expected<FixedBuffers> Fixed = (*Members)->parse(Settings);
  if (!Fixed)
    return Fixed.takeError();
  return specialize(M, Info->Resources, *Fixed);
}

SpecializePass::SpecializePass(ArrayRef<std::string> Arguments) {
  for (const std::string &Argument : Arguments)
    if (Settings.empty() || StringRef(Argument).contains('='))
      Settings.push_back(Argument);
    else
      Settings.back() += "," + Argument;
}

PreservedAnalyses SpecializePass::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  bool Changed = false;
  if (report(M.getContext(), applySettings(M, Settings).moveInto(Changed)) ||
      !Changed)
    return PreservedAnalyses::all();
  Analyses.invalidate(M, PreservedAnalyses::none());
  OptimizePass().run(M, Analyses);
  return PreservedAnalyses::none();
}
