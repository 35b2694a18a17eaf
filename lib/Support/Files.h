// Whole files in and out. The path "-" is standard input or output.
#ifndef DXC_LIB_SUPPORT_FILES_H
#define DXC_LIB_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace dxc {

/// Larger inputs are refused.
constexpr uint64_t MaxInputBytes = uint64_t(1) << 30;

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// Replaces the file at \p Path whole, or leaves it as it was.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// \p Bytes without a UTF-8 byte order mark; an error if they are UTF-16, or
/// have classic Mac line ends.
llvm::Expected<llvm::StringRef> asText(llvm::StringRef Bytes);

} // namespace dxc

#endif
