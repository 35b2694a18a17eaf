// Finding types inside other types.
#ifndef DXC_LIB_DXILANALYSIS_TYPESEARCH_H
#define DXC_LIB_DXILANALYSIS_TYPESEARCH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/GlobalObject.h"
#include "llvm/IR/Instruction.h"

#include <functional>

namespace dxc {

/// Finds the types that a predicate picks inside arrays, structs and
/// signatures.
class TypeSearch {
public:
  explicit TypeSearch(std::function<bool(llvm::Type *)> IsWanted)
      : IsWanted(std::move(IsWanted)) {}

  /// How many \p T holds, saturating.
  uint64_t count(llvm::Type *T);
  /// In its signature or contents, or behind the pointers there.
  bool isIn(const llvm::GlobalObject &Global);
  /// In its result, its operands, or what it allocates or indexes.
  bool isIn(const llvm::Instruction &I);

private:
  std::function<bool(llvm::Type *)> IsWanted;
  llvm::DenseMap<llvm::Type *, uint64_t> Counts;
};

} // namespace dxc

#endif
