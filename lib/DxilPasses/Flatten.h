// Bringing the values of some type into the entry points, where a pass can see
// all their uses.
#ifndef DXC_LIB_DXILPASSES_FLATTEN_H
#define DXC_LIB_DXILPASSES_FLATTEN_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

#include <functional>

namespace dxc {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// Finds the types that a predicate picks inside arrays, structs and
/// signatures.
class TypeSearch {
public:
  explicit TypeSearch(std::function<bool(llvm::Type *)> IsWanted)
      : IsWanted(std::move(IsWanted)) {}

  /// How many \p T holds, saturating.
  uint64_t count(llvm::Type *T);
  /// In its signature or contents, or behind the pointers there.
  bool isIn(const llvm::GlobalObject &Global);
  /// In its result, its operands, or what it allocates or indexes.
  bool isIn(const llvm::Instruction &I);

private:
  std::function<bool(llvm::Type *)> IsWanted;
  llvm::DenseMap<llvm::Type *, uint64_t> Counts;
};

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

/// Adds the functions that name \p C, through constant expressions too.
void addUsers(llvm::Constant &C, FunctionSet &Functions);
/// Adds each function that reaches one of \p Functions.
void addCallers(FunctionSet &Functions);

/// Inlines every call of \p Functions, and erases those that are no roots. An
/// error, before any change, for recursion or a result that is too large.
llvm::Error inlineFunctions(llvm::Module &M, const FunctionSet &Functions,
                            const Roots &Kept);

/// Replaces \p Variables, which have no initial value to keep, by an alloca in
/// each function that uses them.
void localizeGlobals(llvm::ArrayRef<llvm::GlobalVariable *> Variables);

/// Runs SROA, and leaves the control flow as it is. A struct that holds what
/// \p Wanted finds is split even if it is loaded or stored whole.
void splitAllocas(llvm::Function &F, TypeSearch &Wanted);

/// Erases the debug records that would keep a type that \p Wanted finds alive.
void dropDebugRecords(llvm::Function &F, TypeSearch &Wanted);

/// Erases the dx.op declarations that nothing calls.
void eraseUnusedOps(llvm::Module &M);

/// The name of \p Global for a message.
inline llvm::StringRef getShownName(const llvm::GlobalValue &Global) {
  return llvm::GlobalValue::dropLLVMManglingEscape(Global.getName());
}

} // namespace dxc

#endif
