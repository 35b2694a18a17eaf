#include "DxilIO/Parts/CarriedParts.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/MetadataRecord.h"
#include "DXIL/ShaderInfo.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

/// No part has so long a name. The bytes are the version, then words.
constexpr StringLiteral LayoutName = "layout";
constexpr StringLiteral LayoutVersion = "1";
constexpr std::pair<StringLiteral, bool ContainerLayout::*> LayoutWords[] = {
    {"reflection", &ContainerLayout::ReflectionPart},
    {"reflection-in-program", &ContainerLayout::ReflectionInProgram},
    {"debug-info", &ContainerLayout::DebugInfoPart},
    {"debug-name", &ContainerLayout::DebugNamePart},
    {"source-hash", &ContainerLayout::HashIncludesSource},
    {"signed", &ContainerLayout::Signed},
    {"bypass", &ContainerLayout::Bypass}};

/// The bytes are only the version.
constexpr StringLiteral ExtractName = "extract";
constexpr StringLiteral ExtractVersion = "1";

static ContainerLayout parseLayout(StringRef Text, MetadataReader &Reader) {
  SmallVector<StringRef, 8> Words;
  SplitString(Text, Words);
  ContainerLayout Layout;
  size_t Known = !Words.empty() && Words.front() == LayoutVersion;
  for (auto [Word, Member] : LayoutWords)
    Known += Layout.*Member = is_contained(Words, Word);
  if (Words.empty() || Known != Words.size())
    Reader.fail("'" + Text + "' is not a layout of version " + LayoutVersion);
  return Layout;
}

Expected<CarriedParts> CarriedParts::read(const Module &M) {
  CarriedParts Result;
  MetadataReader Reader(M, PartsMetadata);
  for (unsigned I = 0; I != Reader.size(); ++I) {
    MetadataRecord Record = Reader.record(I, "a part");
    Part P{Record.string(0), Record.string(1)};
    if (P.Name == LayoutName)
      Result.Layout = parseLayout(P.Bytes, Reader);
    else if (P.Name == ExtractName && P.Bytes == ExtractVersion)
      Result.IsExtract = true;
    else if (P.Name.size() == 4)
      Result.Parts.push_back(P);
    else
      Record.fail(0, "a name of four bytes");
  }
  return Reader.finish(std::move(Result));
}

void CarriedParts::write(Module &M) const {
  LLVMContext &Context = M.getContext();
  MetadataList Nodes;
  auto Add = [&](StringRef Name, StringRef Bytes) {
    Nodes.push_back(MDNode::get(Context, {MDString::get(Context, Name),
                                          MDString::get(Context, Bytes)}));
  };
  if (Layout) {
    SmallVector<StringRef, 8> Words = {LayoutVersion};
    for (auto [Word, Member] : LayoutWords)
      if (*Layout.*Member)
        Words.push_back(Word);
    Add(LayoutName, join(Words, " "));
  }
  if (IsExtract)
    Add(ExtractName, ExtractVersion);
  for (const Part &P : Parts)
    Add(P.Name, P.Bytes);
  setNamedMetadata(M, PartsMetadata, Nodes);
}

bool CarriedParts::mayLackRootSignature(const Module &M) const {
  return IsExtract && !M.getNamedMetadata(RootSignatureMetadata);
}

const Part *CarriedParts::find(StringRef Name) const {
  const Part *Found =
      find_if(Parts, [&](const Part &P) { return P.Name == Name; });
  return Found == Parts.end() ? nullptr : Found;
}
