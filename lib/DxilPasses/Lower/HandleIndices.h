// The index in its array of resources, or in its heap, that a handle stands
// for.
#ifndef DXC_LIB_DXILPASSES_LOWER_HANDLEINDICES_H
#define DXC_LIB_DXILPASSES_LOWER_HANDLEINDICES_H

#include "DxilAnalysis/Handles.h"

#include "llvm/IR/IRBuilder.h"

namespace dxc::lower {

/// Builds code that does with indices what the shader does with handles: a phi
/// or select beside each of theirs, and a variable beside each that holds them.
class HandleIndices {
public:
  HandleIndices(llvm::Module &M, const HandleTracer &Tracer)
      : M(M), Tracer(Tracer), Builder(M.getContext()) {}

  /// An i32 for \p V, a handle or a pointer to one.
  ///
  /// Requires: HandleTracer::traceChoices is complete for the handle.
  llvm::Value *get(llvm::Value *V);
  /// Gives the new phis, selects and variables their contents, which may
  /// depend on themselves. The code is not valid until then.
  void finish();

private:
  llvm::Value *getElementIndex(llvm::GEPOperator &Address);
  llvm::Value *getShadow(llvm::Value *Storage);
  llvm::Value *getShadowAddress(llvm::Value *Access);

  llvm::Module &M;
  const HandleTracer &Tracer;
  llvm::IRBuilder<> Builder;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Indices, Shadows;
  /// Old stores, and new phis and selects that still choose between handles.
  llvm::SmallVector<llvm::Instruction *, 8> Unfinished;
};

/// To where \p V has just been computed. A constant needs no place.
void moveAfter(llvm::IRBuilderBase &Builder, llvm::Value *V);

} // namespace dxc::lower

#endif
