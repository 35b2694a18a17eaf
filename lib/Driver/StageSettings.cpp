#include "Driver/StageSettings.h"

#include "DXIL/ShaderInfo.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

void dxc::dropMissing(LinkOptions &Options, const MissingMembers &Missing) {
  std::vector<std::string> All = std::exchange(Options.Constants, {});
  size_t FirstVaried = All.size() - std::exchange(Options.VariedConstants, 0);
  for (auto [Index, Setting, Problem] : enumerate(All, Missing))
    if (Problem.empty()) {
      Options.Constants.push_back(std::move(Setting));
      Options.VariedConstants += Index >= FirstVaried;
    }
}

Expected<FixedBuffers> dxc::parseSettings(const Module &M,
                                          ArrayRef<std::string> Settings,
                                          MissingMembers &Missing) {
  Missing.clear();
  if (Settings.empty())
    return FixedBuffers();
  Expected<std::unique_ptr<SettingParser>> Read = SettingParser::read(M);
  if (!Read)
    return Read.takeError();
  SettingParser &Members = **Read;
  // The stage would go on reading a member that the others have fixed.
  if (!Members.knowsAllBuffers())
    return makeError("its reflection was stripped, so --set cannot find its "
                     "members\nnote: compile it without -Qstrip_reflect, and "
                     "give that flag to the pipeline");

  std::vector<std::string> Own;
  for (const std::string &Setting : Settings) {
    std::string &Problem = Missing.emplace_back();
    if (Members.knows(Setting))
      Own.push_back(Setting);
    else
      Problem = toString(Members.parse(Setting).takeError());
  }
  return Members.parse(Own);
}

/// A library of the entry alone has the cbuffers that its link will have, and
/// is valid whatever the constants are.
static LinkRequest makeProbe(const LinkRequest &Request) {
  LinkRequest Probe;
  Probe.Libraries = Request.Libraries;
  Probe.Options.Target = {Stage::Library, ShaderModel::OfflineMinor};
  Probe.Options.Exports = {Request.Options.Entry};
  Probe.Options.SameMatrixOrder = Request.Options.SameMatrixOrder;
  Probe.Options.Optimize = false;
  Probe.Container.Sign = Probe.Container.DebugInfoPart = false;
  return Probe;
}

Expected<MissingMembers> MemberFinder::findMissing(const LinkRequest &Request) {
  ArrayRef<std::string> Settings = Request.Options.Constants;
  MissingMembers Missing(Settings.size());
  if (Settings.empty())
    return Missing;
  std::vector<std::string> Key = Request.Libraries;
  append_values(Key, "", Request.Options.Entry);
  for (StringRef Setting : Settings)
    Key.emplace_back(Setting.split('=').first);
  if (std::scoped_lock Guard(Lock); Known.count(Key))
    return Known[Key];

  // If it fails, so will the link of the shader, which says better why.
  if (auto Probe = expectedToOptional(Libraries.link(makeProbe(Request)))) {
    LLVMContext Context;
    auto M = readLazyContainerModule(Probe->Outputs[ContainerOutput], Context);
    if (!M)
      return M.takeError();
    if (Error E = parseSettings(**M, Settings, Missing).takeError())
      return E;
  }
  std::scoped_lock Guard(Lock);
  return Known[Key] = Missing;
}
