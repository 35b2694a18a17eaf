// What each op of the handle form is in the value form.
#ifndef DXC_LIB_DXILLINALG_MATRIXHANDLES_VALUEOPS_H
#define DXC_LIB_DXILLINALG_MATRIXHANDLES_VALUEOPS_H

#include "DXIL/LinAlg.h"

namespace dxc {

/// The type of each matrix value that lowering has made.
using MadeTypes = llvm::MapVector<llvm::Type *, MatrixType>;

/// The operand whose matrix \p Call, a handle op, changes; \p Call itself if it
/// creates one; else null.
llvm::Value *getWrittenHandle(llvm::CallInst &Call);
/// True if \p Call looks at the matrix behind \p Operand, and does not just
/// overwrite it.
bool readsHandle(llvm::CallInst &Call, const llvm::Use &Operand);

/// Emits the value form of \p Call before it. \p Contents gives the value
/// behind a handle. Returns the new value of the written matrix, or else the
/// op's result.
llvm::Expected<llvm::Value *>
emitValueOp(llvm::CallInst &Call,
            llvm::function_ref<llvm::Value *(llvm::Value *)> Contents,
            MadeTypes &Types);

/// The value form has outer products only for Thread scope: replaces one of
/// another scope by a loop over its elements.
void expandOuterProduct(llvm::CallInst &Product, const MatrixType &Type);

} // namespace dxc

#endif
