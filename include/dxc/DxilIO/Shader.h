// A shader file of any kind, to and from the form in docs/imported-form.md.
#ifndef DXC_DXILIO_SHADER_H
#define DXC_DXILIO_SHADER_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace dxc {

enum class FileKind {
  /// What dxc -Fo writes.
  Container,
  /// LLVM 3.7's bitcode, as in a container's DXIL part.
  Bitcode,
  /// What dxc -Fc writes.
  Text,
  /// The imported form, as LLVM 22 stores it.
  LLVMBitcode,
  LLVMText,
};

struct Shader {
  std::unique_ptr<llvm::Module> Module;
  /// The kind that it was read from.
  FileKind Kind;
};

/// Tells the kind from \p Bytes, which the result does not refer to. LLVM 22's
/// bitcode is read by a child process first; see docs/bad-input.md.
llvm::Expected<Shader> readShader(llvm::StringRef Bytes,
                                  llvm::LLVMContext &Context);

/// For DXIL's kinds, a construct that DXIL lacks is an error, and metadata is
/// written as it is: after changing code, run -dxil-legalize and
/// -dxil-update-metadata first. A container that is to be signed is validated,
/// and an invalid shader is then an error.
llvm::Expected<std::string> writeShader(llvm::Module &M, FileKind Kind);

} // namespace dxc

#endif
