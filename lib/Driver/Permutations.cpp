#include "Driver/Permutations.h"

#include "Support/Error.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

Error Permutations::addAxes() {
  for (bool OfLibraries : {true, false})
    copy_if(Base.Axes, std::back_inserter(Axes), [&](const Axis &A) {
      return A.Library.has_value() == OfLibraries;
    });
  Base.Axes.clear();
  StringSet<> Names, Fixed;
  for (StringRef Setting : Base.Request.Options.Constants)
    Fixed.insert(Setting.split('=').first.trim());
  for (const Axis &A : Axes) {
    if (!Names.insert(A.Name).second)
      return makeError("there are two axes named '{0}'", A.Name);
    if (!A.Library && Fixed.contains(A.Name))
      return makeError("'{0}' is given to both --set and --vary", A.Name);
    if (A.Values.size() > MaxPermutations / Count)
      return makeError("the axes make more than {0} permutations\nnote: split "
                       "them over several commands",
                       MaxPermutations);
    Count *= A.Values.size();
    Base.Request.Options.VariedConstants += !A.Library;
  }
  size_t Stride = Count;
  for (const Axis &A : Axes)
    Strides.push_back(Stride /= A.Values.size());
  Fields = Axes;
  return Base.IsPipeline ? addStages() : Error::success();
}

static std::string getFileName(const StageRequest &Stage) {
  if (Stage.Shader)
    return sys::path::filename(Stage.Name).str();
  std::string Profile = Stage.Target.getProfile();
  return toFileName(Stage.Entry) + "." + Profile.substr(0, Profile.find('_'));
}

/// The pattern that --out-dir stands for, with a folder for each permutation.
static std::string makeFolderPattern(const LinkCommand &Command,
                                     ArrayRef<Axis> Axes) {
  SmallString<128> Pattern;
  for (char C : Command.OutputFolder)
    Pattern.append(C == '{' || C == '}' ? 2 : 1, C);
  SmallVector<std::string, 16> Settings;
  for (const Axis &A : Axes)
    Settings.push_back(toFileName(A.Name) + "={" + A.Name + "}");
  bool AreFinished = !Command.Stages.empty() && Command.Stages.front().Shader;
  sys::path::append(Pattern, join(Settings, ","),
                    AreFinished ? "{stage}" : "{stage}.dxil");
  return Pattern.str().str();
}

Error Permutations::addStages() {
  if (Base.Stages.empty())
    return makeError("the pipeline has no stages\nnote: give its shaders in "
                     "order, such as VS PS");
  Axis &Stages = Fields.emplace_back(Axis{"stage"});
  if (any_of(Axes, [&](const Axis &A) { return A.Name == Stages.Name; }))
    return makeError(
        "an axis of a pipeline cannot be named 'stage', as "
        "{{stage} is taken\nnote: for a member, write Buffer.stage");
  for (const StageRequest &Stage : Base.Stages) {
    std::string Name = getFileName(Stage);
    if (!Base.OutputFolder.empty() && is_contained(Stages.FileNames, Name))
      return makeError(
          "two stages have the file name {0}\nnote: rename one, so "
          "that both can be in {1}",
          Name, Base.OutputFolder);
    Stages.Values.push_back(Stage.Name);
    Stages.FileNames.push_back(std::move(Name));
  }
  if (!Base.OutputFolder.empty())
    Base.Paths[ContainerOutput] = makeFolderPattern(Base, Axes);
  return Error::success();
}

bool Permutations::isNamedByHash(LinkOutput Kind) const {
  StringRef Text = Base.Paths[Kind];
  return Patterns[Kind].hasHash() || (Kind == PdbOutput && !Text.empty() &&
                                      sys::path::is_separator(Text.back()));
}

Error Permutations::addPattern(LinkOutput Kind) {
  if (Error E =
          PathPattern::parse(Base.Paths[Kind], Fields).moveInto(Patterns[Kind]))
    return E;
  if (Kind == PdbOutput && Patterns[Kind].hasHash())
    return makeError("the name of a PDB is part of the shader, so it cannot "
                     "have {{hash}\nnote: -Fd FOLDER/ names each PDB after the "
                     "hash of its program");
  for (auto [I, A] : enumerate(Fields))
    if (A.Values.size() > 1 && !Patterns[Kind].hasAxis(I) &&
        !isNamedByHash(Kind))
      return makeError("shaders that differ in {0} would get the same path\n"
                       "note: put {{{0}} or {{hash} in the pattern",
                       A.Name);
  return Error::success();
}

/// Only a number is kept for each path, as there may be millions.
Error Permutations::checkPaths(StringRef Manifest) const {
  SmallString<128> Here;
  if (std::error_code Failure = sys::fs::current_path(Here))
    return errorCodeToError(Failure);
  auto GetKey = [&](StringRef Path) {
    SmallString<128> Whole = Path;
    sys::path::make_absolute(Here, Whole);
    sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
    return xxh3_64bits(Whole);
  };
  auto ForEachOutput = [&](function_ref<void(StringRef)> Visit) {
    for (StringRef Path :
         {Manifest, StringRef(Base.DependencyFile), StringRef(Base.ErrorFile)})
      if (!Path.empty() && Path != "-")
        Visit(Path);
    for (LinkOutput Kind : getLinkOutputs())
      if (!Base.Paths[Kind].empty())
        for (size_t Index : seq(isNamedByHash(Kind) ? 1 : Count))
          for (size_t OfStage : seq(isNamedByHash(Kind) ? 1 : countStages()))
            Visit(getPath(Index, OfStage, Kind, HashField));
  };

  std::vector<uint64_t> Keys;
  ForEachOutput([&](StringRef Path) { Keys.push_back(GetKey(Path)); });
  sort(Keys);
  for (StringRef Input : getInputs())
    if (binary_search(Keys, GetKey(Input)))
      return makeError("{0} is both an input and an output\nnote: give the "
                       "output another name",
                       Input);
  auto Repeated = std::adjacent_find(Keys.begin(), Keys.end());
  if (Repeated == Keys.end())
    return Error::success();
  std::string Shared;
  ForEachOutput([&](StringRef Path) {
    if (GetKey(Path) == *Repeated)
      Shared = Path;
  });
  return makeError("two outputs would get the path {0}\nnote: give each kind "
                   "its own pattern, and put a character such as _ between "
                   "its fields",
                   Shared);
}

Expected<Permutations> Permutations::create(LinkCommand Command,
                                            StringRef Manifest) {
  if (Error E = Command.checkComplete())
    return E;
  if (all_of(Command.Paths, std::mem_fn(&std::string::empty)) &&
      Command.OutputFolder.empty())
    return Command.IsPipeline
               ? makeError(
                     "the pipeline has no output\nnote: give one, such as "
                     "--out-dir out")
               : makeError("the permutations have no output\nnote: give one, "
                           "such as -Fo 'out/{{hash}.dxil'");
  Permutations Result;
  Result.Base = std::move(Command);
  if (Error E = Result.addAxes())
    return E;
  for (LinkOutput Kind : getLinkOutputs())
    if (StringRef Text = Result.Base.Paths[Kind]; !Text.empty())
      if (Error E = Result.addPattern(Kind))
        return addContext(Text, std::move(E));
  for (StringRef Path : {Manifest, StringRef(Result.Base.DependencyFile),
                         StringRef(Result.Base.ErrorFile)})
    if (Path.contains(HashField) || any_of(Result.Fields, [&](const Axis &A) {
          return Path.contains("{" + A.Name + "}");
        }))
      return makeError("{0} cannot be a pattern\nnote: --manifest, -MF and -Fe "
                       "each write one file for all permutations",
                       Path);
  if (Error E = Result.checkPaths(Manifest))
    return E;
  return Result;
}

Expected<Permutations> Permutations::createInMemory(LinkCommand Command) {
  if (Command.IsPipeline && Command.Stages.empty())
    return makeError("the pipeline has no stages\nnote: give --stage "
                     "PROFILE:ENTRY for each");
  Command.OutputFolder.clear();
  Permutations Result;
  Result.Base = std::move(Command);
  if (Error E = Result.addAxes())
    return E;
  if (StringRef Text = Result.Base.Paths[PdbOutput]; !Text.empty())
    if (Error E = Result.addPattern(PdbOutput))
      return addContext(Text, std::move(E));
  return Result;
}

std::string Permutations::describe(size_t Index) const {
  SmallVector<std::string, 16> Settings;
  for (auto [I, A] : enumerate(Axes))
    Settings.push_back(A.Name + "=" + getValue(Index, I).str());
  return join(Settings, " ");
}

std::vector<std::string> Permutations::getInputs() const {
  std::vector<std::string> Inputs = Base.getInputs();
  // The base has the first of each axis.
  for (const Axis &A : Axes)
    if (A.Library)
      append_range(Inputs, drop_begin(A.Values));
  return Inputs;
}

LinkCommand Permutations::getCommand(size_t Index) const {
  LinkCommand Command{Base.Request};
  Command.CommandFiles = Base.CommandFiles;
  Command.HasProfile = Base.HasProfile;
  Command.IsPipeline = Base.IsPipeline;
  Command.Stages = Base.Stages;
  Command.Kept = Base.Kept;
  LinkRequest &Request = Command.Request;
  for (auto [I, A] : enumerate(Axes))
    if (A.Library)
      Request.Libraries[*A.Library] = getValue(Index, I);
    else
      Request.Options.Constants.push_back(A.Name + "=" +
                                          getValue(Index, I).str());
  if (!Base.Paths[PdbOutput].empty() && !isNamedByHash(PdbOutput)) {
    Request.Container.DebugName = getPath(Index, 0, PdbOutput, "");
    for (auto [OfStage, Stage] : enumerate(Command.Stages))
      Stage.DebugName = getPath(Index, OfStage, PdbOutput, "");
  }
  return Command;
}

std::string Permutations::getPath(size_t Index, size_t OfStage, LinkOutput Kind,
                                  StringRef Hash) const {
  SmallVector<StringRef, 16> Values;
  for (auto [I, A] : enumerate(Axes))
    Values.push_back(A.FileNames[getChoice(Index, I)]);
  if (Base.IsPipeline)
    Values.push_back(Fields.back().FileNames[OfStage]);
  return Patterns[Kind].expand(Values, Hash);
}

Fingerprint Permutations::identify(const LinkResult &Result) const {
  // Other outputs follow from the container, unless they are stripped from it.
  const ContainerOptions &Parts = Base.Request.Container;
  std::string Bytes = Result.Outputs[ContainerOutput];
  if (Parts.ReflectionPart == false)
    Bytes += Result.Outputs[ReflectionOutput];
  if (Parts.RootSignaturePart == false)
    Bytes += Result.Outputs[RootSignatureOutput];
  return getFingerprint(Bytes);
}
