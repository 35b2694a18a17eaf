// The blocks of each function are copied in reverse post-order, so that a value
// is copied before its uses, and all edges into a block are known when it is
// entered, but for those that close a loop. A block that no copied edge leads
// to is left out. A call pushes a Frame, and its blocks are copied at once.
#include "DxilPasses/Lower/Inliner.h"

#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Lower/Steps.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/TypedPointerType.h"

#include <deque>
#include <numeric>

using namespace llvm;
using namespace dxc;

/// Whether a shader's own function may take or return a \p T: a number, or a
/// pointer to a variable that is flat already.
static bool isFlatParameter(Type *T, ShaderModel Target) {
  if (auto *Pointer = dyn_cast<TypedPointerType>(T)) {
    T = Pointer->getElementType();
    if (Pointer->getAddressSpace() != 0)
      return false;
    if (T->isArrayTy())
      T = T->getArrayElementType();
  }
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Target.Minor >= 9 && Vector->getNumElements() > 1;
  return T->isVoidTy() || T->isIntegerTy() || T->isFloatingPointTy();
}

/// Whether a function of the target may have \p Signature.
static bool isExpressible(Type *Signature, ShaderModel Target) {
  if (Target.isOffline())
    return true;
  if (!Target.isLibrary())
    return all_of(Signature->subtypes(),
                  [&](Type *T) { return isFlatParameter(T, Target); });
  SmallSetVector<Type *, 8> Parts;
  Parts.insert(Signature);
  for (size_t I = 0; I != Parts.size(); ++I) {
    if (isObjectType(Parts[I]))
      return false;
    Parts.insert_range(Parts[I]->subtypes());
  }
  return true;
}

bool dxc::endsShader(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  // The attribute is quicker to find than the op.
  const OpInfo *Op = Call && Call->doesNotReturn() ? getOpInfo(Call) : nullptr;
  return Op && Op->has(OpProperty::EndsInvocation);
}

bool dxc::isInlined(const Function &Callee, ShaderModel Target) {
  if (Callee.isDeclaration())
    return false;
  Type *Signature = Callee.hasFnAttribute(Attribute::NoInline)
                        ? getTypedType(Callee)
                        : nullptr;
  return !Signature || !isExpressible(Signature, Target);
}

namespace {
/// What became of a block of the original.
struct BlockCopy {
  /// Null until a copied edge leads here.
  BasicBlock *Start = nullptr;
  /// Null until the terminator is copied.
  BasicBlock *End = nullptr;
  /// Set if the terminator was folded.
  BasicBlock *OnlyExit = nullptr;
  bool IsLoopHead = false;
  /// Whether its turn to be copied has come.
  bool IsPassed = false;
  /// For the search that orders the blocks.
  bool IsSeen = false, IsOnPath = false;
};

/// One call that is being inlined.
struct Frame {
  Frame(Function &F, const CallInst *Call, size_t NumValues);
  BlockCopy &operator[](const BasicBlock *Old) {
    return Blocks[Old->getNumber()];
  }

  const CallInst *Call;
  SmallVector<BlockCopy, 4> Blocks;
  /// Those still to copy. Each comes after its successors, but for loop heads.
  SmallVector<BasicBlock *, 4> Pending;
  Instruction *Next = nullptr;
  DenseMap<const Value *, Value *> Values;
  SmallVector<PHINode *, 4> LoopPhis;
  SmallVector<std::pair<BasicBlock *, Value *>, 1> Returns;
  DILocation *InlinedAt = nullptr;
  DenseMap<const MDNode *, MDNode *> InlinedScopes;
  bool IsPrecise = false;
  /// The operands of the call's WriteBackBundle.
  SmallVector<Value *, 0> WriteBacks;
};

class Inliner {
public:
  Inliner(Function &Copy, CodeSource &Source, bool FoldsBranches)
      : Copy(Copy), Source(Source), FoldsBranches(FoldsBranches) {}

  /// How many values of \p Original it copied. Nothing if a folded branch hid
  /// the only early way into a loop that has several.
  std::optional<size_t> run(Function &Original, size_t ExpectedValues);

private:
  Value *map(Value *Old);
  DILocation *locate(const DebugLoc &Old);
  Value *fold(Instruction &I);
  Instruction *cloneWithOperands(Instruction &I);
  void clone(Instruction &I);
  void copyCall(CallInst &Call);
  void copyRecords(Instruction &I);
  void copyTerminator(Instruction &I);
  BasicBlock *getStart(BasicBlock *Old);
  void forEachIncoming(PHINode &Old,
                       function_ref<void(Value *, BasicBlock *)> Visit);
  void enterBlock(BasicBlock &Old);
  void enterCall(CallInst &Call, Function &Body);
  void leaveCall();
  void writeBack();

  Function &Copy;
  CodeSource &Source;
  bool FoldsBranches, MissedABlock = false;
  size_t CopiedValues = 0;
  std::deque<Frame> Frames;
  Frame *Top = nullptr;
  BasicBlock *Block = nullptr;
  Instruction *LastAlloca = nullptr;
  DenseMap<Constant *, Constant *> Constants;
  DenseMap<Function *, Function *> Bodies;
};
} // namespace

static size_t countValues(const Function &F) {
  return std::accumulate(
      F.begin(), F.end(), F.arg_size(),
      [](size_t Sum, const BasicBlock &Block) { return Sum + Block.size(); });
}

Frame::Frame(Function &F, const CallInst *Call, size_t NumValues)
    : Call(Call), Blocks(F.getMaxBlockNumber()), Values(NumValues) {
  // A depth-first search, in which an edge to a block on the path closes a
  // loop. The last successor goes first, which keeps "then" before "else".
  SmallVector<std::pair<BasicBlock *, unsigned>, 8> Path;
  auto Visit = [&](BasicBlock *Old) {
    BlockCopy &State = (*this)[Old];
    if (State.IsOnPath) {
      State.IsLoopHead = true;
    } else if (!State.IsSeen) {
      State.IsSeen = State.IsOnPath = true;
      Path.emplace_back(Old, succ_size(Old));
    }
  };
  Visit(&F.front());
  while (!Path.empty()) {
    auto &[Old, Unvisited] = Path.back();
    if (Unvisited) {
      Visit(Old->getTerminator()->getSuccessor(--Unvisited));
    } else {
      (*this)[Old].IsOnPath = false;
      Pending.push_back(Path.pop_back_val().first);
    }
  }
}

Value *Inliner::map(Value *Old) {
  if (isa<Instruction, Argument>(Old))
    return Top->Values.lookup(Old);
  if (auto *Target = dyn_cast<BasicBlock>(Old))
    return getStart(Target);
  auto *C = dyn_cast<Constant>(Old);
  if (!C || isa<ConstantData>(C))
    return Old;
  Constant *&New = Constants[C];
  if (!New)
    New = Source.map(C);
  return New;
}

DILocation *Inliner::locate(const DebugLoc &Old) {
  if (!Copy.getSubprogram())
    return nullptr;
  if (!Top->InlinedAt || !Old)
    return Old;
  LLVMContext &Context = Copy.getContext();
  return DILocation::get(Context, Old.getLine(), Old.getCol(), Old.getScope(),
                         DebugLoc::appendInlinedAt(Old, Top->InlinedAt, Context,
                                                   Top->InlinedScopes));
}

/// Just enough to decide branches, and to undo the vectors that calls pass.
Value *Inliner::fold(Instruction &I) {
  if (!isa<ExtractElementInst, ICmpInst, SelectInst, ZExtInst>(I) &&
      !I.isBitwiseLogicOp())
    return nullptr;
  Value *First = map(I.getOperand(0));
  if (isa<ExtractElementInst>(I)) {
    auto *Index = dyn_cast<ConstantInt>(map(I.getOperand(1)));
    Value *Lane = Index && isa<Constant, InsertElementInst>(First)
                      ? findScalarElement(First, Index->getLimitedValue(~0U))
                      : nullptr;
    return isa_and_nonnull<PoisonValue>(Lane) ? nullptr : Lane;
  }
  auto *Left = dyn_cast<ConstantInt>(First);
  if (!Left)
    return nullptr;
  if (isa<SelectInst>(I))
    return map(I.getOperand(Left->isOne() ? 1 : 2));
  if (isa<ZExtInst>(I))
    return ConstantFoldCastInstruction(I.getOpcode(), Left, I.getType());
  auto *Right = dyn_cast<ConstantInt>(map(I.getOperand(1)));
  if (auto *Compare = dyn_cast<ICmpInst>(&I); Compare && Right)
    return ConstantFoldCompareInstruction(Compare->getPredicate(), Left, Right);
  return Right ? ConstantFoldBinaryInstruction(I.getOpcode(), Left, Right)
               : nullptr;
}

Instruction *Inliner::cloneWithOperands(Instruction &I) {
  // Most are these, and a clone would first become a user of the old operands.
  if (auto *Math = dyn_cast<BinaryOperator>(&I); Math && !I.hasMetadata())
    if (Value *Left = map(I.getOperand(0)), *Right = map(I.getOperand(1));
        Left && Right)
      return BinaryOperator::CreateWithCopiedFlags(Math->getOpcode(), Left,
                                                   Right, Math);
  Instruction *New = I.clone();
  for (Use &Operand : New->operands())
    if (!isa<ConstantData>(Operand))
      Operand = map(Operand);
  return New;
}

void Inliner::clone(Instruction &I) {
  Instruction *New = cloneWithOperands(I);
  if (Source.KeepsNames)
    New->setName(I.getName());
  if (I.hasMetadataOtherThanDebugLoc()) {
    // Scopes hold within one call, and nothing after us reads the rest.
    New->setAAMetadata(AAMDNodes());
    SmallVector<std::pair<unsigned, MDNode *>, 2> Attachments;
    New->getAllMetadataOtherThanDebugLoc(Attachments);
    for (auto [Kind, Node] : Attachments)
      New->setMetadata(Kind, Source.map(Node));
  }
  if (Top->IsPrecise && isa<FPMathOperator>(New))
    lower::makePrecise(*New, I.getDataLayout());
  if (I.getDebugLoc() || Top->InlinedAt)
    New->setDebugLoc(I.getFunction()->getSubprogram() ? locate(I.getDebugLoc())
                                                      : Top->InlinedAt);
  if (!I.use_empty() || I.isUsedByMetadata())
    Top->Values[&I] = New;

  if (!isa<AllocaInst>(New) || !isa<Constant>(New->getOperand(0))) {
    New->insertInto(Block, Block->end());
    return;
  }
  New->insertInto(&Copy.front(), LastAlloca
                                     ? std::next(LastAlloca->getIterator())
                                     : Copy.front().begin());
  LastAlloca = New;
}

void Inliner::copyCall(CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  auto [Known, IsNew] = Bodies.try_emplace(Callee);
  if (IsNew && Callee)
    Known->second = Source.findBody(*Callee);
  if (endsShader(Call))
    writeBack();
  if (Function *Body = Known->second)
    return enterCall(Call, *Body);

  clone(Call);
  // A call that could be inlined later must have a location.
  DISubprogram *Scope = Copy.getSubprogram();
  Instruction &New = Block->back();
  if (Scope && Callee && Callee->getSubprogram() && !New.getDebugLoc())
    New.setDebugLoc(DILocation::get(Copy.getContext(), 0, 0, Scope));
}

void Inliner::copyRecords(Instruction &I) {
  for (DbgVariableRecord &Old : filterDbgVars(I.getDbgRecordRange())) {
    DbgVariableRecord *New = Old.clone();
    New->setDebugLoc(locate(Old.getDebugLoc()));
    for (unsigned Index : seq(Old.getNumVariableLocationOps())) {
      Value *Where = Old.getVariableLocationOp(Index);
      if (!Where)
        continue;
      Value *Mapped = map(Where);
      New->replaceVariableLocationOp(
          Index, Mapped ? Mapped : PoisonValue::get(Where->getType()));
    }
    Block->insertDbgRecordBefore(New, Block->end());
  }
}

BasicBlock *Inliner::getStart(BasicBlock *Old) {
  BlockCopy &State = (*Top)[Old];
  if (!State.Start) {
    MissedABlock |= State.IsPassed;
    State.Start = BasicBlock::Create(
        Copy.getContext(), Source.KeepsNames ? Old->getName() : "", &Copy);
  }
  return State.Start;
}

void Inliner::copyTerminator(Instruction &I) {
  BlockCopy &State = (*Top)[I.getParent()];
  State.End = Block;
  if (auto *Return = dyn_cast<ReturnInst>(&I); Return && Top->Call) {
    Value *Result = Return->getReturnValue();
    Top->Returns.emplace_back(Block, Result ? map(Result) : nullptr);
    return;
  }
  auto *Condition = FoldsBranches && I.getNumSuccessors() > 1
                        ? dyn_cast<ConstantInt>(map(I.getOperand(0)))
                        : nullptr;
  if (!Condition)
    return clone(I);
  auto *Switch = dyn_cast<SwitchInst>(&I);
  State.OnlyExit = Switch ? Switch->findCaseValue(Condition)->getCaseSuccessor()
                          : I.getSuccessor(Condition->isZero());
  Instruction *Jump = BranchInst::Create(getStart(State.OnlyExit), Block);
  Jump->setDebugLoc(locate(I.getDebugLoc()));
  if (MDNode *Loop = I.getMetadata(LLVMContext::MD_loop);
      Loop && (*Top)[State.OnlyExit].IsPassed)
    Jump->setMetadata(LLVMContext::MD_loop, Source.map(Loop));
}

void Inliner::forEachIncoming(PHINode &Old,
                              function_ref<void(Value *, BasicBlock *)> Visit) {
  // Several cases of a folded switch may lead here.
  SmallPtrSet<BasicBlock *, 4> Folded;
  for (auto [Incoming, From] : zip(Old.incoming_values(), Old.blocks())) {
    BlockCopy &State = (*Top)[From];
    if (!State.End)
      continue;
    if (State.OnlyExit &&
        (State.OnlyExit != Old.getParent() || !Folded.insert(From).second))
      continue;
    Visit(map(Incoming), State.End);
  }
}

void Inliner::enterBlock(BasicBlock &Old) {
  BlockCopy &State = (*Top)[&Old];
  State.IsPassed = true;
  if (!State.Start)
    return;
  Top->Next = &*Old.getFirstNonPHIIt();
  if (Old.isEntryBlock())
    return;

  for (PHINode &Phi : Old.phis()) {
    Value *Only = nullptr;
    bool Varies = State.IsLoopHead;
    if (!Varies)
      forEachIncoming(Phi, [&](Value *V, BasicBlock *) {
        Varies |= Only && Only != V;
        Only = V;
      });
    Top->Values[&Phi] = Only;
    if (!Varies)
      continue;
    PHINode *New =
        PHINode::Create(Phi.getType(), Phi.getNumIncomingValues(),
                        Source.KeepsNames ? Phi.getName() : "", State.Start);
    New->setDebugLoc(locate(Phi.getDebugLoc()));
    Top->Values[&Phi] = New;
    if (State.IsLoopHead)
      Top->LoopPhis.push_back(&Phi);
    else
      forEachIncoming(
          Phi, [&](Value *V, BasicBlock *From) { New->addIncoming(V, From); });
  }

  // A block that is all that its one predecessor leads to continues that one.
  Block = State.IsLoopHead ? nullptr : State.Start->getSinglePredecessor();
  if (Block && Block->getSingleSuccessor()) {
    Block->back().eraseFromParent();
    State.Start->eraseFromParent();
    State.Start = Block;
  } else {
    Block = State.Start;
    Block->moveAfter(&Copy.back());
  }
}

void Inliner::enterCall(CallInst &Call, Function &Body) {
  Frame &Callee = Frames.emplace_back(Body, &Call, countValues(Body));
  for (auto [Parameter, Argument] : zip(Body.args(), Call.args()))
    Callee.Values[&Parameter] = map(Argument);
  Callee.IsPrecise = Top->IsPrecise || isPrecise(Call);
  if (auto Bundle = Call.getOperandBundle(WriteBackBundle))
    for (Value *Operand : Bundle->Inputs)
      Callee.WriteBacks.push_back(map(Operand));
  if (DISubprogram *Scope = Copy.getSubprogram()) {
    // Distinct, as two calls on one line have different variables.
    DILocation *At = Call.getDebugLoc() ? locate(Call.getDebugLoc()) : nullptr;
    Callee.InlinedAt =
        At ? DILocation::getDistinct(Copy.getContext(), At->getLine(),
                                     At->getColumn(), At->getScope(),
                                     At->getInlinedAt())
           : DILocation::getDistinct(Copy.getContext(), 0, 0, Scope);
  }
  Callee[&Body.front()].Start = Block;
  Top = &Callee;
}

/// Does what each open call would have done once it had returned.
void Inliner::writeBack() {
  IRBuilder<> Builder(Block);
  for (const Frame &Open : reverse(Frames))
    for (ArrayRef<Value *> Left = Open.WriteBacks; !Left.empty();
         Left = Left.drop_front(3))
      Builder.CreateStore(Builder.CreateLoad(Left[0]->getType(), Left[1]),
                          Left[2]);
}

void Inliner::leaveCall() {
  for (PHINode *Phi : Top->LoopPhis)
    forEachIncoming(*Phi, [&](Value *V, BasicBlock *From) {
      cast<PHINode>(map(Phi))->addIncoming(V, From);
    });
  const CallInst *Call = Top->Call;
  auto Returns = std::move(Top->Returns);
  if (!Call)
    CopiedValues = Top->Values.size();
  Frames.pop_back();
  if (!Call)
    return;
  Top = &Frames.back();
  if (Returns.size() == 1) {
    std::tie(Block, Top->Values[Call]) = Returns.front();
    return;
  }

  Block = BasicBlock::Create(Copy.getContext(), "", &Copy);
  for (BasicBlock *From : make_first_range(Returns))
    BranchInst::Create(Block, From);
  if (Call->getType()->isVoidTy())
    return;
  if (Returns.empty()) {
    Top->Values[Call] = UndefValue::get(Call->getType());
    return;
  }
  PHINode *Result = PHINode::Create(Call->getType(), Returns.size(), "", Block);
  for (auto [From, V] : Returns)
    Result->addIncoming(V, From);
  Top->Values[Call] = Result;
}

std::optional<size_t> Inliner::run(Function &Original, size_t ExpectedValues) {
  Top = &Frames.emplace_back(Original, nullptr, ExpectedValues);
  for (auto [Old, New] : zip(Original.args(), Copy.args()))
    Top->Values[&Old] = &New;
  Block = getStart(&Original.front());

  while (!Frames.empty() && !MissedABlock) {
    if (!Top->Next) {
      if (Top->Pending.empty())
        leaveCall();
      else
        enterBlock(*Top->Pending.pop_back_val());
      continue;
    }
    Instruction &I = *std::exchange(Top->Next, Top->Next->getNextNode());
    if (I.hasDbgRecords() && Copy.getSubprogram())
      copyRecords(I);
    if (I.isTerminator()) {
      copyTerminator(I);
    } else if (Constant *Given = isa<CallInst, ExtractValueInst>(I)
                                     ? Source.findValue(I)
                                     : nullptr) {
      Top->Values[&I] = Given;
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      copyCall(*Call);
    } else if (Value *Folded = fold(I)) {
      Top->Values[&I] = Folded;
    } else {
      clone(I);
    }
  }
  return MissedABlock ? std::nullopt : std::optional(CopiedValues);
}

size_t dxc::copyInlined(Function &Original, Function &Copy, CodeSource &Source,
                        size_t ExpectedValues) {
  assert(Copy.empty() && !Original.empty());
  if (!ExpectedValues)
    ExpectedValues = countValues(Original);
  if (std::optional<size_t> Copied =
          Inliner(Copy, Source, /*FoldsBranches=*/true)
              .run(Original, ExpectedValues))
    return *Copied;
  for (BasicBlock &Block : Copy)
    Block.dropAllReferences();
  Copy.erase(Copy.begin(), Copy.end());
  // Only a folded branch hides a block.
  return *Inliner(Copy, Source, /*FoldsBranches=*/false)
              .run(Original, ExpectedValues);
}

void dxc::inlineInPlace(Function &F, CodeSource &Source) {
  std::unique_ptr<Function> Old(
      Function::Create(F.getFunctionType(), GlobalValue::InternalLinkage, 0));
  Old->setSubprogram(F.getSubprogram());
  Old->splice(Old->end(), &F);
  for (auto [From, To] : zip(F.args(), Old->args()))
    From.replaceAllUsesWith(&To);
  copyInlined(*Old, F, Source);
}
