#include "DxilAnalysis/Requirements.h"

#include "DXIL/Guards.h"
#include "DXIL/Subobjects.h"
#include "DxilAnalysis/Handles.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

static uint64_t when(bool Condition, uint64_t Flags) {
  return Condition ? Flags : 0;
}

namespace {
class Collector {
public:
  Collector(const ShaderInfo &Info, ModuleRequirements &Result);

  Requirements collect(const Function &F, const EntryPoint *Entry);
  uint64_t collectFromResources() const;

private:
  void addTypes(const Instruction &I);
  void addOp(const OpCall &Call);
  void addClampedSample(const OpCall &Call);
  void addAtomic64(const Value *Handle);
  void addSignatures(const EntryPoint &Entry);
  HandleSource traceAsValidator(const Value *Handle) const;

  const ShaderInfo &Info;
  ModuleRequirements &Result;
  HandleTracer Tracer;
  /// What old validators give every function, whichever resources it uses.
  uint64_t SharedFlags = 0;
  uint64_t Flags = 0;
};
} // namespace

/// -res-may-alias shows only as the lack of a flag, and the validator takes a
/// shader without any flag to have that one. Where two UAVs could alias, a flag
/// that can do no harm stands in.
static uint64_t keepAliasing(uint64_t Flags, const ShaderInfo &Info) {
  if (Info.Main.Flags & flag::ResourcesMayNotAlias)
    return Flags;
  if (Flags != flag::ResourcesMayNotAlias)
    return Flags & ~flag::ResourcesMayNotAlias;
  uint64_t UAVs = 0;
  for (const Resource &R : Info.Resources)
    UAVs += R.Properties.IsUAV ? R.Count : 0;
  return UAVs > 1 ? flag::DisableMathRefactoring : Flags;
}

static uint64_t getUAVFlags(const ResourceProperties &P) {
  return when(P.IsUAV,
              flag::ResourcesMayNotAlias |
                  when(P.isMultisampled(), flag::WritableMultisampled));
}

Collector::Collector(const ShaderInfo &Info, ModuleRequirements &Result)
    : Info(Info), Result(Result), Tracer(Info.Resources) {
  if (!Info.validatorHas(8))
    for (const Resource &R : Info.Resources)
      SharedFlags |= getUAVFlags(R.Properties);
}

/// The validator takes the first choice of a phi or select, and does not know
/// the elements of a library's arrays.
HandleSource Collector::traceAsValidator(const Value *Handle) const {
  SmallPtrSet<const Value *, 4> Seen;
  while (isa<PHINode, SelectInst>(Handle) &&
         cast<User>(Handle)->getNumOperands() && Seen.insert(Handle).second)
    Handle = cast<User>(Handle)->getOperand(isa<SelectInst>(Handle));
  HandleSource Source = Tracer.trace(Handle);
  if (Source.Declared && isOp(Source.Creation, OpCode::CreateHandleForLib) &&
      Source.Declared->HlslType->isArrayTy()) {
    Source.Declared = nullptr;
    if (Handle == Source.Creation)
      Source.Properties.reset();
  }
  return Source;
}

static bool isExtendedForDoubles(const Instruction &I) {
  constexpr unsigned Opcodes[] = {Instruction::FDiv, Instruction::UIToFP,
                                  Instruction::SIToFP, Instruction::FPToUI,
                                  Instruction::FPToSI};
  return is_contained(Opcodes, getDxilOpcode(I)) || isOp(&I, OpCode::Fma);
}

void Collector::addTypes(const Instruction &I) {
  auto GetFlags = [](Type *T) -> uint64_t {
    if (T->isFloatTy())
      return 0;
    if (auto *Integer = dyn_cast<IntegerType>(T))
      return when(Integer->getBitWidth() == 64, flag::Int64Ops) |
             when(Integer->getBitWidth() == 16, flag::LowPrecision);
    return when(T->isDoubleTy(), flag::Doubles) |
           when(T->isHalfTy(), flag::LowPrecision) |
           when(T->isPointerTy() &&
                    T->getPointerAddressSpace() == GroupSharedAddressSpace,
                flag::RequiresGroup);
  };
  // Vectors count only through their elements' other uses.
  if (isa<ExtractElementInst, InsertElementInst>(I))
    return;
  uint64_t Found = GetFlags(I.getType());
  for (const Value *Operand : I.operands())
    Found |= GetFlags(Operand->getType());
  if (Found & flag::Doubles && isExtendedForDoubles(I))
    Found |= flag::DoubleExtensions;
  if (Found & flag::Int64Ops && isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Found |= flag::Atomic64OnGroupShared;
  Flags |= Found;
}

void Collector::addClampedSample(const OpCall &Call) {
  const Value *Clamp = Call.clamp();
  const auto *Number = dyn_cast<ConstantFP>(Clamp);
  bool Clamps = Number ? !Number->isZero() : !isa<UndefValue>(Clamp);
  Flags |= when(Clamps && Info.validatorHas(8), flag::TiledResources);
  // For the validator, the last of these ops in a function decides.
  Flags &= ~flag::SampleCmpGradientOrBias;
}

void Collector::addAtomic64(const Value *Handle) {
  HandleSource Source = traceAsValidator(Handle);
  Flags |= when(Source.Properties && Source.Properties->isTyped(),
                flag::Atomic64OnTyped);
  if (Source.Declared && Source.Creation != Handle)
    Result.Atomic64Resources.insert(Source.Declared);
  else
    Flags |= flag::Atomic64OnHeap;
}

void Collector::addOp(const OpCall &Call) {
  const OpInfo &Op = Call.op();
  if (Call.hasClamp() && !Op.has(OpTrait::Feedback))
    addClampedSample(Call);
  if (isAtomic64(Call))
    addAtomic64(Call.resource());
  Flags |=
      Op.Flags | when(Op.has(OpTrait::Wave), flag::WaveOps) |
      when(Op.has(OpTrait::Feedback), flag::SamplerFeedback) |
      when(takesDerivatives(Op), flag::UsesDerivatives) |
      when(Op.has(OpTrait::Barrier) && needsGroup(Call), flag::RequiresGroup) |
      when(Call.hasVariableOffset(), flag::AdvancedTextureOps);

  // The flags that depend on the resource.
  switch (Op.Code) {
  case OpCode::CreateHandleFromHeap:
    Flags |= Call.constant(OperandRole::IsSamplerHeap).value_or(0)
                 ? flag::SamplerHeap
                 : flag::ResourceHeap;
    break;
  case OpCode::CreateHandle:
  case OpCode::CreateHandleForLib:
  case OpCode::AnnotateHandle:
    if (auto P = traceAsValidator(&Call.call()).Properties)
      Flags |= getUAVFlags(*P) &
               ~when(!Info.validatorHas(8), flag::WritableMultisampled);
    break;
  case OpCode::TextureLoad:
  case OpCode::BufferLoad:
    if (auto P = traceAsValidator(Call.resource()).Properties)
      Flags |= when(P->IsUAV && (P->ElementCount > 1 || !Info.validatorHas(1)),
                    flag::TypedUAVLoadFormats);
    break;
  default:
    break;
  }
}

void Collector::addSignatures(const EntryPoint &Entry) {
  const Signature &In = Entry.IO[InputSignature];
  const Signature &Out = Entry.IO[OutputSignature];
  auto HasArrayIndex = [](const Signature &S) {
    return S.has(Semantic::RenderTargetArrayIndex) ||
           S.has(Semantic::ViewportArrayIndex);
  };
  bool Tessellates = Entry.Kind == Stage::Hull || Entry.Kind == Stage::Domain;
  bool InputCounts =
      Entry.Kind == Stage::Geometry || (Tessellates && Info.validatorHas(4));
  bool OutputCounts = Entry.Kind == Stage::Vertex || Tessellates;
  Flags |= when((InputCounts && HasArrayIndex(In)) ||
                    (OutputCounts && HasArrayIndex(Out)),
                flag::ArrayIndexBeforeRasterizer) |
           when(In.has(Semantic::ShadingRate) || Out.has(Semantic::ShadingRate),
                flag::ShadingRate) |
           when(In.has(Semantic::Barycentrics), flag::Barycentrics) |
           when(Out.has(Semantic::StencilRef), flag::StencilRef);
}

Requirements Collector::collect(const Function &F, const EntryPoint *Entry) {
  Requirements Needs;
  Flags = SharedFlags | (Info.Main.Flags & flag::NativeLowPrecision);
  for (const Instruction &I : instructions(F)) {
    // Most instructions are these, which need nothing.
    if (I.isBinaryOp() && I.getType()->isFloatTy())
      continue;
    std::optional<OpCall> Call = OpCall::match(&I);
    if (Call) {
      addOp(*Call);
      Needs.merge(getOpRequirements(*Call, Info));
    }
    if (Call || (getDxilOpcode(I) != Instruction::Call && !isa<FreezeInst>(I)))
      addTypes(I);
  }
  if (Entry)
    addSignatures(*Entry);

  Needs.Flags =
      Flags & ~(when(!Info.validatorHas(6), flag::Barycentrics) |
                when(!Info.validatorHas(9), flag::SamplerFeedback) |
                when(Info.Model.Minor < 7, flag::ResourcesMayNotAlias));
  if (!Info.validatorHas(8)) {
    Stage Kind = Info.Model.Kind;
    if (Entry && Flags & flag::UsesDerivatives &&
        (Kind == Stage::Mesh || Kind == Stage::Amplification))
      Needs.Flags |= flag::MeshDerivatives;
    Needs.Flags &= ~(flag::UsesDerivatives | flag::RequiresGroup);
  }
  return Needs;
}

uint64_t Collector::collectFromResources() const {
  uint64_t Found = 0, Slots = 0;
  for (const Resource &R : Info.Resources) {
    Found |=
        when(R.Properties.isRawOrStructured(), flag::RawAndStructuredBuffers) |
        when(R.Properties.RasterizerOrdered, flag::RasterizerOrderedViews);
    if (R.Class == ResourceClass::UAV)
      Slots += Info.validatorHas(6) ? R.Count : 1;
  }
  uint16_t Unusual = Info.validatorHas(8)
                         ? toStageSet(Stage::Vertex, Stage::Hull, Stage::Domain,
                                      Stage::Geometry)
                         : ~toStageSet(Stage::Pixel, Stage::Compute);
  return Found | when(Slots > 8, flag::ManyUAVs) |
         when(Slots && Unusual & toStageSet(Info.Model.Kind),
              flag::UAVsAtEveryStage);
}

static void mergeCallees(const Module &M, ModuleRequirements &Result) {
  SmallSetVector<const Function *, 16> Changed;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Changed.insert(&F);
  while (!Changed.empty()) {
    const Function *Callee = Changed.pop_back_val();
    Requirements Needs = Result.Functions[Callee];
    for (const User *U : Callee->users())
      if (const auto *Call = dyn_cast<CallInst>(U))
        if (Result.Functions[Call->getFunction()].merge(Needs))
          Changed.insert(Call->getFunction());
  }
}

/// The stages that the module's validator has heard of.
static uint16_t getKnownStages(const ShaderInfo &Info) {
  auto UpTo = [](Stage Newest) { return 2 * toStageSet(Newest) - 1; };
  if (Info.validatorHas(8))
    return UpTo(Stage::Node);
  return UpTo(Info.validatorHas(5) ? Stage::Amplification : Stage::Callable);
}

/// Adds what follows from the stage and the flags, once those are complete.
static void finish(Requirements &Needs, const EntryPoint *Entry,
                   const ShaderInfo &Info) {
  auto Raise = [&](bool Condition, unsigned Minor) {
    Needs.Minor = std::max<unsigned>(Needs.Minor, when(Condition, Minor));
  };
  Stage Kind = Entry ? Entry->Kind : Stage::Library;
  Needs.Stages &=
      Kind == Stage::Library ? getKnownStages(Info) : toStageSet(Kind);
  for (unsigned Minor : getFirstModels(Needs.Flags))
    Raise(Info.validatorHas(8) || Minor <= 2, Minor);
  if (!Entry || !Info.validatorHas(8))
    return;

  bool IsMesh = Kind == Stage::Mesh || Kind == Stage::Amplification;
  bool Derives = Needs.Flags & flag::UsesDerivatives;
  Needs.Flags |= when(Derives && IsMesh, flag::MeshDerivatives);
  Raise(Entry->isRayShader(), 3);
  Raise(IsMesh, 5);
  Raise(Derives && (IsMesh || Kind == Stage::Compute), 6);
  Raise(Entry->Properties.MinWaveSize, 6);
  Raise(Entry->Properties.HasWaveSizeRange || Kind == Stage::Node, 8);
}

static bool needsRaytracingTier11(const Subobject &S) {
  constexpr uint32_t AllowStateObjectAdditions = 4;
  return S.Kind == SubobjectKind::PipelineConfig1 ||
         (S.Kind == SubobjectKind::StateObjectConfig &&
          S.Numbers[0] & AllowStateObjectAdditions);
}

Expected<ModuleRequirements> dxc::computeRequirements(const Module &M,
                                                      const ShaderInfo &Info) {
  Expected<std::vector<Subobject>> Subobjects = readSubobjects(M);
  if (!Subobjects)
    return Subobjects.takeError();
  uint64_t FromSubobjects =
      when(Info.validatorHas(5) && !Info.validatorHas(8) &&
               any_of(*Subobjects, needsRaytracingTier11),
           flag::RaytracingTier11);
  DenseMap<const Function *, const EntryPoint *> Entries;
  for (const EntryPoint &Entry : Info.getShaders())
    Entries[Entry.Function] = &Entry;

  ModuleRequirements Result;
  Collector C(Info, Result);
  for (const Function &F : M)
    if (!F.isDeclaration()) {
      Requirements Needs = C.collect(F, Entries.lookup(&F));
      Needs.Flags |= FromSubobjects;
      Result.Functions[&F] = Needs;
    }
  if (Info.validatorHas(8))
    mergeCallees(M, Result);

  uint64_t Declared = Info.Main.Flags;
  uint64_t Flags = C.collectFromResources() | (Declared & flag::Options);
  for (auto &[F, Needs] : Result.Functions) {
    finish(Needs, Entries.lookup(F), Info);
    Flags |= Needs.Flags;
  }
  Flags &= ~(flag::UsesDerivatives | flag::RequiresGroup);
  Result.Flags = keepAliasing(Flags, Info);
  return Result;
}
