// What the permutations of a command came to.
#ifndef DXC_LIB_DRIVER_TALLY_H
#define DXC_LIB_DRIVER_TALLY_H

#include "Driver/Permutations.h"

#include "llvm/ADT/DenseMap.h"

namespace dxc {

class Tally {
public:
  explicit Tally(const Permutations &All)
      : All(All), Bindings(All.countStages()) {}

  /// For each stage of each permutation in turn. It gives a warning for each
  /// resource that is first seen to move.
  std::vector<std::string> add(Fingerprint Shader, const StageResult &Result);

  /// The closing line, once all have been added.
  std::string describe() const;

private:
  struct FirstBinding {
    size_t Permutation;
    Binding Place;
    bool HasMoved = false;
  };

  bool changesNothing(size_t OfAxis) const;

  const Permutations &All;
  llvm::DenseMap<Fingerprint, uint32_t> Numbers;
  /// The number of the shader of each stage of each permutation.
  std::vector<uint32_t> Shaders;
  size_t FromCache = 0;
  Saving Instructions, Rows;
  /// For each stage.
  std::vector<llvm::StringMap<FirstBinding>> Bindings;
};

} // namespace dxc

#endif
