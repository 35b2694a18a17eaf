// Finding the resource that a handle stands for.
#ifndef DXC_DXILANALYSIS_HANDLES_H
#define DXC_DXILANALYSIS_HANDLES_H

#include "dxc/DXIL/Resources.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace dxc {

class OpCall;

struct HandleSource {
  /// The call of createHandle, or of its ...FromBinding, ...FromHeap or
  /// ...ForLib. Null if the handle comes from a phi, a select, memory or a
  /// parameter.
  const llvm::CallInst *Creation = nullptr;
  /// Null without a Creation, for a heap, or if no record matches.
  const Resource *Declared = nullptr;
  /// Those of the last annotateHandle, or else the record's.
  std::optional<ResourceProperties> Properties;
};

/// All that a handle may stand for, whichever way the shader runs.
struct HandleChoices {
  /// In a library, the variable of a declared resource is a source with no
  /// Creation. Properties are those of the annotation nearest to the source.
  llvm::SmallVector<HandleSource, 1> Sources;
  /// The indices into arrays of resources or of handles on the way.
  llvm::SmallVector<const llvm::Value *, 2> Indices;
  /// False if the search ended early, at a parameter or the like.
  bool IsComplete = true;
};

class HandleTracer {
public:
  /// \p Resources must outlive the tracer and its results.
  explicit HandleTracer(llvm::ArrayRef<Resource> Resources);

  /// Looks through annotateHandle.
  HandleSource trace(const llvm::Value *Handle) const;

  /// Also looks through phis, selects, and local and static variables. Without
  /// \p FollowsChoices, those end the search.
  HandleChoices traceChoices(const llvm::Value *Handle,
                             bool FollowsChoices = true) const;

  /// The local or static variable that \p Handle is loaded from, or null.
  llvm::Value *getHoldingVariable(const llvm::Value *Handle) const;

private:
  const Resource *findDeclared(const OpCall &Op) const;

  llvm::DenseMap<std::pair<uint64_t, uint64_t>, const Resource *> ById;
  /// By class, space, lower and upper bound.
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t, uint64_t>,
                 const Resource *>
      ByBinding;
  llvm::DenseMap<const llvm::Value *, const Resource *> ByVariable;
};

} // namespace dxc

#endif
