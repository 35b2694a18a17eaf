#include "Spirv/FromDxil/FromDxil.h"
#include "DXIL/Denormals.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/WellFormed.h"
#include "DxilLinAlg/Emulate/Emulate.h"
#include "DxilLinAlg/Flatten.h"
#include "DxilPasses/Legalize/Unguard.h"
#include "DxilValidate/Verify.h"

#include "Spirv/FromDxil/Translation.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace dxc::vulkan {
using spv::Capability;
using spv::ExecutionMode;

constexpr uint64_t MaxGroupThreads = 1024;

static Error checkEntry(const ShaderInfo &Info) {
  if (Info.Model.isLibrary())
    return makeError("a library cannot be translated to Vulkan\n"
                     "note: link its compute shader with dxlink first");
  if (Info.Main.Kind != Stage::Compute)
    return makeError("{0} shaders are not translated to Vulkan yet\n"
                     "note: only compute shaders are",
                     getStageName(Info.Main.Kind));
  const Function *Entry = Info.Main.Function;
  if (!Entry || Entry->isDeclaration() || !Entry->arg_empty())
    return makeError("the entry point must be defined, without parameters");
  auto [X, Y, Z] = Info.Main.Properties.NumThreads;
  uint64_t Threads = SaturatingMultiply<uint64_t>(uint64_t(X) * Y, Z);
  if (!Threads || Threads > MaxGroupThreads)
    return makeError("numthreads is {0}, {1}, {2}, but a group has from 1 to "
                     "{3} threads",
                     X, Y, Z, MaxGroupThreads);
  return Error::success();
}

/// Vulkan can pass neither handles nor most pointers to a function.
static Error inlineEverything(Function &Entry) {
  Module &M = *Entry.getParent();
  Roots Kept;
  Kept.Entries.insert(&Entry);
  FunctionSet Others;
  for (Function &F : M)
    if (&F != &Entry && !F.isDeclaration())
      Others.insert(&F);
  return inlineFunctions(M, Others, Kept);
}

/// Names the feature, rather than the first instruction that it leads to.
static Error checkFeatures(const Function &Entry) {
  for (const Instruction &I : instructions(Entry)) {
    const OpInfo *Info = getOpInfo(&I);
    if (Info && Info->has(OpProperty::RayQuery))
      return makeError("ray queries are not translated to Vulkan yet\n"
                       "note: the shader calls {0}",
                       Info->Name);
    if (Info && Info->Code == OpCode::CreateHandleFromHeap)
      return makeError("descriptor heaps are not translated to Vulkan yet\n"
                       "note: declare the resource with a register instead");
  }
  return Error::success();
}

/// What follows relies on the shapes of matrices agreeing.
static Error checkOps(const Module &M) {
  Expected<std::vector<Violation>> Violations = findViolations(M);
  if (!Violations)
    return Violations.takeError();
  // Vulkan has no shader models.
  erase_if(*Violations, [](const Violation &V) {
    return V.Broken == Rule::OpForTarget ||
           V.Broken == Rule::ExperimentalOpcode;
  });
  return toError(*Violations);
}

static Expected<ShaderInfo> readInfo(const Module &M,
                                     const TranslationOptions &Options) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (Info && Options.WaveSize) {
    Info->Main.Properties.MinWaveSize = Options.WaveSize;
    Info->Main.Properties.MaxWaveSize = Options.WaveSize;
  }
  return Info;
}

static Error emulateRest(Module &M, const MatrixPlan &Matrices,
                         uint32_t WaveSize) {
  auto IsLeftOver = [&](const MatrixType &T) {
    return !Matrices.lookup(T.IRType);
  };
  EmulationOptions Options;
  Options.ShouldEmulate = IsLeftOver;
  Options.WaveSize = WaveSize;
  Options.KeepGroupWaveOps = true;
  return emulateLinAlg(M, Options).takeError();
}

static void declareFloatModes(Emitter &E, Id Entry, const Function &Source) {
  for (auto [Width, Used] :
       {std::pair(16, E.hasCapability(Capability::Float16)),
        {32, true},
        {64, E.hasCapability(Capability::Float64)}})
    if (Used) {
      E.capability(Capability::SignedZeroInfNanPreserve);
      E.executionMode(Entry, ExecutionMode::SignedZeroInfNanPreserve, Width);
    }
  StringRef Mode = getDenormalMode(Source);
  if (Mode == PreserveDenormals) {
    E.capability(Capability::DenormPreserve);
    E.executionMode(Entry, ExecutionMode::DenormPreserve, 32);
  } else if (Mode == FlushDenormals) {
    E.capability(Capability::DenormFlushToZero);
    E.executionMode(Entry, ExecutionMode::DenormFlushToZero, 32);
  }
}

static void declareQuads(Translation &T, Id Entry) {
  auto [X, Y, Z] = T.Info.Main.Properties.NumThreads;
  // From shader model 6.6, a quad is 2x2 threads unless the group is a line.
  bool AreSquares = T.Info.Model.Minor >= 6 && X % 2 == 0 && Y % 2 == 0;
  if (!T.UsesDerivatives && !(T.UsesQuads && AreSquares))
    return;
  if (!AreSquares && X * Y * Z % 4)
    T.fail("derivatives need a group that is made of quads, not one of {0}, "
           "{1}, {2} threads",
           X, Y, Z);
  T.E.extension("SPV_KHR_compute_shader_derivatives");
  T.E.capability(AreSquares ? Capability::ComputeDerivativeGroupQuadsKHR
                            : Capability::ComputeDerivativeGroupLinearKHR);
  T.E.executionMode(Entry, AreSquares
                               ? ExecutionMode::DerivativeGroupQuadsKHR
                               : ExecutionMode::DerivativeGroupLinearKHR);
}

static void declareEntry(Translation &T, Id Entry) {
  Emitter &E = T.E;
  Ids Variables;
  for (spirv::Instruction Inst : E.module()[spirv::Section::Globals])
    if (Inst.is(Op::OpVariable) || Inst.is(Op::OpUntypedVariableKHR))
      Variables.push_back(Inst.result());
  E.entryPoint(spv::ExecutionModel::GLCompute, Entry, T.Info.Main.Name,
               Variables);
  E.name(Entry, T.Info.Main.Name);
  E.executionMode(Entry, ExecutionMode::LocalSize,
                  T.Info.Main.Properties.NumThreads);
  declareFloatModes(E, Entry, *T.Info.Main.Function);
  declareQuads(T, Entry);
  if (T.UsesWaves)
    E.capability(Capability::GroupNonUniform);
  if (T.UsesWaves && T.Options.MaximalReconvergence) {
    E.extension("SPV_KHR_maximal_reconvergence");
    E.executionMode(Entry, ExecutionMode::MaximallyReconvergesKHR);
  }
}

static Error emitModule(spirv::Module &Output, const ShaderInfo &Info,
                        const MatrixPlan &Matrices,
                        const TranslationOptions &Options) {
  Function &Source = *Info.Main.Function;
  EliminateUnreachableBlocks(Source);
  Expected<Structure> Shape = structure(Source);
  if (!Shape)
    return Shape.takeError();
  Translation T(Output, *Source.getParent(), Info, Matrices, Options);
  T.E.capability(Capability::Shader);
  T.E.capability(Capability::VulkanMemoryModel);
  T.E.memoryModel(spv::AddressingModel::Logical, spv::MemoryModel::Vulkan);
  Id Entry = translateEntry(T, *Shape);
  T.Workgroup.finish();
  declareEntry(T, Entry);
  if (Error E = T.takeFailure())
    return E;

  Interface Notes;
  if (T.UsesWaves) {
    Notes.MinWaveSize = Info.Main.Properties.MinWaveSize;
    Notes.MaxWaveSize = Info.Main.Properties.MaxWaveSize;
  }
  Notes.GroupSharedBytes = T.Workgroup.size();
  if (Error E = T.Resources.assignSlots(Notes))
    return E;
  Notes.write(Output);
  return Output.checkLimits();
}

Expected<TranslatedShader> translate(Module &M,
                                     const TranslationOptions &Options) {
  if (Error E = checkMetadata(M))
    return E;
  Expected<ShaderInfo> Info = readInfo(M, Options);
  if (!Info)
    return Info.takeError();
  if (Error E = checkOpDeclarations(M))
    return E;
  if (Error E = checkEntry(*Info))
    return E;
  StripDebugInfo(M);
  unguard(M);
  if (Error E = inlineEverything(*Info->Main.Function))
    return E;
  if (Error E = checkFeatures(*Info->Main.Function))
    return E;

  if (Error E = checkOps(M))
    return E;

  Expected<MatrixPlan> Matrices = planMatrices(*Info, Options);
  if (!Matrices)
    return Matrices.takeError();
  if (Error E = emulateRest(M, *Matrices, Options.WaveSize))
    return E;
  // Emulation may have changed the resources.
  Info = readInfo(M, Options);
  if (!Info)
    return Info.takeError();
  TranslatedShader Result{spirv::Module(), Matrices->Remarks};
  if (Error E = emitModule(Result.Module, *Info, *Matrices, Options))
    return E;
  return Result;
}

} // namespace dxc::vulkan
