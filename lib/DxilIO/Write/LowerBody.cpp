// Lowers the instructions of one function.
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Write/Lowering.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using legacy::Lowering;

namespace {
class BodyLowering {
public:
  BodyLowering(Lowering &Shared, const Function &F, legacy::Global &Lowered)
      : Shared(Shared), F(F), Lowered(Lowered), Context(F.getContext()) {}

  void run();

private:
  using InstructionList = std::vector<legacy::Instruction *>;

  void declareValues();
  void findNonUniformAddresses(const Instruction &Marker);
  bool isIdleCast(const Instruction &I);
  legacy::Value *getValue(const Value *V, Type *Wanted, InstructionList &Casts);
  legacy::Value *lowerOperand(const Use &Operand, InstructionList &Casts);
  legacy::Value *getOperand(const Use &Operand, InstructionList &Casts) {
    // A number needs no cast, so it is always lowered to the same value.
    Type *T = Operand->getType();
    if (!T->isFloatTy() && !T->isIntegerTy())
      return lowerOperand(Operand, Casts);
    if (legacy::Value *Known = Values.lookup(Operand))
      return Known;
    legacy::Value *Lowered = getValue(Operand, nullptr, Casts);
    return isa<ConstantData>(Operand) ? Values[Operand] = Lowered : Lowered;
  }
  void lowerInstruction(const Instruction &I, InstructionList &List);
  void lowerPhi(const PHINode &Phi, legacy::Instruction &New);
  const Instruction *findByteCast(const AllocaInst &Slot,
                                  const Instruction &Marker);
  void lowerLifetime(const IntrinsicInst &Marker, InstructionList &List);
  void lowerDebugRecord(const DbgVariableRecord &Record, InstructionList &List);
  legacy::Instruction *addCall(Intrinsic::ID Id,
                               SmallVector<legacy::Value *, 5> Arguments,
                               const DebugLoc &Location, InstructionList &List);
  void lowerAttachments(const Instruction &I, legacy::Instruction &New);

  legacy::Node *getLocation(const DebugLoc &Location) {
    return Shared.Selected.DebugInfo ? Shared.getNode(Location.getAsMDNode())
                                     : nullptr;
  }
  legacy::Value *getInt64(uint64_t Number) {
    return Shared.getConstant(
        ConstantInt::get(Type::getInt64Ty(Context), Number));
  }
  void define(const Value &V, legacy::Value *New) {
    if (V.hasName() && (Shared.Selected.LocalNames || isa<Argument>(V)))
      New->Name = V.getName();
    Values[&V] = New;
  }

  Lowering &Shared;
  const Function &F;
  legacy::Global &Lowered;
  LLVMContext &Context;
  DenseMap<const Value *, legacy::Value *> Values;
  /// The casts that phis need, by the block at whose end they go.
  DenseMap<const BasicBlock *, InstructionList> EdgeCasts;
  SmallPtrSet<const Value *, 4> NonUniform;
  std::optional<DominatorTree> Dominators;
};
} // namespace

/// What \p I is, if DXIL lacks it.
static std::string getMissingConstruct(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Call->hasOperandBundles())
      return "calls through pointers or with operand bundles";
    if (Callee->isIntrinsic() && !I.isLifetimeStartOrEnd())
      return ("@" + Callee->getName()).str();
    return "";
  }
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    if (!legacy::encode(legacy::AtomicOperators, Update->getOperation()))
      return "such atomic operation";
  if (isa<LoadInst, StoreInst>(I) && I.isAtomic())
    return "atomic loads or stores";
  if (isa<BinaryOperator, CmpInst, GetElementPtrInst, LoadInst, StoreInst,
          AllocaInst, ExtractValueInst, InsertValueInst, ExtractElementInst,
          InsertElementInst, ShuffleVectorInst, SelectInst, PHINode, BranchInst,
          SwitchInst, ReturnInst, UnreachableInst, AtomicRMWInst,
          AtomicCmpXchgInst>(I) ||
      (I.isCast() && legacy::encode(legacy::Casts, I.getOpcode())))
    return "";
  return (Twine("'") + I.getOpcodeName() + "' instruction").str();
}

bool BodyLowering::isIdleCast(const Instruction &I) {
  return isa<BitCastInst>(I) && I.getType()->isPointerTy() &&
         !isa<Constant>(I.getOperand(0)) &&
         Shared.getType(&I) == Shared.getType(I.getOperand(0));
}

void BodyLowering::findNonUniformAddresses(const Instruction &Marker) {
  SmallVector<const Value *, 4> Worklist = {&Marker};
  while (!Worklist.empty())
    for (const User *U : Worklist.pop_back_val()->users())
      if ((isa<GetElementPtrInst, PHINode, SelectInst, BinaryOperator,
               CastInst>(U) ||
           isIdentityGuard(*U) || getGuardedOperator(*U)) &&
          NonUniform.insert(U).second && !isa<GetElementPtrInst>(U))
        Worklist.push_back(U);
}

void BodyLowering::declareValues() {
  bool HasMarkers = F.getParent()->getFunction(NonUniformMarker);
  for (const Argument &A : F.args()) {
    Lowered.Arguments.push_back(Shared.make<legacy::Value>(
        legacy::Value::Argument, Shared.getType(&A), &A));
    define(A, Lowered.Arguments.back());
  }
  for (const BasicBlock &Block : F) {
    legacy::Block &New = Shared.Result.BlockStorage.emplace_back();
    New.Kind = legacy::Value::Block;
    New.Type = Block.getType();
    Lowered.Blocks.push_back(&New);
    define(Block, &New);
    for (const Instruction &I : Block) {
      Shared.Current = &I;
      // Most instructions are arithmetic, which needs none of the rest.
      if (I.isBinaryOp()) {
        define(I, Shared.make<legacy::Instruction>(legacy::Value::Instruction,
                                                   I.getType(), &I));
        continue;
      }
      if (isIdentityGuard(I))
        continue;
      if (std::string Missing = getMissingConstruct(I); !Missing.empty())
        return Shared.failUnsupported(Missing);
      if (HasMarkers && getNonUniformIndex(&I)) {
        findNonUniformAddresses(I);
        continue;
      }
      if (isIdleCast(I))
        continue;
      Type *T = I.getType();
      define(I, Shared.make<legacy::Instruction>(
                    legacy::Value::Instruction,
                    hasPointer(T) ? Shared.getType(&I) : T, &I));
      // Lists their types in the order that DXC prints them.
      for (const Value *Operand : I.operand_values())
        if (Operand->getType()->isStructTy() &&
            isa<ConstantData, ConstantAggregate>(Operand) &&
            !hasPointer(Operand->getType()))
          Shared.useType(Operand->getType());
    }
  }
}

legacy::Value *BodyLowering::getValue(const Value *V, Type *Wanted,
                                      InstructionList &Casts) {
  legacy::Value *Own = nullptr;
  for (size_t Steps = 0; !isa<Constant>(V) && !(Own = Values.lookup(V));
       ++Steps) {
    // Unreachable code may define a value by itself.
    V = Steps > Values.size() ? UndefValue::get(V->getType())
                              : cast<Instruction>(V)->getOperand(0);
  }
  if (!Own)
    return Shared.getConstant(cast<Constant>(V), Wanted);
  if (!Wanted || Own->Type == Wanted)
    return Own;
  if (!isa<TypedPointerType>(Wanted)) {
    Shared.failUnsupported("cast between aggregates of different pointers");
    return Own;
  }
  return Shared.castPointer(Own, Wanted, [&](Type *T) {
    return Casts.emplace_back(Shared.make<legacy::Instruction>(
        legacy::Value::Instruction, T, nullptr));
  });
}

legacy::Value *BodyLowering::lowerOperand(const Use &Operand,
                                          InstructionList &Casts) {
  // A callee is the most common pointer, and has the type that it needs.
  if (const auto *Callee = dyn_cast<Function>(Operand);
      Callee && isa<CallInst>(Operand.getUser()) &&
      &Operand + 1 == Operand.getUser()->op_end())
    if (legacy::Value *Lowered = Shared.Globals.lookup(Callee))
      return Lowered;
  return getValue(Operand,
                  hasPointer(Operand->getType())
                      ? Shared.Pointees.getNeededType(Operand)
                      : nullptr,
                  Casts);
}

void BodyLowering::lowerPhi(const PHINode &Phi, legacy::Instruction &New) {
  SmallVector<legacy::Value *, 8> Operands;
  // Two edges from one block must bring the same value.
  SmallDenseMap<const BasicBlock *, legacy::Value *, 8> Brought;
  for (const Use &Incoming : Phi.incoming_values()) {
    const BasicBlock *From = Phi.getIncomingBlock(Incoming);
    legacy::Value *&V = Brought[From];
    if (!V)
      V = getOperand(Incoming, EdgeCasts[From]);
    Operands.append({V, Values.lookup(From)});
  }
  Shared.setOperands(New, Operands);
}

legacy::Instruction *
BodyLowering::addCall(Intrinsic::ID Id,
                      SmallVector<legacy::Value *, 5> Arguments,
                      const DebugLoc &Location, InstructionList &List) {
  auto *Call = Shared.make<legacy::Instruction>(
      legacy::Value::Instruction, Type::getVoidTy(Context), nullptr);
  Call->Opcode = Instruction::Call;
  Call->Location = getLocation(Location);
  Arguments.push_back(Shared.getIntrinsic(Id));
  Shared.setOperands(*Call, Arguments);
  return List.emplace_back(Call);
}

/// The nearest cast that importing left behind for \p Marker, or null.
const Instruction *BodyLowering::findByteCast(const AllocaInst &Slot,
                                              const Instruction &Marker) {
  const auto *Before = dyn_cast_or_null<BitCastInst>(Marker.getPrevNode());
  if (Before && Before->use_empty() && Before->getOperand(0) == &Slot)
    return Before;
  const Instruction *Nearest = nullptr;
  for (const User *U : Slot.users()) {
    const auto *Cast = dyn_cast<BitCastInst>(U);
    if (!Cast || !Cast->use_empty())
      continue;
    if (!Dominators)
      Dominators.emplace(const_cast<Function &>(F));
    if (Dominators->dominates(Cast, &Marker) &&
        (!Nearest || Dominators->dominates(Nearest, Cast)))
      Nearest = Cast;
  }
  return Nearest;
}

void BodyLowering::lowerLifetime(const IntrinsicInst &Marker,
                                 InstructionList &List) {
  const auto *Slot = dyn_cast<AllocaInst>(Marker.getArgOperand(0));
  if (!Slot)
    return;
  legacy::Value *Bytes = Values.lookup(findByteCast(*Slot, Marker));
  if (!Bytes)
    Bytes = getOperand(Marker.getArgOperandUse(0), List);
  // Without its old size a marker covers the whole object.
  int64_t Size = -1;
  if (Marker.hasFnAttr(LifetimeSizeAttribute) &&
      Marker.getFnAttr(LifetimeSizeAttribute)
          .getValueAsString()
          .getAsInteger(10, Size))
    Size = -1;
  legacy::Instruction *Call =
      addCall(Marker.getIntrinsicID(), {getInt64(Size), Bytes},
              Marker.getDebugLoc(), List);
  // Its pointer is not at the position that today's attributes name.
  Call->Attributes = Shared.useAttributes(legacy::downgradeAttributes(
      Marker.getAttributes().removeParamAttributes(Context, 0)));
  lowerAttachments(Marker, *Call);
}

void BodyLowering::lowerDebugRecord(const DbgVariableRecord &Record,
                                    InstructionList &List) {
  const auto *Where = dyn_cast<ValueAsMetadata>(Record.getRawLocation());
  const Value *V = Where ? Where->getValue() : nullptr;
  DIExpression *Expression =
      legacy::downgradeExpression(*Record.getExpression());
  if (!Expression) {
    // A computed value has no 3.7 form, so say that the old one is gone.
    V = nullptr;
    Expression = legacy::downgradeExpression(
        *DIExpression::convertToUndefExpression(Record.getExpression()));
  }
  if (!Expression)
    return;
  if (V && !Shared.Pointees.getType(V))
    V = nullptr;

  auto Wrap = [&](legacy::Node *Wrapped) {
    auto *Argument = Shared.make<legacy::Value>(
        legacy::Value::Metadata, Type::getMetadataTy(Context), nullptr);
    Argument->Wrapped = Wrapped;
    return Argument;
  };
  SmallVector<legacy::Value *, 5> Arguments = {
      Wrap(V ? Shared.wrap(getValue(V, nullptr, List))
             : Shared.getNode(MDNode::get(Context, {})))};
  if (!Record.isDbgDeclare())
    Arguments.push_back(getInt64(0));
  Arguments.push_back(Wrap(Shared.getNode(Record.getVariable())));
  Arguments.push_back(Wrap(Shared.getNode(Expression)));
  legacy::Instruction *Call = addCall(
      Record.isDbgDeclare() ? Intrinsic::dbg_declare : Intrinsic::dbg_value,
      Arguments, Record.getDebugLoc(), List);
  if (MDNode *Layout = Shared.Homeless.getLayout(Record.getVariable(),
                                                 Record.getExpression()))
    Call->Attachments = Shared.getAttachments(
        {{Context.getMDKindID(legacy::VariableLayout), Layout}});
}

void BodyLowering::lowerAttachments(const Instruction &I,
                                    legacy::Instruction &New) {
  SmallVector<std::pair<unsigned, MDNode *>, 4> All;
  I.getAllMetadataOtherThanDebugLoc(All);
  auto AddMark = [&](StringRef Kind) {
    if (!I.getMetadata(Kind))
      All.emplace_back(
          Context.getMDKindID(Kind),
          MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                   Type::getInt32Ty(Context), 1))));
  };
  if (const auto *Call = dyn_cast<CallInst>(&I);
      Call && Call->getAttributes().hasFnAttr(PreciseAttribute))
    AddMark(PreciseAttachment);
  if (isa<GetElementPtrInst>(I) && NonUniform.contains(&I))
    AddMark(NonUniformAttachment);
  New.Attachments = Shared.getAttachments(All);
  New.Location = getLocation(I.getDebugLoc());
}

void BodyLowering::lowerInstruction(const Instruction &I,
                                    InstructionList &List) {
  if (isa<LifetimeIntrinsic>(I))
    return lowerLifetime(cast<IntrinsicInst>(I), List);
  auto *New = static_cast<legacy::Instruction *>(Values.lookup(&I));
  if (!New)
    return;
  New->Opcode = isa<CallInst>(I) ? getDxilOpcode(I) : I.getOpcode();
  if (I.isBinaryOp()) {
    Shared.setOperands(*New, {getOperand(I.getOperandUse(0), List),
                              getOperand(I.getOperandUse(1), List)});
  } else if (const auto *Phi = dyn_cast<PHINode>(&I)) {
    lowerPhi(*Phi, *New);
  } else {
    SmallVector<legacy::Value *, 16> Operands;
    bool IsGuard = New->Opcode != I.getOpcode();
    for (const Use &Operand : drop_end(I.operands(), IsGuard))
      Operands.push_back(getOperand(Operand, List));
    if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
      Operands.push_back(
          Shared.getConstant(Shuffle->getShuffleMaskForBitcode()));
    if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
      Operands.truncate(2);
      for (const auto &Case : Switch->cases())
        Operands.append({Shared.getConstant(Case.getCaseValue()),
                         Values.lookup(Case.getCaseSuccessor())});
    }
    Shared.setOperands(*New, Operands);
  }
  const auto *Call = dyn_cast<CallInst>(&I);
  bool HasAttributes = Call && !Call->getAttributes().isEmpty();
  if (HasAttributes)
    New->Attributes = Shared.useAttributes(
        legacy::downgradeAttributes(Call->getAttributes()));
  if (HasAttributes || I.hasMetadata() || isa<GetElementPtrInst>(I))
    lowerAttachments(I, *New);
  List.push_back(New);
}

void BodyLowering::run() {
  SmallVector<std::pair<unsigned, MDNode *>, 4> Attachments;
  F.getAllMetadata(Attachments);
  Lowered.Attachments = Shared.getAttachments(Attachments);

  // Counting the instructions would take longer than growing now and then.
  constexpr size_t UsualInBlock = 64, UsualInFunction = 700;
  Values.reserve(std::min(F.size() * UsualInBlock, UsualInFunction));
  declareValues();
  for (auto [Block, New] : zip(F, Lowered.Blocks)) {
    for (const Instruction &I : Block) {
      if (!Shared.Problem.empty())
        return;
      Shared.Current = &I;
      if (Shared.Selected.DebugInfo && I.DebugMarker)
        for (const DbgVariableRecord &Record :
             filterDbgVars(I.getDbgRecordRange()))
          lowerDebugRecord(Record, New->Instructions);
      lowerInstruction(I, New->Instructions);
    }
  }
  for (const auto &[From, Casts] : EdgeCasts) {
    InstructionList &List =
        static_cast<legacy::Block *>(Values.lookup(From))->Instructions;
    List.insert(std::prev(List.end()), Casts.begin(), Casts.end());
  }
}

void legacy::lowerBody(Lowering &Shared, const Function &F, Global &Lowered) {
  BodyLowering(Shared, F, Lowered).run();
}
