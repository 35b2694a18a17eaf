// For Tables.cpp: getTable, of what TableGen has written to the file DXC_OPTIONS.

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include DXC_OPTIONS
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

static constexpr OptTable::Info Options[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include DXC_OPTIONS
#undef OPTION
};

const OptTable &getTable() {
  static const Table Instance(OptionStrTable, OptionPrefixesTable, Options,
                              OptionPrefixesUnion);
  return Instance;
}

#undef DXC_OPTIONS
