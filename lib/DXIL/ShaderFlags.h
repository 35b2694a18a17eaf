// The features that code uses, and the stages and model that it needs.
#ifndef DXC_LIB_DXIL_SHADERFLAGS_H
#define DXC_LIB_DXIL_SHADERFLAGS_H

#include "DXIL/OpRequirements.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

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

/// What each of the features of \p Flags is called, in the order of their bits.
llvm::SmallVector<llvm::StringRef, 8> describeFeatures(uint64_t Flags);

struct ModuleRequirements {
  /// For each function with a body; from validator 1.8, with its callees'.
  llvm::DenseMap<const llvm::Function *, Requirements> Functions;
  /// What ShaderInfo::Main should have.
  uint64_t Flags = 0;
  llvm::SmallPtrSet<const Resource *, 2> Atomic64Resources;
};

/// The validator works all this out too and demands the same bits, so this
/// follows each version's rules, odd ones included.
llvm::Expected<ModuleRequirements> computeRequirements(const llvm::Module &M,
                                                       const ShaderInfo &Info);

} // namespace dxc

#endif
