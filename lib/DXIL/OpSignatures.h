// The signature that an op has for some operands, without declaring it.
#ifndef DXC_LIB_DXIL_OPSIGNATURES_H
#define DXC_LIB_DXIL_OPSIGNATURES_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/DerivedTypes.h"

namespace dxc {

/// \p Given, and after it the overload types that follow from \p OperandTypes
/// or are the only choice. \p OperandTypes leaves out the opcode, and has null
/// for those that are not known.
llvm::Expected<llvm::SmallVector<llvm::Type *, 4>>
chooseOverloads(llvm::LLVMContext &Context, const OpInfo &Op,
                llvm::ArrayRef<llvm::Type *> Given,
                llvm::ArrayRef<llvm::Type *> OperandTypes);

/// That of the function which declareOp gives.
llvm::FunctionType *getOpType(const llvm::Module &M, const OpInfo &Op,
                              llvm::ArrayRef<llvm::Type *> Overloads);

} // namespace dxc

#endif
