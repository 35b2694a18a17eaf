// Bounds on floats. They come from a few steps up, so a query is cheap.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_RANGE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_RANGE_H

#include <cmath>

namespace llvm {
class ConstantFP;
class Value;
} // namespace llvm

namespace dxc::optimize {

struct Range {
  /// Of the values that are numbers. The two zeros count as one.
  double Low = -INFINITY, High = INFINITY;
  bool MayBeNaN = true;

  bool isWithin(double Least, double Most) const {
    return !MayBeNaN && Low >= Least && High <= Most;
  }
  bool isFinite() const {
    return !MayBeNaN && std::isfinite(Low) && std::isfinite(High);
  }
};

double toDouble(const llvm::ConstantFP &Real);

Range findRange(const llvm::Value *V);

/// Whether \p V is sure to be neither infinite nor a NaN.
bool isFinite(const llvm::Value *V);

} // namespace dxc::optimize

#endif
