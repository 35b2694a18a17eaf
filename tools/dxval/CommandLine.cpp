#include "CommandLine.h"
#include "Driver/Options/Parser.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

#include "Driver/Options/ProgramTable.inc"

void dxc::printUsage(raw_ostream &OS) {
  OS << R"(Validates DXIL shaders, and signs them.

usage: dxval FILE... [-j N] [--json]
       dxval FILE -o OUT
       dxval --explain RULE

example: dxval gemm.dxil -o signed.dxil

A FILE is a container, bitcode or DXC's text; - is standard input. The exit
status is 0 if all are valid, and else 1.
)";
  printOptions(getTable(), OS);
}

static Error apply(CommandLine &Line, const opt::Arg &A, const Word &Typed) {
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  switch (A.getOption().getID()) {
  case OPT_INPUT:
    Line.Inputs.emplace_back(Typed.Text);
    break;
  case OPT_o:
    Line.Output = Value;
    break;
  case OPT_j:
    if (Value.getAsInteger(10, Line.Threads) || !Line.Threads)
      return makeError("-j needs a number of threads, not '{0}'", Value);
    break;
  case OPT_json:
    Line.Json = true;
    break;
  case OPT_strict:
    Line.Strict = true;
    break;
  case OPT_explain:
    Line.Action = CommandLine::Explain;
    Line.RuleId = Value;
    break;
  case OPT_rules:
    Line.Action = CommandLine::ListRules;
    break;
  case OPT_help:
    Line.Action = CommandLine::Help;
    break;
  case OPT_version:
    Line.Action = CommandLine::Version;
    break;
  default:
    return reportUnknownOption(getTable(), Typed.Text);
  }
  return Error::success();
}

Expected<CommandLine> CommandLine::parse(ArrayRef<const char *> Arguments) {
  CommandLine Line;
  if (Error E = forEachOption(getTable(), toWords(Arguments),
                              [&](const opt::Arg &A, const Word &Typed) {
                                return apply(Line, A, Typed);
                              }))
    return std::move(E);
  if (Line.Action != Validate)
    return Line;
  if (Line.Inputs.empty())
    return makeError("there is no file to validate\nnote: --help shows how");
  if (!Line.Output.empty() && Line.Inputs.size() != 1)
    return makeError("-o signs one shader, and there are {0} inputs",
                     Line.Inputs.size());
  if (Line.Output == "-" && Line.Json)
    return makeError("-o - and --json would both write to standard output");
  return Line;
}
