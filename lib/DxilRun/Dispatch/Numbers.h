// Buffers as lists of numbers.
#ifndef DXC_LIB_DXILRUN_DISPATCH_NUMBERS_H
#define DXC_LIB_DXILRUN_DISPATCH_NUMBERS_H

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"

namespace dxc::run {

/// A type such as f32, i8 or u64; x32 and its like are hexadecimal.
struct NumberType {
  char Kind;
  unsigned Bytes;

  static std::optional<NumberType> parse(llvm::StringRef Name);

  void print(llvm::raw_ostream &OS, llvm::StringRef Buffer,
             unsigned Columns) const;
  /// \p List is separated by commas.
  llvm::Expected<std::string> encode(llvm::StringRef List) const;
};

/// With the fewest digits that tell it from its neighbours.
void printFloat(llvm::raw_ostream &OS, const llvm::APInt &Bits);

} // namespace dxc::run

#endif
