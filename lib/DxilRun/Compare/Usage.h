// What a shader does with a number that it reads, which says what values are
// worth giving it. Reflection would say less, and may have been stripped.
#ifndef DXC_LIB_DXILRUN_COMPARE_USAGE_H
#define DXC_LIB_DXILRUN_COMPARE_USAGE_H

#include "llvm/IR/Instruction.h"

#include <map>

namespace dxc::compare {

struct Usage {
  /// A later one prevails.
  enum Purpose : uint8_t {
    Integer,
    /// Threads compare their ids with it.
    Limit,
    /// Flags, packed numbers or a hash.
    Bits,
    /// It bounds a loop or indexes an array.
    Count,
    /// Two halves in a word.
    Halves,
    /// The high word of a double.
    DoubleTop,
    Real,
  };
  Purpose Kind = Integer;
  /// What it, or a number close to it in the code, is compared with.
  llvm::SmallVector<double, 2> Landmarks;
};

class UsageCache {
public:
  /// That of a scalar of type \p T, the \p Component of what \p Reader gives.
  const Usage &get(const llvm::Value *Reader, unsigned Component,
                   llvm::Type *T);

private:
  std::map<std::tuple<const llvm::Value *, unsigned, llvm::Type *>, Usage>
      Known;
};

/// Adds the constants that \p I compares with.
void addLandmarks(const llvm::Instruction &I,
                  llvm::SmallVectorImpl<double> &Landmarks);

} // namespace dxc::compare

#endif
