#include "DXIL/VerifyIR.h"
#include "Support/Error.h"

#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace dxc;

/// \p Verify is one of LLVM's verifiers, which is slow when given a stream.
static Error report(function_ref<bool(raw_ostream *)> Verify) {
  if (!Verify(nullptr))
    return Error::success();
  std::string Problems;
  raw_string_ostream OS(Problems);
  Verify(&OS);
  constexpr size_t MostShown = 1000;
  return makeError("the module is not valid LLVM IR: {0}",
                   StringRef(Problems).take_front(MostShown).rtrim());
}

Error dxc::verifyIR(const Module &M) {
  return report([&](raw_ostream *OS) { return verifyModule(M, OS); });
}

Error dxc::verifyIR(const Function &F) {
  return report([&](raw_ostream *OS) { return verifyFunction(F, OS); });
}
