// The comments that describe a shader in text output, laid out as DXC's are.
#ifndef DXC_LIB_DXILIO_PARTS_SUMMARY_H
#define DXC_LIB_DXILIO_PARTS_SUMMARY_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace dxc {

/// Prints features, signatures, buffers, bindings and ViewID state, as comment
/// lines. Prints nothing for a module that has no !dx.shaderModel.
llvm::Error printSummary(const llvm::Module &M, llvm::raw_ostream &OS);

/// What follows "resource: " after an annotateHandle \p Call, such as
/// "RWTexture2D<4xF32>"; empty if its properties are not constant.
std::string describeResourceProperties(const llvm::CallInst &Call);

} // namespace dxc

#endif
