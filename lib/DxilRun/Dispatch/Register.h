// The place of a resource, as users write it.
#ifndef DXC_LIB_DXILRUN_DISPATCH_REGISTER_H
#define DXC_LIB_DXILRUN_DISPATCH_REGISTER_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace dxc::run {

struct Register {
  static constexpr char ResourceHeap = 'R', SamplerHeap = 'S';

  /// One of b, t, u and s, or a heap.
  char Letter = 't';
  uint32_t Number = 0;
  uint32_t Space = 0;
  /// The hidden counter of the buffer in that register.
  bool IsCounter = false;

  bool isSampler() const { return Letter == 's' || Letter == SamplerHeap; }

  /// Such as "t3", "u0,space2", "u1.counter", "heap4" or "sampler-heap0".
  std::string str() const;
  static std::optional<Register> parse(llvm::StringRef Text);

  bool operator<(const Register &Other) const {
    return std::tie(Space, Letter, Number, IsCounter) <
           std::tie(Other.Space, Other.Letter, Other.Number, Other.IsCounter);
  }
};

} // namespace dxc::run

#endif
