// Walks the structure of the entry point and hands out its instructions.
#include "DXIL/ImportedForm.h"
#include "Spirv/FromDxil/MatrixOps.h"
#include "Spirv/FromDxil/Translation.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace dxc::vulkan {
namespace {

class BodyWriter {
public:
  BodyWriter(Translation &T, const Structure &Shape, MatrixOps &Matrices)
      : T(T), E(T.E), Shape(Shape), Matrices(Matrices) {}

  /// \p Exit is the label after the innermost loop.
  void write(const Sequence &Steps, Id Exit);

private:
  void writeCode(const BasicBlock &Block);
  void writeEdge(const Step &Edge);
  void writeBranch(const Step &Branch, Id Exit);
  void writeSwitch(const SwitchInst &Switch, const Step &Branch, Id Exit);
  void writeLoop(const Step &Loop);
  Id flagOf(const BasicBlock *Block);
  std::optional<Lowered> translate(const Instruction &I);
  Lowered translateCall(const CallInst &Call);
  Lowered translateOp(const OpCall &C);

  Translation &T;
  Emitter &E;
  const Structure &Shape;
  MatrixOps &Matrices;
  DenseMap<const BasicBlock *, Id> Flags;
  /// The operands of phis, by edge, for the blocks in Indexed.
  DenseMap<std::pair<const BasicBlock *, const BasicBlock *>,
           SmallVector<const Use *, 2>>
      Incoming;
  DenseSet<const BasicBlock *> Indexed;
  DenseSet<std::pair<const OpInfo *, const Function *>> CheckedOps;
};

} // namespace

/// Does nothing at run time.
static bool isMarker(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Call->getType()->isVoidTy())
    return false;
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(Call);
  StringRef Name = Callee->getName();
  return (Intrinsic && Intrinsic->isAssumeLikeIntrinsic()) ||
         (Name.consume_front(LegacyIntrinsicPrefix) &&
          Name.starts_with("lifetime."));
}

Lowered BodyWriter::translateOp(const OpCall &C) {
  const Function *Callee = C.call().getCalledFunction();
  if (CheckedOps.insert({&C.op(), Callee}).second)
    if (Error Problem = getOverloads(C.op(), *Callee).takeError())
      return T.fail("{0}", toString(std::move(Problem)));

  T.UsesWaves |= C.op().has(OpTrait::Wave) || C.op().has(OpTrait::LinAlg);
  T.UsesDerivatives |= C.op().has(OpTrait::Gradient);
  if (C.op().has(OpTrait::LinAlg))
    return Matrices.translate(C);
  if (std::optional<Lowered> Result = translateResourceOp(T, C))
    return *Result;
  for (auto *Translate :
       {translateMathOp, translateThreadOp, translateWaveOp, translateImageOp})
    if (std::optional<Ids> Result = Translate(T, C))
      return *Result;
  return T.fail("the operation {0} is not translated to Vulkan", C.op().Name);
}

Lowered BodyWriter::translateCall(const CallInst &Call) {
  if (const OpInfo *Info = getOpInfo(&Call))
    return translateOp(OpCall(Call, *Info));
  if (const Value *Index = getNonUniformIndex(&Call))
    return T.get(Index);
  return T.fail("the call of '{0}' cannot be translated\n"
                "note: it is neither defined nor a DXIL operation",
                Call.getCalledOperand()->getName());
}

std::optional<Lowered> BodyWriter::translate(const Instruction &I) {
  if (!I.getType()->isVoidTy())
    T.partTypes(I.getType());
  const auto *Call = dyn_cast<CallInst>(&I);
  for (const Value *Operand : Call ? Call->args() : I.operands())
    if (!isa<Instruction>(Operand)) {
      T.partTypes(Operand->getType());
      if (!T.failed())
        T.get(Operand);
    }
  if (T.failed())
    return std::nullopt;

  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return T.read(*Phi);
  if (Call)
    return translateCall(*Call);
  if (std::optional<Lowered> Result = translateMemory(T, I))
    return Result;
  return translateArithmetic(T, I);
}

Id BodyWriter::flagOf(const BasicBlock *Block) {
  Id &Flag = Flags[Block];
  if (!Flag)
    Flag =
        E.variable(spv::StorageClass::Function, E.boolType(), E.boolean(false));
  return Flag;
}

void BodyWriter::writeCode(const BasicBlock &Block) {
  T.enter(Shape, Block);
  if (Shape.Flagged.contains(&Block))
    E.store(flagOf(&Block), E.boolean(false));
  for (const Instruction &I : Block) {
    if (I.isTerminator() || isMarker(I))
      continue;
    std::optional<Lowered> Result = translate(I);
    if (!Result)
      T.fail("DXIL has no such '{0}' instruction", I.getOpcodeName());
    if (T.failed())
      return;
    if (!I.use_empty())
      T.define(I, std::move(*Result));
  }
}

void BodyWriter::writeEdge(const Step &Edge) {
  // Searching each phi for each edge would take quadratic time.
  if (Indexed.insert(Edge.Target).second)
    for (const PHINode &Phi : Edge.Target->phis())
      for (const Use &Value : Phi.incoming_values())
        Incoming[{Phi.getIncomingBlock(Value), Edge.Target}].push_back(&Value);

  T.enter(Shape, *Edge.Block);
  const User *Previous = nullptr;
  for (const Use *Value : Incoming.lookup({Edge.Block, Edge.Target}))
    if (std::exchange(Previous, Value->getUser()) != Value->getUser())
      T.assign(*cast<PHINode>(Previous), *Value);
  if (Shape.Flagged.contains(Edge.Target))
    E.store(flagOf(Edge.Target), E.boolean(true));
}

void BodyWriter::writeSwitch(const SwitchInst &Switch, const Step &Branch,
                             Id Exit) {
  DenseMap<const BasicBlock *, Id> Labels;
  for (const Sequence &Arm : Branch.Arms)
    Labels[Arm.front().Target] = E.newId();
  Id Selector = E.toBits(T.scalar(Switch.getCondition())), Merge = E.newId();
  Words Operands{Selector, Labels[Switch.getDefaultDest()]};
  for (const auto &Case : Switch.cases()) {
    uint64_t Number = Case.getCaseValue()->getLimitedValue();
    Operands.add(Number);
    if (Case.getCaseValue()->getBitWidth() == 64)
      Operands.add(Number >> 32);
    Operands.add(Labels[Case.getCaseSuccessor()]);
  }
  E.emitVoid(Op::OpSelectionMerge,
             {Merge, spv::SelectionControlMask::MaskNone});
  E.emitVoid(Op::OpSwitch, Operands);
  for (const Sequence &Arm : Branch.Arms) {
    E.beginBlock(Labels[Arm.front().Target]);
    write(Arm, Exit);
    E.jump(Merge);
  }
  E.beginBlock(Merge);
}

void BodyWriter::writeBranch(const Step &Branch, Id Exit) {
  const Instruction *Terminator = Branch.Block->getTerminator();
  if (const auto *Switch = dyn_cast<SwitchInst>(Terminator))
    return writeSwitch(*Switch, Branch, Exit);
  bool Swapped = Branch.Arms[0].front().Target != Terminator->getSuccessor(0);
  E.ifElse(
      T.scalar(cast<BranchInst>(Terminator)->getCondition()),
      [&] { write(Branch.Arms[Swapped], Exit); },
      [&] { write(Branch.Arms[!Swapped], Exit); });
}

void BodyWriter::writeLoop(const Step &Loop) {
  E.loop([&](Id Exit) -> Id {
    write(Loop.Arms[0], Exit);
    return Shape.Flagged.contains(Loop.Block) ? E.load(flagOf(Loop.Block)) : 0;
  });
}

void BodyWriter::write(const Sequence &Steps, Id Exit) {
  for (const Step &S : Steps) {
    if (T.failed())
      return;
    switch (S.Kind) {
    case Step::Code:
      writeCode(*S.Block);
      break;
    case Step::Branch:
      writeBranch(S, Exit);
      break;
    case Step::Edge:
      writeEdge(S);
      break;
    case Step::Break:
      writeEdge(S);
      E.jump(Exit);
      break;
    case Step::Return:
      E.emitVoid(Op::OpReturn);
      break;
    case Step::Guard:
      E.ifElse(E.load(flagOf(S.Block)), [&] { write(S.Arms[0], Exit); });
      break;
    case Step::Loop:
      writeLoop(S);
      break;
    }
  }
}

Id translateEntry(Translation &T, const Structure &Shape) {
  MatrixOps Matrices(T);
  Id Body = T.E.procedure(
      [&] { BodyWriter(T, Shape, Matrices).write(Shape.Body, 0); });
  if (!Matrices.needsPrologue())
    return Body;
  return T.E.procedure([&] {
    Matrices.emitPrologue();
    T.E.emit(Op::OpFunctionCall, T.E.voidType(), Body);
  });
}

} // namespace dxc::vulkan
