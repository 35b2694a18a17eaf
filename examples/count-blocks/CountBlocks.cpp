// -count-blocks: counts how many threads run each block of a shader, as a
// profiler or a coverage tool would. It adds a RWByteAddressBuffer at u0 of
// space 1000 with a 32-bit counter for each block, and prints what each counter
// stands for.
#include "dxc/DXIL/Diagnostics.h"
#include "dxc/DXIL/OpBuilder.h"
#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/ResourceBuilder.h"
#include "dxc/DXIL/ShaderInfo.h"
#include "dxc/DxilAnalysis/Handles.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace dxc;

constexpr uint32_t CounterSpace = 1000, CounterBytes = 4;

/// Such as "counter 2: main, line 12, uses Input Output".
static void printCounter(uint32_t Number, const BasicBlock &Block,
                         const HandleTracer &Handles) {
  unsigned Line = 0;
  SetVector<const Resource *> Used;
  for (const Instruction &I : Block) {
    if (!Line && I.getDebugLoc())
      Line = I.getDebugLoc().getLine();
    // An op that gives a handle only passes its resource on.
    std::optional<OpCall> Op = OpCall::match(&I);
    if (Op && Op->hasResource() && Op->code() != OpCode::AnnotateHandle)
      if (const Resource *R = Handles.trace(Op->resource()).Declared)
        Used.insert(R);
  }
  errs() << "counter " << Number << ": "
         << GlobalValue::dropLLVMManglingEscape(Block.getParent()->getName());
  if (Line)
    errs() << ", line " << Line;
  if (!Used.empty())
    errs() << ", uses";
  for (const Resource *R : Used)
    errs() << ' ' << (R->Name.empty() ? R->describeRegister() : R->Name.str());
  errs() << '\n';
}

/// A library's function may have promised not to write memory.
static void allowWrites(Function &F) {
  F.removeFnAttr(Attribute::Memory);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallInst>(U))
      Call->removeFnAttr(Attribute::Memory);
}

static Error countBlocks(Module &M) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  NewResource Wanted;
  Wanted.Name = "BlockCounts";
  Wanted.Properties.Kind = ResourceKind::RawBuffer;
  Wanted.Properties.IsUAV = true;
  Wanted.Space = CounterSpace;
  Expected<Resource> Counters = addResource(M, Wanted);
  if (!Counters)
    return Counters.takeError();

  HandleTracer Handles(Info->Resources);
  IRBuilder<> Builder(M.getContext());
  uint32_t Number = 0;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    allowWrites(F);
    Value *Handle = nullptr;
    for (BasicBlock &Block : F) {
      printCounter(Number, Block, Handles);
      Builder.SetInsertPoint(Block.getFirstNonPHIOrDbgOrAlloca());
      // The first block runs before all others.
      if (!Handle)
        Handle = createHandle(Builder, Info->Model, *Counters);
      Expected<CallInst *> Add = OpBuilder(Builder, OpCode::AtomicBinOp)
                                     .resource(Handle)
                                     .operation(AtomicOperation::Add)
                                     .coordinate(Number++ * CounterBytes)
                                     .stored(Builder.getInt32(1))
                                     .create();
      if (!Add)
        return Add.takeError();
    }
  }
  return Error::success();
}

namespace {
struct CountBlocksPass : PassInfoMixin<CountBlocksPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    report(M.getContext(), countBlocks(M));
    return PreservedAnalyses::none();
  }
};
} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "CountBlocks", "1",
          [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(
                [](StringRef Name, ModulePassManager &Manager,
                   ArrayRef<PassBuilder::PipelineElement>) {
                  if (Name != "count-blocks")
                    return false;
                  Manager.addPass(CountBlocksPass());
                  return true;
                });
          }};
}
