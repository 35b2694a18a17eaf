// How the caller of a pass collects what it reports.
#ifndef DXC_LIB_DXIL_DIAGNOSTICS_H
#define DXC_LIB_DXIL_DIAGNOSTICS_H

#include "Support/Diagnostic.h"
#include "dxc/DXIL/Diagnostics.h"

#include "llvm/IR/DiagnosticHandler.h"

namespace dxc {

/// \p I on one line, with objects spelled as in DXIL.
std::string describe(const llvm::Instruction &I,
                     llvm::ModuleSlotTracker *Slots = nullptr);

/// While it lives, keeps what is reported through a context. Without a handler
/// LLVM ends the process on an error.
class DiagnosticCollector {
public:
  explicit DiagnosticCollector(llvm::LLVMContext &Context);
  DiagnosticCollector(const DiagnosticCollector &) = delete;
  DiagnosticCollector &operator=(const DiagnosticCollector &) = delete;
  ~DiagnosticCollector();

  bool hasErrors() const { return !Errors.empty(); }
  llvm::Error takeErrors();
  std::vector<Diagnostic> takeWarnings() { return std::move(Warnings); }

private:
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::DiagnosticHandler> Previous;
  std::vector<Diagnostic> Errors, Warnings;
};

} // namespace dxc

#endif
