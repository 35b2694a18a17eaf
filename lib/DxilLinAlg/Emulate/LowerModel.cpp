#include "DxilLinAlg/Emulate/LowerModel.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ShaderFlags.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "DxilLinAlg/Flatten.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Lower/OlderModels.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

static constexpr unsigned FirstWithLongVectors = 9, FirstWithWaveRanges = 8;

static Error lowerProperties(EntryPoint &Entry, unsigned Minor,
                             Reachability &Reach) {
  if (!Entry.Function)
    return Error::success();
  LLVMContext &Context = Entry.Function->getContext();
  const EntryProperties &Has = Entry.Properties;
  if (Entry.Kind == Stage::Node && Minor < 8)
    return makeError("'{0}' is a node, which needs shader model 6.8",
                     Entry.Name);
  uint64_t Limit = getClassicGroupSharedLimit(Entry.Kind);
  if (uint64_t Used = Reach.getGroupSharedBytes(*Entry.Function); Used > Limit)
    return makeError("'{0}' has {1} bytes of groupshared memory, but the limit "
                     "is {2}\nnote: [GroupSharedLimit] needs shader model 6.10",
                     Entry.Name, Used, Limit);
  TagList Tags(Context, Entry.Tags);
  Tags.set(GroupSharedLimitTag, nullptr);
  if (Has.MinWaveSize && Minor < FirstWithWaveRanges) {
    uint32_t Size =
        Has.HasWaveSizeRange ? Has.PreferredWaveSize : Has.MinWaveSize;
    if (!Size)
      return makeError("'{0}' has a range of wave sizes, which needs shader "
                       "model 6.8\nnote: give [WaveSize] one size, or a "
                       "preferred one",
                       Entry.Name);
    Tags.set(WaveSizeRangeTag, nullptr)
        .set(WaveSizeTag, MDNode::get(Context, makeInteger(Context, Size)));
  }
  Entry.Tags = Tags.nodeOrNull();
  return Error::success();
}

/// A library may still pass short vectors between functions.
static Error splitVectors(Module &M, ShaderModel Target) {
  Expected<Roots> Kept = Roots::find(M);
  if (!Kept)
    return Kept.takeError();
  TypeSearch Lacking([&](Type *T) {
    auto *Vector = dyn_cast<FixedVectorType>(T);
    return Vector && (!Target.isLibrary() || Vector->getNumElements() > 4);
  });
  FunctionSet Inlined;
  for (Function &F : M) {
    if (isOpFunction(F) || !Lacking.isIn(F))
      continue;
    if (F.isDeclaration() || Kept->contains(F))
      return makeError("the signature of @{0} has a vector that needs shader "
                       "model 6.9\nnote: use an array",
                       getShownName(F));
    Inlined.insert(&F);
  }
  if (Error E = inlineFunctions(M, Inlined, *Kept))
    return E;
  lower::flattenVariables(M, Target);
  for (Function &F : M)
    if (!F.isDeclaration())
      lower::scalarize(F, Target);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.getType()->isVectorTy() && Lacking.isIn(I))
        return makeErrorAt(I, "this vector cannot be split\nnote: target "
                              "shader model 6.9");
  return Error::success();
}

/// Names the first call of each op, and each feature, that the model lacks.
static Error checkFits(Module &M, const ShaderInfo &Info) {
  unsigned Minor = Info.Model.Minor;
  Error All = Error::success();
  auto Add = [&](Error E) { All = joinErrors(std::move(All), std::move(E)); };
  auto Lacks = [&](const Twine &What, unsigned Needed) {
    return formatv("{0} needs shader model 6.{1}, and cannot be emulated for "
                   "6.{2}\nnote: do without it, or target a newer model",
                   What.str(), Needed, Minor)
        .str();
  };
  SmallPtrSet<const OpInfo *, 4> Named;
  for (Function &F : M) {
    if (Minor < 7 && F.hasFnAttribute("waveops-include-helper-lanes"))
      Add(createStringError(Lacks("[WaveOpsIncludeHelperLanes]", 7)));
    for (Instruction &I : instructions(F))
      if (const OpInfo *Op = getOpInfo(&I);
          Op && Op->MinMinor > Minor && Named.insert(Op).second)
        Add(makeErrorAt(I, Lacks(Op->Name, Op->MinMinor)));
  }
  for (const Resource &R : Info.Resources)
    if (Minor < 9 && R.Properties.ReorderCoherent)
      Add(createStringError(Lacks("reordercoherent", 9)));
  uint64_t Newer = flag::AdvancedTextureOps | flag::WritableMultisampled;
  if (!All && Minor < 7 && Info.Main.Flags & Newer)
    Add(createStringError(
        Lacks(join(describeFeatures(Info.Main.Flags & Newer), " and "), 7)));
  return All;
}

Expected<bool> emulate::lowerShaderModel(Module &M, unsigned Minor) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  unsigned Before = Info->Model.Minor;
  if (Before <= Minor || Info->Model.isOffline())
    return false;
  Info->Model.Minor = Minor;
  Reachability Reach(M);
  for (EntryPoint &Entry : concat<EntryPoint>(MutableArrayRef(Info->Main),
                                              MutableArrayRef(Info->Exported)))
    if (Error E = lowerProperties(Entry, Minor, Reach))
      return E;
  Info->write(M);
  if (Minor < FirstWithLongVectors && Before >= FirstWithLongVectors)
    if (Error E = splitVectors(M, Info->Model))
      return E;
  lower::replaceNewOps(M, *Info);
  if (Error E = checkFits(M, *Info))
    return E;

  setShaderModel(M, Info->Model);
  if (Info->Validator.getMajor() != 0)
    setValidatorVersion(M, VersionTuple(1, Minor));
  Analyses Managers;
  LegalizePass().run(M, Managers.Modules);
  if (Error E = updateMetadata(M).takeError())
    return E;
  return true;
}
