#include "CommandLine.h"
#include "Driver/Options/Parser.h"
#include "Support/Error.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::opt;
using namespace dxc;
using namespace dxc::spirv_options;

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

const OptTable &spirv_options::getTable() {
  static const struct Table : GenericOptTable {
    Table() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Options) {}
  } Instance;
  return Instance;
}

Expected<CommandLine> CommandLine::parse(ArrayRef<Word> Words,
                                         ArrayRef<unsigned> Groups) {
  CommandLine Line;
  auto Add = [&](const Arg &A, const Word &Typed) -> Error {
    unsigned Id = A.getOption().getID();
    if (Id == OPT_UNKNOWN)
      return reportUnknownOption(getTable(), Typed.Text);
    if (Id == OPT_INPUT) {
      if (!Line.Input.empty())
        return makeError("there are two inputs, '{0}' and '{1}'", Line.Input,
                         Typed.Text);
      Line.Input = Typed.Text;
      return Error::success();
    }
    if (!is_contained(Groups, getTable().getOptionGroupID(Id)))
      return makeError("'{0}' is an option of another subcommand\nnote: "
                       "--help after a subcommand lists its options",
                       Typed.Text);
    append_range(Line.Values[Id], A.getValues());
    return Error::success();
  };
  if (Error E = forEachOption(getTable(), Words, Add))
    return E;
  return Line;
}

ArrayRef<StringRef> CommandLine::getValues(ID Option) const {
  auto Found = Values.find(Option);
  return Found == Values.end() ? ArrayRef<StringRef>() : Found->second;
}

StringRef CommandLine::getLastValue(ID Option, StringRef Default) const {
  return has(Option) ? getValues(Option).back() : Default;
}

Expected<unsigned> CommandLine::getNumber(ID Option, unsigned Default) const {
  unsigned Number = Default;
  if (has(Option) && getLastValue(Option).getAsInteger(10, Number))
    return makeError("{0} takes a number, not '{1}'",
                     getTable().getOptionPrefixedName(Option),
                     getLastValue(Option));
  return Number;
}

Error CommandLine::checkOutput(StringRef Output) const {
  SmallVector<StringRef> All = {Input};
  append_range(All, ResponseFiles);
  for (StringRef Path : All)
    if (isSameFile(Output, Path))
      return makeError("{0} is both an input and an output\nnote: give the "
                       "output another name",
                       Path);
  return Error::success();
}
