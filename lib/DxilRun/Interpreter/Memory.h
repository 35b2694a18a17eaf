// Bytes, each of which may be undefined.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_MEMORY_H
#define DXC_LIB_DXILRUN_INTERPRETER_MEMORY_H

#include "DxilRun/Lanes.h"

#include "llvm/Support/Endian.h"

#include <cassert>
#include <vector>

namespace dxc::run {

/// Little endian, as DXIL is. \p Bytes is at most 8.
inline uint64_t readBytes(const void *From, unsigned Bytes) {
  if (Bytes == 4)
    return llvm::support::endian::read32le(From);
  uint64_t Bits = 0;
  for (unsigned I = 0; I != Bytes; ++I)
    Bits |= uint64_t(static_cast<const uint8_t *>(From)[I]) << 8 * I;
  return Bits;
}

inline void writeBytes(void *To, unsigned Bytes, uint64_t Bits) {
  if (Bytes == 4)
    return llvm::support::endian::write32le(To, Bits);
  for (unsigned I = 0; I != Bytes; ++I)
    static_cast<uint8_t *>(To)[I] = Bits >> 8 * I;
}

class MarkedBytes {
public:
  size_t size() const { return Data.size(); }

  /// New bytes are undefined.
  void resize(size_t Size) {
    Data.resize(Size);
    Marks.resize(Size, UINT8_MAX);
  }
  void forget(size_t Offset, size_t Bytes) {
    std::fill_n(Data.begin() + Offset, Bytes, 0);
    std::fill_n(Marks.begin() + Offset, Bytes, UINT8_MAX);
  }
  void paste(size_t Offset, const MarkedBytes &From) {
    std::copy(From.Data.begin(), From.Data.end(), Data.begin() + Offset);
    std::copy(From.Marks.begin(), From.Marks.end(), Marks.begin() + Offset);
  }

  Scalar read(size_t Offset, unsigned Bytes) const {
    assert(Offset + Bytes <= size() && "the caller checks the bounds");
    return {readBytes(&Data[Offset], Bytes),
            readBytes(&Marks[Offset], Bytes) != 0};
  }
  void write(size_t Offset, unsigned Bytes, Scalar Value) {
    assert(Offset + Bytes <= size() && "the caller checks the bounds");
    writeBytes(&Data[Offset], Bytes, Value.Bits);
    writeBytes(&Marks[Offset], Bytes, Value.IsUndefined ? UINT64_MAX : 0);
  }

private:
  std::vector<uint8_t> Data, Marks;
};

} // namespace dxc::run

#endif
