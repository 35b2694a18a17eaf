#include "dxc/DxilIO/Shader.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderInfo.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Parts/CarriedParts.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "DxilIO/Read/Import.h"
#include "DxilIO/Text.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/IsolatedBitcode.h"
#include "Support/LLVMInput.h"

#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;
using namespace dxc;

static Expected<std::unique_ptr<Module>> loadLLVMBitcode(StringRef Bytes,
                                                         LLVMContext &Context) {
  // Loading all at once would verify the module, and abort if it is broken.
  std::unique_ptr<Module> M;
  if (Error E = getLazyBitcodeModule({Bytes, ""}, Context).moveInto(M))
    return E;
  if (Error E = M->materializeMetadata())
    return E;
  for (Function &F : *M)
    if (Error E = F.materialize())
      return E;
  bool IsImported = false;
  if (Error E = isImportedForm(*M).moveInto(IsImported))
    return E;
  if (!IsImported)
    return makeError(
        "it was not written by dxopt --emit=llvm\n"
        "note: DXIL comes from dxc; disassemble a hand-made module "
        "to read it as text");
  if (Error E = legacy::openStoredForm(*M))
    return E;
  if (Error E = M->materializeAll())
    return E;
  return M;
}

static Expected<std::unique_ptr<Module>> readLLVMBitcode(StringRef Bytes,
                                                         LLVMContext &Context) {
  if (Error E = checkBitstream(Bytes))
    return std::move(E);
  auto M = loadIsolated(Bytes, Context, loadLLVMBitcode);
  if (!M)
    return addContext("cannot read this LLVM bitcode", M.takeError());
  return M;
}

static Expected<Shader> withKind(Expected<std::unique_ptr<Module>> M,
                                 FileKind Kind) {
  if (!M)
    return M.takeError();
  return Shader{std::move(*M), Kind};
}

/// Whether \p M, which was read from \p Text, is what dxc -Fc makes of a
/// container. Ours has the same comments, but for the hash.
static bool isDxcListing(StringRef Text, const Module &M) {
  if (Text.contains("; shader hash: "))
    return true;
  // Before validator 1.5 a container has no hash.
  auto Validator = expectedToOptional(getValidatorVersion(M));
  return Validator && Validator->getMajor() == 1 &&
         *Validator < VersionTuple(1, 5) &&
         Text.contains("; Resource Bindings:");
}

/// Whether \p M is the DXIL part of a container, which has lost its names.
static bool isBareProgram(const Module &M) {
  auto Info = expectedToOptional(ShaderInfo::read(M));
  return Info && !Info->Resources.empty() &&
         all_of(Info->Resources,
                [](const Resource &R) { return R.Name.empty(); });
}

/// Nothing in an extract says whether the shader has a root signature, so the
/// module remembers that it is one, through any other kind of file.
static Expected<Shader> markIfExtract(Expected<Shader> Read, StringRef Bytes) {
  if (!Read || Read->Module->getNamedMetadata(PartsMetadata))
    return Read;
  Module &M = *Read->Module;
  CarriedParts Carried;
  Carried.IsExtract = Read->Kind == FileKind::Bitcode ? isBareProgram(M)
                                                      : isDxcListing(Bytes, M);
  Carried.write(M);
  return Read;
}

Expected<Shader> dxc::readShader(StringRef Bytes, LLVMContext &Context) {
  if (Bytes.empty())
    return makeError("the file is empty");
  if (looksLikeContainer(Bytes))
    return withKind(readContainerModule(Bytes, Context), FileKind::Container);
  if (looksLikeLLVMBitcode(Bytes))
    return withKind(readLLVMBitcode(Bytes, Context), FileKind::LLVMBitcode);
  if (Bytes.starts_with("BC\xC0"))
    return markIfExtract(
        withKind(readDxilBitcode(Bytes, Context), FileKind::Bitcode), Bytes);
  if (Bytes.starts_with("\x03\x02\x23\x07"))
    return makeError("this is SPIR-V, not DXIL\n"
                     "note: use dxspv, or compile without -spirv");

  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  // DXC's API counts the terminator in the size of a disassembly.
  if (Text->rtrim('\0').contains('\0'))
    return makeError(
        "this is not a DXIL container, bitcode or UTF-8 text, or "
        "its start is corrupt\nnote: give what dxc -Fo or -Fc wrote");
  return markIfExtract(readText(Text->rtrim('\0'), Context), *Text);
}
