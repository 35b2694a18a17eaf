#ifndef DXC_LIB_DRIVER_FINGERPRINT_H
#define DXC_LIB_DRIVER_FINGERPRINT_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace dxc {

/// Stands for some bytes: the high and the low half of their XXH128.
using Fingerprint = std::pair<uint64_t, uint64_t>;

inline Fingerprint getFingerprint(llvm::StringRef Bytes) {
  llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return {Hash.high64, Hash.low64};
}

inline std::string toText(Fingerprint D) {
  constexpr unsigned Digits = 16;
  return llvm::utohexstr(D.first, /*LowerCase=*/true, Digits) +
         llvm::utohexstr(D.second, /*LowerCase=*/true, Digits);
}

} // namespace dxc

#endif
