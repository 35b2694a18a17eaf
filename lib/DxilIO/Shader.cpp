#include "dxc/DxilIO/Shader.h"
#include "DXIL/ImportedForm.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "DxilIO/Read/Import.h"
#include "DxilIO/Text.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/LLVMInput.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace dxc;

static Error loadLLVMBitcode(StringRef Bytes, LLVMContext &Context,
                             std::unique_ptr<Module> &M) {
  // Loading all at once would verify the module, and abort if it is broken.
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
  if (Error E = legacy::checkStoredForm(*M))
    return E;
  return M->materializeAll();
}

static Expected<std::unique_ptr<Module>> readLLVMBitcode(StringRef Bytes,
                                                         LLVMContext &Context) {
  if (Error E = checkBitstream(Bytes))
    return std::move(E);
  // LLVM's reader also trusts what records mean. This helps if the program
  // enabled recovery.
  std::unique_ptr<Module> M;
  std::string Problem;
  if (!CrashRecoveryContext().RunSafely(
          [&] { Problem = toString(loadLLVMBitcode(Bytes, Context, M)); }))
    Problem = "it is corrupt";
  if (!Problem.empty())
    return makeError("cannot read this LLVM bitcode: {0}", Problem);
  return std::move(M);
}

static Expected<Shader> withKind(Expected<std::unique_ptr<Module>> M,
                                 FileKind Kind) {
  if (!M)
    return M.takeError();
  return Shader{std::move(*M), Kind};
}

Expected<Shader> dxc::readShader(StringRef Bytes, LLVMContext &Context) {
  if (Bytes.empty())
    return makeError("the file is empty");
  if (looksLikeContainer(Bytes))
    return withKind(readContainerModule(Bytes, Context), FileKind::Container);
  // Since LLVM 3.8 the first block names the producer.
  if (Bytes.starts_with("BC\xC0\xDE\x35"))
    return withKind(readLLVMBitcode(Bytes, Context), FileKind::LLVMBitcode);
  if (Bytes.starts_with("BC\xC0"))
    return withKind(readDxilBitcode(Bytes, Context), FileKind::Bitcode);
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
  return readText(Text->rtrim('\0'), Context);
}

Expected<std::string> dxc::writeShader(Module &M, FileKind Kind) {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  switch (Kind) {
  case FileKind::Container:
    return writeContainer(M);
  case FileKind::Bitcode:
    return writeDxilBitcode(M);
  case FileKind::Text:
    return writeDxilText(M);
  case FileKind::LLVMBitcode:
    listPointees(M);
    WriteBitcodeToFile(M, OS);
    break;
  case FileKind::LLVMText:
    listPointees(M);
    M.print(OS, nullptr);
    break;
  }
  return Bytes;
}
