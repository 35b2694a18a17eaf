// Reading and writing the records of signatures.
#ifndef DXC_LIB_DXIL_SIGNATURES_H
#define DXC_LIB_DXIL_SIGNATURES_H

#include "DXIL/ComponentType.h"
#include "DXIL/MetadataRecord.h"
#include "dxc/DXIL/Signatures.h"

namespace dxc {

Signatures readSignatures(const MetadataRecord &Lists);
/// Null if all are empty.
llvm::MDNode *makeSignaturesNode(llvm::LLVMContext &Context,
                                 const Signatures &All);

} // namespace dxc

#endif
