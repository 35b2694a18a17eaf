// dxopt --check-each: finds the first pass that breaks a shader.
#ifndef DXC_LIB_DRIVER_PASSCHECKER_H
#define DXC_LIB_DRIVER_PASSCHECKER_H

#include "Driver/Compare.h"
#include "Driver/PassList.h"

namespace dxc {

/// It works on copies, so a checked job gives the bytes of an unchecked one.
class PassChecker {
public:
  static llvm::Expected<PassChecker> create(const llvm::Module &Input);

  /// An error unless \p M, were it written now, would do what the input does,
  /// and be valid if that is. \p Pass has just run.
  llvm::Error check(const llvm::Module &M, const PassSpec &Pass);

private:
  ComparedShaders Input{"the input"};
  compare::Options Options;
  /// No pass is blamed for what was wrong before it.
  bool CanWriteInput = false, IsInputValid = false;
  /// The last container that passed.
  std::string Passed;
};

} // namespace dxc

#endif
