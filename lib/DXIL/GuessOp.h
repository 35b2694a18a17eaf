#ifndef DXC_LIB_DXIL_GUESSOP_H
#define DXC_LIB_DXIL_GUESSOP_H

#include "dxc/DXIL/Ops.h"

namespace dxc {

/// The op that \p V calls, if it calls any. This reads only the opcode, so it
/// is a quick way to pass over the calls that getOpInfo need not look at.
const OpInfo *guessOp(const llvm::Value *V);

} // namespace dxc

#endif
