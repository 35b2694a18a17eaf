#include "Driver/OptimizeCommand.h"
#include "Driver/Options/Tables.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize_options;

static Expected<FileKind> parseKind(StringRef Name) {
  constexpr std::pair<StringLiteral, FileKind> Kinds[] = {
      {"container", FileKind::Container},
      {"bitcode", FileKind::Bitcode},
      {"text", FileKind::Text},
      {"llvm", FileKind::LLVMText}};
  for (auto [Known, Kind] : Kinds)
    if (Known == Name)
      return Kind;
  return makeError("cannot emit '{0}'\nnote: the kinds are container, "
                   "bitcode, text and llvm",
                   Name);
}

Error OptimizeCommand::apply(const opt::Arg &A, const Word &Typed,
                             PassList &List) {
  unsigned Id = A.getOption().getID();
  if (Id == OPT_emit)
    return parseKind(A.getValue()).moveInto(Emit);
  if (Id == OPT_Vd) {
    Writing.Validate = false;
    return Error::success();
  }
  const std::pair<unsigned, bool *> Flags[] = {
      {OPT_reencode, &Writing.Reencode},
      {OPT_print_changed, &Passes.PrintChanged},
      {OPT_print_after_all, &Passes.PrintAfterAll},
      {OPT_verify_each, &Passes.VerifyEach},
      {OPT_check_each, &Passes.CheckEach},
      {OPT_time_passes, &Passes.TimePasses},
      {OPT_stats, &Passes.Statistics}};
  for (auto [Option, Flag] : Flags)
    if (Option == Id) {
      *Flag = true;
      return Error::success();
    }
  return List.add(A, Typed);
}

Error OptimizeCommand::finish(PassList &List) {
  if (Error E = List.finish())
    return E;
  Passes.Passes = List.get();
  return Error::success();
}

Expected<OptimizeCommand> OptimizeCommand::parse(ArrayRef<Word> Words) {
  OptimizeCommand C;
  PassList List;
  if (Error E = forEachOption(getTable(), Words,
                              [&](const opt::Arg &A, const Word &Typed) {
                                return C.apply(A, Typed, List);
                              }))
    return E;
  if (Error E = C.finish(List))
    return E;
  return C;
}
