// A library reads a tbuffer as it does a cbuffer; a shader, as a buffer of
// uint4.
#include "DxilAnalysis/Handles.h"
#include "DxilPasses/Lower/Steps.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace dxc;

/// Member \p I of the \p Count, each a \p T, that the four words of \p Row
/// hold.
static Value *getMember(IRBuilderBase &Builder, Value *Row, unsigned I,
                        unsigned Count, Type *T) {
  Value *Word = Builder.CreateExtractValue(Row, I * 4 / Count);
  if (Count == 2)
    return lower::joinWords(Builder, Word,
                            Builder.CreateExtractValue(Row, 2 * I + 1), T);
  if (Count == 8) {
    Value *Half = I % 2 ? Builder.CreateLShr(Word, 16) : Word;
    return Builder.CreateBitCast(
        Builder.CreateTrunc(Half, Builder.getInt16Ty()), T);
  }
  // A number of minimum precision takes a whole word.
  if (T->isFloatingPointTy())
    return Builder.CreateFPTrunc(
        Builder.CreateBitCast(Word, Builder.getFloatTy()), T);
  return Builder.CreateTrunc(Word, T);
}

static void lowerLoad(CallInst &Load) {
  IRBuilder<> Builder(&Load);
  Type *Word = Builder.getInt32Ty();
  Value *Row = createOp(Builder, OpCode::BufferLoad, Word,
                        {OpCall(Load).resource(), OpCall(Load).coordinate(),
                         UndefValue::get(Word)});
  unsigned Count = Load.getType()->getStructNumElements();
  for (User *U : make_early_inc_range(Load.users()))
    if (auto *Member = dyn_cast<ExtractValueInst>(U)) {
      Member->replaceAllUsesWith(getMember(Builder, Row,
                                           Member->getIndices().front(), Count,
                                           Member->getType()));
      Member->eraseFromParent();
    }
}

void lower::lowerTBuffers(Module &M, const ShaderInfo &Info) {
  if (none_of(Info.Resources, [](const Resource &R) {
        return R.Properties.Kind == ResourceKind::TBuffer;
      }))
    return;
  HandleTracer Tracer(Info.Resources);
  for (CallInst *Load : findCalls(M, OpCode::CBufferLoadLegacy)) {
    auto Properties = Tracer.trace(OpCall(*Load).resource()).Properties;
    if (Properties && Properties->Kind == ResourceKind::TBuffer)
      lowerLoad(*Load);
  }
}
