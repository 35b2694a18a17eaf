// One link, from files to files.
#ifndef DXC_TOOLS_DXLINK_JOB_H
#define DXC_TOOLS_DXLINK_JOB_H

#include "Driver/Link.h"

#include "llvm/Support/CommandLine.h"

namespace dxc {

constexpr llvm::StringLiteral ProgramName = "dxlink";

/// Splits a line of a batch or response file as the host's shell would.
void tokenize(llvm::StringRef Line, llvm::StringSaver &Saver,
              llvm::SmallVectorImpl<const char *> &Arguments,
              bool MarkLineEnds = false);

/// \p Arguments with the content of each @FILE in its place.
llvm::Expected<std::vector<llvm::StringRef>>
expandResponseFiles(llvm::SmallVector<const char *, 16> Arguments,
                    llvm::BumpPtrAllocator &Allocator);

/// The rule for make or ninja that says what \p Command's outputs depend on.
/// \p Also, if not empty, is one more such file.
std::string makeDependencyRule(const LinkCommand &Command,
                               llvm::StringRef Also);

/// Links and writes the outputs. \p Messages gets the warnings and errors, each
/// after \p Where. True on success.
bool runJob(LibrarySet &Libraries, const LinkCommand &Command,
            llvm::StringRef Where, std::string &Messages);

void printErrors(llvm::Error E, llvm::StringRef Where, std::string &Messages);

} // namespace dxc

#endif
