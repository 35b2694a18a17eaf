// Cytron's SSA construction, for the contents of matrices.
#include "DxilLinAlg/MatrixHandles/BuildValues.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/MatrixHandleOps.h"
#include "DxilAnalysis/Frontiers.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

namespace {
class ValueBuilder {
public:
  ValueBuilder(Function &F, const DominatorTree &Tree,
               const TracedHandles &Handles, MadeTypes &Types)
      : F(F), Tree(Tree), Handles(Handles), Types(Types) {}

  bool run();

private:
  /// The handle op that \p I is, if it has a value form.
  CallInst *asLoweredOp(Instruction &I) const;
  void placePhis();
  void define(unsigned Matrix, Value *Contents);
  void rename(BasicBlock &Block);
  void eraseUnread();

  Function &F;
  const DominatorTree &Tree;
  const TracedHandles &Handles;
  MadeTypes &Types;
  DenseMap<BasicBlock *, SmallVector<std::pair<unsigned, PHINode *>, 2>> Phis;
  /// Each matrix's contents at the point reached, and what they replaced.
  std::vector<Value *> Current;
  std::vector<std::pair<unsigned, Value *>> Replaced;
  bool Failed = false;
};
} // namespace

CallInst *ValueBuilder::asLoweredOp(Instruction &I) const {
  std::optional<HandleOp> Op = getHandleOp(&I);
  if (!Op || Op == HandleOp::Annotate ||
      (Op == HandleOp::Create &&
       !Handles.Matrices[Handles.Positions.at(&I)].Annotation))
    return nullptr;
  return cast<CallInst>(&I);
}

/// A matrix needs phis on the iterated dominance frontier of its writers, but
/// not if each read follows a write in its own block, nor above its creation.
void ValueBuilder::placePhis() {
  struct Accesses {
    SmallVector<BasicBlock *, 4> Writers;
    bool CrossesBlocks = false;
  };
  std::vector<Accesses> Matrices(Handles.Matrices.size());
  for (Instruction &I : instructions(F)) {
    CallInst *Call = asLoweredOp(I);
    if (!Call)
      continue;
    for (Use &Operand : Call->args())
      if (Handles.Positions.contains(Operand) && readsHandle(*Call, Operand)) {
        Accesses &Read = Matrices[Handles.Positions.at(Operand)];
        Read.CrossesBlocks |=
            Read.Writers.empty() || Read.Writers.back() != I.getParent();
      }
    if (Value *Written = getWrittenHandle(*Call))
      Matrices[Handles.Positions.at(Written)].Writers.push_back(I.getParent());
  }

  Frontiers Meetings(F, Tree);
  for (auto [Position, Accessed] : enumerate(Matrices)) {
    if (!Accessed.CrossesBlocks)
      continue;
    const TracedMatrix &Matrix = Handles.Matrices[Position];
    for (BasicBlock *Join :
         Meetings.findJoins(Accessed.Writers, Matrix.Creation->getParent()))
      Phis[Join].emplace_back(
          Position, PHINode::Create(Matrix.Type.IRType, 2, "", Join->begin()));
  }
}

void ValueBuilder::define(unsigned Matrix, Value *Contents) {
  Replaced.emplace_back(Matrix, std::exchange(Current[Matrix], Contents));
}

void ValueBuilder::rename(BasicBlock &Block) {
  for (auto [Matrix, Phi] : Phis[&Block])
    define(Matrix, Phi);
  for (Instruction &I : Block) {
    CallInst *Call = asLoweredOp(I);
    if (!Call)
      continue;
    Expected<Value *> Result = emitValueOp(
        *Call,
        [&](Value *Handle) { return Current[Handles.Positions.at(Handle)]; },
        Types);
    if (!Result) {
      report(I, toString(Result.takeError()));
      Failed = true;
    } else if (Value *Written = getWrittenHandle(*Call)) {
      define(Handles.Positions.at(Written), *Result);
    } else if (!Call->getType()->isVoidTy()) {
      Call->replaceAllUsesWith(*Result);
      (*Result)->takeName(Call);
    }
  }
  for (BasicBlock *Successor : successors(&Block))
    for (auto [Matrix, Phi] : Phis[Successor]) {
      assert(Current[Matrix] && "only a matrix with a type has phis");
      Phi->addIncoming(Current[Matrix], &Block);
    }
}

/// Marks from the readers, so that a loop that only feeds itself goes too.
void ValueBuilder::eraseUnread() {
  auto IsMatrixValue = [&](Value *V) {
    return isa<PHINode, CallInst>(V) && Types.contains(V->getType()) &&
           (isa<PHINode>(V) || LinAlgCall::match(V));
  };
  SetVector<Instruction *> Live;
  for (Instruction &I : instructions(F))
    if (!IsMatrixValue(&I) &&
        !(LinAlgCall::match(&I) && isInstructionTriviallyDead(&I)))
      Live.insert(&I);
  for (size_t Next = 0; Next < Live.size(); ++Next)
    for (Value *Operand : Live[Next]->operands())
      if (IsMatrixValue(Operand))
        Live.insert(cast<Instruction>(Operand));

  SmallVector<Instruction *, 32> Dead;
  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Dead.push_back(&I);
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();
}

bool ValueBuilder::run() {
  for (const TracedMatrix &Matrix : Handles.Matrices) {
    Type *T = Matrix.Type.IRType;
    Current.push_back(T ? UndefValue::get(T) : nullptr);
    if (T)
      Types[T] = Matrix.Type;
  }
  placePhis();

  // Down the dominator tree. On the way back up, what a subtree defined is
  // undone: Marks has, for each level, the size of Replaced on reaching it.
  SmallVector<size_t, 32> Marks;
  for (const DomTreeNode *Node : depth_first(Tree.getRootNode())) {
    if (Node->getLevel() < Marks.size()) {
      for (; Replaced.size() > Marks[Node->getLevel()]; Replaced.pop_back())
        Current[Replaced.back().first] = Replaced.back().second;
      Marks.truncate(Node->getLevel());
    }
    Marks.push_back(Replaced.size());
    rename(*Node->getBlock());
  }
  eraseUnread();
  return !Failed;
}

bool dxc::buildValues(Function &F, const DominatorTree &Tree,
                      const TracedHandles &Handles, MadeTypes &Types) {
  return ValueBuilder(F, Tree, Handles, Types).run();
}
