// The metadata behind ShaderInfo.
#ifndef DXC_LIB_DXIL_SHADERINFO_H
#define DXC_LIB_DXIL_SHADERINFO_H

#include "DXIL/EntryPoints.h"
#include "DXIL/Resources.h"
#include "dxc/DXIL/ShaderInfo.h"

namespace dxc {

constexpr llvm::StringLiteral EntryPointsMetadata = "dx.entryPoints";
constexpr llvm::StringLiteral ResourcesMetadata = "dx.resources";
constexpr llvm::StringLiteral RootSignatureMetadata = "dx.rootSignature";

/// The operands of !dx.entryPoints, given the node of !dx.resources.
MetadataList makeEntryPointNodes(llvm::LLVMContext &Context,
                                 const ShaderInfo &Info,
                                 llvm::MDNode *ResourcesNode);

/// The bytes of groupshared memory that \p Variable takes, if any.
uint64_t getGroupSharedSize(const llvm::GlobalVariable &Variable);

} // namespace dxc

#endif
