#include "dxc/DXIL/ShaderModel.h"
#include "Support/Error.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace dxc;

namespace {
struct StageNames {
  StringLiteral Name;
  /// Empty for a stage that exists only inside a library.
  StringLiteral Profile;
};
} // namespace

static constexpr StageNames Stages[] = {
    {"pixel", "ps"},    {"vertex", "vs"},      {"geometry", "gs"},
    {"hull", "hs"},     {"domain", "ds"},      {"compute", "cs"},
    {"library", "lib"}, {"raygeneration", ""}, {"intersection", ""},
    {"anyhit", ""},     {"closesthit", ""},    {"miss", ""},
    {"callable", ""},   {"mesh", "ms"},        {"amplification", "as"},
    {"node", ""}};

StringRef dxc::getStageName(Stage S) { return Stages[unsigned(S)].Name; }

std::string ShaderModel::getProfile() const {
  return formatv("{0}_6_{1}", Stages[unsigned(Kind)].Profile,
                 isOffline() ? "x" : std::to_string(Minor));
}

static Expected<ShaderModel> makeModel(StringRef Prefix, uint64_t Major,
                                       uint64_t Minor) {
  const auto *Found =
      find_if(Stages, [&](const StageNames &S) { return S.Profile == Prefix; });
  if (Prefix.empty() || Found == std::end(Stages))
    return makeError("'{0}' is not a kind of shader\nnote: the kinds are vs, "
                     "ps, gs, hs, ds, cs, ms, as and lib",
                     Prefix);
  ShaderModel Model{Stage(Found - Stages), unsigned(Minor)};
  if (Major < 6)
    return makeError("shader model {0}.{1} is older than DXIL\n"
                     "note: compile with dxc for shader model 6.0 or later",
                     Major, Minor);
  bool Offline = Model.isLibrary() && Minor == ShaderModel::OfflineMinor;
  if (Major > 6 || (Minor > ShaderModel::NewestMinor && !Offline))
    return makeError("shader model {0}.{1} is newer than 6.{2}, the newest "
                     "that DxilPasses knows\nnote: compile for an older shader "
                     "model, or update DxilPasses",
                     Major, Minor, ShaderModel::NewestMinor);
  return Model;
}

Expected<ShaderModel> ShaderModel::parse(StringRef Profile) {
  if (Profile == "lib_6_x")
    return ShaderModel{Stage::Library, OfflineMinor};
  auto [Prefix, Version] = Profile.split('_');
  auto [MajorText, MinorText] = Version.split('_');
  unsigned Major = 0, Minor = 0;
  if (MajorText.getAsInteger(10, Major) || MinorText.getAsInteger(10, Minor))
    return makeError("'{0}' is not a profile\nnote: write it like cs_6_10",
                     Profile);
  return makeModel(Prefix, Major, Minor);
}

/// The last two operands of the only node in \p List, which has \p Size.
static std::optional<VersionTuple> readVersion(const NamedMDNode &List,
                                               unsigned Size) {
  if (List.getNumOperands() != 1 ||
      List.getOperand(0)->getNumOperands() != Size)
    return std::nullopt;
  auto Number = [&](unsigned Index) {
    return mdconst::dyn_extract_or_null<ConstantInt>(
        List.getOperand(0)->getOperand(Index));
  };
  ConstantInt *Major = Number(Size - 2), *Minor = Number(Size - 1);
  if (!Major || !Minor)
    return std::nullopt;
  return VersionTuple(Major->getLimitedValue(INT32_MAX),
                      Minor->getLimitedValue(INT32_MAX));
}

Expected<ShaderModel> dxc::getShaderModel(const Module &M) {
  const NamedMDNode *List = M.getNamedMetadata("dx.shaderModel");
  if (!List)
    return makeError("the module has no !dx.shaderModel, so it is not a whole "
                     "DXIL shader");
  std::optional<VersionTuple> Version = readVersion(*List, 3);
  auto *Prefix =
      Version ? dyn_cast_or_null<MDString>(List->getOperand(0)->getOperand(0))
              : nullptr;
  if (!Prefix)
    return makeError("!dx.shaderModel is malformed\nnote: it holds one node: a "
                     "kind of shader, a major and a minor version");
  return makeModel(Prefix->getString(), Version->getMajor(),
                   *Version->getMinor());
}

static void writeVersion(Module &M, StringRef Name,
                         SmallVector<Metadata *, 3> Operands, unsigned Major,
                         unsigned Minor) {
  for (unsigned Number : {Major, Minor})
    Operands.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(M.getContext()), Number)));
  NamedMDNode *List = M.getOrInsertNamedMetadata(Name);
  List->clearOperands();
  List->addOperand(MDNode::get(M.getContext(), Operands));
}

void dxc::setShaderModel(Module &M, ShaderModel Model) {
  writeVersion(M, "dx.version", {}, 1,
               std::min(Model.Minor, ShaderModel::NewestMinor));
  Metadata *Prefix =
      MDString::get(M.getContext(), Stages[unsigned(Model.Kind)].Profile);
  writeVersion(M, "dx.shaderModel", {Prefix}, 6, Model.Minor);
}

Expected<VersionTuple> dxc::getValidatorVersion(const Module &M) {
  const NamedMDNode *List = M.getNamedMetadata("dx.valver");
  if (!List)
    return VersionTuple(1, 0);
  if (std::optional<VersionTuple> Version = readVersion(*List, 2))
    return *Version;
  return makeError("!dx.valver is malformed\nnote: it holds one node: a major "
                   "and a minor version");
}

void dxc::setValidatorVersion(Module &M, VersionTuple Version) {
  writeVersion(M, "dx.valver", {}, Version.getMajor(),
               Version.getMinor().value_or(0));
}
