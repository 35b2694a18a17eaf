// Buffers as lists of numbers.
#ifndef DXC_TOOLS_DXSPV_NUMBERS_H
#define DXC_TOOLS_DXSPV_NUMBERS_H

#include "llvm/Support/Error.h"

namespace dxc {

/// A type such as f32, i8 or u64; x32 and its like are hexadecimal.
struct NumberType {
  char Kind;
  unsigned Bytes;

  static std::optional<NumberType> parse(llvm::StringRef Name);

  /// Floats get the fewest digits that tell them from their neighbours.
  void print(llvm::raw_ostream &OS, llvm::StringRef Buffer,
             unsigned Columns) const;
  /// \p List is separated by commas.
  llvm::Expected<std::string> encode(llvm::StringRef List) const;
};

} // namespace dxc

#endif
