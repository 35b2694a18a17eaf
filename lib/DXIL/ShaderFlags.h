// The features that code uses, and the stages and model that it needs.
#ifndef DXC_LIB_DXIL_SHADERFLAGS_H
#define DXC_LIB_DXIL_SHADERFLAGS_H

#include "DXIL/ShaderInfo.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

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

struct Requirements {
  static constexpr uint16_t AllStages = UINT16_MAX;

  uint64_t Flags = 0;
  /// A bit for each Stage.
  uint16_t Stages = AllStages;
  /// The first shader model 6.x that will do.
  unsigned Minor = 0;

  /// True if that changed anything.
  bool merge(const Requirements &Other);
};

/// The stages and model for one call of an op, whose operands may narrow what
/// the op table says. In a library, an op counts as what a linker makes of it.
Requirements getOpRequirements(const llvm::CallInst &Call,
                               const ShaderInfo &Info);

/// The mode of the barrier op that does what barrierByMemoryType does with
/// these flags; zero if there is none.
uint32_t getLegacyBarrierMode(uint32_t MemoryTypes, uint32_t Semantics);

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
