// Faults of text that LLVM 22's parser would crash on, or would not see.
#ifndef DXC_LIB_DXILIO_READ_TOKENCHECKS_H
#define DXC_LIB_DXILIO_READ_TOKENCHECKS_H

#include "DxilIO/Read/Tokens.h"

#include "llvm/ADT/ArrayRef.h"

namespace dxc::legacy {

/// An error names the line of \p Text that has the first such fault.
llvm::Error checkTokens(llvm::StringRef Text, llvm::ArrayRef<Token> Tokens);

} // namespace dxc::legacy

#endif
