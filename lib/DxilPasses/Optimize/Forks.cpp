#include "DxilPasses/Optimize/Forks.h"
#include "DxilPasses/Optimize/Steps.h"

#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize;

/// Whether \p I picks a resource by an index, which lanes may have to share.
static bool picksResource(const Instruction &I) {
  const OpInfo *Op = getOpInfo(&I);
  return Op && Op->has(OpProperty::CreatesHandle) &&
         !all_of(I.operand_values(), [](const Value *V) {
           const auto *Load = dyn_cast<LoadInst>(V);
           return isa<Constant>(Load ? Load->getPointerOperand() : V);
         });
}

BasicBlock *optimize::findCommonFork(Instruction &I, const BasicBlock &Later) {
  BasicBlock *Fork = I.getParent()->getSinglePredecessor();
  if (!Fork || succ_size(Fork) != 2)
    return nullptr;
  // An index that is uniform on each side need not be so before the branch.
  if (Later.getSinglePredecessor() == Fork)
    return picksResource(I) ? nullptr : Fork;
  auto LeadsOn = [&](const BasicBlock *Next) {
    return Next == &Later || (Next->getSinglePredecessor() &&
                              Next->getSingleSuccessor() == &Later);
  };
  return Later.hasNPredecessors(2) && all_of(successors(Fork), LeadsOn)
             ? Fork
             : nullptr;
}

/// Whether \p Load, of a cbuffer, cannot fault at the end of \p Fork. A branch
/// may be all that keeps a shader from a buffer that is unbound or short, so it
/// must have read as far already. Buffers are bound in whole pieces.
static bool isMapped(const OpCall &Load, const BasicBlock &Fork,
                     const DominatorTree &Dominators) {
  constexpr uint64_t RowsOfPiece = 16;
  constexpr unsigned MostUses = 256;
  auto FindPiece = [](const OpCall &Read) -> std::optional<uint64_t> {
    if (std::optional<uint64_t> Row = Read.constant(OperandRole::Coordinate))
      return *Row / RowsOfPiece;
    return std::nullopt;
  };
  const Value *Buffer = Load.resource();
  if (!FindPiece(Load) || isa<Constant>(Buffer) ||
      Buffer->hasNUsesOrMore(MostUses))
    return false;
  return any_of(Buffer->users(), [&](const User *U) {
    std::optional<OpCall> Read = OpCall::match(U, OpCode::CBufferLoadLegacy);
    return Read && FindPiece(*Read) >= FindPiece(Load) &&
           Dominators.dominates(Read->call().getParent(), &Fork);
  });
}

static bool isArithmetic(const Instruction &I) {
  const OpInfo *Op = getOpInfo(&I);
  return Op && Op->has(OpProperty::Arithmetic);
}

BasicBlock *NearForks::findNear(Instruction &First, Instruction &Second) {
  std::optional<OpCall> Load = OpCall::match(&First, OpCode::CBufferLoadLegacy);
  bool IsFree = !Load && (isCheap(First) || isa<GetElementPtrInst>(First));
  if (!Load && !IsFree && !First.isBinaryOp() && !isArithmetic(First))
    return nullptr;

  // From further up, a value would hold a register for too long.
  constexpr unsigned MostSteps = 16;
  const DomTreeNode *A = Dominators[First.getParent()];
  const DomTreeNode *B = Dominators[Second.getParent()];
  for (unsigned Steps = 0; A != B; ++Steps) {
    if (Steps == MostSteps)
      return nullptr;
    const DomTreeNode *&Deeper = A->getLevel() > B->getLevel() ? A : B;
    Deeper = Deeper->getIDom();
  }
  BasicBlock *Fork = A->getBlock();
  if (!Loops)
    Loops.emplace(Dominators);
  if (const Loop *Around = Loops->getLoopFor(Fork);
      Around && !(Around->contains(&First) && Around->contains(&Second)))
    return nullptr;

  if (IsFree || (Load && isMapped(*Load, *Fork, Dominators)))
    return Fork;
  // Other work goes there only if every lane is going to do it.
  if (!PostDominators)
    PostDominators.emplace(*Fork->getParent());
  BasicBlock *Later = Second.getParent();
  return Loops->getLoopFor(Later) == Loops->getLoopFor(Fork) &&
                 PostDominators->dominates(Later, Fork)
             ? Fork
             : nullptr;
}
