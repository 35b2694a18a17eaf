#include "Driver/CompareCommand.h"
#include "Driver/Options/Tables.h"
#include "Driver/Tool.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare_options;

/// As in diff.
enum ExitStatus { Same, Different, Trouble };

namespace {
struct CommandLine {
  Error apply(const opt::Arg &A, const Word &Typed);

  CompareCommand Command;
  std::vector<std::string> Sides;
  bool Json = false, Help = false, Version = false;
};
} // namespace

Error CommandLine::apply(const opt::Arg &A, const Word &Typed) {
  switch (A.getOption().getID()) {
  case OPT_INPUT:
    Sides.emplace_back(Typed.Text);
    break;
  case OPT_json:
    Json = true;
    break;
  case OPT_help:
    Help = true;
    break;
  case OPT_version:
    Version = true;
    break;
  default:
    llvm_unreachable("an option in Compare.td has no case");
  }
  return Error::success();
}

static void printUsage(raw_ostream &OS) {
  OS << R"(Runs two DXIL shaders on the same generated inputs, and compares the results.

usage: dxdiff A B [OPTION...]

example: dxopt passes/rain.dxil --set rain=0 -o=dry.dxil
example: dxdiff passes/rain.dxil dry.dxil --set rain=0

A side is a container, bitcode or text. "VS;PS" is a pipeline, and "LIB;LIB"
is libraries that call each other. The exit status is 0 if B does what A does,
1 if it does not, and 2 for trouble.
)";
  printOptions(getTable(), OS);
}

static Error readSide(StringRef Paths, ComparedShaders &Side) {
  for (StringRef Path : split(Paths, ';')) {
    if (Path.empty())
      return makeError("'{0}' lacks the name of a file", Paths);
    Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path);
    if (!File)
      return File.takeError();
    if (Error E = Side.add((*File)->getBuffer()))
      return addContext(Path, std::move(E));
  }
  return Error::success();
}

static Expected<ExitStatus> compareFiles(const CommandLine &Line) {
  if (Line.Sides.size() != 2)
    return makeError("give two shaders, not {0}\nnote: quote a pipeline, as in "
                     "\"a.vs;a.ps\"",
                     Line.Sides.size());
  // Freeing a module would take half as long as reading it.
  ComparedShaders &A = *new ComparedShaders(Line.Sides[0]);
  ComparedShaders &B = *new ComparedShaders(Line.Sides[1]);
  BuryPointer(&A);
  BuryPointer(&B);
  if (Error E = readSide(Line.Sides[0], A))
    return E;
  if (Error E = readSide(Line.Sides[1], B))
    return E;
  Expected<compare::Report> Report = Line.Command.run(A, B);
  if (!Report)
    return Report.takeError();

  std::string Text;
  raw_string_ostream OS(Text);
  Line.Json ? Report->printJson(OS) : Report->print(OS);
  if (Error E = writeFile("-", Text))
    return E;
  if (Report->getVerdict() == compare::Verdict::Trouble)
    return Trouble;
  return Report->getVerdict() == compare::Verdict::Same ? Same : Different;
}

static Expected<ExitStatus> runCommand(ArrayRef<const char *> Arguments) {
  CommandLine Line;
  auto ForProgram = [&](const opt::Arg &A, const Word &Typed) {
    return Line.apply(A, Typed);
  };
  if (Error E = CompareCommand::parse(toWords(Arguments), ForProgram)
                    .moveInto(Line.Command))
    return E;
  if (Line.Help)
    printUsage(outs());
  else if (Line.Version)
    printVersion(outs(), "dxdiff");
  else
    return compareFiles(Line);
  return Same;
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  ExitStatus Status = Trouble;
  if (Error E = catchFatalErrors([&] {
        return runCommand(ArrayRef(Argv, Argc).drop_front()).moveInto(Status);
      }))
    reportErrors("dxdiff", std::move(E));
  return Status;
}
