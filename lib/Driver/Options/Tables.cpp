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
#define DXC_OPTIONS "CompareOptions.inc"
#include "Driver/Options/DefineTable.inc"
} // namespace dxc::compare_options

namespace dxc::link_options {
#define DXC_OPTIONS "LinkOptions.inc"
#include "Driver/Options/DefineTable.inc"
} // namespace dxc::link_options

namespace dxc::optimize_options {
#define DXC_OPTIONS "OptimizeOptions.inc"
#include "Driver/Options/DefineTable.inc"
} // namespace dxc::optimize_options
