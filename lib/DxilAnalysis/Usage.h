// Which resources, cbuffer members and signature components the code uses.
#ifndef DXC_LIB_DXILANALYSIS_USAGE_H
#define DXC_LIB_DXILANALYSIS_USAGE_H

#include "DXIL/ShaderInfo.h"
#include "DXIL/TypeAnnotations.h"

namespace dxc {

/// Sets the masks in the signatures of a shader that is not a library.
void markUsedComponents(const llvm::Module &M, ShaderInfo &Info);

/// Sets IsUsed on the members of each cbuffer and tbuffer.
void markUsedMembers(const llvm::Module &M, const ShaderInfo &Info,
                     TypeAnnotations &Annotations);

/// Takes the resources that the code does not name out of \p Info, and closes
/// the gaps in the range ids, in the code too. Returns their variables.
llvm::SmallVector<llvm::GlobalVariable *, 4>
dropUnusedResources(llvm::Module &M, ShaderInfo &Info);

/// Makes dropUnusedResources leave those of \p M from now on.
void keepUnusedResources(llvm::Module &M);

/// Drops the annotations of structs that no resource or function has.
void dropUnusedAnnotations(const llvm::Module &M, const ShaderInfo &Info,
                           TypeAnnotations &Annotations);

/// Calls \p Visit for each instruction that uses \p C, also through constants.
void forEachInstructionUsing(
    const llvm::Constant &C,
    llvm::function_ref<void(const llvm::Instruction &)> Visit);

} // namespace dxc

#endif
