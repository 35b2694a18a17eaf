// What must hold for any input, beyond that nothing crashes.
#ifndef DXC_TEST_FUZZ_ORACLES_H
#define DXC_TEST_FUZZ_ORACLES_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace dxc::fuzz {

/// Aborts, which is what a fuzzer notices, unless \p Holds.
inline void require(bool Holds, const llvm::Twine &Problem) {
  if (!Holds)
    llvm::reportFatalInternalError(Problem);
}

inline void requireSuccess(llvm::Error E) {
  if (E)
    llvm::reportFatalInternalError(std::move(E));
}

inline void requireJson(llvm::StringRef Text) {
  requireSuccess(llvm::json::parse(Text).takeError());
}

} // namespace dxc::fuzz

#endif
