#include "DxilAnalysis/UpdateMetadata.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/ViewIdState.h"
#include "DxilAnalysis/Requirements.h"
#include "DxilAnalysis/Usage.h"

using namespace llvm;
using namespace dxc;

/// A constant can switch off every store to a system value.
static Error checkSystemValuesWritten(const ShaderInfo &Info) {
  // Older validators have no used masks.
  if (!Info.validatorHas(5))
    return Error::success();
  const EntryPoint &Entry = Info.Main;
  for (const SignatureElement &E :
       Entry.IO[Entry.Kind == Stage::Hull ? PatchSignature : OutputSignature])
    if (E.Kind != Semantic::Arbitrary && E.Kind != Semantic::Target &&
        uint32_t(popcount(E.UsedMask)) < E.Columns)
      return createStringError(
          "'" + Entry.Name + "' does not write all of " + E.Name +
          ", which DXIL requires\nnote: write it in code that no constant "
          "switches off");
  return Error::success();
}

Expected<bool> dxc::updateMetadata(Module &M) {
  if (!M.getNamedMetadata(EntryPointsMetadata))
    return false;
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();

  SmallVector<GlobalVariable *, 4> Dropped = dropUnusedResources(M, *Info);
  Expected<ModuleRequirements> Needs = computeRequirements(M, *Info);
  if (!Needs)
    return Needs.takeError();
  Info->Main.Flags = Needs->Flags;
  for (Resource &R : Info->Resources)
    R.HasAtomic64Use =
        Info->validatorHas(6) && Needs->Atomic64Resources.contains(&R);

  bool Changed = false;
  if (!Info->Model.isLibrary()) {
    markUsedComponents(M, *Info);
    if (Error E = checkSystemValuesWritten(*Info))
      return E;
    MDNode *State = ViewIdState::compute(*Info).makeNode(M.getContext(), *Info);
    Changed |= setNamedNode(M, ViewIdStateMetadata, State);
  }
  Changed |= Info->write(M);
  if (!Dropped.empty())
    pinResources(M);
  for (GlobalVariable *Variable : Dropped) {
    Variable->removeDeadConstantUsers();
    if (Variable->use_empty())
      Variable->eraseFromParent();
  }

  dropUnusedAnnotations(M, *Info, *Annotations);
  markUsedMembers(M, *Info, *Annotations);
  Changed |= Annotations->write(M);
  return Changed;
}
