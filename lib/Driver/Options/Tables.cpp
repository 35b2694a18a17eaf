#include "Driver/Options/Tables.h"

#include "llvm/Option/Option.h"

using namespace llvm;
using namespace llvm::opt;

namespace {
/// The constructor of GenericOptTable is protected.
struct Table : GenericOptTable {
  Table(const StringTable &Strings, ArrayRef<StringTable::Offset> Prefixes,
        ArrayRef<Info> Options)
      : GenericOptTable(Strings, Prefixes, Options) {}
};
} // namespace

namespace dxc::link_options {
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "LinkOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "LinkOptions.inc"
#undef OPTION
};

const OptTable &getTable() {
  static const Table Instance(OptionStrTable, OptionPrefixesTable, Options);
  return Instance;
}
} // namespace dxc::link_options

namespace dxc::optimize_options {
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "OptimizeOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "OptimizeOptions.inc"
#undef OPTION
};

const OptTable &getTable() {
  static const Table Instance(OptionStrTable, OptionPrefixesTable, Options);
  return Instance;
}
} // namespace dxc::optimize_options
