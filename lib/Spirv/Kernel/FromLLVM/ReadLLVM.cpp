#include "Spirv/Kernel/Conventions.h"
#include "Spirv/Kernel/Kernels.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/IsolatedBitcode.h"
#include "Support/LLVMInput.h"
#include "Support/ParseText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Verifier.h"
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

static Error describeSyntaxError(const SMDiagnostic &Problem) {
  return makeError("line {0}, column {1}: {2}", Problem.getLineNo(),
                   Problem.getColumnNo() + 1, Problem.getMessage());
}

static Expected<std::unique_ptr<Module>> parseText(StringRef Bytes,
                                                   LLVMContext &Context) {
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  auto M = std::make_unique<Module>("", Context);
  if (Error E = parseIRText(*Text, *M, defaultLayout, describeSyntaxError))
    return E;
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

static Expected<std::unique_ptr<Module>>
verify(Expected<std::unique_ptr<Module>> M) {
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

static Expected<std::unique_ptr<Module>> loadBitcode(StringRef Bytes,
                                                     LLVMContext &Context) {
  return verify(
      parseBitcodeFile({Bytes, ""}, Context, ParserCallbacks(defaultLayout)));
}

Expected<std::unique_ptr<Module>> readLLVM(MemoryBufferRef Bytes,
                                           LLVMContext &Context) {
  StringRef Contents = Bytes.getBuffer();
  if (!isBitcode(Contents.bytes_begin(), Contents.bytes_end()))
    return verify(parseText(Contents, Context));
  if (Error E = checkBitstream(Contents))
    return E;
  return loadIsolated(Contents, Context, loadBitcode);
}

} // namespace dxc::bridge
