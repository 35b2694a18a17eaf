// Which stage of a pipeline each value of --set is for.
#ifndef DXC_LIB_DRIVER_STAGESETTINGS_H
#define DXC_LIB_DRIVER_STAGESETTINGS_H

#include "Driver/Link.h"
#include "DxilPasses/Optimize/Settings.h"

#include <mutex>

namespace dxc {

/// For each setting, the message that says that a stage has no such member.
/// Empty if it has.
using MissingMembers = std::vector<std::string>;

/// Takes the settings of \p Missing out of \p Options.
void dropMissing(LinkOptions &Options, const MissingMembers &Missing);

/// The bytes that \p Settings fix in \p M. \p Missing gets those that it has no
/// member for.
llvm::Expected<FixedBuffers> parseSettings(const llvm::Module &M,
                                           llvm::ArrayRef<std::string> Settings,
                                           MissingMembers &Missing);

/// Asks once for all permutations. Many threads may share it.
class MemberFinder {
public:
  explicit MemberFinder(LibrarySet &Libraries) : Libraries(Libraries) {}

  /// For the link of a shader.
  llvm::Expected<MissingMembers> findMissing(const LinkRequest &Request);

private:
  LibrarySet &Libraries;
  std::mutex Lock;
  /// By the entry, the libraries and the names of the settings.
  std::map<std::vector<std::string>, MissingMembers> Known;
};

} // namespace dxc

#endif
