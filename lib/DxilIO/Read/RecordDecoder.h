// LLVM's cursor checks for an error after every few bits, which was a tenth of
// a link. This decodes the usual records, and leaves the rest to the cursor.
#ifndef DXC_LIB_DXILIO_READ_RECORDDECODER_H
#define DXC_LIB_DXILIO_READ_RECORDDECODER_H

#include "llvm/Bitstream/BitstreamReader.h"

namespace dxc::legacy {

/// Like BitstreamCursor::readRecord. Where that might fail, this returns
/// nothing, and leaves \p Cursor where it was and \p Fields empty.
std::optional<unsigned> decodeRecord(llvm::BitstreamCursor &Cursor,
                                     unsigned Abbreviation,
                                     llvm::SmallVectorImpl<uint64_t> &Fields);

} // namespace dxc::legacy

#endif
