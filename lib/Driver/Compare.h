// Comparing shaders, from bytes to a report. See docs/comparing.md.
#ifndef DXC_LIB_DRIVER_COMPARE_H
#define DXC_LIB_DRIVER_COMPARE_H

#include "DxilLinker/Options.h"
#include "DxilRun/Compare/Compare.h"

namespace dxc {

/// One side of a comparison, read from files of any kind.
class ComparedShaders {
public:
  /// \p Name is for reports.
  explicit ComparedShaders(std::string Name) : Read{std::move(Name)} {}

  /// Adds a stage or a library. \p Bytes need not outlive the call.
  llvm::Error add(llvm::StringRef Bytes);

  /// Fixes the cbuffer members that \p Settings name, as --set does, in
  /// \p Options.
  llvm::Error fix(llvm::ArrayRef<std::string> Settings,
                  compare::Options &Options) const;

  const compare::Side &get() const { return Read; }

private:
  /// A context for each, so that no struct is renamed.
  std::vector<std::pair<std::unique_ptr<llvm::LLVMContext>,
                        std::unique_ptr<llvm::Module>>>
      Owned;
  compare::Side Read;
};

/// An error, which shows the difference, unless \p After does what \p Before
/// does.
llvm::Error checkSame(const ComparedShaders &Before,
                      const ComparedShaders &After,
                      const compare::Options &Options);

/// The same for the container \p Linked and the \p Libraries that it was linked
/// from, which are run as they are.
llvm::Error checkLink(llvm::ArrayRef<llvm::StringRef> Libraries,
                      llvm::StringRef Linked, const LinkOptions &Link);

} // namespace dxc

#endif
