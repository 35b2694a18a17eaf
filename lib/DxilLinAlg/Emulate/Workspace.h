// The groupshared memory that emulation adds to one entry point.
#ifndef DXC_LIB_DXILLINALG_EMULATE_WORKSPACE_H
#define DXC_LIB_DXILLINALG_EMULATE_WORKSPACE_H

#include "DxilLinAlg/Emulate/Code.h"

namespace dxc::emulate {

class Workspace {
public:
  /// \p Start is reached once by every thread, before any op.
  Workspace(llvm::Instruction &Start, uint64_t FreeBytes)
      : Start(Start), FreeBytes(FreeBytes) {}

  /// Makes room in the tile for some lines of \p LineSize elements. Returns how
  /// many: the greatest divisor of \p Lines that fits, and at least one.
  unsigned reserveTile(llvm::Type *Element, unsigned LineSize, unsigned Lines);
  Value *readTile(Code &C, llvm::Type *Element, Value *At);
  void writeTile(Code &C, Value *At, Value *Element);

  /// Runs \p Body in one wave of the group at a time.
  void exclusively(Code &C, function_ref<void()> Body);

  /// Numbers the waves in the order in which they arrive.
  Value *getWaveTicket();

  /// Gives the tile its size. Returns the bytes that were added in all, which
  /// may be more than were free.
  uint64_t finish();

private:
  llvm::GlobalVariable *addVariable(llvm::Type *T, llvm::StringRef Name);
  llvm::GlobalVariable *addZeroedWord(llvm::StringRef Name);
  Value *getTileWord(Code &C, Value *At);

  llvm::Instruction &Start;
  uint64_t FreeBytes;
  uint64_t TileWords = 0, OtherWords = 0;
  llvm::GlobalVariable *Tile = nullptr, *Lock = nullptr;
  Value *Ticket = nullptr;
};

} // namespace dxc::emulate

#endif
