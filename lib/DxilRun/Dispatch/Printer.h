// Findings and traced values as text.
#ifndef DXC_LIB_DXILRUN_DISPATCH_PRINTER_H
#define DXC_LIB_DXILRUN_DISPATCH_PRINTER_H

#include "DxilRun/World.h"

#include "llvm/IR/ModuleSlotTracker.h"

namespace dxc::run {

class Printer {
public:
  /// With a note for each instruction.
  std::string describe(const Finding &Found);
  /// Prints a line with \p Source, and the value that it gave in \p Lane.
  void trace(llvm::raw_ostream &OS, const WaveView &Wave,
             const llvm::Instruction &Source, Values Result, unsigned Lane);

private:
  llvm::ModuleSlotTracker *getSlots(const llvm::Instruction &I);
  /// The instruction, after its HLSL line if it has one.
  llvm::StringRef show(const llvm::Instruction &I);

  llvm::DenseMap<const llvm::Module *, std::unique_ptr<llvm::ModuleSlotTracker>>
      Slots;
  llvm::DenseMap<const llvm::Instruction *, std::string> Shown;
};

} // namespace dxc::run

#endif
