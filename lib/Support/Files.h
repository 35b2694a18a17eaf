// Whole files in and out. The path "-" is standard input or output.
#ifndef DXC_LIB_SUPPORT_FILES_H
#define DXC_LIB_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace dxc {

/// Larger inputs are refused.
constexpr uint64_t MaxInputBytes = uint64_t(256) << 20;

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// The same, for a caller whose messages name the file already.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readKnownFile(llvm::StringRef Path);

struct OutputFile {
  std::string Path;
  llvm::StringRef Bytes;
  /// The job has no such output, so a file from an earlier one must go.
  bool IsAbsent = false;
};

/// Replaces each file whole, in order, once all have been written elsewhere.
/// The last one is what a build looks at: while the others change, it is dated
/// 1970, so that a job which is killed then is run again.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files);

inline llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes) {
  return writeFiles(OutputFile{Path.str(), Bytes});
}

/// A key that is equal for all paths to one file, which need not exist yet.
/// Empty for what is never replaced: a device, a pipe or a folder.
std::string getPlace(llvm::StringRef Path);

/// True if both name one regular file that exists.
bool isSameFile(llvm::StringRef A, llvm::StringRef B);

/// An error if writing \p Output would replace one of \p Inputs.
llvm::Error checkNotInput(llvm::StringRef Output,
                          llvm::ArrayRef<std::string> Inputs);

/// The text of a file that people write, in UTF-8 or UTF-16, as UTF-8.
llvm::Expected<std::string> decodeText(llvm::StringRef Bytes);

/// \p Bytes without a UTF-8 byte order mark; an error if they are UTF-16, or
/// have classic Mac line ends.
llvm::Expected<llvm::StringRef> asText(llvm::StringRef Bytes);

} // namespace dxc

#endif
