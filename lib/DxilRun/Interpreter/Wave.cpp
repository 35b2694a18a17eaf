#include "DxilRun/Interpreter/Wave.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/Guards.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

constexpr unsigned ScratchRows = 2;

/// The bit of each lane. Loops that shift are not vectorised.
constexpr auto Weights = [] {
  std::array<uint32_t, 32> Powers = {};
  for (unsigned I = 0; I != Powers.size(); ++I)
    Powers[I] = 1U << I;
  return Powers;
}();

uint64_t Wave::countBytes(const Code &C, unsigned Width) {
  return uint64_t(C.Rows) * (Width * sizeof(uint32_t) + sizeof(LaneMask)) +
         2 * C.Private.size() * Width;
}

Wave::Wave(Group &G, unsigned Width)
    : G(G), Width(Width), Words(size_t(G.C.Rows + ScratchRows) * Width),
      Undefined(G.C.Rows + ScratchRows, ~LaneMask()), Selector(Width) {
  Rounds.resize(G.C.OuterLoops.size());
  Visitors.resize(G.C.UsesQuads ? G.C.Counted.size() : 0);
  Private.resize(G.C.Private.size() * Width);
  for (auto [Row, Word, IsUndefined] : G.C.Constants) {
    std::fill_n(words(Row), Width, Word);
    Undefined[Row] = IsUndefined ? ~LaneMask() : LaneMask();
  }
}

void Wave::start(unsigned NewIndex) {
  const Code &C = G.C;
  Index = NewIndex;
  Launched = LaneMask::below(std::min(Width, G.countThreads() - seat(0)));
  Active = Alive = Launched;
  Helpers = {};
  const BitVector &StartsAsHelper = G.launch().Helpers;
  for (unsigned Lane : Launched) {
    Private.paste(Lane * C.Private.size(), C.Private);
    if (uint32_t Thread = G.getFlatIndex(seat(Lane));
        Thread < StartsAsHelper.size())
      Helpers.set(Lane, StartsAsHelper[Thread]);
  }

  // Only a derivative can see a value that its lane has not computed.
  if (C.UsesQuads) {
    fill(Undefined, ~LaneMask());
    for (auto [Row, Word, IsUndefined] : C.Constants)
      Undefined[Row] = IsUndefined ? ~LaneMask() : LaneMask();
  }
  for (Slot Parameter : C.Main->Parameters) {
    std::fill_n(words(Parameter.Row), Parameter.countRows() * Width, 0);
    std::fill_n(&Undefined[Parameter.Row], Parameter.countRows(), ~LaneMask());
  }
  Stack.assign(1, Frame());
  Now = Next = &C.Steps[C.Blocks[C.RootBlock].FirstStep];
}

Error Wave::run() {
  State = Running;
  if (G.How.Traces || G.How.Nudges)
    runWatched();
  while (State == Running) {
    Now = Next++;
    Now->Run(*this, *Now);
  }
  return Failure ? *std::exchange(Failure, std::nullopt) : Error::success();
}

void Wave::runWatched() {
  while (State == Running) {
    Now = Next++;
    if (G.How.Traces)
      for (auto [Source, Where] : Now->Ready)
        G.Outside.trace(WaveView(*this), *Source, values(Where));
    Now->Run(*this, *Now);
    if (G.How.Nudges && Now->IsInexact)
      nudge(*Now);
  }
}

void Wave::nudge(const Step &S) {
  Values Result = values(S.Result);
  for (unsigned Lane : Active & ~Result.undefined())
    Result.set(Lane,
               {G.Outside.nudge(*S.Source, Result.type(), Result.bits(Lane))});
}

bool Wave::isAtSamePlace(const Wave &Other) const {
  // The step after a barrier or a call is in the same block.
  auto IsSame = [&](const Step *Own, const Step *Theirs) {
    for (uint32_t Loop = Own ? Own->Loop : NoLoop; Loop != NoLoop;
         Loop = G.C.OuterLoops[Loop])
      if (Rounds[Loop] != Other.Rounds[Loop])
        return false;
    return Own == Theirs;
  };
  return IsSame(Next, Other.Next) &&
         equal(Stack, Other.Stack, [&](const Frame &A, const Frame &B) {
           return IsSame(A.ReturnTo, B.ReturnTo);
         });
}

void Wave::fail(Error E) {
  if (!E || Failure)
    return consumeError(std::move(E));
  Failure = std::move(E);
  State = Failed;
}

void Wave::report(Finding::Category Kind, unsigned Lane, const Twine &Does) {
  G.report(Kind, Now->Source,
           [&] { return (describe(Lane) + " " + Does).str(); });
}

LaneMask Wave::test(uint32_t Row) {
  const uint32_t *Flags = words(Row);
  uint32_t Parts[MaxWaveSize / 32] = {};
  for (unsigned First = 0; First < Width; First += 32) {
    uint32_t Bits = 0;
    for (size_t I = 0, End = std::min(Width - First, 32U); I != End; ++I)
      Bits |= Flags[First + I] ? Weights[I] : 0;
    Parts[First / 32] = Bits;
  }
  return {Make_64(Parts[1], Parts[0]), Make_64(Parts[3], Parts[2])};
}

const uint32_t *Wave::expand(LaneMask Lanes) {
  if (Lanes != Expanded) {
    Expanded = Lanes;
    for (unsigned First = 0; First < Width; First += 32) {
      uint32_t Bits = Lanes.word(First / 32), *Part = &Selector[First];
      for (size_t I = 0, End = std::min(Width - First, 32U); I != End; ++I)
        Part[I] = Bits & Weights[I] ? UINT32_MAX : 0;
    }
  }
  return Selector.data();
}

void Wave::copy(Move Rows, LaneMask Lanes) {
  addSteps(Rows.Rows / 4);
  if (Lanes == Launched) {
    std::copy_n(words(Rows.From), size_t(Rows.Rows) * Width, words(Rows.To));
    for (uint32_t I = 0; I != Rows.Rows; ++I)
      Undefined[Rows.To + I] = Undefined[Rows.From + I];
    return;
  }
  const uint32_t *Chosen = expand(Lanes);
  for (uint32_t I = 0; I != Rows.Rows; ++I) {
    uint32_t *To = words(Rows.To + I);
    const uint32_t *From = words(Rows.From + I);
    for (size_t Lane = 0, End = Width; Lane != End; ++Lane)
      To[Lane] = (From[Lane] & Chosen[Lane]) | (To[Lane] & ~Chosen[Lane]);
    LaneMask &Marks = Undefined[Rows.To + I];
    Marks = (Undefined[Rows.From + I] & Lanes) | (Marks & ~Lanes);
  }
}

bool Wave::isUniform(Values Scalar) {
  assert(Scalar.leaves()[0].Bits <= 32 && "it must have one row");
  LaneMask Marked = Scalar.undefined() & Active;
  const uint32_t *Row = Scalar.words(), *Chosen = expand(Active);
  uint32_t First = Row[Active.first()], Differences = 0;
  for (size_t Lane = 0, End = Width; Lane != End; ++Lane)
    Differences |= (Row[Lane] ^ First) & Chosen[Lane];
  return !Differences && (!Marked || Marked == Active);
}

void Wave::broadcast(Slot Value) {
  unsigned First = Active.first();
  for (uint32_t Row : seq(Value.Row, Value.Row + Value.countRows())) {
    uint32_t Target = Active == Launched ? Row : scratch();
    uint32_t Word = words(Row)[First];
    std::fill_n(words(Target), Width, Word);
    Undefined[Target] = Undefined[Row].has(First) ? ~LaneMask() : LaneMask();
    if (Target != Row)
      copy({Row, Target, 1}, Active);
  }
}

void Wave::forEachWord(function_ref<void(uint32_t)> Visit) const {
  for_each(Words, Visit);
  for (size_t Offset = 0; Offset != Private.size(); Offset += 4)
    Visit(Private.read(Offset, 4).Bits);
}

void Wave::exceedSteps() {
  std::string Message = formatv("{0} is still running after {1} steps of its "
                                "group, perhaps in an endless loop",
                                describe(Active.first()), G.How.MaxSteps);
  fail(make_error<StepLimitError>(toString(makeErrorAt(*Now->Source, Message)),
                                  inconvertibleErrorCode()));
}

void Wave::enter(uint32_t Number) {
  const Block &Entered = G.C.Blocks[Number];
  Next = &G.C.Steps[Entered.FirstStep];
  if (Entered.Number != Block::NotCounted)
    G.Coverage.set(Entered.Number);
  if (Entered.Number < Visitors.size())
    Visitors[Entered.Number] = Active;
  Rounds[Entered.Heads] = 0;
  G.Steps += Entered.Steps;
  if (G.Steps > G.LastStep)
    exceedSteps();
}

void Wave::send(const Edge &Way, LaneMask Lanes) {
  if (!Lanes)
    return;
  for (Move Phi : Way.Moves)
    copy(Phi, Lanes);
  auto &Pending = Stack.back().Pending;
  auto *Place =
      find_if(Pending, [&](auto &Other) { return Other.first <= Way.Target; });
  if (Place != Pending.end() && Place->first == Way.Target)
    Place->second |= Lanes;
  else
    Pending.insert(Place, {Way.Target, Lanes});
}

void Wave::jump(const Edge &Way) {
  if (auto &Pending = Stack.back().Pending;
      !Pending.empty() && Pending.back().first <= Way.Target) {
    send(Way, Active);
    return resume();
  }
  for (Move Phi : Way.Moves)
    copy(Phi, Active);
  enter(Way.Target);
}

void Wave::goRound(uint32_t Loop, const Edge &Back) {
  uint64_t Done = Rounds[Loop] + 1;
  enter(Back.Target);
  Rounds[Loop] = Done;
}

void Wave::resume() {
  while (!Stack.empty()) {
    if (Frame &Top = Stack.back(); !Top.Pending.empty()) {
      auto [Number, Lanes] = Top.Pending.pop_back_val();
      Active = Lanes & Alive;
      if (Active)
        return enter(Number);
      continue;
    }
    Active = Stack.back().Returned & Alive;
    Next = Stack.back().ReturnTo;
    Stack.pop_back();
    if (Active && Next)
      return;
  }
  State = State == Running ? Ended : State;
}

void Wave::call(const Routine &Callee) {
  if (any_of(Stack, [&](const Frame &F) { return F.Callee == &Callee; }))
    return fail(makeErrorAt(*Now->Source, "DXIL does not allow recursion"));
  Stack.push_back({&Callee, Next});
  enter(Callee.FirstBlock);
}

void Wave::leave() {
  Stack.back().Returned |= Active;
  resume();
}

void Wave::end(LaneMask Lanes) {
  Alive &= ~Lanes;
  Active &= Alive;
  if (!Active)
    resume();
}

LaneMask Wave::findCurrent(const Value *Operand) const {
  // These compute nothing, but name the register of their operand.
  while (isa<ExtractValueInst, BitCastInst>(Operand) ||
         isIdentityGuard(*Operand))
    Operand = cast<Instruction>(Operand)->getOperand(0);
  const auto *Source = dyn_cast<Instruction>(Operand);
  if (!Source || Now->Loop == NoLoop || Visitors.empty())
    return Launched;
  return Active | Visitors[G.C.Numbers.at(Source->getParent())];
}

void Wave::makeHelpers(LaneMask Lanes) {
  Helpers |= Lanes;
  if (G.C.WaveOpsIncludeHelpers)
    return;
  // A quad of nothing but helpers has nobody to help.
  LaneMask Idle;
  for (unsigned First = 0; First < Width; First += 4) {
    LaneMask Quad = LaneMask::quadOf(First);
    if (!(Quad & Launched & ~Helpers))
      Idle |= Quad;
  }
  end(Idle);
}
