// dxopt's job, from bytes to bytes.
#ifndef DXC_LIB_DRIVER_OPTIMIZE_H
#define DXC_LIB_DRIVER_OPTIMIZE_H

#include "Driver/Pipeline.h"
#include "Driver/SplitShader.h"
#include "dxc/DxilIO/Shader.h"

namespace dxc {

struct WriteOptions {
  /// Write the module even if no pass changed it.
  bool Reencode = false;
  /// Without it a container is not signed.
  bool Validate = true;
};

/// A shader that has been through a pipeline.
class OptimizedShader {
public:
  /// \p Input must outlive the result.
  static llvm::Expected<OptimizedShader> create(llvm::StringRef Input,
                                                Pipeline &Passes);

  FileKind getInputKind() const { return Read.Kind; }
  bool hasChanged() const { return Made != Change::None; }
  llvm::Module &getModule() { return *Read.Module; }

  /// The input itself if it is of this kind and unchanged, unless it is to be
  /// re-encoded. A signed container is valid, or else an error.
  llvm::Expected<std::string> write(FileKind Kind, WriteOptions Options = {});

  /// Warnings about what \p Written, a result of write, does not bring along.
  std::vector<Diagnostic> findLosses(llvm::StringRef Written) const;

private:
  OptimizedShader() = default;

  std::unique_ptr<llvm::LLVMContext> Context;
  llvm::StringRef Input;
  Shader Read;
  Change Made = Change::None;
  bool IsFinished = false;
};

/// Runs \p Passes on a container together with the files that describe it.
/// Nothing if they changed nothing, unless it is to be re-encoded.
llvm::Expected<std::optional<SplitShader>>
optimizeSplitShader(const SplitShader &Input, Pipeline &Passes,
                    WriteOptions Options = {});

/// The same for a container and its PDB alone. If the passes change nothing, it
/// gives those two, and no DebugName.
llvm::Expected<SplitShader> optimizeWithPdb(llvm::StringRef Input,
                                            llvm::StringRef Pdb,
                                            Pipeline &Passes,
                                            WriteOptions Options);

} // namespace dxc

#endif
