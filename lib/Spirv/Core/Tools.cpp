#include "Spirv/Core/Tools.h"
#include "Spirv/Core/Binary.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <spirv-tools/libspirv.h>

using namespace llvm;

namespace dxc::spirv {

namespace {
/// One call into SPIRV-Tools, and what it allocates.
struct Call {
  explicit Call(spv_target_env Env) : Context(spvContextCreate(Env)) {}
  Call(const Call &) = delete;
  ~Call() {
    spvTextDestroy(Text);
    spvBinaryDestroy(Binary);
    spvDiagnosticDestroy(Diagnostic);
    spvContextDestroy(Context);
  }

  StringRef message() const {
    return Diagnostic ? StringRef(Diagnostic->error).rtrim()
                      : "no reason given";
  }

  spv_context Context;
  spv_diagnostic Diagnostic = nullptr;
  spv_binary Binary = nullptr;
  spv_text Text = nullptr;
};
} // namespace

static Expected<spv_target_env> parseEnv(StringRef Name) {
  spv_target_env Env = SPV_ENV_UNIVERSAL_1_6;
  if (!Name.empty() && !spvParseTargetEnv(Name.str().c_str(), &Env))
    return makeError("unknown target environment '{0}'\nnote: use one that "
                     "spirv-opt takes, such as spv1.6, vulkan1.3 or opencl2.2",
                     Name);
  return Env;
}

static Error assemble(Call &C, StringRef Text) {
  if (!spvTextToBinaryWithOptions(
          C.Context, Text.data(), Text.size(),
          SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &C.Binary,
          &C.Diagnostic))
    return Error::success();
  spv_position_t Where =
      C.Diagnostic ? C.Diagnostic->position : spv_position_t();
  return makeError("line {0}, column {1}: {2}", Where.line + 1,
                   Where.column + 1, C.message());
}

/// The number after \p Prefix in the comments that the disassembler puts first.
static std::optional<uint32_t> headerComment(StringRef Text, StringRef Prefix) {
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.trim();
    if (!Line.empty() && !Line.starts_with(";"))
      break;
    uint32_t Value = 0;
    if (Line.consume_front(Prefix) && to_integer(Line, Value, 10))
      return Value;
  }
  return std::nullopt;
}

/// Whether the text spells an instruction as bare numbers, some of them ids.
static bool hasUnknownInstructions(StringRef Text) {
  return Text.contains("OpUnknown(");
}

static Expected<Module> readAssembly(StringRef Bytes, StringRef TargetEnv) {
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  if (Text->contains('\0'))
    return makeError("word 0: not SPIR-V's magic number, and the file is not "
                     "assembly either");
  uint32_t Minor = headerComment(*Text, "; Version: 1.").value_or(6);
  Expected<spv_target_env> Env = parseEnv(
      TargetEnv.empty() ? "spv1." + std::to_string(Minor) : TargetEnv.str());
  if (!Env)
    return Env.takeError();
  Call C(*Env);
  if (Error E = assemble(C, *Text))
    return E;
  if (hasUnknownInstructions(*Text))
    C.Binary->code[3] = std::max(C.Binary->code[3],
                                 headerComment(*Text, "; Bound: ").value_or(0));
  return readBinary(StringRef(reinterpret_cast<const char *>(C.Binary->code),
                              C.Binary->wordCount * 4));
}

static Error checkVersion(uint32_t Version, StringRef TargetEnv) {
  Expected<spv_target_env> Env = parseEnv(TargetEnv);
  if (!Env)
    return Env.takeError();
  // The library tells an environment's version only through a header.
  Call C(*Env);
  if (Error E = assemble(C, "OpNop"))
    return E;
  if (Version <= C.Binary->code[1])
    return Error::success();
  return makeError("word 1: the module is SPIR-V {0}.{1}, which is too new for "
                   "{2}\nnote: name a later target environment, or none",
                   Version >> 16, Version >> 8 & 0xFF, TargetEnv);
}

Expected<Module> readModule(StringRef Bytes, StringRef TargetEnv) {
  if (!isBinary(Bytes))
    return readAssembly(Bytes, TargetEnv);
  Expected<Module> M = readBinary(Bytes);
  if (M && !TargetEnv.empty())
    if (Error E = checkVersion(M->Version, TargetEnv))
      return E;
  return M;
}

Expected<std::string> disassemble(const Module &M, bool RawIds) {
  Expected<std::vector<uint32_t>> Code = writeWords(M);
  if (!Code)
    return Code.takeError();
  uint32_t Options = SPV_BINARY_TO_TEXT_OPTION_INDENT |
                     SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES;
  if (!RawIds)
    Options |= SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  Call C(SPV_ENV_UNIVERSAL_1_6);
  if (spvBinaryToText(C.Context, Code->data(), Code->size(), Options, &C.Text,
                      &C.Diagnostic))
    return makeError("cannot disassemble: {0}\nnote: write a binary instead",
                     C.message());
  StringRef Text(C.Text->str, C.Text->length);
  // Assembling renumbers named ids, but not the bare numbers that mean them.
  if (!RawIds && hasUnknownInstructions(Text))
    return disassemble(M, /*RawIds=*/true);
  return Text.str();
}

Error validate(const Module &M, StringRef TargetEnv) {
  Expected<spv_target_env> Env = parseEnv(TargetEnv);
  if (!Env)
    return Env.takeError();
  Expected<std::vector<uint32_t>> Code = writeWords(M);
  if (!Code)
    return Code.takeError();
  Call C(*Env);
  if (spvValidateBinary(C.Context, Code->data(), Code->size(), &C.Diagnostic))
    return makeError("invalid SPIR-V: {0}", C.message());
  return Error::success();
}

} // namespace dxc::spirv
