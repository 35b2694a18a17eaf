#include "DXIL/WellFormed.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/Subobjects.h"
#include "DXIL/TargetTypes.h"
#include "DXIL/TypeAnnotations.h"
#include "DXIL/ViewIdState.h"
#include "Support/Error.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

Expected<ShaderModel> dxc::getModelOrDefault(const Module &M, unsigned Minor) {
  if (M.getNamedMetadata("dx.shaderModel"))
    return getShaderModel(M);
  return ShaderModel{Stage::Library, Minor};
}

static Error checkEntryPoints(const Module &M) {
  if (!M.getNamedMetadata(EntryPointsMetadata))
    return Error::success();
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  for (const EntryPoint &Entry : Info->getShaders())
    if (Entry.Function->isDeclaration())
      return makeError("!{0} is malformed: entry point '{1}' has no body",
                       EntryPointsMetadata, Entry.Name);
  return Error::success();
}

/// For a list of one node, which \p Read reads.
static Error checkNode(const Module &M, StringRef Name,
                       function_ref<void(const MetadataRecord &)> Read) {
  MetadataReader Reader(M, Name);
  if (Reader.size() > 1)
    Reader.fail("it must have one node");
  else if (Reader.size())
    Read(Reader.record(0, "its node"));
  return Reader.takeError();
}

Error dxc::checkMetadata(const Module &M) {
  if (Error E = getModelOrDefault(M).takeError())
    return E;
  if (Error E = getValidatorVersion(M).takeError())
    return E;
  if (Error E = checkNode(M, "dx.version", [](const MetadataRecord &Version) {
        Version.integer(0);
        Version.integer(1);
      }))
    return E;
  if (Error E = checkEntryPoints(M))
    return E;
  if (Error E =
          checkNode(M, ResourcesMetadata,
                    [](const MetadataRecord &Lists) { readResources(Lists); }))
    return E;
  if (Error E =
          checkNode(M, ViewIdStateMetadata,
                    [](const MetadataRecord &State) { State.rawArray(0, 32); }))
    return E;
  if (Error E = TypeAnnotations::read(M).takeError())
    return E;
  if (Error E = readSubobjects(M).takeError())
    return E;
  return getTargetTypes(M).takeError();
}

Error dxc::checkOpDeclaration(const Function &F) {
  const OpInfo *Class = lookupOpClass(F);
  if (!Class)
    return Error::success();
  if (!F.isDeclaration())
    return makeError("@{0} has a body, and an op cannot", F.getName());
  // With another number of operands, no pass takes its calls for the op.
  return F.arg_size() == Class->NumOperands ? checkOpShape(*Class, F)
                                            : Error::success();
}

Error dxc::checkOpDeclarations(const Module &M) {
  for (const Function &F : M)
    if (Error E = F.use_empty() ? Error::success() : checkOpDeclaration(F))
      return E;
  return Error::success();
}

bool dxc::mayBeUndefined(const Use &Operand) {
  const User *I = Operand.getUser();
  if (isa<InsertElementInst, StoreInst>(I))
    return Operand.getOperandNo() == 0;
  if (isa<ShuffleVectorInst>(I))
    return Operand.getOperandNo() == 1;
  return isa<PHINode>(I);
}
