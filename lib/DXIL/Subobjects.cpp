#include "DXIL/Subobjects.h"

using namespace llvm;
using namespace dxc;

std::optional<unsigned> dxc::countSubobjectNumbers(SubobjectKind Kind) {
  switch (Kind) {
  case SubobjectKind::GlobalRootSignature:
  case SubobjectKind::LocalRootSignature:
  case SubobjectKind::Association:
    return 0;
  case SubobjectKind::StateObjectConfig:
  case SubobjectKind::PipelineConfig:
  case SubobjectKind::HitGroup:
    return 1;
  case SubobjectKind::ShaderConfig:
  case SubobjectKind::PipelineConfig1:
    return 2;
  }
  return std::nullopt;
}

static Subobject readSubobject(const MetadataRecord &Record) {
  Subobject S{Record.string(0), SubobjectKind(Record.integer(1))};
  std::optional<unsigned> Count = countSubobjectNumbers(S.Kind);
  if (!Count)
    Record.fail(1, "a kind of subobject");
  for (unsigned I = 0; I != Count.value_or(0); ++I)
    S.Numbers.push_back(Record.integer(2 + I));
  if (S.isRootSignature()) {
    S.Bytes = Record.record(2, "a root signature").rawArray(0, 8);
  } else if (S.Kind == SubobjectKind::HitGroup) {
    S.Names = {Record.string(3), Record.string(4), Record.string(5)};
  } else if (S.Kind == SubobjectKind::Association) {
    S.Names.push_back(Record.string(2));
    MetadataRecord Exports = Record.record(3, "a list of exports");
    for (unsigned I = 0; I != Exports.size(); ++I)
      S.Names.push_back(Exports.string(I));
  }
  return S;
}

Expected<std::vector<Subobject>> dxc::readSubobjects(const Module &M) {
  std::vector<Subobject> Subobjects;
  MetadataReader Reader(M, SubobjectsMetadata);
  for (unsigned I = 0; I != Reader.size(); ++I)
    Subobjects.push_back(readSubobject(Reader.record(I, "a subobject")));
  return Reader.finish(std::move(Subobjects));
}

static MDNode *makeSubobjectNode(LLVMContext &Context, const Subobject &S) {
  SmallVector<Metadata *, 6> Fields = {MDString::get(Context, S.Name),
                                       makeInteger(Context, uint32_t(S.Kind))};
  for (uint32_t Number : S.Numbers)
    Fields.push_back(makeInteger(Context, Number));
  for (StringRef Name : S.Names)
    Fields.push_back(MDString::get(Context, Name));
  if (S.Kind == SubobjectKind::Association) {
    MDNode *Exports = MDNode::get(Context, ArrayRef(Fields).drop_front(3));
    Fields.resize(3);
    Fields.push_back(Exports);
  } else if (S.isRootSignature()) {
    // The text that it was compiled from is not kept in a container.
    Fields.append(
        {makeBytesNode(Context, S.Bytes), MDString::get(Context, "")});
  }
  return MDNode::get(Context, Fields);
}

void dxc::writeSubobjects(Module &M, ArrayRef<Subobject> Subobjects) {
  MetadataList Nodes;
  for (const Subobject &S : Subobjects)
    Nodes.push_back(makeSubobjectNode(M.getContext(), S));
  setNamedMetadata(M, SubobjectsMetadata, Nodes);
}
