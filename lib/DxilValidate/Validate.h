// Validating a file, and signing what is valid. See docs/validating.md.
#ifndef DXC_LIB_DXILVALIDATE_VALIDATE_H
#define DXC_LIB_DXILVALIDATE_VALIDATE_H

#include "DxilIO/Parts/ContainerIO.h"
#include "DxilValidate/Violation.h"

namespace dxc {

/// \p Bytes are a container, bitcode or text. What cannot be read is a
/// violation too, and so is a signature that does not match.
///
/// If \p Signed is given, any old signature is ignored, and a valid shader is
/// put there as a signed container.
std::vector<Violation> validateFile(llvm::StringRef Bytes,
                                    std::string *Signed = nullptr);

/// The violations of the container that \p M would be written as.
std::vector<Violation> validateModule(const llvm::Module &M);

/// Gives notes to add to a finding's message, each after a line break.
using FindingNotes = llvm::function_ref<std::string(const Finding &)>;

/// An error if \p Program, which is to be written of \p M, is invalid.
llvm::Error validateProgram(const llvm::Module &M,
                            const ProgramContents &Program,
                            FindingNotes AddNotes = nullptr);

/// writeContainer, but if the result is to be signed, an invalid shader is an
/// error.
llvm::Expected<std::string>
writeValidContainer(llvm::Module &M, const ContainerOptions &Options = {});

} // namespace dxc

#endif
