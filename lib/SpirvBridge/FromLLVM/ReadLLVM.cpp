#include "SpirvBridge/Conventions.h"
#include "SpirvBridge/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace dxc::bridge {

/// Alignments are filled in while reading, so the default must be known then.
static std::optional<std::string> defaultLayout(StringRef Target,
                                                StringRef Layout) {
  if (!Layout.empty())
    return std::nullopt;
  return spirLayout(Triple(Target).isArch32Bit() ? 32 : 64)
      .getStringRepresentation();
}

/// LLVM's parser recurses on brackets without a limit.
static Error checkNesting(StringRef Text) {
  unsigned Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"' || C == ';')
      At = std::min(Text.find(C == ';' ? '\n' : C, At + 1), Text.size());
    else if (C == '(' || C == '[' || C == '{' || C == '<')
      ++Depth;
    else if (Depth && (C == ')' || C == ']' || C == '}' || C == '>'))
      --Depth;
    if (Depth > MaxNesting)
      return makeError("line {0}: nesting is deeper than {1}",
                       Text.take_front(At).count('\n') + 1, MaxNesting);
  }
  return Error::success();
}

static Expected<std::unique_ptr<Module>> parseText(StringRef Bytes,
                                                   LLVMContext &Context) {
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  if (Error E = checkNesting(*Text))
    return E;
  auto M = std::make_unique<Module>("", Context);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(*Text), SMLoc());
  SMDiagnostic Diagnostic;
  // Upgrading debug info would end the process if the module is invalid.
  if (LLParser(*Text, Sources, Diagnostic, M.get(), nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false, defaultLayout))
    return makeError("line {0}, column {1}: {2}", Diagnostic.getLineNo(),
                     Diagnostic.getColumnNo() + 1, Diagnostic.getMessage());
  return M;
}

Expected<std::unique_ptr<Module>> readLLVM(MemoryBufferRef Bytes,
                                           LLVMContext &Context) {
  StringRef Contents = Bytes.getBuffer();
  Expected<std::unique_ptr<Module>> M =
      isBitcode(Contents.bytes_begin(), Contents.bytes_end())
          ? parseBitcodeFile(Bytes, Context, ParserCallbacks(defaultLayout))
          : parseText(Contents, Context);
  if (!M)
    return M.takeError();
  std::string Faults;
  raw_string_ostream OS(Faults);
  bool BadDebugInfo = false; // It is not translated.
  if (verifyModule(**M, &OS, &BadDebugInfo))
    return makeError("invalid LLVM IR: {0}", Faults);
  return M;
}

} // namespace dxc::bridge
