#include "DXIL/ShaderFlags.h"
#include "DxilContainer/ByteWriter.h"
#include "DxilContainer/Program.h"
#include "DxilIO/Parts/CarriedParts.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "DxilIO/Parts/LibraryData.h"
#include "DxilIO/Parts/PipelineState.h"
#include "DxilIO/Parts/Selections.h"
#include "DxilIO/Parts/SignatureParts.h"

#include <deque>

using namespace llvm;
using namespace dxc;

/// Shader models from this one on are previews, which are not signed.
constexpr unsigned FirstPreviewMinor = 10;

namespace {
class ContainerWriter {
public:
  ContainerWriter(const Module &M, const ShaderInfo &Info,
                  const CarriedParts &Carried, const ContainerOptions &Options);

  Expected<std::string> write(ProgramCheck Validate);
  DigestKind getSigning() const;

private:
  void add(StringRef Name, std::string Bytes) {
    Result.Parts.push_back({Name, Storage.emplace_back(std::move(Bytes))});
  }
  Error add(StringRef Name, Expected<std::string> Bytes);
  void addProgram(StringRef Name, StringRef Bitcode);
  Error addInterface();
  Error addPrograms(const TypeAnnotations &Annotations,
                    const Selection &Program);
  Error addDebugName(const ShaderHash &Hash);

  const Module &M;
  const ShaderInfo &Info;
  const CarriedParts &Carried;
  const ContainerOptions &Options;
  bool HasDebugInfo;
  ContainerLayout Layout;
  Container Result;
  std::deque<std::string> Storage;
};
} // namespace

ContainerWriter::ContainerWriter(const Module &M, const ShaderInfo &Info,
                                 const CarriedParts &Carried,
                                 const ContainerOptions &Options)
    : M(M), Info(Info), Carried(Carried), Options(Options),
      HasDebugInfo(M.getNamedMetadata("llvm.dbg.cu")) {
  Layout.ReflectionInProgram = Info.Model.isOffline();
  Layout.DebugNamePart = HasDebugInfo;
  Layout.Signed =
      Info.Validator.getMajor() != 0 && !Carried.mayLackRootSignature(M);
  Layout = Carried.Layout.value_or(Layout);
  auto Override = [](bool &Choice, std::optional<bool> Option) {
    Choice = Option.value_or(Choice);
  };
  Override(Layout.ReflectionPart, Options.ReflectionPart);
  Override(Layout.ReflectionInProgram, Options.ReflectionInProgram);
  Override(Layout.DebugInfoPart, Options.DebugInfoPart);
  Override(Layout.DebugNamePart, Options.DebugNamePart);
  Override(Layout.HashIncludesSource, Options.HashIncludesSource);
  Override(Layout.Signed, Options.Sign);
  Layout.DebugInfoPart &= HasDebugInfo;
  Layout.HashIncludesSource &= HasDebugInfo;
}

Error ContainerWriter::add(StringRef Name, Expected<std::string> Bytes) {
  if (!Bytes)
    return Bytes.takeError();
  add(Name, std::move(*Bytes));
  return Error::success();
}

void ContainerWriter::addProgram(StringRef Name, StringRef Bitcode) {
  ShaderModel Model = Info.Model;
  add(Name, Program{unsigned(Model.Kind), 6, Model.Minor,
                    std::min(Model.Minor, ShaderModel::NewestMinor), Bitcode}
                .write());
}

/// Adds the parts that the runtime reads.
Error ContainerWriter::addInterface() {
  add(FeaturesPart, ByteWriter().u64(getFeatures(Info.Main.Flags)).take());
  if (!Info.Model.isLibrary()) {
    add(InputSignaturePart, writeSignaturePart(Info, InputSignature));
    add(OutputSignaturePart, writeSignaturePart(Info, OutputSignature));
    if (!Info.Main.IO[PatchSignature].empty())
      add(PatchSignaturePart, writeSignaturePart(Info, PatchSignature));
  }
  if (const Part *Version = Carried.find(CompilerVersionPart))
    Result.Parts.push_back(*Version);
  if (Error E = Info.Model.isLibrary()
                    ? add(RuntimeDataPart, writeLibraryData(M, Info))
                    : add(PipelineStatePart, writePipelineState(M, Info)))
    return E;
  if (!Info.RootSignature.empty() && Options.RootSignaturePart.value_or(true))
    Result.Parts.push_back({RootSignaturePart, Info.RootSignature});
  return Error::success();
}

Error ContainerWriter::addDebugName(const ShaderHash &Hash) {
  if (!Layout.DebugNamePart || !Info.validatorHas(1))
    return Error::success();
  const Part *Chosen = Carried.find(DebugNamePart);
  if (Chosen && !Options.DebugName) {
    Result.Parts.push_back(*Chosen);
    return Error::success();
  }
  std::string Name = Options.DebugName.value_or("");
  return add(DebugNamePart,
             writeDebugName(Name.empty() ? Hash.getDebugName() : Name));
}

Error ContainerWriter::addPrograms(const TypeAnnotations &Annotations,
                                   const Selection &Program) {
  std::string Code, Debug, Reflection;
  size_t Instructions = 0;
  if (Error E = writeDxilBitcode(M, Program, &Instructions).moveInto(Code))
    return E;
  if (Layout.DebugInfoPart || Layout.HashIncludesSource)
    if (Error E = writeDxilBitcode(M, selectDebugProgram(M, Info, Annotations))
                      .moveInto(Debug))
      return E;
  if (Layout.DebugInfoPart)
    addProgram(DebugProgramPart, Debug);
  if (Layout.ReflectionPart) {
    if (Error E = writeDxilBitcode(M, selectReflection(M, Info, Instructions))
                      .moveInto(Reflection))
      return E;
    addProgram(ReflectionPart, Reflection);
  }

  ShaderHash Hash = ShaderHash::compute(
      Layout.HashIncludesSource ? Debug : Code, Layout.HashIncludesSource);
  if (Error E = addDebugName(Hash))
    return E;
  if (Info.validatorHas(5))
    add(HashPart, Hash.write());
  addProgram(ProgramPart, Code);
  return Error::success();
}

DigestKind dxc::getDigestKind(ShaderModel Model) {
  return Model.Minor >= FirstPreviewMinor ? DigestKind::Preview
                                          : DigestKind::Signed;
}

DigestKind ContainerWriter::getSigning() const {
  if (!Layout.Signed || Info.Model.isOffline())
    return DigestKind::Unsigned;
  return Layout.Bypass ? DigestKind::Bypass : getDigestKind(Info.Model);
}

Expected<std::string> ContainerWriter::write(ProgramCheck Validate) {
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();
  Selection Program =
      selectProgram(M, Info, *Annotations, Layout.ReflectionInProgram);
  Result.Signing = getSigning();
  if (Result.Signing != DigestKind::Unsigned)
    if (Error E = Validate({Info, Program, Layout.ReflectionInProgram}))
      return E;

  if (Error E = addInterface())
    return E;
  if (Error E = addPrograms(*Annotations, Program))
    return E;
  for (const Part &P : Carried.Parts)
    if (!isCompilerPart(P.Name))
      Result.Parts.push_back(P);
  return Result.write();
}

bool dxc::isSignedByDefault(const Module &M) {
  auto Info = expectedToOptional(ShaderInfo::read(M));
  auto Carried = expectedToOptional(CarriedParts::read(M));
  return Info && Carried &&
         ContainerWriter(M, *Info, *Carried, {}).getSigning() !=
             DigestKind::Unsigned;
}

Expected<std::string> dxc::writeContainer(Module &M, const ShaderInfo &Info,
                                          const ContainerOptions &Options,
                                          ProgramCheck Validate) {
  Expected<CarriedParts> Carried = CarriedParts::read(M);
  if (!Carried)
    return Carried.takeError();
  return ContainerWriter(M, Info, *Carried, Options).write(Validate);
}

Expected<std::string> dxc::writeContainer(Module &M,
                                          const ContainerOptions &Options,
                                          ProgramCheck Validate) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  return writeContainer(M, *Info, Options, Validate);
}
