// DXC's text dialect, which is LLVM 3.7's, to and from the imported form.
#ifndef DXC_LIB_DXILIO_TEXT_H
#define DXC_LIB_DXILIO_TEXT_H

#include "dxc/DxilIO/Shader.h"

namespace dxc {

/// Starts a comment that carries an entry of !dxil.parts, which DXC's validator
/// would refuse as metadata. The name and the bytes follow, in hexadecimal.
constexpr llvm::StringLiteral PartComment = "; container part v1: ";

enum class DebugInfoUse : uint8_t { Keep, Drop };

/// Reads DXC's dialect or LLVM 22's. \p Use applies to the first.
llvm::Expected<Shader> readText(llvm::StringRef Text,
                                llvm::LLVMContext &Context,
                                DebugInfoUse Use = DebugInfoUse::Keep);

llvm::Expected<std::string> writeDxilText(const llvm::Module &M);

} // namespace dxc

#endif
