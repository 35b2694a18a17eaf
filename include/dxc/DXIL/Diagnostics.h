// How a pass reports a problem. After an error, dxopt and dxc stop when the
// pass returns, and write nothing. A line that starts with "note: " is a note.
#ifndef DXC_DXIL_DIAGNOSTICS_H
#define DXC_DXIL_DIAGNOSTICS_H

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

} // namespace dxc

#endif
