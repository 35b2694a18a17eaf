// Replacing one variable by flat arrays.
#ifndef DXC_LIB_DXILPASSES_LOWER_SPLITVARIABLE_H
#define DXC_LIB_DXILPASSES_LOWER_SPLITVARIABLE_H

#include "DxilPasses/Lower/Places.h"

namespace dxc::lower {

/// Replaces \p Variable, an alloca or a global that holds a \p Whole, by a
/// piece for each path through its structs. Every access becomes accesses of
/// the cells that hold its bytes, whatever type it was made through.
///
/// Requires: only instructions use it.
/// False, with no change, if its address goes anywhere but into loads, stores
/// and atomics.
bool splitVariable(llvm::Value &Variable, llvm::Type *Whole, Places &Memory,
                   bool KeepVectors);

/// Makes each access through \p Pointer one of the scalars of the \p Whole that
/// it points at. This is for a struct that an op takes or gives whole.
void accessAsDeclared(llvm::Value &Pointer, llvm::Type *Whole, Places &Memory);

} // namespace dxc::lower

#endif
