// Reading and writing the records of !dx.resources.
#ifndef DXC_LIB_DXIL_RESOURCES_H
#define DXC_LIB_DXIL_RESOURCES_H

#include "DXIL/ComponentType.h"
#include "DXIL/MetadataRecord.h"
#include "dxc/DXIL/Resources.h"

namespace dxc {

/// The order of bindings in PSV0, RDAT and listings.
constexpr ResourceClass BindingOrder[] = {
    ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV,
    ResourceClass::UAV};

/// Reads the node of !dx.resources; the result is ordered by class.
std::vector<Resource> readResources(const MetadataRecord &Lists);

/// Null if there are none.
llvm::MDNode *makeResourcesNode(llvm::LLVMContext &Context,
                                llvm::ArrayRef<Resource> Resources);

/// \p Resources in BindingOrder.
llvm::SmallVector<const Resource *, 16>
inBindingOrder(llvm::ArrayRef<Resource> Resources);

/// \p T without the arrays around it.
llvm::Type *stripArrays(llvm::Type *T);

} // namespace dxc

#endif
