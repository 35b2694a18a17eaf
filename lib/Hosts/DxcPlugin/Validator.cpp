// Our validator as an IDxcValidator.
#include "DxilContainer/Program.h"
#include "DxilValidate/Validate.h"
#include "Hosts/DxcPlugin/EditedResult.h"
#include "Hosts/DxcPlugin/Plugin.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/FloatEnvironment.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::com;
using plugin::EditedResult;

namespace {
class OurValidator final
    : public Counted<OurValidator, Validator2, VersionInfo> {
public:
  Status DXC_CALL queryInterface(const Guid &Interface, void **Out) override {
    if (Interface == VersionInfo::Id)
      return answer(static_cast<VersionInfo *>(this), Out);
    bool Has = Interface == Unknown::Id || Interface == Validator::Id ||
               Interface == Validator2::Id;
    return answer(Has ? static_cast<Validator2 *>(this) : nullptr, Out);
  }
  Status DXC_CALL validate(Blob *Shader, uint32_t Flags,
                           OperationResult **Out) override {
    return validateWithDebug(Shader, Flags, nullptr, Out);
  }
  Status DXC_CALL validateWithDebug(Blob *Shader, uint32_t Flags,
                                    const Buffer *Debug,
                                    OperationResult **Out) override;
  Status DXC_CALL getVersion(uint32_t *Major, uint32_t *Minor) override {
    if (!Major || !Minor)
      return NullPointer;
    *Major = 1;
    *Minor = ShaderModel::NewestMinor;
    return Ok;
  }
  Status DXC_CALL getFlags(uint32_t *Flags) override {
    if (!Flags)
      return NullPointer;
    *Flags = 0;
    return Ok;
  }
};
} // namespace

/// validateFile takes any kind of file, and \p Flags promise one.
static Error checkKind(StringRef Bytes, uint32_t Flags) {
  if (Flags & Validator::ModuleOnly) {
    // LLVM 3.7 starts with the block of the module, and later ones do not.
    if (!Bytes.starts_with("BC\xC0\xDE\x21"))
      return makeError("this is not DXIL's bitcode\nnote: give a container "
                       "without DxcValidatorFlags_ModuleOnly");
    return Error::success();
  }
  Expected<Container> Parts = Container::parseFrame(Bytes);
  if (Parts && (Flags & Validator::RootSignatureOnly) &&
      !Parts->find(RootSignaturePart))
    return makeError("the container has no root signature");
  return Parts.takeError();
}

/// The container \p Bytes with \p Debug as its debug program. Empty if it has
/// one, or no program.
static std::string addDebugProgram(StringRef Bytes, StringRef Debug) {
  auto Parts = expectedToOptional(Container::parseFrame(Bytes));
  auto Header = Parts ? expectedToOptional(getProgram(*Parts)) : std::nullopt;
  if (!Header || Parts->HasGaps || Parts->find(DebugProgramPart))
    return "";
  Header->Bitcode = Debug;
  std::string Program = Header->write();
  Parts->Parts.push_back({DebugProgramPart, Program});
  return Parts->write();
}

static Error validateAndSign(Blob &Shader, uint32_t Flags, StringRef Debug,
                             EditedResult &Verdict) {
  StringRef Bytes = Shader.getBytes();
  if (Error E = checkKind(Bytes, Flags))
    return E;
  std::string Signed;
  std::vector<Violation> Found = validateFile(Bytes, &Signed);
  // The debug program only adds line numbers. It does not change the verdict.
  if (hasErrors(Found) && !Debug.empty())
    if (std::string Whole = addDebugProgram(Bytes, Debug); !Whole.empty())
      if (auto Located = validateFile(Whole, &Signed);
          Located.size() == Found.size())
        Found = std::move(Located);
  for (const Violation &Each : Found)
    if (Each.rule().isWarning())
      Verdict.addMessage("warning", Each.str());
  if (hasErrors(Found) || (Flags & Validator::ModuleOnly))
    return toError(Found);

  if (Flags & Validator::InPlaceEdit) {
    assert(Signed.size() <= Bytes.size() && "signing changes only the digest");
    std::memcpy(Shader.getPointer(), Signed.data(), Signed.size());
    Shader.addRef();
    Verdict.setOutput(Output::Object, Ref<Unknown>(&Shader));
  } else {
    Verdict.setOutput(Output::Object, Signed);
  }
  return Error::success();
}

Status OurValidator::validateWithDebug(Blob *Shader, uint32_t Flags,
                                       const Buffer *Debug,
                                       OperationResult **Out) {
  if (!clear(Out))
    return NullPointer;
  bool HasKnownFlags =
      Flags == ModuleOnly || !(Flags & ~(InPlaceEdit | RootSignatureOnly));
  if (!Shader || !HasKnownFlags || (Debug && (!Debug->Pointer || !Debug->Size)))
    return InvalidArgument;
  StringRef DebugBytes;
  if (Debug)
    DebugBytes = {static_cast<const char *>(Debug->Pointer), Debug->Size};

  DefaultFloatEnvironment Floats;
  Ref<EditedResult> Verdict(new EditedResult);
  if (Error E = catchFatalErrors([&] {
        return validateAndSign(*Shader, Flags, DebugBytes, *Verdict.get());
      }))
    Verdict->fail(std::move(E), InvalidShader);
  *Out = Verdict.take();
  return Ok;
}

Ref<Unknown> plugin::makeValidator() {
  return Ref<Unknown>(static_cast<Validator2 *>(new OurValidator));
}
