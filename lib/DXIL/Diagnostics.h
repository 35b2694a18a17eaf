// How a pass reports a problem, and how its caller collects it.
#ifndef DXC_LIB_DXIL_DIAGNOSTICS_H
#define DXC_LIB_DXIL_DIAGNOSTICS_H

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/Error.h"

namespace dxc {

/// Reports each message of \p E through \p Context. True if there was one.
bool report(llvm::LLVMContext &Context, llvm::Error E,
            llvm::DiagnosticSeverity Severity = llvm::DS_Error);

/// Reports \p Message with the function, the HLSL line if there is debug info,
/// and the instruction. \p Slots saves numbering the function for each report.
void report(const llvm::Instruction &Where, const llvm::Twine &Message,
            llvm::DiagnosticSeverity Severity = llvm::DS_Error,
            llvm::ModuleSlotTracker *Slots = nullptr);

/// The same as an error to return.
llvm::Error makeErrorAt(const llvm::Instruction &Where,
                        const llvm::Twine &Message,
                        llvm::ModuleSlotTracker *Slots = nullptr);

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
  std::vector<std::string> takeWarnings() { return std::move(Warnings); }

private:
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::DiagnosticHandler> Previous;
  std::vector<std::string> Errors, Warnings;
};

} // namespace dxc

#endif
