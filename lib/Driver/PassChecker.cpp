#include "Driver/PassChecker.h"

#include "Driver/Rewriting.h"
#include "DxilPasses/Optimize/Specialize.h"
#include "DxilValidate/Validate.h"
#include "Support/Error.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace dxc;

/// Writing adds metadata, which \p M must not get.
static std::string save(const Module &M) {
  return cantFail(writeShader(*CloneModule(M), FileKind::LLVMBitcode));
}

/// What dxopt would write, in a context of its own as that names new structs.
static Expected<std::string> finishCopy(StringRef Saved) {
  LLVMContext Context;
  Expected<Shader> Copy = readShader(Saved, Context);
  if (!Copy)
    return Copy.takeError();
  if (Error E = finishModule(*Copy->Module))
    return E;
  // Unsigned, it is not validated yet.
  ContainerOptions Parts;
  Parts.Sign = false;
  return writeValidContainer(*Copy->Module, Parts);
}

Expected<PassChecker> PassChecker::create(const Module &Input) {
  PassChecker Result;
  std::string Saved = save(Input);
  if (Error E = Result.Input.add(Saved))
    return E;
  Result.IsInputValid = Result.CanWriteInput =
      !hasErrors(validateModule(Input));
  if (Result.IsInputValid)
    return Result;
  // Text may lack only the metadata that writing it adds.
  std::optional<std::string> Written = expectedToOptional(finishCopy(Saved));
  Result.CanWriteInput = Written.has_value();
  Result.IsInputValid = Written && !hasErrors(validateFile(*Written));
  return Result;
}

Error PassChecker::check(const Module &M, const PassSpec &Pass) {
  if (Pass.Name == "dxil-specialize")
    if (Error E =
            Input.fix(SpecializePass(Pass.Arguments).getSettings(), Options))
      return E;
  Expected<std::string> Written = CanWriteInput ? finishCopy(save(M)) : save(M);
  if (!Written)
    return Written.takeError();
  if (*Written == Passed)
    return Error::success();
  if (IsInputValid)
    if (Error E = toError(validateFile(*Written)))
      return E;
  ComparedShaders Now("the result of " + Pass.Text);
  if (Error E = Now.add(*Written))
    return E;
  Passed = std::move(*Written);
  return checkSame(Input, Now, Options);
}
