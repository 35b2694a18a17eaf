// The "Buffer Definitions" of text output: members and their offsets.
#ifndef DXC_LIB_DXILIO_PARTS_BUFFERLAYOUT_H
#define DXC_LIB_DXILIO_PARTS_BUFFERLAYOUT_H

#include "DXIL/ShaderInfo.h"

namespace dxc {

llvm::Error printBufferLayouts(const llvm::Module &M, const ShaderInfo &Info,
                               llvm::raw_ostream &OS);

/// \p Name with its control characters escaped, so that it stays in a comment.
std::string toCommentText(llvm::StringRef Name);

} // namespace dxc

#endif
