// The parts of LinAlg matrices that threads hold.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_FRAGMENTS_H
#define DXC_LIB_DXILRUN_INTERPRETER_FRAGMENTS_H

#include "DxilRun/Lanes.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

namespace dxc::run {

/// A matrix takes one word in registers and in memory, as any object does. That
/// word names a list of elements, which never changes.
class Fragments {
public:
  /// In all fragments together.
  static constexpr size_t MaxElements = 1 << 25;

  uint32_t add(std::vector<Scalar> Elements);
  /// Empty if \p Name is undefined, or no fragment's.
  llvm::ArrayRef<Scalar> find(Scalar Name) const;
  bool isFull() const { return Elements > MaxElements; }

  /// Once they have doubled, frees all but those that \p ListWords names.
  using WordVisitor = llvm::function_ref<void(uint32_t)>;
  void collect(llvm::function_ref<void(WordVisitor)> ListWords);

  /// For each operand of the op at hand, the fragments of all threads by seat.
  std::array<std::vector<Scalar>, 3> Shown;

private:
  /// Names start where few numbers are, so that few are taken for names.
  static constexpr uint32_t FirstName = 0xDEC00000;

  std::vector<std::vector<Scalar>> Lists;
  std::vector<uint32_t> Free;
  size_t Elements = 0, NextCollection = 1 << 18;
};

} // namespace dxc::run

#endif
