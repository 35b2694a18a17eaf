// The report of dxopt --info.
#ifndef DXC_LIB_DXILIO_PARTS_INFO_H
#define DXC_LIB_DXILIO_PARTS_INFO_H

#include "llvm/IR/Module.h"

namespace dxc {

/// Without the guards and markers of the imported form.
uint64_t countInstructions(const llvm::Module &M);

/// Prints the parts of \p FileBytes, if they are a container, and the stage,
/// resources, matrix types and op counts of \p M.
llvm::Error printInfo(llvm::StringRef FileBytes, const llvm::Module &M,
                      bool Json, llvm::raw_ostream &OS);

/// True if \p Bytes start as the file of -Fre does.
bool looksLikeReflection(llvm::StringRef Bytes);

/// The same for such a file, which has no code.
llvm::Error printReflectionInfo(llvm::StringRef Bytes, bool Json,
                                llvm::raw_ostream &OS);

} // namespace dxc

#endif
