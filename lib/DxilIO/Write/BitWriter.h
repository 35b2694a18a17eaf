// The bits and blocks of a bitcode file. LLVM's BitstreamWriter takes several
// times as long, as it asks after each word whether to flush to a file.
#ifndef DXC_LIB_DXILIO_WRITE_BITWRITER_H
#define DXC_LIB_DXILIO_WRITE_BITWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace dxc::legacy {

class BitWriter {
public:
  /// Starts with the four bytes that mark bitcode.
  BitWriter();

  /// In the block, the number of an abbreviation has \p AbbreviationWidth bits.
  void enterBlock(unsigned Id, unsigned AbbreviationWidth);
  void exitBlock();

  void writeRecord(unsigned Code, llvm::ArrayRef<uint64_t> Fields);

  /// Abbreviates a record of \p NumNumbers numbers and then text.
  unsigned abbreviateText(unsigned Code, unsigned NumNumbers = 0);
  void writeText(unsigned Abbreviation, llvm::ArrayRef<uint64_t> Numbers,
                 llvm::StringRef Text);

  /// The whole file, once each block is closed.
  llvm::StringRef getBytes() const { return {Bytes.data(), NumBits / 8}; }

private:
  class Cursor;

  struct Block {
    /// The offset of its first word, which its length comes before.
    size_t Start;
    unsigned AbbreviationWidth;
    unsigned NextAbbreviation;
  };

  /// Longer than what has been written.
  llvm::SmallVector<char, 8192> Bytes;
  size_t NumBits = 0;
  llvm::SmallVector<Block, 4> Open;
};

} // namespace dxc::legacy

#endif
