// Links libraries into one shader or library; see docs/linking.md.
#ifndef DXC_LIB_DXILLINKER_LINKER_H
#define DXC_LIB_DXILLINKER_LINKER_H

#include "DxilLinker/Library.h"
#include "DxilLinker/Options.h"
#include "DxilValidate/Findings.h"
#include "Support/Diagnostic.h"

#include <map>

namespace dxc {

struct LinkedModule {
  std::unique_ptr<llvm::Module> Module;
  std::vector<Diagnostic> Warnings;
  /// Notes that name the library behind what the validator finds in the module.
  std::function<std::string(const Finding &)> DescribeOrigin;
};

/// Runs links, one at a time. Those in a row for a stage that differ only in
/// their constants share the work up to where the constants count; no result
/// depends on that.
class Linker {
public:
  Linker();
  ~Linker();

  /// \p Libraries, of which there is at least one, share a context, and the
  /// result is in it too. Write it within the life of a FinalStructNames.
  llvm::Expected<LinkedModule> link(llvm::ArrayRef<Library *> Libraries,
                                    const LinkOptions &Options, bool Verify);

  /// Call this before a library of an earlier link is freed.
  void forget();

private:
  class Draft;
  /// One for each stage, as the links of a pipeline take turns.
  std::map<Stage, std::shared_ptr<Draft>> Drafts;
};

} // namespace dxc

#endif
