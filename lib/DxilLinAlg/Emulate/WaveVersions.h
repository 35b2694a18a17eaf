// A copy of an entry point's code for each wave size. Each knows how many
// elements a lane holds, so it can keep them in registers; the driver knows the
// size, and keeps one copy.
#ifndef DXC_LIB_DXILLINALG_EMULATE_WAVEVERSIONS_H
#define DXC_LIB_DXILLINALG_EMULATE_WAVEVERSIONS_H

#include "llvm/IR/Function.h"

namespace dxc::emulate {

struct WaveVersion {
  /// How many lanes share a matrix: a number that even the last, partial wave
  /// of the group has.
  unsigned Lanes;
  /// Whether a wave may have more active lanes than that.
  bool HasSpare;
  /// In reverse post-order.
  std::vector<llvm::BasicBlock *> Blocks;
};

/// The versions for the wave sizes \p Least to \p Most, without their blocks.
std::vector<WaveVersion> chooseVersions(unsigned Least, unsigned Most,
                                        unsigned Threads);

/// Gives \p F a new entry block with its allocas, which branches to a copy of
/// the rest for each of \p Versions. Returns that branch.
llvm::Instruction &makeVersions(llvm::Function &F,
                                llvm::MutableArrayRef<WaveVersion> Versions);

} // namespace dxc::emulate

#endif
