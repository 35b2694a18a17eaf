#include "DxilIO/Parts/Selections.h"

#include "DXIL/ShaderFlags.h"
#include "DXIL/Subobjects.h"
#include "DXIL/ViewIdState.h"
#include "DxilAnalysis/Counters.h"
#include "DxilAnalysis/Usage.h"

using namespace llvm;
using namespace dxc;

bool dxc::keepsFunctionAnnotations(const ShaderInfo &Info) {
  return !Info.validatorHas(5) ||
         (Info.Model.isLibrary() &&
          !(Info.Main.Flags & flag::NativeLowPrecision));
}

static void setNode(Selection &S, StringRef Name, MDNode *Node) {
  S.NamedMetadata[Name].assign(Node ? 1 : 0, Node);
}

static Selection selectInfo(LLVMContext &Context, const ShaderInfo &Info) {
  Selection S;
  MDNode *Resources = makeResourcesNode(Context, Info.Resources);
  setNode(S, ResourcesMetadata, Resources);
  S.NamedMetadata[EntryPointsMetadata] =
      makeEntryPointNodes(Context, Info, Resources);
  for (StringRef Name :
       {RootSignatureMetadata, SubobjectsMetadata, CountersMetadata})
    S.NamedMetadata[Name].clear();
  return S;
}

static void omitDebugInfo(Selection &S, const Module &M) {
  S.DebugInfo = false;
  for (StringRef Name :
       {"dx.source.contents", "dx.source.defines", "dx.source.mainFileName",
        "dx.source.args", "dx.binding.table"})
    S.NamedMetadata[Name].clear();
  const NamedMDNode *Flags = M.getModuleFlagsMetadata();
  if (!Flags)
    return;
  auto &Kept = S.NamedMetadata[Flags->getName()];
  for (unsigned I = 0; I != Flags->getNumOperands(); ++I) {
    MDNode *Flag = Flags->getOperand(I);
    StringRef Key = cast<MDString>(Flag->getOperand(1))->getString();
    if (Key != "Dwarf Version" && Key != "Debug Info Version")
      Kept.push_back(Flag);
  }
}

Selection dxc::selectDebugProgram(const Module &M, ShaderInfo Info,
                                  TypeAnnotations Annotations) {
  LLVMContext &Context = M.getContext();
  // The oldest validator for the shader model must know every tag.
  if (Info.Validator.getMajor() != 0) {
    Annotations.restrictTo(Info.Model.Minor);
    if (Info.Model.Minor < 7)
      for (EntryPoint &Entry : Info.Exported)
        Entry.Tags = TagList(Context, Entry.Tags)
                         .set(RootSignatureTag, nullptr)
                         .nodeOrNull();
  }
  Selection S = selectInfo(Context, Info);
  S.NamedMetadata[TypeAnnotationsMetadata] = Annotations.makeNodes(Context);
  return S;
}

Selection dxc::selectProgram(const Module &M, ShaderInfo Info,
                             TypeAnnotations Annotations, bool WithReflection) {
  SmallPtrSet<const GlobalValue *, 8> Unused;
  if (!WithReflection) {
    Annotations.Structs.clear();
    if (!keepsFunctionAnnotations(Info))
      Annotations.Functions.clear();
    for (const GlobalVariable &Variable : M.globals())
      if (!Variable.isConstantUsed() && !Variable.hasAppendingLinkage())
        Unused.insert(&Variable);
    for (Resource &R : Info.Resources) {
      Unused.erase(R.getVariable());
      if (!Info.Model.isLibrary())
        R.Name = "";
    }
  }
  Selection S = selectDebugProgram(M, std::move(Info), std::move(Annotations));
  omitDebugInfo(S, M);
  S.LocalNames = WithReflection || !M.getNamedMetadata("llvm.dbg.cu");
  S.OmittedGlobals = std::move(Unused);
  return S;
}

Selection dxc::selectReflection(const Module &M, ShaderInfo Info,
                                size_t Instructions) {
  LLVMContext &Context = M.getContext();
  // Version 0.0 has what the module of an older validator must leave out.
  bool LacksMasks = !Info.validatorHas(5), LacksState = !Info.validatorHas(1);
  Info.Validator = VersionTuple(0, 0);
  if (LacksMasks && !Info.Model.isLibrary())
    markUsedComponents(M, Info);

  Selection S = selectInfo(Context, Info);
  omitDebugInfo(S, M);
  S.FunctionBodies = false;
  for (const Function &F : M)
    if (isOpFunction(F) && !F.isUsedByMetadata())
      S.OmittedGlobals.insert(&F);
  Metadata *Zero = makeInteger(Context, 0);
  setNode(S, "dx.valver", MDNode::get(Context, {Zero, Zero}));
  setNode(S, CountersMetadata, makeCountersNode(M, Instructions));
  if (LacksState && !Info.Model.isLibrary())
    setNode(S, ViewIdStateMetadata,
            ViewIdState::compute(Info).makeNode(Context, Info));
  return S;
}
