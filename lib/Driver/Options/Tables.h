// The options in Compare.td, Link.td and Optimize.td.
#ifndef DXC_LIB_DRIVER_OPTIONS_TABLES_H
#define DXC_LIB_DRIVER_OPTIONS_TABLES_H

#include "llvm/Option/OptTable.h"

#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),

namespace dxc::compare_options {
enum ID {
  OPT_INVALID,
#include "CompareOptions.inc"
};
const llvm::opt::OptTable &getTable();
} // namespace dxc::compare_options

namespace dxc::link_options {
enum ID {
  OPT_INVALID,
#include "LinkOptions.inc"
};
const llvm::opt::OptTable &getTable();
} // namespace dxc::link_options

namespace dxc::optimize_options {
enum ID {
  OPT_INVALID,
#include "OptimizeOptions.inc"
};
const llvm::opt::OptTable &getTable();
} // namespace dxc::optimize_options

#undef OPTION

#endif
