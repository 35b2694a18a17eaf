#include "Job.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace dxc;

void dxc::tokenize(StringRef Line, StringSaver &Saver,
                   SmallVectorImpl<const char *> &Arguments,
                   bool MarkLineEnds) {
  (sys::path::is_style_windows(sys::path::Style::native)
       ? cl::TokenizeWindowsCommandLine
       : cl::TokenizeGNUCommandLine)(Line, Saver, Arguments, MarkLineEnds);
}

Expected<std::vector<StringRef>>
dxc::expandResponseFiles(SmallVector<const char *, 16> Arguments,
                         BumpPtrAllocator &Allocator) {
  auto IsFile = [](StringRef Argument) { return Argument.starts_with("@"); };
  if (any_of(Arguments, IsFile))
    if (Error E = cl::ExpansionContext(Allocator, tokenize)
                      .expandResponseFiles(Arguments))
      return E;
  if (auto *Missing = find_if(Arguments, IsFile); Missing != Arguments.end())
    return makeError("{0}: no such response file", *Missing + 1);
  return std::vector<StringRef>(Arguments.begin(), Arguments.end());
}

static std::string escapeForMake(StringRef Path) {
  std::string Text;
  for (char C : Path) {
    if (C == ' ' || C == '#' || C == '$')
      Text += C == '$' ? '$' : '\\';
    Text += C;
  }
  return Text;
}

std::string dxc::makeDependencyRule(const LinkCommand &Command,
                                    StringRef Also) {
  const auto *Target = find_if(Command.Paths, [](StringRef Path) {
    return !Path.empty() && Path != "-";
  });
  if (Target == Command.Paths.end())
    return "";
  std::string Rule = escapeForMake(*Target) + ":";
  for (StringRef Library : Command.Request.Libraries)
    Rule += " " + escapeForMake(Library);
  return Rule + (Also.empty() ? "" : " " + escapeForMake(Also)) + "\n";
}

static void print(StringRef Severity, StringRef Where, StringRef Message,
                  std::string &Messages) {
  raw_string_ostream OS(Messages);
  printDiagnostic(OS, ProgramName, Severity, (Where + Message).str());
}

void dxc::printErrors(Error E, StringRef Where, std::string &Messages) {
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Problem) {
    print("error", Where, Problem.message(), Messages);
  });
}

static Error linkToFiles(LibrarySet &Libraries, const LinkCommand &Command,
                         std::vector<std::string> &Warnings) {
  if (!Command.HasProfile)
    return makeError("there is no target\nnote: give one, such as -T ps_6_6");
  Expected<LinkResult> Result = Libraries.link(Command.Request);
  if (!Result)
    return Result.takeError();
  Warnings = std::move(Result->Warnings);

  // The container comes last, as a build takes it to mean success.
  if (!Command.DependencyFile.empty())
    if (Error E =
            writeFile(Command.DependencyFile, makeDependencyRule(Command, "")))
      return E;
  for (size_t Kind = LinkOutputCount; Kind--;) {
    std::string Path = Command.Paths[Kind];
    if (Path.empty())
      continue;
    if (Kind == PdbOutput && sys::path::is_separator(Path.back()))
      Path += Result->DebugName;
    if (Result->Outputs[Kind].empty())
      Warnings.push_back(Path + " is not written: there is no root signature");
    else if (Error E = writeFile(Path, Result->Outputs[Kind]))
      return E;
  }
  return Error::success();
}

bool dxc::runJob(LibrarySet &Libraries, const LinkCommand &Command,
                 StringRef Where, std::string &Messages) {
  std::vector<std::string> Warnings;
  Error E = linkToFiles(Libraries, Command, Warnings);
  bool Succeeded = !E;
  for (StringRef Warning : Warnings)
    print("warning", Where, Warning, Messages);
  printErrors(std::move(E), Where, Messages);
  if (Command.ErrorFile.empty())
    return Succeeded;
  Error Unwritten = writeFile(Command.ErrorFile, Messages);
  Succeeded &= !Unwritten;
  printErrors(std::move(Unwritten), Where, Messages);
  return Succeeded;
}
