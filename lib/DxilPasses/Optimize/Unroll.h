// Unrolls loops whole. LLVM's unroller works through ScalarEvolution, whose
// time grows with the cube of the number of loops in a row.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_UNROLL_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_UNROLL_H

#include "llvm/Analysis/LoopInfo.h"

namespace dxc::optimize {

/// A branch that leaves its loop on a certain trip, if nothing has before.
struct CountedExit {
  llvm::BranchInst *Branch;
  uint64_t Trip;
};

/// The earliest such exit within \p MostTrips, found by running what its
/// condition depends on. Each step of that is taken from \p Budget.
std::optional<CountedExit> findCountedExit(const llvm::Loop &L,
                                           const llvm::DominatorTree &Tree,
                                           uint64_t MostTrips,
                                           uint64_t &Budget);

/// Leaves unreachable blocks behind. Analyses stay right only about the loops
/// that neither hold \p L nor lie in it.
void unroll(llvm::Loop &L, CountedExit Exit);

} // namespace dxc::optimize

#endif
