#include "DxilRun/Interpreter/Decoder.h"

#include "DXIL/Denormals.h"
#include "DXIL/Names.h"
#include "DxilAnalysis/Handles.h"
#include "DxilRun/Interpreter/Steps.h"
#include "Support/Error.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

Slot Decoder::allocate(Type *T) {
  Slot New{C.Rows, C.Types.get(T)};
  assert(New.Form && "the type was checked before");
  // The limit is reported once the instruction is done.
  C.Rows = std::min(C.Rows + New.countRows(), MaxRows + 1);
  return New;
}

Slot Decoder::element(const Value *V, unsigned I) {
  if (!V->getType()->isVectorTy())
    return slot(V);
  const Shape *Form = C.Types.get(V->getType()->getScalarType());
  return {slot(V).Row + I * Form->Rows, Form};
}

Slot Decoder::member(Slot Whole, Type *T, ArrayRef<unsigned> Path) {
  uint32_t Row = Whole.Row;
  for (unsigned Index : Path) {
    Type *Part = GetElementPtrInst::getTypeAtIndex(T, Index);
    if (T->isStructTy())
      for (Type *Earlier : T->subtypes().take_front(Index))
        Row += C.Types.get(Earlier)->Rows;
    else
      Row += Index * C.Types.get(Part)->Rows;
    T = Part;
  }
  return {Row, C.Types.get(T)};
}

bool Decoder::alias(uint32_t Row) {
  Slots[Current] = {Row, C.Types.get(Current->getType())};
  return true;
}

Step &Decoder::emit(Handler Run, Slot Result, ArrayRef<Slot> Operands) {
  Step &New = C.Steps.emplace_back();
  New.Run = Run;
  New.Result = Result;
  New.Operands = keep(Operands);
  New.Source = Current;
  New.Home = Home;
  New.Loop = Loop;
  New.Ready = keep(ArrayRef(Ready));
  Ready.clear();
  return New;
}

void Decoder::emitCopy(Slot To, Slot From) {
  assert(To.countRows() == From.countRows() && "the shapes differ");
  if (To.countRows())
    emit(steps::copy, To, From);
}

bool Decoder::placeOperands(const User &Reader) {
  const auto *Call = dyn_cast<CallInst>(&Reader);
  return all_of(Call ? Call->args() : Reader.operands(),
                [&](const Value *Operand) {
                  return isa<BasicBlock>(Operand) || place(Operand);
                });
}

/// Gives rows to a constant. False for a value that has none and gets none.
bool Decoder::place(const Value *V) {
  if (Slots.contains(V))
    return true;
  SmallVector<Scalar, 4> Scalars;
  const auto *Known = dyn_cast<Constant>(V);
  if (!Known || !Globals.flatten(*Known, Scalars))
    return false;
  Slot New = Slots[V] = allocate(V->getType());
  if (const auto *Real = dyn_cast<ConstantFP>(V);
      Real && !Real->getValueAPF().isDenormal())
    Normal.insert(New.Row);
  for (auto [Part, Number] : zip_equal(New.Form->Leaves, Scalars)) {
    uint32_t Row = New.Row + Part.Row;
    C.Constants.push_back({Row, Lo_32(Number.Bits), Number.IsUndefined});
    if (Part.Bits > 32)
      C.Constants.push_back({Row + 1, Hi_32(Number.Bits), Number.IsUndefined});
  }
  return true;
}

std::optional<Edge> Decoder::makeEdge(const BasicBlock *From,
                                      const BasicBlock *To) {
  auto [Known, IsNew] = Edges.try_emplace(To);
  if (!IsNew)
    return Known->second;
  SmallVector<Move, 8> Moves, Later;
  uint32_t PhisBegin = 0, PhisEnd = 0;
  for (const PHINode &Phi : To->phis()) {
    if (!Slots.contains(&Phi))
      return std::nullopt;
    PhisBegin = &Phi == &To->front() ? slot(&Phi).Row : PhisBegin;
    PhisEnd = slot(&Phi).Row + slot(&Phi).countRows();
  }
  for (const PHINode &Phi : To->phis()) {
    const Value *Incoming = PhiInputs.at({&Phi, From});
    if (!place(Incoming))
      return std::nullopt;
    Move Direct{slot(&Phi).Row, slot(Incoming).Row, slot(&Phi).countRows()};
    if (Direct.From == Direct.To)
      continue;
    if (Direct.From < PhisBegin || Direct.From >= PhisEnd) {
      Later.push_back(Direct);
      continue;
    }
    // The value of another phi is set aside before that one changes.
    uint32_t Aside = allocate(Phi.getType()).Row;
    Moves.push_back({Aside, Direct.From, Direct.Rows});
    Later.push_back({Direct.To, Aside, Direct.Rows});
  }
  Moves.append(Later);
  return Known->second = Edge{Self->FirstBlock + Order->getTarget(From, To),
                              keep(ArrayRef(Moves))};
}

bool Decoder::decodeTerminator(const Instruction &I) {
  if (const auto *Return = dyn_cast<ReturnInst>(&I)) {
    if (const Value *Result = Return->getReturnValue())
      emitCopy(Self->Result, slot(Result));
    emit(steps::leave);
    return true;
  }
  if (isa<UnreachableInst>(I)) {
    emit(steps::reachUnreachable);
    return true;
  }
  if (!isa<BranchInst, SwitchInst>(I))
    return false;

  Edges.clear();
  SmallVector<Edge, 2> Ways;
  for (const BasicBlock *To : successors(&I)) {
    std::optional<Edge> Way = makeEdge(I.getParent(), To);
    if (!Way)
      return false;
    Ways.push_back(*Way);
  }
  if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
    if (Switch->getCondition()->getType()->getIntegerBitWidth() > 64)
      return false;
    for (auto Case : Switch->cases())
      Ways[Case.getSuccessorIndex()].Case = Case.getCaseValue()->getZExtValue();
    emit(steps::switchOn, {}, slot(Switch->getCondition()));
  } else if (const auto &Branch = cast<BranchInst>(I); Branch.isConditional()) {
    emit(steps::branch, {}, slot(Branch.getCondition()));
  } else {
    emit(steps::jump);
  }
  C.Steps.back().Edges = keep(ArrayRef(Ways));
  return true;
}

bool Decoder::isTooLarge() const {
  return C.Rows > MaxRows || C.Steps.size() > MaxSteps;
}

void Decoder::decodeBlock(const BasicBlock &Block) {
  FlushedInBlock.clear();
  for (const Instruction &I : Block) {
    Current = &I;
    if (isTooLarge())
      return;
    bool HasShape = C.Types.get(I.getType()), IsDone = HasShape;
    if (!isa<PHINode>(I)) {
      // A resource that is loaded whole may be larger than any value.
      IsDone = (HasShape || isa<LoadInst>(I)) && placeOperands(I) &&
               (I.isTerminator() ? decodeTerminator(I) : decodeInstruction(I));
    }
    if (!IsDone) {
      emit(steps::refuse);
      if (HasShape && !Slots.contains(&I))
        define();
    } else if (!I.getType()->isVoidTy()) {
      Ready.emplace_back(&I, slot(&I));
    }
  }
}

/// Null if a parameter or the result has no shape.
Routine *Decoder::getRoutine(const Function &F) {
  if (Routine *Known = Routines.lookup(&F))
    return Known;
  if (!all_of(F.getFunctionType()->subtypes(),
              [&](Type *T) { return C.Types.get(T); }))
    return nullptr;
  Routine &New = C.Routines.emplace_back();
  for (const Argument &Parameter : F.args())
    New.Parameters.push_back(Slots[&Parameter] = allocate(Parameter.getType()));
  New.Result = allocate(F.getReturnType());
  return Routines[&F] = &New;
}

Error Decoder::decodeFunction(const Function &F) {
  Expected<const Unit &> Found = Globals.getUnit(*F.getParent());
  if (!Found)
    return Found.takeError();
  HandleTracer Tracer(Found->Info.Resources);
  BlockOrder Places(F);
  Home = &*Found;
  Handles = &Tracer;
  Order = &Places;
  Self = Routines.lookup(&F);
  Routines.lookup(&F)->FirstBlock = C.Blocks.size();

  PhiInputs.clear();
  for (auto [Block, IsEndOfLoop] : Places.places())
    for (const PHINode &Phi : Block->phis())
      if (!IsEndOfLoop && C.Types.get(Phi.getType())) {
        Slots[&Phi] = allocate(Phi.getType());
        for (const Use &Input : Phi.incoming_values())
          PhiInputs[{&Phi, Phi.getIncomingBlock(Input)}] = Input;
      }

  for (auto [Source, IsEndOfLoop] : Places.places()) {
    Block New{uint32_t(C.Steps.size())};
    if (IsEndOfLoop) {
      Current = Source->getTerminator();
      Edge Back{Self->FirstBlock + Places.getPlace(Source)};
      emit(steps::goRound).Edges = keep(ArrayRef(Back));
      Loop = C.OuterLoops[Loop];
    } else {
      if (Places.isHeader(Source)) {
        C.OuterLoops.push_back(Loop);
        New.Heads = Loop = C.OuterLoops.size() - 1;
      }
      New.Number = C.Numbers[Source] = C.Counted.size();
      C.Counted.push_back(Source);
      decodeBlock(*Source);
    }
    New.Steps = C.Steps.size() - New.FirstStep;
    C.Blocks.push_back(New);
  }
  if (isTooLarge())
    return makeError("the code is too large to run\nnote: the limit is {0} "
                     "operations on scalars, and as many values",
                     MaxSteps);
  return Error::success();
}

void Decoder::addInitializers(const Module &Library) {
  const GlobalVariable *List = Library.getNamedGlobal("llvm.global_ctors");
  if (!List || !List->hasInitializer())
    return;
  for (const Value *Record : List->getInitializer()->operand_values())
    if (const auto *F = dyn_cast_or_null<Function>(
            cast<Constant>(Record)->getAggregateElement(1));
        F && !F->empty() && F->arg_empty() && getRoutine(*F))
      Initializers.push_back(getRoutine(*F));
}

Error Decoder::run(bool FlushesByDefault) {
  C.Main = C.Entry.empty() ? nullptr : getRoutine(C.Entry);
  if (!C.Main)
    return makeError("@{0} has no body, or a parameter that cannot be held",
                     getShownName(C.Entry));
  C.WaveOpsIncludeHelpers =
      C.Entry.hasFnAttribute("waveops-include-helper-lanes");
  StringRef Mode = getDenormalMode(C.Entry);
  FlushesDenormals = Mode.empty() ? FlushesByDefault : Mode == FlushDenormals;

  // Decoding adds the callees, and the modules that they are in.
  for (size_t Done = 0, Initialized = 0; Done != Routines.size(); ++Done) {
    if (Error E = decodeFunction(*Routines.begin()[Done].first))
      return E;
    for (; Initialized != C.Units.size(); ++Initialized)
      addInitializers(*C.Units[Initialized].M);
  }

  Current = &C.Entry.front().front();
  C.RootBlock = C.Blocks.size();
  C.Blocks.push_back({uint32_t(C.Steps.size())});
  for (const Routine *Initializer : Initializers)
    emit(steps::call).Callee = Initializer;
  C.MainCall = C.Steps.size();
  emit(steps::call, C.Main->Result, C.Main->Parameters).Callee = C.Main;
  emit(steps::leave);
  return Error::success();
}
