// The steps of optimizeStages. Those that take an interface need its accesses
// to be current, and those that return a bool say whether they changed code.
// Where a step takes a group, it is about the outputs in that signature.
#ifndef DXC_LIB_DXILSTAGES_STEPS_H
#define DXC_LIB_DXILSTAGES_STEPS_H

#include "DxilStages/Interface.h"

namespace dxc::stages {

/// Lists the PositionStores of \p S, and marks its inputs that lead to them.
/// The interfaces around it are null at the ends; \p After must have been
/// marked.
void tracePosition(Shader &S, Interface *Before, Interface *After);

/// Whether a position depends on a member that is to be fixed in \p S.
bool fixesPosition(const Shader &S, llvm::ArrayRef<Resource> Resources);

/// Replaces the reads of constant outputs, and makes the reads of equal outputs
/// read the first of them. Says for each side whether its code changed.
std::array<bool, 2> forwardOutputs(Interface &Between, SignatureKind Group);

/// An error or a warning for each read of what is never written.
llvm::Error checkWritten(Interface &Between, SignatureKind Group);

/// Pins an input if nothing else would make a pixel shader run for each sample.
bool keepSampleRate(Interface &Between);

bool eraseUnreadStores(Interface &Between, SignatureKind Group);

/// Gives both sides new signatures with only what is live, and renumbers their
/// accesses. Nothing of \p Between may be used afterwards.
llvm::Error redeclare(Interface &Between);

/// Folds and numbers the values of \p S that no position depends on.
void simplifyAroundPosition(Shader &S);

/// Erases code, variables, branches and loops without effect, and changes no
/// computation that stays.
void prune(llvm::Module &M);

} // namespace dxc::stages

#endif
