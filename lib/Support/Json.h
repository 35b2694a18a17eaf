// Helpers for llvm::json::OStream.
#ifndef DXC_LIB_SUPPORT_JSON_H
#define DXC_LIB_SUPPORT_JSON_H

#include "llvm/Support/JSON.h"

namespace dxc {

/// Names are any bytes, and JSON has only Unicode.
inline std::string toUnicode(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

/// An array with an object for each of \p Items, whose content \p Print gives.
template <typename Range, typename Fn>
void printObjects(llvm::json::OStream &J, llvm::StringRef Key,
                  const Range &Items, Fn Print) {
  J.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      J.object([&] { Print(Item); });
  });
}

} // namespace dxc

#endif
