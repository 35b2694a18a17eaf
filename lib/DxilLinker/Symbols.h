// Which definition a name stands for, and what code an entry reaches.
#ifndef DXC_LIB_DXILLINKER_SYMBOLS_H
#define DXC_LIB_DXILLINKER_SYMBOLS_H

#include "DXIL/Names.h"
#include "DxilLinker/Library.h"

#include "llvm/ADT/SetVector.h"

namespace dxc {

class SymbolTable {
public:
  /// An error for each function that is defined twice.
  static llvm::Expected<SymbolTable>
  create(llvm::ArrayRef<Library *> Libraries);

  /// Null if no library has such a function for others to call.
  llvm::Function *findDefinition(llvm::StringRef Symbol) const;
  /// The definition that a call of \p F runs; \p F if there is none.
  llvm::Function *resolve(llvm::Function *F) const;
  Library &getLibrary(const llvm::GlobalValue *Global) const {
    return *Owners.lookup(Global->getParent());
  }

  /// Such as "'falloff(float)' in lights.dxil".
  std::string describe(const llvm::Function *F) const;

  llvm::ArrayRef<Library *> Libraries;

private:
  /// Its own table serves, so a link pays nothing for the size of this one.
  Library *Largest = nullptr;
  llvm::DenseMap<llvm::StringRef, llvm::Function *> Others;
  llvm::SmallDenseMap<const llvm::Module *, Library *> Owners;
};

/// A line, "\nnote: did you mean ...", with the \p Candidates that are nearest
/// to \p Name; empty if there are none.
std::string suggest(llvm::StringRef Name,
                    llvm::ArrayRef<llvm::StringRef> Candidates);

/// The functions and variables that some roots can reach.
class ReachableCode {
public:
  explicit ReachableCode(const SymbolTable &Symbols) : Symbols(Symbols) {}

  /// An error for a cycle of calls, or code that is too large once inlined.
  llvm::Error add(llvm::Function *Root);

  /// An error for each of Undefined.
  llvm::Error reportUndefined() const;

  /// A note for each caller on the way from a root to \p F.
  std::string describeCallers(const llvm::Function *F) const;

  /// Callers come before the functions that they were first to call.
  llvm::SmallSetVector<llvm::Function *, 16> Functions;
  llvm::SmallSetVector<llvm::GlobalVariable *, 16> Variables;
  /// Declarations, as their callers have them.
  llvm::SmallSetVector<llvm::Function *, 4> Undefined;

private:
  const SymbolTable &Symbols;
  llvm::DenseMap<const llvm::Function *, const llvm::Function *> FirstCaller;
  /// With all calls inlined; only for functions that have been walked in full.
  llvm::DenseMap<const llvm::Function *, uint64_t> Sizes;
};

} // namespace dxc

#endif
