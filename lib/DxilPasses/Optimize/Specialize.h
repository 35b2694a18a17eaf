#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_SPECIALIZE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_SPECIALIZE_H

#include "DxilAnalysis/Handles.h"
#include "DxilPasses/Optimize/Settings.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

/// A number that is read from a cbuffer, at Index * Step + Offset bytes.
struct BufferRead {
  llvm::StringRef Buffer;
  llvm::Value *Index;
  uint64_t Step, Offset;

  static std::optional<BufferRead> match(const llvm::Instruction &I,
                                         const HandleTracer &Handles);
};

/// What \p I, which is \p Read, gives. Null unless its index is a constant and
/// all that it reads is fixed.
llvm::Constant *getFixedValue(const llvm::Instruction &I,
                              const BufferRead &Read,
                              const FixedBuffers &Fixed);

/// Whether a read with a variable index could be of something in \p Fixed.
bool hasIndexableRows(const FixedBuffers &Fixed);

/// Replaces the reads of cbuffer members by constants. A read with a variable
/// index chooses between the constants and the buffer. Returns whether any read
/// was replaced.
///
/// Requires: handles that can be traced, so run it after inlining.
/// Ensures:  the layout of every cbuffer stays.
bool specialize(llvm::Module &M, llvm::ArrayRef<Resource> Resources,
                const FixedBuffers &Fixed);

/// specialize, then OptimizePass to remove what that switched off.
///
/// Requires: reflection.
struct SpecializePass : llvm::PassInfoMixin<SpecializePass> {
  /// An argument without = is the next component of the one before it.
  explicit SpecializePass(llvm::ArrayRef<std::string> Arguments);
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
  llvm::ArrayRef<std::string> getSettings() const { return Settings; }

private:
  std::vector<std::string> Settings;
};

} // namespace dxc

#endif
