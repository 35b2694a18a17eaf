// Reading the little-endian records that parts are made of.
#ifndef DXC_LIB_DXILCONTAINER_BYTEREADER_H
#define DXC_LIB_DXILCONTAINER_BYTEREADER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"

namespace dxc {

/// What lies past the end reads as empty, or as zero.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes) : Bytes(Bytes) {}

  void seek(uint64_t Offset) { At = Offset; }

  llvm::StringRef bytes(uint64_t Size) {
    Overran |= At > Bytes.size() || Size > Bytes.size() - At;
    if (Overran)
      return {};
    At += Size;
    return Bytes.substr(At - Size, Size);
  }
  uint32_t u32() {
    llvm::StringRef Word = bytes(4);
    return Word.empty() ? 0 : llvm::support::endian::read32le(Word.data());
  }
  float f32() { return llvm::bit_cast<float>(u32()); }
  llvm::StringRef rest() const { return Bytes.substr(At); }

  /// Whether any read so far has passed the end.
  bool overran() const { return Overran; }

private:
  llvm::StringRef Bytes;
  uint64_t At = 0;
  bool Overran = false;
};

} // namespace dxc

#endif
