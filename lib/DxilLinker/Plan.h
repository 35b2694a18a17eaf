// Deciding what goes into a link, before anything is copied.
#ifndef DXC_LIB_DXILLINKER_PLAN_H
#define DXC_LIB_DXILLINKER_PLAN_H

#include "DxilLinker/Options.h"
#include "DxilLinker/SharedVariables.h"
#include "DxilLinker/Symbols.h"

namespace dxc {

/// A function that the result has, under one or more symbols.
struct Root {
  llvm::Function *Source;
  llvm::SmallVector<std::string, 1> Symbols;
  /// A shader or a patch constant function: a run starts here.
  bool StartsThread = false;
  /// Those to call first. It has its own library's inlined already.
  llvm::SmallVector<llvm::Function *, 2> Initializers;
  /// What -denorm asks of the code that it calls, if it asks nothing itself.
  llvm::StringRef DenormalMode;
};

/// The entry, or the exports, and their patch constant functions.
llvm::Expected<std::vector<Root>> selectRoots(const SymbolTable &Symbols,
                                              const LinkOptions &Options);

struct Plan {
  std::vector<Root> Roots;
  ReachableCode Linked;
  /// For llvm.global_ctors: those of the statics that exported functions use.
  llvm::SmallVector<llvm::Function *, 2> Initializers;
  /// The libraries that code is taken from, in link order.
  llvm::SmallVector<Library *, 4> Contributors;
  SharedVariables Shared = SharedVariables();
  /// The newest of the contributors', or the oldest that knows the target.
  llvm::VersionTuple Validator;
  /// The one whose 16-bit mode and data layout the result has.
  Library *Primary = nullptr;
  /// Whether a function that is called has IgnoreHit or the like.
  bool EndsShaderInCall = false;
  /// False if a contributor needs work on its functions before they are
  /// inlined.
  bool InlinesWhileMerging = false;

  static llvm::Expected<Plan> make(const SymbolTable &Symbols,
                                   const LinkOptions &Options);
};

} // namespace dxc

#endif
