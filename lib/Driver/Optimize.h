// dxopt's job, from bytes to bytes.
#ifndef DXC_LIB_DRIVER_OPTIMIZE_H
#define DXC_LIB_DRIVER_OPTIMIZE_H

#include "Driver/Pipeline.h"
#include "Driver/SplitShader.h"
#include "dxc/DxilIO/Shader.h"

namespace dxc {

/// A shader that has been through a pipeline.
class OptimizedShader {
public:
  /// \p Input must outlive the result.
  static llvm::Expected<OptimizedShader> create(llvm::StringRef Input,
                                                Pipeline &Passes);

  FileKind getInputKind() const { return Read.Kind; }
  bool hasChanged() const { return Made != Change::None; }
  llvm::Module &getModule() { return *Read.Module; }

  /// The input itself if it is of this kind and unchanged, unless \p Reencode.
  llvm::Expected<std::string> write(FileKind Kind, bool Reencode = false);

  /// Warnings about what \p Written, a result of write, does not bring along.
  std::vector<std::string> findLosses(llvm::StringRef Written) const;

private:
  OptimizedShader() = default;

  std::unique_ptr<llvm::LLVMContext> Context;
  llvm::StringRef Input;
  Shader Read;
  Change Made = Change::None;
  bool IsFinished = false;
};

/// Runs \p Passes on a container together with the files that describe it.
/// Nothing if they changed nothing, unless \p Reencode.
llvm::Expected<std::optional<SplitShader>>
optimizeSplitShader(const SplitShader &Input, Pipeline &Passes,
                    bool Reencode = false);

} // namespace dxc

#endif
