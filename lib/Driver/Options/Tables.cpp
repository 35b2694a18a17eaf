#include "Driver/Options/Tables.h"

#include "llvm/Option/Option.h"

using namespace llvm;
using namespace llvm::opt;

namespace {
/// The constructor of PrecomputedOptTable is protected.
struct Table : PrecomputedOptTable {
  Table(const StringTable &Strings, ArrayRef<StringTable::Offset> Prefixes,
        ArrayRef<Info> Options, ArrayRef<StringTable::Offset> AllPrefixes)
      : PrecomputedOptTable(Strings, Prefixes, Options, AllPrefixes) {}
};
} // namespace

namespace dxc::compare_options {
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include "CompareOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "CompareOptions.inc"
#undef OPTION
};

const OptTable &getTable() {
  static const Table Instance(OptionStrTable, OptionPrefixesTable, Options,
                              OptionPrefixesUnion);
  return Instance;
}
} // namespace dxc::compare_options

namespace dxc::link_options {
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include "LinkOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "LinkOptions.inc"
#undef OPTION
};

const OptTable &getTable() {
  static const Table Instance(OptionStrTable, OptionPrefixesTable, Options,
                              OptionPrefixesUnion);
  return Instance;
}
} // namespace dxc::link_options

namespace dxc::optimize_options {
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include "OptimizeOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "OptimizeOptions.inc"
#undef OPTION
};

const OptTable &getTable() {
  static const Table Instance(OptionStrTable, OptionPrefixesTable, Options,
                              OptionPrefixesUnion);
  return Instance;
}
} // namespace dxc::optimize_options
