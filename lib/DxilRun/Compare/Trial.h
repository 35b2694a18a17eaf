// One run of one side on one input.
#ifndef DXC_LIB_DXILRUN_COMPARE_TRIAL_H
#define DXC_LIB_DXILRUN_COMPARE_TRIAL_H

#include "DxilRun/Compare/Rounding.h"
#include "DxilRun/Compare/Scene.h"

namespace dxc::compare {

struct Trial {
  Catalog &Shared;
  Inputs &Given;
  unsigned WaveSize;
  uint64_t MaxSteps;
  size_t MaxValues;
  /// Runs one thread of each stage, so that nothing can race.
  bool IsAlone = false;
  /// Null for a run without nudges.
  const Nudger *Nudges = nullptr;
  unsigned Attempt = 0;

  /// Also adds to the coverage of \p Code. The error is for what cannot be run.
  llvm::Expected<Outcome> run(Subject &Code) const;
};

} // namespace dxc::compare

#endif
