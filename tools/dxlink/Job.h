// One link, from files to files.
#ifndef DXC_TOOLS_DXLINK_JOB_H
#define DXC_TOOLS_DXLINK_JOB_H

#include "Driver/LinkCommand.h"

namespace dxc {

constexpr llvm::StringLiteral ProgramName = "dxlink";

/// The rule for make or ninja that says what \p Command's outputs depend on.
std::string makeDependencyRule(const LinkCommand &Command);

/// Links and writes the outputs. \p Messages gets the warnings and errors, each
/// after \p Where. True on success.
bool runJob(LibrarySet &Libraries, const LinkCommand &Command,
            llvm::StringRef Where, std::string &Messages);

void printErrors(llvm::Error E, llvm::StringRef Where, std::string &Messages);

} // namespace dxc

#endif
