#include "Support/IsolatedBitcode.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/System.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace dxc;

/// The last byte of the child's answer says what the rest is.
constexpr char IsBitcode = 'B', IsMessage = 'M';

static std::string rewrite(StringRef Bytes, BitcodeLoader Load) {
  std::string Written;
  Error Failure = catchFatalErrors([&]() -> Error {
    LLVMContext Context;
    Expected<std::unique_ptr<Module>> M = Load(Bytes, Context);
    if (!M)
      return M.takeError();
    raw_string_ostream OS(Written);
    WriteBitcodeToFile(**M, OS, /*ShouldPreserveUseListOrder=*/true);
    return Error::success();
  });
  return Failure ? toString(std::move(Failure)) + IsMessage
                 : Written + IsBitcode;
}

Expected<std::unique_ptr<Module>>
dxc::loadIsolated(StringRef Bytes, LLVMContext &Context, BitcodeLoader Load) {
  // Of the processor's time, and far more than a sound file takes.
  unsigned Seconds = 2 + Bytes.size() / (100 << 10);
  std::optional<std::string> Answer;
  if (Error E = os::runInChild([&] { return rewrite(Bytes, Load); }, Seconds)
                    .moveInto(Answer))
    return addContext("cannot start the process that reads it", std::move(E));
  if (!Answer)
    return makeError("it is corrupt, it seems: the process that read it "
                     "crashed, or did not end");
  StringRef Rest = StringRef(*Answer).drop_back();
  if (Answer->back() == IsMessage)
    return makeError("{0}", Rest);
  return Load(Rest, Context);
}
