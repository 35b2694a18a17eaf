// Passes by name; PassRegistry.def lists them.
#ifndef DXC_LIB_DXILPASSES_PIPELINE_REGISTRY_H
#define DXC_LIB_DXILPASSES_PIPELINE_REGISTRY_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace dxc {

/// The arguments of one pass: NAME or NAME=VALUE each.
class PassArguments {
public:
  PassArguments(llvm::StringRef Pass, llvm::ArrayRef<std::string> List)
      : Pass(Pass), List(List) {}

  llvm::ArrayRef<std::string> getList() const { return List; }
  /// The values of every argument of that name, in order.
  llvm::SmallVector<llvm::StringRef, 2> getAll(llvm::StringRef Name) const;
  /// The last value; empty if there is none.
  llvm::StringRef getText(llvm::StringRef Name) const;
  bool getFlag(llvm::StringRef Name, bool Default = false);
  std::optional<unsigned> getNumber(llvm::StringRef Name);

  /// Notes that argument \p Name should have been \p Expected.
  void reject(llvm::StringRef Name, llvm::StringRef Expected);
  /// An error for a rejected value, or a name that the pass does not have.
  llvm::Error check() const;

private:
  llvm::StringRef Pass;
  llvm::ArrayRef<std::string> List;
  std::string Problem;
};

struct RegisteredPass {
  llvm::StringLiteral Name;
  llvm::StringLiteral Description;
  bool IsOurs;
  void (*Add)(llvm::ModulePassManager &, PassArguments &);
};

/// By its own name or DXC's; null if there is none.
const RegisteredPass *findPass(llvm::StringRef Name);

llvm::Error addPass(llvm::ModulePassManager &Manager,
                    const RegisteredPass &Pass,
                    llvm::ArrayRef<std::string> Arguments);

/// Says that there is no pass \p Name, and which names are near it.
llvm::Error makeUnknownPassError(llvm::StringRef Name);

/// A name a line, with descriptions and arguments if \p Details.
void printPasses(llvm::raw_ostream &OS, bool Details);

} // namespace dxc

#endif
