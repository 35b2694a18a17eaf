// -precise-outputs: turns fast-math off for all that a shader's outputs depend
// on, as if each had been declared `precise`. A depth pre-pass and a colour
// pass then compute the same positions, which ends z-fighting without touching
// their HLSL.
#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

/// Returns whether \p I changed.
static bool makePrecise(Instruction &I) {
  if (!isa<FPMathOperator>(I))
    return false;
  if (dxc::getOpInfo(&I)) {
    // How the imported form says !dx.precise; see docs/imported-form.md.
    cast<CallInst>(I).addFnAttr(Attribute::get(I.getContext(), "dxil.precise"));
    return true;
  }
  bool WasFast = I.getFastMathFlags().any();
  I.copyFastMathFlags(FastMathFlags());
  return WasFast;
}

namespace {
struct PreciseOutputsPass : PassInfoMixin<PreciseOutputsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    SetVector<Instruction *> Reached;
    for (Instruction &I : instructions(F))
      if (dxc::isOp(&I, dxc::OpCode::StoreOutput) ||
          dxc::isOp(&I, dxc::OpCode::StoreVertexOutput))
        Reached.insert(&I);

    bool Changed = false;
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      Changed |= makePrecise(*Reached[Next]);
      for (Value *Operand : Reached[Next]->operand_values())
        if (auto *Source = dyn_cast<Instruction>(Operand))
          Reached.insert(Source);
    }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};
} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "PreciseOutputs", "1",
          [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(
                [](StringRef Name, FunctionPassManager &Manager,
                   ArrayRef<PassBuilder::PipelineElement>) {
                  if (Name != "precise-outputs")
                    return false;
                  Manager.addPass(PreciseOutputsPass());
                  return true;
                });
          }};
}
