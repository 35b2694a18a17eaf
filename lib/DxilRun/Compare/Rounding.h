// How far apart two results may be. `fast` lets a compiler regroup and fuse, so
// each side is run again with its floats nudged, to see how far they can move.
#ifndef DXC_LIB_DXILRUN_COMPARE_ROUNDING_H
#define DXC_LIB_DXILRUN_COMPARE_ROUNDING_H

#include "DxilRun/Compare/Outputs.h"
#include "DxilRun/Compare/Subject.h"

#include "llvm/ADT/DenseSet.h"

#include <cmath>

namespace dxc::compare {

/// Rounds the floats of a subject in other ways that a compiler might.
class Nudger {
public:
  explicit Nudger(const Subject &Code);

  /// Equal results of one instruction stay equal within one \p Attempt.
  uint64_t nudge(unsigned Attempt, const llvm::Instruction &I, unsigned Width,
                 uint64_t Bits) const;

private:
  /// They stand for the instructions in seeds, as addresses would not.
  llvm::DenseMap<const llvm::Instruction *, unsigned> Numbers;
  /// Those whose results go on to a test for infinity or NaN.
  llvm::DenseSet<const llvm::Instruction *> Tested;
};

/// The values that one side has had at an output.
class Spread {
public:
  /// \p Value is that of the run without nudges.
  Spread(const Output &Type, std::optional<run::Scalar> Value);
  void add(std::optional<run::Scalar> Value);

  bool varies() const { return Varies; }
  /// Whether rounding explains how \p B differs from this.
  bool meets(const Spread &B) const;

  Output Type;
  std::optional<run::Scalar> First;

private:
  double Least = INFINITY, Most = -INFINITY;
  bool Varies = false, HasNaN = false, HasNothing = false, HasUndefined = false;
};

/// Whether \p B is as good as \p A, bit for bit. All NaNs are alike.
bool refines(const Output &Type, std::optional<run::Scalar> A,
             std::optional<run::Scalar> B);

} // namespace dxc::compare

#endif
