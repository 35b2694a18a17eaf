// The ways in which shader models spell the handle of a resource.
#ifndef DXC_LIB_DXIL_HANDLEFORMS_H
#define DXC_LIB_DXIL_HANDLEFORMS_H

#include "dxc/DXIL/ResourceBuilder.h"

namespace dxc {

enum class HandleForm {
  /// createHandleForLib of a loaded handle, annotated.
  Library,
  /// createHandleForLib of a loaded struct: libraries up to 6.5.
  OldLibrary,
  /// createHandleFromBinding, annotated.
  Binding,
  /// createHandle: shaders up to 6.5.
  RangeId,
};

HandleForm getHandleForm(ShaderModel Model);

/// In a library, the variable of \p R must have the type that \p Form loads.
llvm::Value *createHandle(llvm::IRBuilderBase &Builder, HandleForm Form,
                          const Resource &R, llvm::Value *Index,
                          bool IsNonUniform);

/// The operand of annotateHandle.
llvm::Constant *encodeProperties(llvm::Module &M,
                                 const ResourceProperties &Properties);

llvm::Value *annotateHandle(llvm::IRBuilderBase &Builder, llvm::Value *Handle,
                            const ResourceProperties &Properties);

} // namespace dxc

#endif
