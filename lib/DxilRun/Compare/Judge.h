// Compares two subjects, an input at a time.
#ifndef DXC_LIB_DXILRUN_COMPARE_JUDGE_H
#define DXC_LIB_DXILRUN_COMPARE_JUDGE_H

#include "DxilRun/Compare/Subject.h"

namespace dxc::compare {

/// Fills in \p Result, but for its name. The subjects have the same stages. The
/// error is for one that cannot be run.
llvm::Error judge(Subject &A, Subject &B, const Options &How,
                  EntryReport &Result);

} // namespace dxc::compare

#endif
