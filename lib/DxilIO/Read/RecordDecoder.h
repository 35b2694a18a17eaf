// LLVM's cursor checks for an error after every few bits, which was a tenth of
// a link. This decodes the usual records, and leaves the rest to the cursor.
#ifndef DXC_LIB_DXILIO_READ_RECORDDECODER_H
#define DXC_LIB_DXILIO_READ_RECORDDECODER_H

#include "llvm/Bitstream/BitstreamReader.h"

namespace dxc::legacy {

/// Decodes the record at \p Bit, in the block that \p Cursor is in, and moves
/// \p Bit past it. Returns its code. If something else is there, or the cursor
/// might fail, this returns nothing, and leaves \p Fields empty.
std::optional<unsigned> decodeRecord(llvm::BitstreamCursor &Cursor,
                                     uint64_t &Bit,
                                     llvm::SmallVectorImpl<uint64_t> &Fields);

} // namespace dxc::legacy

#endif
