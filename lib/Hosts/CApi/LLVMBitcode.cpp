#include "Hosts/CApi/LLVMBitcode.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/System.h"
#include "dxc/DxilIO/Shader.h"

using namespace llvm;
using namespace dxc;

/// The last byte of the child's answer says what the rest is.
constexpr char IsBitcode = 'B', IsMessage = 'M';

static std::string answer(StringRef Bytes) {
  std::string Written;
  Error Failure = catchFatalErrors([&]() -> Error {
    LLVMContext Context;
    Expected<Shader> Read = readShader(Bytes, Context);
    if (!Read)
      return Read.takeError();
    return writeShader(*Read->Module, FileKind::LLVMBitcode).moveInto(Written);
  });
  return Failure ? toString(std::move(Failure)) + IsMessage
                 : Written + IsBitcode;
}

Expected<std::string> capi::rewriteLLVMBitcode(StringRef Bytes) {
  // Far more than a sound file takes.
  unsigned Seconds = 10 + Bytes.size() / (100 << 10);
  Expected<std::string> Answer =
      os::runInChild([&] { return answer(Bytes); }, Seconds);
  if (!Answer)
    return makeError("cannot read this LLVM bitcode: {0}\nnote: give a "
                     "container, DXIL's bitcode, or text",
                     toString(Answer.takeError()));
  char Kind = Answer->back();
  Answer->pop_back();
  if (Kind == IsMessage)
    return makeError("{0}", *Answer);
  return Answer;
}
