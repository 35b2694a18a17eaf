// Which external variables of several libraries are one.
#ifndef DXC_LIB_DXILLINKER_SHAREDVARIABLES_H
#define DXC_LIB_DXILLINKER_SHAREDVARIABLES_H

#include "DxilLinker/Options.h"
#include "DxilLinker/Symbols.h"

namespace dxc {

/// A groupshared variable that libraries declare alike, as from one header, is
/// one variable. Those that have only the name in common stay apart.
struct SharedVariables {
  /// For each external variable that is no resource, the first of those that it
  /// is one with. Both have the same bytes, though perhaps not the same type.
  llvm::DenseMap<llvm::GlobalVariable *, llvm::GlobalVariable *> Leaders;
  /// For a scalar whose leader is a vector, which lane of that it is.
  llvm::DenseMap<llvm::GlobalVariable *, unsigned> Lanes;
  /// The leaders whose symbols belong to another variable.
  llvm::SmallPtrSet<llvm::GlobalVariable *, 2> Displaced;
  std::vector<std::string> Warnings;

  static llvm::Expected<SharedVariables> match(const SymbolTable &Symbols,
                                               const ReachableCode &Linked,
                                               const LinkOptions &Options);
};

} // namespace dxc

#endif
