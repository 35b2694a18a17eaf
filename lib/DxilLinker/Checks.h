// What can be wrong with linked code for its target, said in terms of the
// libraries that it came from.
#ifndef DXC_LIB_DXILLINKER_CHECKS_H
#define DXC_LIB_DXILLINKER_CHECKS_H

#include "DxilLinker/Plan.h"
#include "DxilValidate/Findings.h"

namespace dxc {

/// An error if a caller and its callee, in two libraries, differ on what a
/// parameter points at.
llvm::Error checkCalls(const SymbolTable &Symbols, const Plan &P,
                       const LinkOptions &Options);

/// Exported and undefined functions may pass objects only in lib_6_x.
llvm::Error checkSignatures(const SymbolTable &Symbols, const Plan &P,
                            ShaderModel Target);

/// Notes on where the op of \p Found, if it is about one, was before inlining.
std::string describeOrigin(const Finding &Found, const SymbolTable &Symbols,
                           const Plan &P);

/// The registers of a shader must be distinct.
llvm::Error checkBindings(const ShaderInfo &Info, const SymbolTable &Symbols,
                          const Plan &P);

} // namespace dxc

#endif
