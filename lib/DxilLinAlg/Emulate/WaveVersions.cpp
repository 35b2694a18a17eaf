#include "DxilLinAlg/Emulate/WaveVersions.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

std::vector<WaveVersion> emulate::chooseVersions(unsigned Least, unsigned Most,
                                                 unsigned Threads) {
  std::vector<WaveVersion> Versions;
  for (unsigned Size = Least; Size <= Most; Size *= 2) {
    // Each wave, even a last one that is not full, has a multiple of this many.
    unsigned Lanes = std::min(Size, 1U << countr_zero(Threads));
    if (Versions.empty() || Versions.back().Lanes != Lanes)
      Versions.push_back({Lanes, false});
    Versions.back().HasSpare |= std::min(Size, Threads) > Lanes;
  }
  return Versions;
}

Instruction &emulate::makeVersions(Function &F,
                                   MutableArrayRef<WaveVersion> Versions) {
  ReversePostOrderTraversal<Function *> Order(&F);
  Versions.back().Blocks.assign(Order.begin(), Order.end());
  BasicBlock *Body = &F.getEntryBlock();
  BasicBlock *Entry = BasicBlock::Create(F.getContext(), "", &F, Body);
  for (Instruction &I : make_early_inc_range(*Body))
    if (auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && isa<Constant>(Slot->getArraySize()))
      Slot->moveBefore(*Entry, Entry->end());

  IRBuilder<> Builder(Entry);
  if (Versions.size() == 1)
    return *Builder.CreateBr(Body);
  SwitchInst *Choice = Builder.CreateSwitch(
      createOp(Builder, OpCode::WaveGetLaneCount, {}, {}), Body);
  for (WaveVersion &Version : Versions.drop_back()) {
    ValueToValueMapTy Copies;
    for (BasicBlock *Block : Versions.back().Blocks) {
      Version.Blocks.push_back(
          CloneBasicBlock(Block, Copies, "", &F, /*CodeInfo=*/nullptr, false));
      Copies[Block] = Version.Blocks.back();
    }
    remapInstructionsInBlocks(Version.Blocks, Copies);
    Choice->addCase(Builder.getInt32(Version.Lanes), Version.Blocks.front());
  }
  return *Choice;
}
