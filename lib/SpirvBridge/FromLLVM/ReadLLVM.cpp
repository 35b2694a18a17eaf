#include "SpirvBridge/Conventions.h"
#include "SpirvBridge/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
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

static Expected<std::unique_ptr<Module>> parseText(StringRef Bytes,
                                                   LLVMContext &Context) {
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  if (Error E = checkTextLimits(*Text))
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

/// For bitcode, which has not been through checkTextLimits. The result
/// stops growing past \p Room.
static unsigned depthOf(Type *T, unsigned Room,
                        DenseMap<Type *, unsigned> &Known) {
  if (unsigned Depth = Known.lookup(T))
    return Depth;
  unsigned Depth = 1;
  for (Type *Member : T->subtypes())
    Depth = std::max(Depth, Room ? depthOf(Member, Room - 1, Known) + 1
                                 : MaxNesting + 1);
  return Known[T] = Depth;
}

Expected<std::unique_ptr<Module>> readLLVM(MemoryBufferRef Bytes,
                                           LLVMContext &Context) {
  StringRef Contents = Bytes.getBuffer();
  bool IsBitcode = isBitcode(Contents.bytes_begin(), Contents.bytes_end());
  if (Error E = IsBitcode ? checkBitstream(Contents) : Error::success())
    return E;
  Expected<std::unique_ptr<Module>> M =
      IsBitcode
          ? parseBitcodeFile(Bytes, Context, ParserCallbacks(defaultLayout))
          : parseText(Contents, Context);
  if (!M)
    return M.takeError();
  DenseMap<Type *, unsigned> Depths;
  for (StructType *Struct : (*M)->getIdentifiedStructTypes())
    if (depthOf(Struct, MaxNesting, Depths) > MaxNesting)
      return makeError("the type {0} nests deeper than {1}", typeName(Struct),
                       MaxNesting);
  std::string Faults;
  raw_string_ostream OS(Faults);
  bool BadDebugInfo = false; // It is not translated.
  if (verifyModule(**M, &OS, &BadDebugInfo))
    return makeError("invalid LLVM IR: {0}", Faults);
  return M;
}

} // namespace dxc::bridge
