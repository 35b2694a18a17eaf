// Giving a shader a resource, and making handles, in any shader model.
#ifndef DXC_DXIL_RESOURCEBUILDER_H
#define DXC_DXIL_RESOURCEBUILDER_H

#include "dxc/DXIL/Resources.h"
#include "dxc/DXIL/ShaderModel.h"

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace dxc {

struct NewResource {
  llvm::StringRef Name;
  /// The kind, IsUAV, and what that kind needs: Element and ElementCount,
  /// Stride, or Size.
  ResourceProperties Properties;
  uint32_t Space = 0;
  uint32_t Register = 0;
  /// More than one makes an array, which may be Resource::Unbounded.
  uint32_t Count = 1;
};

/// Declares a resource in \p M, and gives its record. A ShaderInfo that was
/// read before lacks it. If no code uses it when \p M is written, it is
/// dropped.
///
/// An error, and no change, if its name or one of its registers is taken. If
/// the shader has a root signature, that must cover it, or the validator
/// objects.
llvm::Expected<Resource> addResource(llvm::Module &M, const NewResource &New);

/// A handle to \p R, ready for ops, in the form that \p Model has. \p Index, an
/// i32, counts from the start of an array; null is the first element.
llvm::Value *createHandle(llvm::IRBuilderBase &Builder, ShaderModel Model,
                          const Resource &R, llvm::Value *Index = nullptr,
                          bool IsNonUniform = false);

} // namespace dxc

#endif
