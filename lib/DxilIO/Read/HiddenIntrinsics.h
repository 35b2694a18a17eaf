// LLVM's parser upgrades the intrinsics of older versions and of other targets,
// and trusts their operands. So it sees each under a name that means nothing.
#ifndef DXC_LIB_DXILIO_READ_HIDDENINTRINSICS_H
#define DXC_LIB_DXILIO_READ_HIDDENINTRINSICS_H

#include "DxilIO/Read/Tokens.h"

#include "llvm/IR/Module.h"

namespace dxc::legacy {

/// What stands before a hidden name.
constexpr llvm::StringLiteral HiddenPrefix = "dxil.hidden.";

/// Whether \p Word is a global whose name LLVM reserves.
bool isReservedName(const Token &Word);

/// \p Text, with each such name hidden.
llvm::Expected<std::string> hideIntrinsics(llvm::StringRef Text);

/// Gives the names back. An error if an intrinsic is not as LLVM 22 has it.
llvm::Error revealIntrinsics(llvm::Module &M);

} // namespace dxc::legacy

#endif
