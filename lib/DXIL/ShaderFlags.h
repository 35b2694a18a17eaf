// The flags of an entry point, and the features that they stand for.
#ifndef DXC_LIB_DXIL_SHADERFLAGS_H
#define DXC_LIB_DXIL_SHADERFLAGS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace dxc {

/// The bits of an entry point's flags.
namespace flag {
enum : uint64_t {
#define DXIL_FLAG(Name, Bit, ...) Name = uint64_t(1) << (Bit),
#include "DXIL/ShaderFlags.def"
};

/// Those that options and attributes set, and not the code.
constexpr uint64_t Options = DisableOptimizations | DisableMathRefactoring |
                             EarlyDepthStencil | AllResourcesBound |
                             NativeLowPrecision;
} // namespace flag

/// The bits of SFI0 for \p Flags.
uint64_t getFeatures(uint64_t Flags);

/// The first shader model 6.x that has each of the features of \p Flags.
llvm::SmallVector<unsigned, 8> getFirstModels(uint64_t Flags);

/// What each of the features of \p Flags is called, in the order of their bits.
llvm::SmallVector<llvm::StringRef, 8> describeFeatures(uint64_t Flags);

} // namespace dxc

#endif
