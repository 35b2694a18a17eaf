// What became of the outputs of one stage.
#ifndef DXC_LIB_DXILSTAGES_SAVINGS_H
#define DXC_LIB_DXILSTAGES_SAVINGS_H

#include <cstdint>
#include <string>
#include <vector>

namespace dxc {

struct Saving {
  uint64_t Before = 0, After = 0;

  void operator+=(const Saving &Other) {
    Before += Other.Before;
    After += Other.After;
  }
};

/// Empty for the last stage, whose outputs stay.
struct OutputSavings {
  /// Of the outputs that have a register, in all signatures.
  Saving Components, Rows;
  /// Those that went, by the reason, such as "COLOR1" or "TEXCOORD0.zw".
  std::vector<std::string> Unread, Constant, Merged;
};

} // namespace dxc

#endif
