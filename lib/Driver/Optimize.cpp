#include "Driver/Optimize.h"

using namespace llvm;
using namespace dxc;

Expected<OptimizedShader> OptimizedShader::create(StringRef Input,
                                                  Pipeline &Passes) {
  OptimizedShader Result;
  Result.Context = std::make_unique<LLVMContext>();
  Result.Input = Input;
  if (Error E = readShader(Input, *Result.Context).moveInto(Result.Read))
    return std::move(E);
  if (Error E = Passes.run(Result.getModule()).moveInto(Result.Made))
    return std::move(E);
  return std::move(Result);
}

static bool isLLVM(FileKind Kind) {
  return Kind == FileKind::LLVMBitcode || Kind == FileKind::LLVMText;
}

Expected<std::string> OptimizedShader::write(FileKind Kind, bool Reencode) {
  if (Kind == Read.Kind && !hasChanged() && !Reencode)
    return Input.str();
  // Stock opt may have been at LLVM's form, and a person at text.
  bool MayBeStale =
      Made == Change::Code || isLLVM(Read.Kind) ||
      (Read.Kind == FileKind::Text && Kind == FileKind::Container);
  if (MayBeStale && !isLLVM(Kind) && !std::exchange(IsFinished, true))
    if (Error E = finishModule(getModule()))
      return std::move(E);
  return writeShader(getModule(), Kind);
}

Expected<std::optional<SplitShader>>
dxc::optimizeSplitShader(const SplitShader &Input, Pipeline &Passes,
                         bool Reencode) {
  Expected<std::string> Whole = Input.join();
  if (!Whole)
    return Whole.takeError();
  Expected<OptimizedShader> Shader = OptimizedShader::create(*Whole, Passes);
  if (!Shader)
    return Shader.takeError();
  if (!Shader->hasChanged() && !Reencode)
    return std::nullopt;
  Expected<std::string> Written = Shader->write(FileKind::Container, Reencode);
  if (!Written)
    return Written.takeError();
  return Input.splitLikeThis(*Written);
}
