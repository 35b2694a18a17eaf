// Each handle is first guessed to be of the matrix of one of its inputs. Then
// the guesses that another input contradicts are dropped, with all that were
// made from them. So a phi in a loop that only passes its matrix round keeps
// it.
#include "DxilLinAlg/MatrixHandles/TraceHandles.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/MatrixHandleOps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;
using namespace dxc;

static uint32_t getNumber(const Value *V) {
  return cast<ConstantInt>(V)->getLimitedValue(UINT32_MAX);
}

ComponentType dxc::upgradeComponent(const Value *Number) {
  using C = ComponentType;
  constexpr C FromTwo[] = {C::I8,  C::U8,  C::I16, C::U16, C::I32, C::U32,
                           C::I64, C::U64, C::F16, C::F32, C::F64};
  uint32_t Old = getNumber(Number);
  if (Old >= 2 && Old - 2 < std::size(FromTwo))
    return FromTwo[Old - 2];
  if (Old == 19)
    return C::F8E4M3FN;
  return Old == 20 ? C::F8E5M2 : C::Invalid;
}

/// The handles that \p V passes on; none if it is where a handle comes from.
static SmallVector<Value *, 2> getInputs(Value *V) {
  if (auto *Phi = dyn_cast<PHINode>(V))
    return SmallVector<Value *, 2>(Phi->incoming_values());
  if (auto *Choice = dyn_cast<SelectInst>(V))
    return {Choice->getTrueValue(), Choice->getFalseValue()};
  if (isa<FreezeInst>(V))
    return {cast<User>(V)->getOperand(0)};
  if (getHandleOp(V) == HandleOp::Annotate)
    return {cast<User>(V)->getOperand(1)};
  return {};
}

namespace {
class Tracer {
public:
  Tracer(Function &F, const DominatorTree &Tree)
      : F(F), Tree(Tree), Ref(getMatrixRefType(F.getContext())),
        Slots(F.getParent()) {}

  std::optional<TracedHandles> run();

private:
  void guessCreations();
  void dropWrongGuesses();
  void annotate(CallInst &Call, HandleOp Op);
  void checkUse(CallInst &Call, Value *Handle);
  void fail(const Instruction &Where, const Twine &Message) {
    report(Where, Message, DS_Error, &Slots);
    Failed = true;
  }

  Function &F;
  const DominatorTree &Tree;
  Type *Ref;
  ModuleSlotTracker Slots;
  TracedHandles Result;
  /// Handles that pass others on, in order.
  std::vector<Instruction *> Derived;
  bool Failed = false;
};
} // namespace

/// Gives each handle the creation of its first input that has one.
void Tracer::guessCreations() {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (I.getType() != Ref)
        continue;
      if (createsMatrix(&I)) {
        Result.Positions[&I] = Result.Matrices.size();
        Result.Matrices.push_back({cast<CallInst>(&I)});
      }
      for (Value *Input : getInputs(&I))
        if (Result.Positions.contains(Input)) {
          unsigned Position = Result.Positions.lookup(Input);
          Result.Positions[&I] = Position;
          Derived.push_back(&I);
          break;
        }
    }
}

void Tracer::dropWrongGuesses() {
  auto &Positions = Result.Positions;
  SmallVector<Value *, 8> Wrong;
  for (Instruction *I : Derived) {
    unsigned Position = Positions.lookup(I);
    bool InputsAgree = all_of(getInputs(I), [&](Value *Input) {
      return isa<UndefValue>(Input) ||
             Positions.lookup_or(Input, ~0U) == Position;
    });
    // A phi that its creation does not dominate carries the matrix of an
    // earlier trip through a loop, or of a path not taken.
    if (!InputsAgree || !Tree.dominates(Result.Matrices[Position].Creation, I))
      Wrong.push_back(I);
  }
  while (!Wrong.empty())
    if (Value *V = Wrong.pop_back_val(); Positions.erase(V))
      append_range(Wrong, V->users());
}

void Tracer::annotate(CallInst &Call, HandleOp Op) {
  auto Position = Result.Positions.find(&Call);
  if (Position == Result.Positions.end())
    return;
  bool IsProduct = Op == HandleOp::OuterProduct;
  auto Field = [&](unsigned I) -> Value * {
    if (IsProduct)
      return getHandleOperand(Call, OperandRole::Properties, I);
    return cast<Constant>(getHandleOperand(Call, OperandRole::Properties))
        ->getAggregateElement(I);
  };
  MatrixType Type = MatrixType::get(
      F.getContext(), upgradeComponent(Field(0)), getNumber(Field(1)),
      getNumber(Field(2)),
      IsProduct ? MatrixUse::Accumulator : MatrixUse(getNumber(Field(3))),
      MatrixScope(getNumber(Field(IsProduct ? 3 : 4))));

  TracedMatrix &Matrix = Result.Matrices[Position->second];
  if (!Matrix.Annotation) {
    Matrix.Annotation = &Call;
    Matrix.Type = Type;
    if (Type.Component == ComponentType::Invalid || Type.size() == 0 ||
        Type.Use > MatrixUse::Accumulator ||
        Type.Scope > MatrixScope::ThreadGroup)
      fail(Call, "the annotation gives no valid type: " + Type.describe() +
                     "\nnote: components are numbered 2 to 12, 19 and 20; "
                     "uses and scopes 0 to 2");
  } else if (Type.IRType != Matrix.Type.IRType) {
    fail(Call, "the annotations of one matrix disagree: " + Type.describe() +
                   " here, but " + Matrix.Type.describe() +
                   " before\nnote: the other is " +
                   describe(*Matrix.Annotation, &Slots) +
                   "\nnote: use castMatrix to change a matrix's type");
  }
}

/// Notes that name a few of the places where \p Handle comes from.
static std::string describeOrigins(Value *Handle, ModuleSlotTracker &Slots) {
  constexpr size_t MostVisited = 64;
  SmallSetVector<Value *, 8> Visited;
  Visited.insert(Handle);
  std::string Notes;
  for (size_t Next = 0; Next < std::min(Visited.size(), MostVisited); ++Next) {
    Value *V = Visited[Next];
    Visited.insert_range(getInputs(V));
    if (isa<UndefValue>(V))
      Notes += "\nnote: it may have no creation; "
               "-dxil-create-matrix-handles gives variables theirs";
    auto *I = dyn_cast<Instruction>(V);
    if (!I || getHandleOp(I) == HandleOp::Annotate)
      continue;
    Notes += (getInputs(I).empty() ? "\nnote: it may come from "
                                   : "\nnote: it passes through ") +
             describe(*I, &Slots);
    if (isa<LoadInst>(I))
      Notes += "\nnote: index variables that hold matrices only with "
               "constants; unroll the loop if need be";
  }
  return Notes;
}

void Tracer::checkUse(CallInst &Call, Value *Handle) {
  auto Position = Result.Positions.find(Handle);
  if (Position == Result.Positions.end())
    return fail(Call, "a matrix cannot be traced to exactly one createMatrix" +
                          describeOrigins(Handle, Slots) +
                          "\nnote: to choose between matrices, branch and copy "
                          "with castMatrix");
  if (const TracedMatrix &Matrix = Result.Matrices[Position->second];
      !Matrix.Annotation)
    fail(Call, "a matrix has no annotateMatrix, so its type is unknown\n"
               "note: it is created by " +
                   describe(*Matrix.Creation, &Slots));
}

std::optional<TracedHandles> Tracer::run() {
  SmallVector<std::pair<CallInst *, HandleOp>, 32> Calls;
  for (Instruction &I : instructions(F))
    if (std::optional<HandleOp> Op = getHandleOp(&I))
      Calls.emplace_back(cast<CallInst>(&I), *Op);
  for (CallInst *Call : make_first_range(Calls))
    if (!isWellFormedHandleOp(*Call))
      fail(*Call, "the operands or the result do not suit this op\nnote: "
                  "docs/matrix-handles.md lists the ops of the handle form");
  if (Failed)
    return std::nullopt;

  guessCreations();
  dropWrongGuesses();
  for (auto [Call, Op] : Calls)
    if (Op == HandleOp::Annotate || Op == HandleOp::OuterProduct)
      annotate(*Call, Op);
  for (auto [Call, Op] : Calls)
    for (Value *Operand : Call->args())
      if (Op != HandleOp::Annotate && Operand->getType() == Ref)
        checkUse(*Call, Operand);
  if (Failed)
    return std::nullopt;
  return std::move(Result);
}

std::optional<TracedHandles> dxc::traceHandles(Function &F,
                                               const DominatorTree &Tree) {
  return Tracer(F, Tree).run();
}
