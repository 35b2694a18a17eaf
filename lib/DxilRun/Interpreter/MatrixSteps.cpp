// The LinAlg ops. A matrix's elements are numbered row by row, and dealt out in
// turn to the threads of its scope.
#include "DXIL/Diagnostics.h"
#include "DxilRun/Interpreter/Components.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"

#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

constexpr uint64_t MaxElements = 1 << 20;

/// The first matrix among the result and the operands, or null.
static const MatrixType *findMatrix(const Step &S) {
  const MatrixTypes &Known = S.Home->Matrices;
  if (const MatrixType *Result = Known.lookup(S.Source))
    return Result;
  for (const Value *Operand : S.Source->operand_values())
    if (const MatrixType *Found = Known.lookup(Operand))
      return Found;
  return nullptr;
}

namespace {
class MatrixOp : Call {
public:
  MatrixOp(Wave &W, const Step &S)
      : Call(W, S), G(W.group()), Source(*S.Source, *S.Op), Home(*S.Home),
        Main(findMatrix(S)) {}

  /// Whether the types are in range, and fit each other.
  bool isWellFormed() const;
  void show();
  void run();

private:
  /// The threads that share a lane's matrix.
  struct Team {
    uint32_t FirstSeat, Size, Own;
  };
  Team getTeam(unsigned Lane) const;
  const MatrixType &typeOf(OperandRole Role, unsigned I = 0) const {
    return *Home.Matrices.lookup(Source.find(Role, I));
  }
  ComponentType getComponent(OperandRole Role) const {
    return toComponentType(Source.constant(Role).value_or(0));
  }
  /// An operand that is the same for the whole team.
  Scalar getUniform(OperandRole Role, unsigned Lane) const;

  /// The element in \p Place of a lane's own fragment.
  Scalar getOwn(OperandRole Role, unsigned Lane, uint64_t Place) const;
  /// All elements of an operand, from the team of \p Lane.
  Components gather(OperandRole Role, unsigned I, unsigned Lane) const;
  /// Calls \p Visit with the row and the column of each element of \p Lane.
  void forEachOwn(unsigned Lane,
                  function_ref<void(uint32_t, uint32_t)> Visit) const;
  /// Makes \p Lane's part of the result.
  void build(unsigned Lane, function_ref<Scalar(uint32_t, uint32_t)> Make);
  /// Calls \p Run for each set of active lanes that share their matrices.
  void forEachTeam(function_ref<void(LaneMask)> Run) const;

  void query(unsigned Lane);
  void setElements(unsigned Lane);
  void rearrange(LaneMask Lanes);
  void multiply(LaneMask Lanes);
  void multiplyVector(unsigned Lane);
  void multiplyOuter(unsigned Lane);
  void convertVector(unsigned Lane);
  void accumulateVector(unsigned Lane);
  void transfer(unsigned Lane);

  Group &G;
  OpCall Source;
  const Unit &Home;
  const MatrixType *Main;
};
} // namespace

bool MatrixOp::isWellFormed() const {
  SmallVector<const Value *, 8> All(Source.operands());
  All.push_back(&Source.call());
  for (const Value *Each : All) {
    if (!isMatrixType(Each->getType()))
      continue;
    const MatrixType *T = Home.Matrices.lookup(Each);
    if (!T || !isLinAlgComponent(T->Component) ||
        T->size() - 1 >= MaxElements || T->Scope != Main->Scope)
      return false;
  }
  if (Source.hasMemory() && !LinAlgCall::match(&Source.call())->getMemoryType())
    return false;
  if (Source.hasInputType() &&
      !isLinAlgComponent(getComponent(OperandRole::InputType)))
    return false;
  if (Source.hasOutputType() &&
      !isLinAlgComponent(getComponent(OperandRole::OutputType)))
    return false;

  auto HasShape = [&](OperandRole Role, unsigned I, uint32_t Rows,
                      uint32_t Columns) {
    return typeOf(Role, I).Rows == Rows && typeOf(Role, I).Columns == Columns;
  };
  for (OperandRole Role : {OperandRole::Accumulator, OperandRole::Matrix})
    if (Source.has(Role) && !HasShape(Role, 0, Main->Rows, Main->Columns))
      return false;
  switch (Source.code()) {
  case OpCode::LinAlgMatrixMultiply:
  case OpCode::LinAlgMatrixMultiplyAccumulate: {
    uint32_t Depth = typeOf(OperandRole::Factor).Columns;
    return HasShape(OperandRole::Factor, 0, Main->Rows, Depth) &&
           HasShape(OperandRole::Factor, 1, Depth, Main->Columns);
  }
  case OpCode::LinAlgMatrixAccumulate:
    return HasShape(OperandRole::Addend, 0, Main->Rows, Main->Columns);
  case OpCode::LinAlgCopyConvertMatrix:
    return Source.constant(OperandRole::Transpose) == 1U
               ? HasShape(OperandRole::Source, 0, Main->Columns, Main->Rows)
               : HasShape(OperandRole::Source, 0, Main->Rows, Main->Columns);
  case OpCode::LinAlgMatVecMul:
  case OpCode::LinAlgMatVecMulAdd:
    return Main->Scope == MatrixScope::Thread;
  default:
    return true;
  }
}

MatrixOp::Team MatrixOp::getTeam(unsigned Lane) const {
  if (Main->Scope == MatrixScope::Wave)
    return {W.seat(0), W.launched().count(), Lane};
  if (Main->Scope == MatrixScope::ThreadGroup)
    return {0, G.countThreads(), W.seat(Lane)};
  return {W.seat(Lane), 1, 0};
}

Scalar MatrixOp::getUniform(OperandRole Role, unsigned Lane) const {
  bool IsOwn = !Main || Main->Scope == MatrixScope::Thread;
  return operand(Role).get(IsOwn ? Lane : lanes().first());
}

/// The operand that Fragments::Shown has in each place.
static unsigned getShownIndex(OperandRole Role, unsigned I) {
  return Role == OperandRole::Factor ? I : 2;
}

void MatrixOp::show() {
  for (auto [Position, Known] : enumerate(op().operands())) {
    if (Known.Role == OperandRole::Accumulator ||
        !isMatrixType(Source.operands()[Position]->getType()))
      continue;
    std::vector<Scalar> &Names =
        G.Matrices.Shown[getShownIndex(Known.Role, Known.Position)];
    Names.resize(G.countThreads());
    for (unsigned Lane : W.launched())
      Names[W.seat(Lane)] =
          lanes().has(Lane) ? operand(Position).get(Lane) : Scalar::undefined();
  }
}

Scalar MatrixOp::getOwn(OperandRole Role, unsigned Lane, uint64_t Place) const {
  ArrayRef<Scalar> Own = G.Matrices.find(operand(Role).get(Lane));
  return Place < Own.size() ? Own[Place] : Scalar::undefined();
}

Components MatrixOp::gather(OperandRole Role, unsigned I, unsigned Lane) const {
  Components All(typeOf(Role, I).size(), Scalar::undefined());
  Team Holders = getTeam(Lane);
  for (uint32_t Holder = 0; Holder != Holders.Size; ++Holder) {
    ArrayRef<Scalar> Part = G.Matrices.find(
        G.Matrices.Shown[getShownIndex(Role, I)][Holders.FirstSeat + Holder]);
    for (size_t Place = 0, At = Holder; Place != Part.size() && At < All.size();
         ++Place, At += Holders.Size)
      All[At] = Part[Place];
  }
  return All;
}

void MatrixOp::forEachOwn(unsigned Lane,
                          function_ref<void(uint32_t, uint32_t)> Visit) const {
  Team Holders = getTeam(Lane);
  for (uint32_t At = Holders.Own; At < Main->size(); At += Holders.Size)
    Visit(At / Main->Columns, At % Main->Columns);
  W.addSteps(Main->size() / Holders.Size / 8);
}

void MatrixOp::build(unsigned Lane,
                     function_ref<Scalar(uint32_t, uint32_t)> Make) {
  if (G.Matrices.isFull())
    return W.fail(makeErrorAt(
        Source.call(), "the matrices of a group have too many elements"));
  Components Own;
  Own.reserve(divideCeil(Main->size(), getTeam(Lane).Size));
  forEachOwn(Lane, [&](uint32_t Row, uint32_t Column) {
    Own.push_back(Make(Row, Column));
  });
  result().set(Lane, {G.Matrices.add(std::move(Own))});
}

void MatrixOp::forEachTeam(function_ref<void(LaneMask)> Run) const {
  if (Main->Scope != MatrixScope::Thread)
    return Run(lanes());
  for (unsigned Lane : lanes())
    Run(LaneMask::only(Lane));
}

void MatrixOp::query(unsigned Lane) {
  Team Holders = getTeam(Lane);
  uint64_t Length =
      (Main->size() + Holders.Size - 1 - Holders.Own) / Holders.Size;
  if (!Source.hasIndex())
    return result().set(Lane, {Length});
  auto [Place, IsUndefined] = operand(OperandRole::Index).get(Lane);
  if (Source.code() == OpCode::LinAlgMatrixGetCoordinate) {
    uint64_t At = Place * Holders.Size + Holders.Own;
    result().set(
        Lane, {Place < Length ? At / Main->Columns : UINT32_MAX, IsUndefined},
        0);
    result().set(
        Lane, {Place < Length ? At % Main->Columns : UINT32_MAX, IsUndefined},
        1);
    return;
  }
  Scalar Element =
      Place < Length ? getOwn(OperandRole::Matrix, Lane, Place) : Scalar();
  Element.IsUndefined |= IsUndefined;
  result().set(Lane, convert(Element, Main->Component,
                             guessType(result().type(), Main->Component)));
}

/// Fills the result, or sets one of its elements.
void MatrixOp::setElements(unsigned Lane) {
  Values Input = operand(OperandRole::Input);
  bool Fills = !Source.hasIndex();
  Scalar New =
      convert(Fills ? getUniform(OperandRole::Input, Lane) : Input.get(Lane),
              guessType(Input.type(), Main->Component), Main->Component);
  uint64_t Place = 0;
  build(Lane, [&](uint32_t, uint32_t) {
    if (Fills)
      return New;
    Scalar Chosen = operand(OperandRole::Index).get(Lane);
    Scalar Old =
        convert(getOwn(OperandRole::Matrix, Lane, Place),
                typeOf(OperandRole::Matrix).Component, Main->Component);
    bool IsChosen = Chosen.Bits == Place++;
    return Chosen.IsUndefined ? Scalar::undefined() : IsChosen ? New : Old;
  });
}

/// Copies a matrix, or adds it to an accumulator.
void MatrixOp::rearrange(LaneMask Lanes) {
  bool Adds = Source.hasAccumulator();
  OperandRole Role = Adds ? OperandRole::Addend : OperandRole::Source;
  Components From = convert(gather(Role, 0, Lanes.first()),
                            typeOf(Role).Component, Main->Component);
  bool Transposes = Source.constant(OperandRole::Transpose) == 1U;
  for (unsigned Lane : Lanes) {
    uint64_t Place = 0;
    build(Lane, [&](uint32_t Row, uint32_t Column) {
      Scalar Element = From[Transposes ? Column * Main->Rows + Row
                                       : Row * Main->Columns + Column];
      if (!Adds)
        return Element;
      return add(convert(getOwn(OperandRole::Accumulator, Lane, Place++),
                         typeOf(OperandRole::Accumulator).Component,
                         Main->Component),
                 Element, Main->Component);
    });
  }
}

void MatrixOp::multiply(LaneMask Lanes) {
  const MatrixType &A = typeOf(OperandRole::Factor, 0);
  const MatrixType &B = typeOf(OperandRole::Factor, 1);
  ProductSums Sums(A.Component, B.Component, Main->Component);
  Components Left =
      Sums.widen(gather(OperandRole::Factor, 0, Lanes.first()), A.Component);
  Components Right =
      Sums.widen(gather(OperandRole::Factor, 1, Lanes.first()), B.Component);
  for (unsigned Lane : Lanes) {
    Components Start;
    if (Source.hasAccumulator()) {
      forEachOwn(Lane, [&](uint32_t, uint32_t) {
        Start.push_back(getOwn(OperandRole::Accumulator, Lane, Start.size()));
      });
      Start = Sums.widen(Start, typeOf(OperandRole::Accumulator).Component);
    }
    uint64_t Place = 0;
    build(Lane, [&](uint32_t Row, uint32_t Column) {
      W.addSteps(A.Columns / 16);
      return Sums.sum(Start.empty() ? Scalar() : Start[Place++],
                      &Left[Row * A.Columns], &Right[Column], A.Columns,
                      B.Columns);
    });
  }
}

void MatrixOp::multiplyVector(unsigned Lane) {
  ComponentType Input = getComponent(OperandRole::InputType);
  ComponentType Output = getComponentType(
      result().type(), operand(OperandRole::IsOutputSigned).bits(Lane));
  ProductSums Sums(Main->Component, Input, Output);
  Components Matrix =
      Sums.widen(gather(OperandRole::Matrix, 0, Lane), Main->Component);
  Components Vector = Sums.widen(
      readVector(operand(OperandRole::Vector), Lane, Input, Main->Columns),
      Input);
  Components Totals(Main->Rows);
  if (Source.hasAddend())
    Totals = Sums.widen(
        readVector(operand(OperandRole::Addend), Lane, Output, Main->Rows),
        Output);
  for (auto [Row, Total] : enumerate(Totals))
    Total = Sums.sum(Total, &Matrix[Row * Main->Columns], Vector.data(),
                     Main->Columns);
  writeVector(result(), Lane, Output, Totals);
  W.addSteps(Main->size() / 16);
}

void MatrixOp::multiplyOuter(unsigned Lane) {
  Values A = operand(OperandRole::Factor, 0),
         B = operand(OperandRole::Factor, 1);
  unsigned Packed = getComponentsPerScalar(Main->Component);
  bool IsPacked = Packed > 1 && A.type()->isIntegerTy(32) &&
                  A.size() == divideCeil(Main->Rows, Packed) &&
                  B.size() == divideCeil(Main->Columns, Packed);
  ComponentType Input =
      IsPacked ? Main->Component : guessType(A.type(), Main->Component);
  ProductSums Sums(Input, Input, Main->Component);
  Components Left = Sums.widen(readVector(A, Lane, Input, Main->Rows), Input);
  Components Right =
      Sums.widen(readVector(B, Lane, Input, Main->Columns), Input);
  build(Lane, [&](uint32_t Row, uint32_t Column) {
    return Sums.product(Left[Row], Right[Column]);
  });
}

void MatrixOp::convertVector(unsigned Lane) {
  ComponentType From = getComponent(OperandRole::InputType);
  ComponentType To = getComponent(OperandRole::OutputType);
  Values Input = operand(OperandRole::Vector);
  size_t Count = std::min(Input.size() * getComponentsPerScalar(From),
                          result().size() * getComponentsPerScalar(To));
  writeVector(result(), Lane, To,
              convert(readVector(Input, Lane, From, Count), From, To));
}

namespace {
/// The buffer or the groupshared array that an op moves components to or from.
class ComponentMemory {
public:
  /// \p Where is a handle, or a pointer if \p Array, its scalar, is not null.
  ComponentMemory(Wave &W, unsigned Lane, Scalar Where, const Type *Array,
                  ComponentType Holds, const Unit &Home)
      : W(W), Lane(Lane), Where(Where), Holds(Holds),
        Buffer(Array ? nullptr : W.open(Lane, Where)), IsShared(Array) {
    IsPadded =
        Array && Array->getScalarSizeInBits() == 16 && Home.HasMinimumPrecision;
    LLVMContext &Context = Home.M->getContext();
    Type *Native = getNativeType(Context, Holds);
    Part = {Native ? Native : Type::getIntNTy(Context, getBits(Holds)), 0, 0,
            uint8_t(getBits(Holds))};
  }

  Scalar read(uint64_t Offset, bool IsAtomic = false) {
    if (IsShared)
      return W.load(Lane, getAddress(Offset), Part, 0, IsAtomic);
    return Buffer ? W.read(Lane, *Buffer, Offset, Part.getBytes(),
                           {nullptr, Part.Type, 0, 0, IsAtomic})
                  : Scalar::undefined();
  }
  void write(uint64_t Offset, Scalar Value, bool IsAtomic = false) {
    if (IsShared)
      W.store(Lane, getAddress(Offset), Part, Value, 0, IsAtomic);
    else if (Buffer)
      W.write(Lane, *Buffer, Offset, Part.getBytes(), Value,
              {nullptr, Part.Type, 0, 0, IsAtomic});
  }
  void accumulate(uint64_t Offset, Scalar Value) {
    write(Offset, add(read(Offset, /*IsAtomic=*/true), Value, Holds),
          /*IsAtomic=*/true);
  }

private:
  Scalar getAddress(uint64_t Offset) const {
    if (IsPadded)
      Offset += Offset / 2 * 2;
    return {(Pointer::unpack(Where.Bits) + int64_t(Offset)).pack(),
            Where.IsUndefined};
  }

  Wave &W;
  unsigned Lane;
  Scalar Where;
  ComponentType Holds;
  const OpenHandle *Buffer;
  bool IsShared;
  /// Each two bytes take four.
  bool IsPadded;
  Leaf Part;
};
} // namespace

void MatrixOp::accumulateVector(unsigned Lane) {
  Values Vector = operand(OperandRole::Stored);
  ComponentType T = getComponentType(Vector.type(), /*Signed=*/true);
  ComponentMemory Buffer(W, Lane, operand(OperandRole::Resource).get(Lane),
                         nullptr, T, Home);
  Scalar Start = operand(OperandRole::Start).get(Lane);
  if (Start.IsUndefined)
    return W.report(Finding::UndefinedAddress, Lane,
                    "writes at an undefined offset");
  for (unsigned I = 0; I != Vector.size(); ++I)
    Buffer.accumulate(Start.Bits + I * getBits(T) / 8, Vector.get(Lane, I));
}

/// Loads, stores or accumulates.
void MatrixOp::transfer(unsigned Lane) {
  bool Adds = Source.code() == OpCode::LinAlgMatrixAccumulateToDescriptor ||
              Source.code() == OpCode::LinAlgMatrixAccumulateToMemory;
  const Type *Array = nullptr;
  ComponentType Holds = Main->Component;
  if (Source.hasMemory()) {
    Array = LinAlgCall::match(&Source.call())->getMemoryType()->getScalarType();
    // Only accumulation converts: to the type that it names, if the array can
    // hold that, and else to the array's own.
    if (ComponentType Named = getComponent(OperandRole::OutputType); Adds)
      Holds = Array->isIntegerTy(32) ||
                      Array == getNativeType(Array->getContext(), Named)
                  ? Named
                  : guessType(Array, Holds);
  }
  ComponentMemory Memory(
      W, Lane,
      getUniform(Array ? OperandRole::Memory : OperandRole::Resource, Lane),
      Array, Holds, Home);

  Scalar Start = getUniform(OperandRole::Start, Lane);
  Scalar Stride = getUniform(OperandRole::Stride, Lane);
  Scalar Layout = getUniform(OperandRole::Layout, Lane);
  // Every second layout is transposed, and the optimal ones have no gaps.
  bool IsRowMajor = Layout.Bits % 2 == 0;
  uint64_t Bytes = getBits(Holds) / 8, Unit = Array ? Bytes : 1;
  if (Layout.Bits > uint64_t(MatrixLayout::ColumnMajor))
    Stride = {(IsRowMajor ? Main->Columns : Main->Rows) * Bytes / Unit};
  bool IsLost = Start.IsUndefined || Stride.IsUndefined || Layout.IsUndefined;
  auto Locate = [&](uint32_t Row, uint32_t Column) {
    return (Start.Bits + (IsRowMajor ? Row : Column) * Stride.Bits) * Unit +
           (IsRowMajor ? Column : Row) * Bytes;
  };

  if (!Source.hasMatrix())
    return build(Lane, [&](uint32_t Row, uint32_t Column) {
      return IsLost ? Scalar::undefined() : Memory.read(Locate(Row, Column));
    });
  if (IsLost)
    return W.report(Finding::UndefinedAddress, Lane,
                    "writes at an undefined offset");
  uint64_t Place = 0;
  forEachOwn(Lane, [&](uint32_t Row, uint32_t Column) {
    Scalar Element = convert(getOwn(OperandRole::Matrix, Lane, Place++),
                             Main->Component, Holds);
    if (Adds)
      Memory.accumulate(Locate(Row, Column), Element);
    else
      Memory.write(Locate(Row, Column), Element);
  });
}

void MatrixOp::run() {
  G.collectFragments();
  if (Source.hasResource())
    W.checkHandles(operand(OperandRole::Resource));
  if (Main && Main->Scope != MatrixScope::ThreadGroup)
    show();
  void (MatrixOp::*InLane)(unsigned) = &MatrixOp::transfer;
  switch (Source.code()) {
  case OpCode::LinAlgCopyConvertMatrix:
  case OpCode::LinAlgMatrixAccumulate:
    return forEachTeam([&](LaneMask Lanes) { rearrange(Lanes); });
  case OpCode::LinAlgMatrixMultiply:
  case OpCode::LinAlgMatrixMultiplyAccumulate:
    return forEachTeam([&](LaneMask Lanes) { multiply(Lanes); });
  case OpCode::LinAlgMatrixQueryAccumulatorLayout:
    for (unsigned Lane : lanes())
      result().set(Lane, {uint64_t(MatrixUse::A)});
    return;
  case OpCode::LinAlgMatrixLength:
  case OpCode::LinAlgMatrixGetCoordinate:
  case OpCode::LinAlgMatrixGetElement:
    InLane = &MatrixOp::query;
    break;
  case OpCode::LinAlgFillMatrix:
  case OpCode::LinAlgMatrixSetElement:
    InLane = &MatrixOp::setElements;
    break;
  case OpCode::LinAlgMatVecMul:
  case OpCode::LinAlgMatVecMulAdd:
    InLane = &MatrixOp::multiplyVector;
    break;
  case OpCode::LinAlgMatrixOuterProduct:
    InLane = &MatrixOp::multiplyOuter;
    break;
  case OpCode::LinAlgConvert:
    InLane = &MatrixOp::convertVector;
    break;
  case OpCode::LinAlgVectorAccumulateToDescriptor:
    InLane = &MatrixOp::accumulateVector;
    break;
  default:
    assert(Source.hasLayout() && "the rest move a matrix");
  }
  for (unsigned Lane : lanes())
    (this->*InLane)(Lane);
}

static void runMatrixOp(Wave &W, const Step &S) {
  MatrixOp Op(W, S);
  if (!Op.isWellFormed())
    return W.fail(makeErrorAt(*S.Source,
                              "the types of this op do not fit, or are too "
                              "large\nnote: dxopt -dxil-verify tells more"));
  Op.run();
}

/// An op acts for its whole scope at one moment.
static void meet(Wave &W, const Step &S) {
  OpCall Source(*S.Source, *S.Op);
  W.group().Races.fence(W.index(), {Source.hasMemory(), Source.hasResource()});
  if (findMatrix(S)->Scope == MatrixScope::ThreadGroup) {
    MatrixOp(W, S).show();
    W.wait();
  } else if (LaneMask Missing = W.launched() & ~W.active()) {
    W.report(Finding::DivergentBarrier, W.active().first(),
             "needs its whole wave here, and " + W.describe(Missing.first()) +
                 " does not come");
  }
}

Handler steps::findMatrixOp(OpCode Code) {
  return getOpInfo(Code).has(OpTrait::LinAlg) ? runMatrixOp : nullptr;
}

Handler steps::findMatrixMeeting(const Step &S) {
  const MatrixType *Main = findMatrix(S);
  OpCall Source(*S.Source, *S.Op);
  bool IsCollective = Source.hasLayout() || Source.hasSource() ||
                      Source.hasAccumulator() ||
                      Source.code() == OpCode::LinAlgMatrixMultiply;
  return IsCollective && Main && Main->Scope != MatrixScope::Thread ? meet
                                                                    : nullptr;
}
