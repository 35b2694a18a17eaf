#include "CommandLine.h"
#include "Driver/Options/Parser.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

#include "Driver/Options/ProgramTable.inc"

void dxc::printUsage(raw_ostream &OS) {
  OS << R"(Runs a DXIL compute shader on the CPU, and finds faults that a GPU hides.

usage: dxrun SHADER [LIBRARY]... [OPTION]... [@FILE]...

example: dxrun gemm.dxil --bind t0=2048 --bind u0=1024 --print u0:i32:16

A register is such as t0, u1,space2, u0.counter, heap3 or sampler-heap0. The
exit status is 0 if the shader ran and no fault was found, and else 1.
)";
  printOptions(getTable(), OS);
}

static run::BindingFlags::List *findList(run::BindingFlags &Flags,
                                         unsigned Id) {
  const std::pair<OptionId, run::BindingFlags::List *> Lists[] = {
      {OPT_bind, &Flags.Bind},       {OPT_size, &Flags.Size},
      {OPT_format, &Flags.Format},   {OPT_levels, &Flags.Levels},
      {OPT_samples, &Flags.Samples}, {OPT_mapped, &Flags.Mapped},
      {OPT_save, &Flags.Save},       {OPT_print, &Flags.Print}};
  for (auto [Option, List] : Lists)
    if (Option == Id)
      return List;
  return nullptr;
}

template <typename Number>
static Error parseCount(StringRef Flag, StringRef Text, Number &Count) {
  if (Text.getAsInteger(10, Count) || !Count)
    return makeError("{0} takes a number above zero, not '{1}'", Flag, Text);
  return Error::success();
}

static Error apply(CommandLine &Line, const opt::Arg &A, const Word &Typed) {
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  run::DispatchOptions &How = Line.How;
  switch (unsigned Id = A.getOption().getID()) {
  case OPT_INPUT:
    Line.Shaders.emplace_back(Typed.Text);
    break;
  case OPT_groups:
    return run::parseDimensions("--groups", Value, 1).moveInto(How.Groups);
  case OPT_trace:
    return run::parseDimensions("--trace", Value, 0).moveInto(How.TracedThread);
  case OPT_wave_size:
    return parseCount("--wave-size", Value, How.WaveSize);
  case OPT_max_steps:
    return parseCount("--max-steps", Value, How.MaxSteps);
  case OPT_E:
    How.Entry = Value;
    break;
  case OPT_no_checks:
    How.Checks = false;
    break;
  case OPT_help:
    Line.Action = CommandLine::Help;
    break;
  case OPT_version:
    Line.Action = CommandLine::Version;
    break;
  default:
    run::BindingFlags::List *List = findList(Line.Bindings, Id);
    if (!List)
      return reportUnknownOption(getTable(), Typed.Text);
    List->push_back(Value);
  }
  return Error::success();
}

Expected<CommandLine> CommandLine::parse(ArrayRef<Word> Words) {
  CommandLine Line;
  if (Error E = forEachOption(getTable(), Words,
                              [&](const opt::Arg &A, const Word &Typed) {
                                return apply(Line, A, Typed);
                              }))
    return E;
  if (Line.Action == Run && Line.Shaders.empty())
    return makeError("no shader to run\nnote: --help shows how");
  return Line;
}
