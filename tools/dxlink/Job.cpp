#include "Job.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

/// Make and ninja take backslashes as they are, except before a space or a #.
static std::string escapeForMake(StringRef Path) {
  std::string Text;
  size_t Backslashes = 0;
  for (char C : Path) {
    if (C == ' ' || C == '\t' || C == '#')
      Text.append(Backslashes + 1, '\\');
    else if (C == '$')
      Text += '$';
    else if (C == ':' && !sys::path::is_style_windows(sys::path::Style::native))
      Text += '\\';
    Backslashes = C == '\\' ? Backslashes + 1 : 0;
    Text += C;
  }
  return Text;
}

std::string dxc::makeDependencyRule(const LinkCommand &Command) {
  const auto *Target = find_if(Command.Paths, [](StringRef Path) {
    return !Path.empty() && Path != "-";
  });
  if (Target == Command.Paths.end())
    return "";
  return makeDependencyRule(*Target, Command.getInputs());
}

std::string dxc::makeDependencyRule(StringRef Target,
                                    ArrayRef<std::string> Inputs) {
  std::string Rule = escapeForMake(Target) + ":";
  for (StringRef Input : Inputs)
    // A pipe is not there for the next build.
    if (!getPlace(Input).empty())
      Rule += " " + escapeForMake(Input);
  return Rule + "\n";
}

void dxc::printMessage(StringRef Severity, StringRef Where, StringRef Message,
                       std::string &Messages) {
  raw_string_ostream OS(Messages);
  printDiagnostic(OS, ProgramName, Severity, (Where + Message).str());
}

void dxc::printErrors(Error E, StringRef Where, std::string &Messages) {
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Problem) {
    printMessage("error", Where, Problem.message(), Messages);
  });
}

Error dxc::writeOutputs(ArrayRef<OutputFile> Files,
                        const LinkCommand &Command) {
  std::vector<std::string> Inputs = Command.getInputs();
  for (const OutputFile &File : Files)
    if (Error E = checkNotInput(File.Path, Inputs))
      return E;
  return writeFiles(Files);
}

SmallVector<OutputFile, 2> dxc::listOutputs(const LinkCommand &Command,
                                            LinkResult &Result) {
  SmallVector<OutputFile, 2> Files;
  // The container comes last, as a build takes it to mean success.
  for (size_t Kind = LinkOutputCount; Kind--;) {
    std::string Path = Command.Paths[Kind];
    if (Path.empty())
      continue;
    if (Kind == PdbOutput && sys::path::is_separator(Path.back()))
      Path += Result.DebugName;
    if (Result.Outputs[Kind].empty())
      Result.Warnings.push_back(
          {Path + " is not written: there is no root signature"});
    Files.push_back({Path, Result.Outputs[Kind],
                     /*IsAbsent=*/Result.Outputs[Kind].empty()});
  }
  return Files;
}

static Error linkToFiles(LibrarySet &Libraries, const LinkCommand &Command,
                         StringRef Where, std::string &Messages) {
  if (Error E = Command.checkComplete())
    return E;
  Expected<LinkResult> Result = Libraries.link(Command.Request);
  if (!Result)
    return Result.takeError();

  SmallVector<OutputFile, 2> Files;
  std::string Rule;
  if (!Command.DependencyFile.empty()) {
    Rule = makeDependencyRule(Command);
    Files.push_back({Command.DependencyFile, Rule});
  }
  append_range(Files, listOutputs(Command, *Result));
  for (const Diagnostic &Warning : Result->Warnings)
    printMessage("warning", Where, Warning.str(), Messages);
  if (!Command.ErrorFile.empty())
    Files.insert(Files.begin(), {Command.ErrorFile, Messages});
  return writeOutputs(Files, Command);
}

/// False if the messages would take the place of another output.
static bool hasOwnErrorFile(const LinkCommand &Command) {
  std::string Place = getPlace(Command.ErrorFile);
  auto IsSame = [&](StringRef Path) { return getPlace(Path) == Place; };
  return Place.empty() ? !Command.ErrorFile.empty()
                       : none_of(Command.Paths, IsSame) &&
                             !IsSame(Command.DependencyFile);
}

bool dxc::runJob(LibrarySet &Libraries, const LinkCommand &Command,
                 StringRef Where, std::string &Messages) {
  Error E = linkToFiles(Libraries, Command, Where, Messages);
  if (!E)
    return true;
  printErrors(std::move(E), Where, Messages);
  if (!hasOwnErrorFile(Command))
    return false;
  std::string Unwritten;
  printErrors(writeOutputs(OutputFile{Command.ErrorFile, Messages}, Command),
              Where, Unwritten);
  // The error file may be what failed the first time.
  if (!StringRef(Messages).ends_with(Unwritten))
    Messages += Unwritten;
  return false;
}
