#include "DXIL/ImportedForm.h"
#include "DXIL/ViewIdState.h"
#include "DxilValidate/Metadata/MetadataRules.h"

#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace dxc;

static void checkVersions(Subject &S) {
  constexpr VersionTuple Oldest(1, 0), Newest(1, ShaderModel::NewestMinor);
  auto RequireKnown = [&](VersionTuple Version, StringRef What) {
    S.Found.require(Version >= Oldest && Version <= Newest,
                    Rule::VersionSupported, {},
                    "the {0} version is {1}, and must be from {2} to {3}", What,
                    Version, Oldest, Newest);
  };
  RequireKnown(S.Info.Validator, "validator");

  MetadataReader Reader(S.M, "dx.version");
  MetadataRecord Record = Reader.record(0, "the version");
  VersionTuple Dxil(Record.integer(0, INT32_MAX), Record.integer(1, INT32_MAX));
  if (Reader.failed() || Reader.size() != 1 || Record.size() != 2)
    return S.Found.add(Rule::MetadataShape, {},
                       "!dx.version must hold one node of two integers");
  RequireKnown(Dxil, "DXIL");
  if (Dxil != std::min(VersionTuple(1, S.Info.Model.Minor), Newest))
    S.Found.add(Rule::DxilVersion, {}, "the DXIL version of {0} cannot be {1}",
                S.Info.Model.getProfile(), Dxil);
}

static void checkViewIdState(Subject &S) {
  MetadataReader Reader(S.M, ViewIdStateMetadata);
  if (!Reader.size())
    return;
  MetadataRecord State = Reader.record(0, "its node");
  State.rawArray(0, 32);
  S.Found.require(!Reader.failed() && Reader.size() == 1 && State.size() == 1,
                  Rule::MetadataShape, {},
                  "!{0} must hold one node with one array of i32",
                  ViewIdStateMetadata);
}

static bool isWritten(const NamedMDNode &List, const Selection &Written) {
  StringRef Name = List.getName();
  auto Replaced = Written.NamedMetadata.find(Name);
  if (Replaced != Written.NamedMetadata.end())
    return !Replaced->second.empty();
  return !Name.starts_with(FormPrefix) &&
         (Written.DebugInfo || Name != "llvm.dbg.cu");
}

void dxc::checkModuleMetadata(Subject &S) {
  static constexpr StringLiteral Known[] = {
      "dx.version",        "dx.valver",      "dx.shaderModel",
      "dx.entryPoints",    "dx.resources",   "dx.typeAnnotations",
      "dx.viewIdState",    "dx.targetTypes", "dx.dxrPayloadAnnotations",
      "llvm.module.flags", "llvm.ident"};

  checkVersions(S);
  checkViewIdState(S);
  S.Found.require(!S.M.getNamedMetadata("llvm.dbg.cu") ||
                      getDebugMetadataVersionFromModule(S.M) ==
                          DEBUG_METADATA_VERSION,
                  Rule::MetadataShape, {},
                  "debug info needs the module flag \"Debug Info Version\", "
                  "with the value 3");
  StringRef Triple = S.M.getTargetTriple().str();
  S.Found.require(Triple == "dxil-ms-dx", Rule::TargetTriple, {},
                  "the target triple is '{0}', and must be dxil-ms-dx", Triple);
  for (const NamedMDNode &List : S.M.named_metadata())
    if (!is_contained(Known, List.getName()) && isWritten(List, S.Written))
      S.Found.add(Rule::UnknownMetadata, {}, "a program cannot have !{0}",
                  List.getName());
}
