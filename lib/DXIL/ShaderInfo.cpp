#include "DXIL/ShaderInfo.h"

#include "DXIL/Layout.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;

Expected<ShaderInfo> ShaderInfo::read(const Module &M) {
  return read(M, Leniency::Strict);
}

Expected<ShaderInfo> ShaderInfo::read(const Module &M, Leniency Mode) {
  ShaderInfo Info;
  if (Error E = getShaderModel(M).moveInto(Info.Model))
    return E;
  if (Error E = getValidatorVersion(M).moveInto(Info.Validator))
    return E;

  MetadataReader Entries(M, EntryPointsMetadata, Mode);
  if (!Entries.size())
    return makeError("the module has no !dx.entryPoints, so it is not a whole "
                     "DXIL shader");
  if (Entries.size() > 1 && !Info.Model.isLibrary())
    Entries.fail("only a library has more than one entry point");
  for (unsigned I = 0; I != Entries.size(); ++I) {
    MetadataRecord Record = Entries.record(I, "an entry point");
    EntryPoint &Entry = I ? Info.Exported.emplace_back() : Info.Main;
    Entry = readEntryPoint(Record, Info.Model.Kind);
    if (!Entry.Function && (I || !Info.Model.isLibrary()))
      Record.fail(0, "a function");
  }
  Metadata *Named = Entries.record(0, "an entry point").field(3);
  if (Error E = Entries.takeError())
    return E;

  // The validator goes by the entry point's copy.
  MetadataReader Resources(M, ResourcesMetadata, Mode);
  Info.Resources = readResources(
      Named ? MetadataRecord(Resources, Named, "the list of classes")
            : Resources.record(0, "the list of classes"));
  if (Error E = Resources.takeError())
    return E;

  MetadataReader Root(M, RootSignatureMetadata);
  if (Root.size())
    Info.RootSignature = Root.record(0, "a root signature").rawArray(0, 8);
  return Root.finish(std::move(Info));
}

MetadataList dxc::makeEntryPointNodes(LLVMContext &Context,
                                      const ShaderInfo &Info,
                                      MDNode *ResourcesNode) {
  MetadataList Nodes = {makeEntryPointNode(Context, Info.Main, ResourcesNode)};
  for (const EntryPoint &Entry : Info.Exported)
    Nodes.push_back(makeEntryPointNode(Context, Entry, nullptr));
  return Nodes;
}

bool ShaderInfo::write(Module &M) const {
  LLVMContext &Context = M.getContext();

  MDNode *ResourcesNode = makeResourcesNode(Context, Resources);
  bool Changed = setNamedNode(M, ResourcesMetadata, ResourcesNode);
  Changed |=
      setNamedMetadata(M, EntryPointsMetadata,
                       makeEntryPointNodes(Context, *this, ResourcesNode));
  Changed |= setNamedNode(
      M, RootSignatureMetadata,
      RootSignature.empty() ? nullptr : makeBytesNode(Context, RootSignature));
  return Changed;
}

uint64_t dxc::getGroupSharedSize(const GlobalVariable &Variable) {
  if (Variable.getAddressSpace() != GroupSharedAddressSpace)
    return 0;
  return DxilLayout(Variable.getDataLayout()).getSize(Variable.getValueType());
}
