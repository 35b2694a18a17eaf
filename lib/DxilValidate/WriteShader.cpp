// The public writer. It is here, and not in DxilIO, because it signs.
#include "DXIL/ImportedForm.h"
#include "DxilIO/Text.h"
#include "DxilValidate/Validate.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace dxc;

Expected<std::string> dxc::writeShader(Module &M, FileKind Kind) {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  switch (Kind) {
  case FileKind::Container:
    return writeValidContainer(M);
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
