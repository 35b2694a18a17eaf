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

/// The name that \p Text starts with, quoted or not.
static StringRef nameAt(StringRef Text) {
  if (Text.starts_with("\""))
    return Text.slice(0, Text.find('"', 1));
  return Text.take_while(
      [](char C) { return isAlnum(C) || StringRef("-$._").contains(C); });
}

/// LLVM's parser recurses on brackets without a limit, and takes quadratic time
/// on a chain of named types.
static Error checkNesting(StringRef Text) {
  StringMap<unsigned> TypeDepths;
  unsigned Depth = 0, *Defined = nullptr;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"' || C == ';') {
      At = std::min(Text.find(C == ';' ? '\n' : C, At + 1), Text.size());
    } else if (C == '(' || C == '[' || C == '{' || C == '<') {
      ++Depth;
    } else if (Depth && (C == ')' || C == ']' || C == '}' || C == '>')) {
      if (!--Depth)
        Defined = nullptr;
    } else if (C == '%' && !Depth) {
      StringRef Name = nameAt(Text.substr(At + 1));
      if (Text.substr(At + 1 + Name.size()).ltrim("\" \t").starts_with("="))
        Defined = &TypeDepths[Name];
    } else if (C == '%' && Defined) {
      *Defined = std::max(
          *Defined, Depth + TypeDepths.lookup(nameAt(Text.substr(At + 1))));
    } else if (C == '@' && !Depth) {
      Defined = nullptr;
    }
    if (Depth > MaxNesting || (Defined && *Defined > MaxNesting))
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

/// For bitcode, and for text that defines a type after its use. The result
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
  Expected<std::unique_ptr<Module>> M =
      isBitcode(Contents.bytes_begin(), Contents.bytes_end())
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
