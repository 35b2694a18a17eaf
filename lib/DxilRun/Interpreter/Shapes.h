// Types as flat lists of scalars.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_SHAPES_H
#define DXC_LIB_DXILRUN_INTERPRETER_SHAPES_H

#include "DXIL/Layout.h"
#include "DxilRun/Call.h"

namespace dxc::run {

/// An integer of over 64 bits is a list of words.
struct Shape {
  std::vector<Leaf> Leaves;
  uint32_t Rows = 0;
};

class Shapes {
public:
  static constexpr unsigned MaxLeaves = 1 << 16;

  /// Types of any context may be asked for.
  explicit Shapes(const llvm::DataLayout &DL) : Layout(DL) {}

  /// Null for a type with over MaxLeaves scalars, or one that DXIL lacks.
  const Shape *get(llvm::Type *T);

  uint64_t getSize(llvm::Type *T) { return Layout.getSize(T); }
  /// Of member or element \p I of a struct, an array or a vector.
  uint64_t getOffset(llvm::Type *T, uint64_t I);

private:
  bool flatten(llvm::Type *T, Shape &Into);

  DxilLayout Layout;
  llvm::DenseMap<llvm::Type *, std::unique_ptr<Shape>> Known;
};

} // namespace dxc::run

#endif
