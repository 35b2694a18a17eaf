// Building the little-endian records that parts are made of.
#ifndef DXC_LIB_DXILCONTAINER_BYTEWRITER_H
#define DXC_LIB_DXILCONTAINER_BYTEWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

#include <string>

namespace dxc {

/// Each method appends its arguments, integers or enums, cut to its width.
class ByteWriter {
public:
  template <typename... Ts> ByteWriter &u8(Ts... Values) {
    return append<1>(Values...);
  }
  template <typename... Ts> ByteWriter &u16(Ts... Values) {
    return append<2>(Values...);
  }
  template <typename... Ts> ByteWriter &u32(Ts... Values) {
    return append<4>(Values...);
  }
  template <typename... Ts> ByteWriter &u64(Ts... Values) {
    return append<8>(Values...);
  }
  ByteWriter &words(llvm::ArrayRef<uint32_t> Words) {
    for (uint32_t Word : Words)
      u32(Word);
    return *this;
  }
  ByteWriter &bytes(llvm::StringRef More) {
    Bytes += More;
    return *this;
  }
  ByteWriter &cString(llvm::StringRef Text) { return bytes(Text).u8(0); }

  /// Appends zeros, or cuts.
  ByteWriter &resize(size_t Size) {
    Bytes.resize(Size);
    return *this;
  }
  ByteWriter &alignToWord() { return resize(llvm::alignTo(size(), 4)); }

  size_t size() const { return Bytes.size(); }
  llvm::StringRef str() const { return Bytes; }
  std::string take() { return std::move(Bytes); }

private:
  template <unsigned Width, typename... Ts> ByteWriter &append(Ts... Values) {
    for (uint64_t Value : {static_cast<uint64_t>(Values)...})
      for (unsigned I = 0; I != Width; ++I)
        Bytes.push_back(static_cast<char>(Value >> (8 * I)));
    return *this;
  }

  std::string Bytes;
};

} // namespace dxc

#endif
