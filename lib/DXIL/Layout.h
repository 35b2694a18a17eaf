// Sizes and offsets as DXIL has them. They differ from LLVM 22's for the same
// data layout: a vector is laid out like an array.
#ifndef DXC_LIB_DXIL_LAYOUT_H
#define DXC_LIB_DXIL_LAYOUT_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"

namespace dxc {

class DxilLayout {
public:
  explicit DxilLayout(const llvm::DataLayout &DL) : DL(DL) {}

  /// Zero for a type without a size.
  uint64_t getSize(llvm::Type *T) { return measure(T).Size; }
  /// Valid as long as this object.
  llvm::ArrayRef<uint64_t> getOffsets(llvm::StructType *Struct) {
    return layOut(Struct).Offsets;
  }

private:
  struct Extent {
    uint64_t Size = 0;
    llvm::Align Alignment;
  };
  struct Members {
    Extent Whole;
    std::vector<uint64_t> Offsets;
  };
  Extent measure(llvm::Type *T);
  const Members &layOut(llvm::StructType *Struct);

  const llvm::DataLayout &DL;
  llvm::SmallDenseMap<llvm::Type *, Members> Structs;
};

/// The distance between the elements of an array or a vector in LLVM 22's
/// layout, which pads a minimum-precision number only in an array.
uint64_t getModernStride(llvm::Type *Sequence, const llvm::DataLayout &DL);

/// How many members or elements \p T has; 0 for a scalar.
uint64_t countParts(const llvm::Type *T);

} // namespace dxc

#endif
