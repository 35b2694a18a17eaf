// One link, from files to files.
#ifndef DXC_TOOLS_DXLINK_JOB_H
#define DXC_TOOLS_DXLINK_JOB_H

#include "Driver/LinkCommand.h"
#include "Support/Files.h"

namespace dxc {

constexpr llvm::StringLiteral ProgramName = "dxlink";

/// The rule for make or ninja that says what \p Command's outputs depend on.
std::string makeDependencyRule(const LinkCommand &Command);
std::string makeDependencyRule(llvm::StringRef Target,
                               llvm::ArrayRef<std::string> Inputs);

/// The files that \p Command has paths for, in the order to write them. They
/// point into \p Result, which gets a warning for each that it lacks.
llvm::SmallVector<OutputFile, 2> listOutputs(const LinkCommand &Command,
                                             LinkResult &Result);

/// An error if one of \p Files is an input of \p Command.
llvm::Error writeOutputs(llvm::ArrayRef<OutputFile> Files,
                         const LinkCommand &Command);

/// Links and writes the outputs. \p Messages gets the warnings and errors, each
/// after \p Where. True on success.
bool runJob(LibrarySet &Libraries, const LinkCommand &Command,
            llvm::StringRef Where, std::string &Messages);

void printMessage(llvm::StringRef Severity, llvm::StringRef Where,
                  llvm::StringRef Message, std::string &Messages);
void printErrors(llvm::Error E, llvm::StringRef Where, std::string &Messages);

} // namespace dxc

#endif
