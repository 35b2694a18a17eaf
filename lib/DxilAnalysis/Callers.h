// Where a module is entered, and which functions lead to others.
#ifndef DXC_LIB_DXILANALYSIS_CALLERS_H
#define DXC_LIB_DXILANALYSIS_CALLERS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace dxc {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// True unless \p F is an op, an intrinsic or a marker of the imported form.
bool isUserFunction(const llvm::Function &F);
bool isUserCall(const llvm::Instruction &I);

/// The functions through which a module is entered.
struct Roots {
  /// With patch constant functions. Without !dx.entryPoints, each external
  /// function that nothing calls.
  FunctionSet Entries;
  bool IsLibrary = false;
  bool IsOffline = false;

  static llvm::Expected<Roots> find(llvm::Module &M);

  /// True for a function of a library that other modules may call.
  bool isExported(llvm::Function &F) const {
    return IsLibrary && !F.hasLocalLinkage() && !Entries.contains(&F);
  }
  bool contains(llvm::Function &F) const {
    return Entries.contains(&F) || isExported(F);
  }
};

/// Adds the functions that name \p C, through other constants too.
void addUsers(const llvm::Constant &C, FunctionSet &Functions);
/// Adds each function that reaches one of \p Functions. For the other
/// direction, see Reachability.h.
void addCallers(FunctionSet &Functions);

llvm::SmallVector<llvm::CallBase *, 8> findCallsOf(const FunctionSet &Callees,
                                                   llvm::Function &Caller);

/// Of one function, once its calls are inlined.
constexpr uint64_t MaxLinkedInstructions = 4'000'000;

/// An error if inlining \p Functions would not end, or make too large a
/// function.
llvm::Error checkInlinable(llvm::Module &M, const FunctionSet &Functions,
                           uint64_t MostInstructions);

} // namespace dxc

#endif
