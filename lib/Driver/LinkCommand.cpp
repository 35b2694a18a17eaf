#include "Driver/LinkCommand.h"
#include "Driver/Options/Tables.h"
#include "DxilLinAlg/Emulate/Emulate.h"
#include "Support/Error.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::link_options;

bool dxc::isLibraryPath(StringRef Word, StringRef Value) {
  if (sys::fs::exists(Word.substr(0, Word.find_first_of("/;", 1))))
    return true;
  // /Foliage/lib is -Fo only if there is a folder liage to write to.
  StringRef Folder = sys::path::parent_path(Value);
  if (Word.starts_with("/F") || Word.starts_with("/MF"))
    return !Folder.empty() && !sys::fs::is_directory(Folder);
  return Value.find_first_of("/.") != StringRef::npos && !Word.contains('=');
}

static Error reportUnknown(StringRef Text, StringRef Nearest) {
  return makeError("unknown option '{0}'\nnote: {1}", Text,
                   Nearest.empty() ? "--help lists the options"
                                   : "did you mean '" + Nearest.str() + "'?");
}

/// A flag with a wrong capital may read as another with its value joined on:
/// -Emulate-linalg is not -E mulate-linalg.
static Error checkCapitals(StringRef Text) {
  const opt::OptTable &Table = getTable();
  for (unsigned Id : seq_inclusive(1U, Table.getNumOptions()))
    if (Table.getOptionKind(Id) != opt::Option::GroupClass &&
        Table.getOptionName(Id).equals_insensitive(Text.ltrim("-/")))
      return reportUnknown(Text, Table.getOptionPrefixedName(Id));
  return Error::success();
}

static Error checkSpelling(const opt::Arg &A, StringRef Text) {
  constexpr unsigned ShortestHint = 2, MostTypos = 2;
  opt::Option Option = A.getOption();
  if (Option.matches(OPT_UNKNOWN)) {
    std::string Nearest;
    getTable().findNearest(Text, Nearest, opt::Visibility(), ShortestHint,
                           MostTypos);
    return reportUnknown(Text, Nearest);
  }
  bool IsJoined = !Option.matches(OPT_INPUT) && A.getNumValues() == 1 &&
                  Text.ltrim("-/") != Option.getName();
  return IsJoined ? checkCapitals(Text) : Error::success();
}

static Error setValidatorVersion(LinkOptions &Options, StringRef Text) {
  VersionTuple Version;
  if (Version.tryParse(Text) || !Version.getMinor() || Version.getSubminor())
    return makeError(
        "'{0}' is not a validator version\nnote: write it like 1.8", Text);
  Options.Validator = Version;
  return Error::success();
}

static std::optional<LinkOutput> getOutput(unsigned Id) {
  constexpr std::pair<unsigned, LinkOutput> Outputs[] = {
      {OPT_Fo, ContainerOutput},
      {OPT_Fc, ListingOutput},
      {OPT_Fh, HeaderOutput},
      {OPT_Fre, ReflectionOutput},
      {OPT_Frs, RootSignatureOutput},
      {OPT_Fsh, HashOutput},
      {OPT_Fd, PdbOutput}};
  for (auto [Flag, Kind] : Outputs)
    if (Flag == Id)
      return Kind;
  return std::nullopt;
}

static void chooseParts(ContainerOptions &Container, unsigned Id) {
  switch (Id) {
  case OPT_Qembed_debug:
    Container.DebugInfoPart = Container.DebugInfoPart.value_or(true);
    break;
  case OPT_Qstrip_debug:
    Container.DebugInfoPart = false;
    break;
  case OPT_Qstrip_reflect:
    Container.ReflectionPart = false;
    break;
  case OPT_Qstrip_rootsignature:
    Container.RootSignaturePart = false;
    break;
  case OPT_Qkeep_reflect_in_dxil:
  case OPT_Qstrip_reflect_from_dxil:
    Container.ReflectionInProgram = Id == OPT_Qkeep_reflect_in_dxil;
    break;
  case OPT_Zss:
  case OPT_Zsb:
    Container.HashIncludesSource = Id == OPT_Zss;
    break;
  default:
    llvm_unreachable("a flag of the group Parts has no case");
  }
}

static Error addAxis(LinkCommand &C, StringRef Text, bool OfLibraries) {
  std::vector<std::string> &Libraries = C.Request.Libraries;
  Expected<Axis> Parsed = Axis::parse(
      Text, OfLibraries ? std::optional(Libraries.size()) : std::nullopt);
  if (!Parsed)
    return Parsed.takeError();
  if (OfLibraries)
    Libraries.push_back(Parsed->Values.front());
  C.Axes.push_back(std::move(*Parsed));
  return Error::success();
}

static void addLibraries(std::vector<std::string> &Libraries, StringRef List) {
  for (StringRef Name : split(List, ';'))
    if (!Name.empty())
      Libraries.emplace_back(Name);
}

static Error addStage(LinkCommand &C, StringRef Text) {
  auto [Profile, Rest] = Text.split(':');
  auto [Entry, Libraries] = Rest.split(':');
  if (Entry.empty())
    return makeError("'{0}' is not PROFILE:ENTRY\nnote: write it like --stage "
                     "vs_6_6:main",
                     Text);
  StageRequest &Stage = C.Stages.emplace_back();
  Stage.Name = (Profile + ":" + Entry).str();
  Stage.Entry = Entry;
  addLibraries(Stage.Libraries, Libraries);
  if (Error E = ShaderModel::parse(Profile).moveInto(Stage.Target))
    return E;
  if (Stage.Target.isLibrary())
    return makeError("{0} is not a stage of a pipeline", Profile);
  return Error::success();
}

static Error apply(LinkCommand &C, const opt::Arg &A, const Word &Typed,
                   OptionHandler ForProgram) {
  if (Error E = checkSpelling(A, Typed.Text))
    return E;
  opt::Option Option = A.getOption();
  unsigned Id = Option.getID();
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  LinkRequest &Request = C.Request;
  switch (Id) {
  case OPT_INPUT:
    addLibraries(Request.Libraries, Value);
    break;
  case OPT_stage:
    return addStage(C, Value);
  case OPT_keep:
    C.Kept.emplace_back(Value);
    break;
  case OPT_T:
    C.HasProfile = true;
    return ShaderModel::parse(Value).moveInto(Request.Options.Target);
  case OPT_E:
    Request.Options.Entry = Value;
    break;
  case OPT_exports:
    Request.Options.Exports.emplace_back(Value);
    break;
  case OPT_export_shaders_only:
    Request.Options.ExportShadersOnly = true;
    break;
  case OPT_set:
    Request.Options.Constants.emplace_back(Value);
    break;
  case OPT_keep_unused_resources:
    Request.Options.KeepsUnusedResources = true;
    break;
  case OPT_emulate_linalg:
    Request.EmulateLinAlg = true;
    break;
  case OPT_shader_model:
    return parseEmulatedModel(Value).moveInto(Request.EmulatedMinor);
  case OPT_res_may_alias:
    Request.Options.ResourcesMayAlias = true;
    break;
  case OPT_check:
    Request.Check = true;
    break;
  case OPT_same_matrix_order:
    Request.Options.SameMatrixOrder = true;
    break;
  case OPT_Od:
  case OPT_O3:
    Request.Options.Optimize = Id == OPT_O3;
    break;
  case OPT_Vn:
    Request.HeaderVariable = Value;
    break;
  case OPT_Fe:
    C.ErrorFile = Value;
    break;
  case OPT_MF:
    C.DependencyFile = Value;
    break;
  case OPT_validator_version:
    return setValidatorVersion(Request.Options, Value);
  case OPT_Vd:
    Request.Container.Sign = false;
    break;
  case OPT_WX:
    Request.WarningsAreErrors = true;
    break;
  case OPT_no_warnings:
    Request.HidesWarnings = true;
    break;
  case OPT_Qunused_arguments:
    Request.HidesCompileFlags = true;
    break;
  default:
    if (std::optional<LinkOutput> Kind = getOutput(Id)) {
      C.Paths[*Kind] = Value;
      Request.Wanted[*Kind] = true;
    } else if (ForProgram && (Id == OPT_vary || Id == OPT_vary_library)) {
      return addAxis(C, Value, Id == OPT_vary_library);
    } else if ((ForProgram || C.IsPipeline) && Id == OPT_pipeline) {
      C.IsPipeline = true;
    } else if (ForProgram && Id == OPT_out_dir) {
      C.OutputFolder = Value;
    } else if (Option.matches(OPT_Parts)) {
      chooseParts(Request.Container, Id);
    } else if (Option.matches(OPT_ForCompiling)) {
      Request.CompileFlags[Option.getName().str()] = Value.lower();
    } else if (Option.matches(OPT_OtherJob)) {
      return makeError("{0} is not for a link\nnote: give it to dxc, in a "
                       "command of its own",
                       Typed.Text);
    } else if (!Option.matches(OPT_Harmless)) {
      return ForProgram ? ForProgram(A, Typed)
                        : makeError("{0} is only for dxlink's own command line",
                                    Typed.Text);
    }
  }
  return Error::success();
}

static Error checkFitsRule(const LinkCommand &C) {
  std::vector<std::string> Paths = C.getInputs();
  append_range(Paths, C.Paths);
  Paths.push_back(C.OutputFolder);
  for (StringRef Path : Paths)
    if (Path.contains('\n'))
      return makeError("-MF cannot name '{0}', which has a line end", Path);
  return Error::success();
}

Expected<LinkCommand> LinkCommand::parse(ArrayRef<Word> Words,
                                         LinkCommand Defaults,
                                         PathTest IsLibrary,
                                         OptionHandler ForProgram) {
  LinkCommand C = std::move(Defaults);
  auto Apply = [&](const opt::Arg &A, const Word &Typed) {
    return apply(C, A, Typed, ForProgram);
  };
  if (Error E = forEachOption(getTable(), Words, Apply, IsLibrary))
    return E;

  if (!C.DependencyFile.empty())
    if (Error E = checkFitsRule(C))
      return E;

  // As with dxc, a PDB takes the place of the embedded debug info.
  if (StringRef Pdb = C.Paths[PdbOutput]; !Pdb.empty()) {
    ContainerOptions &Container = C.Request.Container;
    Container.DebugInfoPart = Container.DebugInfoPart.value_or(false);
    Container.DebugName = sys::path::is_separator(Pdb.back()) ? "" : Pdb;
  }
  return C;
}

static Error checkPipeline(const LinkCommand &C) {
  const LinkOptions &Options = C.Request.Options;
  if (C.HasProfile || Options.Entry != LinkOptions().Entry ||
      !Options.Exports.empty() || Options.ExportShadersOnly)
    return makeError(
        "-T, -E and exports are not for a pipeline\nnote: to link "
        "its stages from libraries, give --stage PROFILE:ENTRY for "
        "each");
  if (!C.OutputFolder.empty() && !C.Paths[ContainerOutput].empty())
    return makeError(
        "--out-dir cannot go with -Fo\nnote: leave out one of them");
  return Error::success();
}

Error LinkCommand::checkComplete() const {
  if (IsPipeline)
    return checkPipeline(*this);
  if (!Stages.empty() || !Kept.empty() || !OutputFolder.empty())
    return makeError("--stage, --keep and --out-dir are only for --pipeline");
  if (!HasProfile)
    return makeError("there is no target\nnote: give one, such as -T ps_6_6");
  return Error::success();
}

std::vector<std::string> LinkCommand::getInputs() const {
  std::vector<std::string> Inputs = Request.Libraries;
  for (const StageRequest &Stage : Stages)
    append_range(Inputs, Stage.Libraries);
  append_range(Inputs, CommandFiles);
  return Inputs;
}
