// What LLVM's verifier takes for granted about metadata, and crashes without.
#ifndef DXC_LIB_DXILIO_READ_METADATACHECKER_H
#define DXC_LIB_DXILIO_READ_METADATACHECKER_H

#include "DxilIO/Read/SizeChecker.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace dxc::legacy {

/// Checks that debug nodes refer to nodes of the right kinds, that chains of
/// scopes and types end, and that no graph is too deep. Sees each node once.
class MetadataChecker {
public:
  /// \p Sizes checks the types of the constants in metadata.
  explicit MetadataChecker(SizeChecker &Sizes) : Sizes(Sizes) {}

  llvm::Error checkGlobals(const llvm::Module &M);
  llvm::Error checkBody(const llvm::Function &F);

private:
  void check(const llvm::Metadata *Root);
  void checkNode(const llvm::MDNode &Node);
  void checkList(const llvm::NamedMDNode &List);
  bool isFilled(const llvm::MDNode &Root);
  template <typename Owner> void checkAttachments(const Owner &Value);
  llvm::Error takeError();

  SizeChecker &Sizes;
  llvm::DenseSet<const llvm::MDNode *> Seen, Filled;
  std::string Problem;
};

} // namespace dxc::legacy

#endif
