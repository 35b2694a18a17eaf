#include "Driver/Compare.h"
#include "Driver/Options/Parser.h"
#include "Driver/Tool.h"
#include "DxilRun/Lanes.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

/// As in diff.
enum ExitStatus { Same, Different, Trouble };

#include "Driver/Options/ProgramTable.inc"

namespace {
struct CommandLine {
  Error apply(const Arg &A, const Word &Typed);

  std::vector<std::string> Sides, Settings;
  compare::Options How;
  bool Json = false, Help = false, Version = false;
};
} // namespace

Error CommandLine::apply(const Arg &A, const Word &Typed) {
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  unsigned Number = 0;
  switch (A.getOption().getID()) {
  case OPT_INPUT:
    Sides.emplace_back(Typed.Text);
    break;
  case OPT_E:
    How.Entry = Value;
    break;
  case OPT_set:
    Settings.push_back(Value.str());
    break;
  case OPT_seed:
    if (Value.getAsInteger(10, How.Seed))
      return makeError("--seed takes a number, not '{0}'", Value);
    break;
  case OPT_inputs:
    if (Value.getAsInteger(10, Number) || !Number)
      return makeError("--inputs takes a number above 0, not '{0}'", Value);
    How.Inputs = Number;
    break;
  case OPT_wave_size:
    if (Value.getAsInteger(10, Number) || !isPowerOf2_32(Number) ||
        Number < run::MinWaveSize || Number > run::MaxWaveSize)
      return makeError(
          "--wave-size takes a power of two from {0} to {1}, not '{2}'",
          run::MinWaveSize, run::MaxWaveSize, Value);
    How.WaveSize = Number;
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
    return reportUnknownOption(getTable(), Typed.Text);
  }
  return Error::success();
}

static void printUsage(raw_ostream &OS) {
  OS << R"(Runs two DXIL shaders on the same generated inputs, and compares the results.

usage: dxdiff A B [OPTION...]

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

static Expected<ExitStatus> compareFiles(CommandLine &Line) {
  if (Line.Sides.size() != 2)
    return makeError("give two shaders, not {0}\nnote: quote a pipeline, as in "
                     "\"a.vs;a.ps\"",
                     Line.Sides.size());
  ComparedShaders A(Line.Sides[0]), B(Line.Sides[1]);
  if (Error E = readSide(Line.Sides[0], A))
    return E;
  if (Error E = readSide(Line.Sides[1], B))
    return E;
  if (Error E = A.fix(Line.Settings, Line.How))
    return addContext(Line.Sides[0], std::move(E));
  Expected<compare::Report> Report =
      compare::compareSides(A.get(), B.get(), Line.How);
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
  if (Error E = forEachOption(getTable(), toWords(Arguments),
                              [&](const Arg &A, const Word &Typed) {
                                return Line.apply(A, Typed);
                              }))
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
