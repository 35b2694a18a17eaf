// Finding the resource that a handle stands for.
#ifndef DXC_LIB_DXILANALYSIS_HANDLES_H
#define DXC_LIB_DXILANALYSIS_HANDLES_H

#include "DXIL/Resources.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace dxc {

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

class HandleTracer {
public:
  /// \p Resources must outlive the tracer and its results.
  explicit HandleTracer(llvm::ArrayRef<Resource> Resources);

  /// Looks through annotateHandle.
  HandleSource trace(const llvm::Value *Handle) const;

private:
  const Resource *findDeclared(const llvm::CallInst &Creation) const;

  llvm::DenseMap<std::pair<uint64_t, uint64_t>, const Resource *> ById;
  /// By class, space, lower and upper bound.
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t, uint64_t>,
                 const Resource *>
      ByBinding;
  llvm::DenseMap<const llvm::Value *, const Resource *> ByVariable;
};

/// True if \p V calls one of the four ops that create a resource's handle.
bool createsHandle(const llvm::Value *V);

} // namespace dxc

#endif
