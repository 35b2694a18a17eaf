// The way from IR text to a module, so that no reader skips the limits.
#ifndef DXC_LIB_SUPPORT_PARSETEXT_H
#define DXC_LIB_SUPPORT_PARSETEXT_H

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace dxc {

/// Parses \p Text, which a null byte must follow, into \p M without verifying
/// it. \p DescribeSyntaxError words what LLVM's parser refuses.
llvm::Error
parseIRText(llvm::StringRef Text, llvm::Module &M,
            llvm::DataLayoutCallbackTy OnLayout,
            llvm::function_ref<llvm::Error(const llvm::SMDiagnostic &)>
                DescribeSyntaxError);

} // namespace dxc

#endif
