// What LLVM's own parsers take for granted, checked before they run.
#ifndef DXC_LIB_SUPPORT_LLVMINPUT_H
#define DXC_LIB_SUPPORT_LLVMINPUT_H

#include "llvm/Support/Error.h"

namespace dxc {

/// Of types, constants and brackets.
constexpr unsigned MaxNesting = 256;
/// In scalars.
constexpr unsigned MaxVectorLength = 65536;
/// Along a chain of metadata nodes.
constexpr unsigned MaxMetadataDepth = 4096;

/// Enough for input that is nested to these limits, even under a sanitizer.
constexpr unsigned NeededStackBytes = 8 << 20;

/// The parser recurses on brackets, named types and metadata without a limit,
/// and reads numbers of any length.
llvm::Error checkTextLimits(llvm::StringRef Text);

/// Since LLVM 3.8 the first block names the producer.
inline bool looksLikeLLVMBitcode(llvm::StringRef Bytes) {
  return Bytes.starts_with("BC\xC0\xDE\x35");
}

/// That blocks and records are whole, and that no count which the reader
/// allocates for is beyond what the file can hold. It does not check meaning.
llvm::Error checkBitstream(llvm::StringRef Bytes);

} // namespace dxc

#endif
