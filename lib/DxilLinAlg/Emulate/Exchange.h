// The ops in which threads need each other's elements. A wave shuffles them,
// and a group passes them through groupshared memory.
#ifndef DXC_LIB_DXILLINALG_EMULATE_EXCHANGE_H
#define DXC_LIB_DXILLINALG_EMULATE_EXCHANGE_H

#include "DxilLinAlg/Emulate/Fragment.h"
#include "DxilLinAlg/Emulate/Workspace.h"

namespace dxc::emulate {

/// The elements of \p From, or of its transpose, in blocks like those of
/// \p Like. That may be \p From's own array.
Array rearrange(Code &C, Workspace &Shared, const Fragment &From,
                const Fragment &Like, bool Transpose);

/// Result = A * B + Addend. \p Addend may be null, or \p Result's own storage.
void multiply(Code &C, Workspace &Shared, const Fragment &Result,
              const Fragment &A, const Fragment &B, const Fragment *Addend);

} // namespace dxc::emulate

#endif
