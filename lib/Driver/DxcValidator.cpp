#include "Driver/DxcValidator.h"

#include "Driver/DxcLibrary.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

Expected<DxcValidator> DxcValidator::load(StringRef Path) {
  Expected<DxcLibrary> Library = DxcLibrary::load(Path);
  if (Error E = Library ? Library->checkAge() : Library.takeError())
    return addContext("cannot load the validator '" + Path + "'", std::move(E));
  return DxcValidator(Library->Create);
}

Error DxcValidator::validate(StringRef Container) const {
  std::string Copy = Container.str();
  return sign(Copy);
}

Error DxcValidator::sign(std::string &Container) const {
  com::Ref<com::Validator> Instance;
  if (Create(com::ValidatorClass, com::Validator::Id, Instance.putVoid()) < 0)
    return makeError("DXC's library has no validator");
  com::Ref<com::TextBlob> Input = com::makeBlob(Container);
  com::Ref<com::OperationResult> Result;
  com::Status Code = Instance->validate(
      Input.get(), com::Validator::InPlaceEdit, Result.put());
  if (Result)
    Result->getStatus(&Code);
  if (Code >= 0) {
    Container = Input->getBytes();
    return Error::success();
  }

  com::Ref<com::EncodedBlob> Messages;
  if (Result)
    Result->getErrorBuffer(Messages.put());
  std::string Text = com::toUtf8(Messages.get()), Notes;
  for (StringRef Line : split(Text, '\n'))
    if (!Line.trim().empty())
      Notes += "\n" + Line.trim().str();
  return makeError("DXC's validator rejects the result (code {0:x}){1}",
                   uint32_t(Code), Notes);
}
