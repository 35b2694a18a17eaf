// The ops of LinAlg's handle form. They have no opcodes, so they go by name;
// docs/matrix-handles.md lists them.
#ifndef DXC_LIB_DXIL_MATRIXHANDLEOPS_H
#define DXC_LIB_DXIL_MATRIXHANDLEOPS_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/Instructions.h"

namespace dxc {

enum class HandleOp : uint8_t {
  Create,
  OuterProduct,
  Annotate,
  Fill,
  Cast,
  LoadFromDescriptor,
  LoadFromMemory,
  SetElement,
  Arithmetic,
  Length,
  GetCoordinate,
  GetElement,
  StoreToDescriptor,
  StoreToMemory,
  AccumulateToDescriptor,
  AccumulateToMemory,
  MatVecMul,
  MatVecMulAdd,
  QueryAccumulatorLayout,
};

/// %dx.types.MatrixRef.
llvm::Type *getMatrixRefType(llvm::LLVMContext &Context);

/// The op that \p V declares or calls, whatever its signature.
std::optional<HandleOp> getHandleOp(const llvm::Value *V);

inline bool createsMatrix(const llvm::Value *V) {
  std::optional<HandleOp> Op = getHandleOp(V);
  return Op == HandleOp::Create || Op == HandleOp::OuterProduct;
}

/// True if the operands and the result of \p Call suit its handle op.
bool isWellFormedHandleOp(const llvm::CallInst &Call);

/// The \p I-th operand of \p Role, which the well-formed \p Call must have.
llvm::Use &getHandleOperand(llvm::CallInst &Call, OperandRole Role,
                            unsigned I = 0);

/// Gives the declaration of a handle op the attributes under which stock passes
/// keep each matrix apart, and yet remove one that is unused.
void protectHandleOp(llvm::Function &F);

/// LLVM's gvn-sink ignores nomerge, but never merges calls whose attributes
/// differ. \p Site must be unique in the function.
void markCallSite(llvm::CallInst &Call, const llvm::Twine &Site);

llvm::Function *declareCreateMatrix(llvm::Module &M);

} // namespace dxc

#endif
