// dxl's command line.
#include "Driver/Link.h"
#include "DxilPasses/Emulate/Emulate.h"
#include "Support/Error.h"
#include "Support/NearMatches.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

namespace {
enum class Takes : uint8_t {
  Nothing,
  /// -Fo FILE, or -FoFILE.
  JoinedOrNext,
  /// -exports LIST, or -exports=LIST.
  Next,
};

struct Option {
  StringLiteral Name;
  Takes Value;
  /// Null for an option that is only for compiling, and is ignored.
  Error (*Apply)(LinkCommand &, StringRef) = nullptr;
};
} // namespace

static Error setProfile(LinkCommand &C, StringRef Profile) {
  C.HasProfile = true;
  return ShaderModel::parse(Profile).moveInto(C.Request.Options.Target);
}

static Error setValidatorVersion(LinkCommand &C, StringRef Text) {
  VersionTuple Version;
  if (Version.tryParse(Text) || !Version.getMinor() || Version.getSubminor())
    return makeError(
        "'{0}' is not a validator version\nnote: write it like 1.8", Text);
  C.Request.Options.Validator = Version;
  return Error::success();
}

static Error setEmulatedModel(LinkCommand &C, StringRef Text) {
  return parseEmulatedModel(Text).moveInto(C.Request.EmulatedMinor);
}

template <LinkOutput Kind>
static Error setOutput(LinkCommand &C, StringRef Path) {
  C.Paths[Kind] = Path;
  C.Request.Wanted[Kind] = true;
  return Error::success();
}

template <std::optional<bool> ContainerOptions::*Choice, bool Value>
static Error setChoice(LinkCommand &C, StringRef) {
  C.Request.Container.*Choice = Value;
  return Error::success();
}

#define ACTION(Statement)                                                      \
  [](LinkCommand &C, [[maybe_unused]] StringRef Value) -> Error {              \
    Statement;                                                                 \
    return Error::success();                                                   \
  }

using Choices = ContainerOptions;
constexpr Option Options[] = {
    {"T", Takes::JoinedOrNext, setProfile},
    {"E", Takes::JoinedOrNext, ACTION(C.Request.Options.Entry = Value)},
    {"Fo", Takes::JoinedOrNext, setOutput<ContainerOutput>},
    {"Fc", Takes::JoinedOrNext, setOutput<ListingOutput>},
    {"Fh", Takes::JoinedOrNext, setOutput<HeaderOutput>},
    {"Fre", Takes::JoinedOrNext, setOutput<ReflectionOutput>},
    {"Frs", Takes::JoinedOrNext, setOutput<RootSignatureOutput>},
    {"Fsh", Takes::JoinedOrNext, setOutput<HashOutput>},
    {"Fd", Takes::JoinedOrNext, setOutput<PdbOutput>},
    {"Fe", Takes::JoinedOrNext, ACTION(C.ErrorFile = Value)},
    {"Vn", Takes::JoinedOrNext, ACTION(C.Request.HeaderVariable = Value)},
    {"MF", Takes::JoinedOrNext, ACTION(C.DependencyFile = Value)},
    {"exports", Takes::Next,
     ACTION(C.Request.Options.Exports.emplace_back(Value))},
    {"export-shaders-only", Takes::Nothing,
     ACTION(C.Request.Options.ExportShadersOnly = true)},
    {"set", Takes::Next,
     ACTION(C.Request.Options.Constants.emplace_back(Value))},
    {"emulate-linalg", Takes::Nothing, ACTION(C.Request.EmulateLinAlg = true)},
    {"shader-model", Takes::Next, setEmulatedModel},
    {"validator-version", Takes::Next, setValidatorVersion},
    {"Od", Takes::Nothing, ACTION(C.Request.Options.Optimize = false)},
    {"O0", Takes::Nothing, ACTION(C.Request.Options.Optimize = false)},
    {"O1", Takes::Nothing, ACTION(C.Request.Options.Optimize = true)},
    {"O2", Takes::Nothing, ACTION(C.Request.Options.Optimize = true)},
    {"O3", Takes::Nothing, ACTION(C.Request.Options.Optimize = true)},
    {"Vd", Takes::Nothing, setChoice<&Choices::Sign, false>},
    {"Qembed_debug", Takes::Nothing,
     ACTION(C.Request.Container.DebugInfoPart =
                C.Request.Container.DebugInfoPart.value_or(true))},
    {"Qstrip_debug", Takes::Nothing, setChoice<&Choices::DebugInfoPart, false>},
    {"Qstrip_reflect", Takes::Nothing,
     setChoice<&Choices::ReflectionPart, false>},
    {"Qstrip_rootsignature", Takes::Nothing,
     setChoice<&Choices::RootSignaturePart, false>},
    {"Qkeep_reflect_in_dxil", Takes::Nothing,
     setChoice<&Choices::ReflectionInProgram, true>},
    {"Qstrip_reflect_from_dxil", Takes::Nothing,
     setChoice<&Choices::ReflectionInProgram, false>},
    {"Zss", Takes::Nothing, setChoice<&Choices::HashIncludesSource, true>},
    {"Zsb", Takes::Nothing, setChoice<&Choices::HashIncludesSource, false>},
    {"D", Takes::JoinedOrNext},
    {"I", Takes::JoinedOrNext},
    {"U", Takes::JoinedOrNext},
    {"HV", Takes::JoinedOrNext},
    {"import-binding-table", Takes::Next},
    {"memdep-block-scan-limit", Takes::Next},
    {"precise-output", Takes::Next},
    {"auto-binding-space", Takes::Next},
    {"binding-table-define", Takes::Next},
    {"default-linkage", Takes::Next},
    {"denorm", Takes::Next},
    {"encoding", Takes::Next},
    {"force-rootsig-ver", Takes::Next},
    {"force_rootsig_ver", Takes::Next},
    {"ignore-semdef", Takes::Next},
    {"opt-disable", Takes::Next},
    {"opt-enable", Takes::Next},
    {"override-semdef", Takes::Next},
    {"rootsig-define", Takes::Next},

};

/// The other flags that are only for compiling. A * stands for any ending.
constexpr StringLiteral IgnoredFlags =
    "link nologo all-resources-bound all_resources_bound res-may-alias "
    "res_may_alias pack-* pack_* enable-* enable_* disable-* no-* not_use_* "
    "ignore-line-directives f* W* Gec Ges Gfa Gfp Gis Gpp Cc Lx Ni No Zi Zs "
    "Zpc Zpr Vi H Qsource_in_debug_module Qstrip_priv Qpdb_in_private "
    "Qunused-arguments w line-directive ignore-opt-semdefs "
    "preserve-intermediate-values";

static bool isIgnored(StringRef Name) {
  return any_of(split(IgnoredFlags, ' '), [&](StringRef Flag) {
    return Flag.consume_back("*") ? Name.starts_with(Flag) : Name == Flag;
  });
}

/// Sets \p Value if it is joined to the option in \p Word.
static const Option *findOption(StringRef Word,
                                std::optional<StringRef> &Value) {
  for (const Option &O : Options)
    if (Word == O.Name)
      return &O;
  for (const Option &O : Options) {
    StringRef Rest = Word;
    if (O.Value != Takes::Nothing && Rest.consume_front(O.Name) &&
        (Rest.consume_front("=") || O.Value == Takes::JoinedOrNext)) {
      Value = Rest;
      return &O;
    }
  }
  return nullptr;
}

/// An option may start with a slash, and so may a path.
static StringRef getOptionWord(StringRef Argument) {
  if (Argument.consume_front("--") || Argument.consume_front("-"))
    return Argument;
  StringRef Word = Argument;
  std::optional<StringRef> Value;
  if (!Word.consume_front("/") || sys::fs::exists(Argument.split(';').first))
    return "";
  const Option *O = findOption(Word, Value);
  bool IsPlain = Word.find_first_of("/.") == StringRef::npos;
  return (O && (IsPlain || O->Name.starts_with("F"))) ||
                 (IsPlain && isIgnored(Word))
             ? Word
             : "";
}

static Error reportUnknown(StringRef Argument, StringRef Word) {
  SmallVector<StringRef, 64> Names;
  for (const Option &O : Options)
    Names.push_back(O.Name);
  SmallVector<StringRef, 4> Near = findNearest(Word, Names, 1);
  return makeError("unknown option '{0}'\nnote: {1}", Argument,
                   Near.empty() ? "--help lists the options"
                                : "did you mean '-" + Near[0].str() + "'?");
}

Expected<LinkCommand> LinkCommand::parse(ArrayRef<StringRef> Arguments,
                                         LinkCommand Defaults) {
  LinkCommand C = std::move(Defaults);
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    StringRef Word = getOptionWord(Argument);
    if (Word.empty()) {
      for (StringRef Name : split(Argument, ';'))
        if (!Name.empty())
          C.Request.Libraries.emplace_back(Name);
      continue;
    }
    std::optional<StringRef> Value;
    const Option *O = findOption(Word, Value);
    if (!O && !isIgnored(Word))
      return reportUnknown(Argument, Word);
    if (!O)
      continue;
    if (O->Value != Takes::Nothing && !Value && !Arguments.empty())
      Value = Arguments.consume_front();
    if (O->Value != Takes::Nothing && Value.value_or("").empty())
      return makeError("{0} needs a value", Argument);
    if (O->Apply)
      if (Error E = O->Apply(C, Value.value_or("")))
        return E;
  }

  if (!C.DependencyFile.empty())
    for (StringRef Path : concat<std::string>(C.Request.Libraries, C.Paths))
      if (Path.contains('\n'))
        return makeError("-MF cannot name '{0}', which has a line end", Path);

  // As with dxc, a PDB takes the place of the embedded debug info.
  if (StringRef Pdb = C.Paths[PdbOutput]; !Pdb.empty()) {
    ContainerOptions &Container = C.Request.Container;
    Container.DebugInfoPart = Container.DebugInfoPart.value_or(false);
    Container.DebugName = sys::path::is_separator(Pdb.back()) ? "" : Pdb;
  }
  return C;
}
