#include "Driver/CompareCommand.h"
#include "Driver/Options/Tables.h"
#include "DxilRun/Lanes.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare_options;

static Error apply(CompareCommand &C, const opt::Arg &A, const Word &Typed,
                   OptionHandler ForProgram) {
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  unsigned Number = 0;
  switch (A.getOption().getID()) {
  case OPT_E:
    C.How.Entry = Value;
    break;
  case OPT_set:
    C.Settings.push_back(Value.str());
    break;
  case OPT_seed:
    if (Value.getAsInteger(10, C.How.Seed))
      return makeError("--seed takes a number, not '{0}'", Value);
    break;
  case OPT_inputs:
    if (Value.getAsInteger(10, Number) || !Number)
      return makeError("--inputs takes a number above 0, not '{0}'", Value);
    C.How.Inputs = Number;
    break;
  case OPT_max_steps:
    if (Value.getAsInteger(10, Number) || !Number)
      return makeError("--max-steps takes a number above 0, not '{0}'", Value);
    C.How.MaxSteps = Number;
    break;
  case OPT_by_semantic:
    C.How.MatchesBySemantic = true;
    break;
  case OPT_wave_size:
    if (Value.getAsInteger(10, Number) || !isPowerOf2_32(Number) ||
        Number < run::MinWaveSize || Number > run::MaxWaveSize)
      return makeError(
          "--wave-size takes a power of two from {0} to {1}, not '{2}'",
          run::MinWaveSize, run::MaxWaveSize, Value);
    C.How.WaveSize = Number;
    break;
  case OPT_UNKNOWN:
    return reportUnknownOption(getTable(), Typed.Text);
  default:
    return ForProgram ? ForProgram(A, Typed)
                      : makeError("{0} is only for dxdiff's own command line",
                                  Typed.Text);
  }
  return Error::success();
}

Expected<CompareCommand> CompareCommand::parse(ArrayRef<Word> Words,
                                               OptionHandler ForProgram) {
  CompareCommand C;
  if (Error E = forEachOption(getTable(), Words,
                              [&](const opt::Arg &A, const Word &Typed) {
                                return apply(C, A, Typed, ForProgram);
                              }))
    return E;
  return C;
}

Expected<compare::Report> CompareCommand::run(const ComparedShaders &A,
                                              const ComparedShaders &B) const {
  compare::Options Options = How;
  if (Error E = A.fix(Settings, Options))
    return addContext(A.get().Name, std::move(E));
  return compare::compareSides(A.get(), B.get(), Options);
}
