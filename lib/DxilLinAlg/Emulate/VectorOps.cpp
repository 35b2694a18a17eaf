#include "DxilLinAlg/Emulate/Ops.h"
#include "DxilLinAlg/Emulate/Transfer.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

/// A line of a Thread-scope matrix is at most this long along K.
static constexpr unsigned MaxUnrolledLine = 128;

/// The first \p Count components of a vector that holds \p T, packed if that is
/// no type of DXIL's.
static Values readVector(Code &C, Value *Vector, ComponentType T,
                         unsigned Count) {
  unsigned Packed = getComponentsPerScalar(T);
  Values Components;
  Value *Scalar = nullptr;
  for (unsigned I = 0; I < Count; ++I) {
    if (I % Packed == 0)
      Scalar =
          fromScalar(C, C.CreateExtractElement(Vector, C.getInt32(I / Packed)));
    Components.push_back(Packed > 1 ? unpack(C, Scalar, I % Packed, getBits(T))
                                    : Scalar);
  }
  return Components;
}

static Value *makeVector(Code &C, Array Components, ComponentType T,
                         Type *VectorType) {
  unsigned Packed = getComponentsPerScalar(T);
  Value *Vector = UndefValue::get(VectorType);
  for (unsigned First = 0; First < Components.size(); First += Packed) {
    Values Part;
    for (unsigned I : seq(First, std::min(First + Packed, Components.size())))
      Part.push_back(C.read(Components, I));
    Value *Scalar =
        toScalar(C, pack(C, Part, getBits(T)), VectorType->getScalarType());
    Vector = C.CreateInsertElement(Vector, Scalar, C.getInt32(First / Packed));
  }
  return Vector;
}

static Array convertArray(Code &C, Array From, ComponentType FromType,
                          ComponentType ToType) {
  if (FromType == ToType)
    return From;
  Array To = C.makeArray(getHeldType(C, ToType), From.size());
  copyElements(C, From, FromType, To, ToType);
  return To;
}

/// What \p Vector really holds when it is interpreted as \p T.
static ComponentType getHeldComponent(const Value *Vector, ComponentType T) {
  return getComponentsPerScalar(T) > 1 ? T
                                       : guessComponent(Vector->getType(), T);
}

static Array interpret(Code &C, Value *Vector, ComponentType T,
                       unsigned Count) {
  ComponentType Held = getHeldComponent(Vector, T);
  return convertArray(C, C.makeArray(readVector(C, Vector, Held, Count)), Held,
                      T);
}

Value *emulate::emitConvert(const Site &At) {
  Code &C = At.C;
  Value *Input = At.Op.vector();
  ComponentType From = toComponentType(*At.Op.constant(OperandRole::InputType));
  ComponentType To = toComponentType(*At.Op.constant(OperandRole::OutputType));
  unsigned Count =
      std::min(getVectorLength(Input) * getComponentsPerScalar(From),
               getVectorLength(&At.Op.call()) * getComponentsPerScalar(To));
  Array Converted = convertArray(C, interpret(C, Input, From, Count), From, To);
  ComponentType Held = getHeldComponent(&At.Op.call(), To);
  return makeVector(C, convertArray(C, Converted, To, Held), Held,
                    At.Op.call().getType());
}

void emulate::emitVectorAccumulate(const Site &At) {
  Code &C = At.C;
  Value *Vector = At.Op.stored();
  ComponentType T = getComponentType(Vector->getType(), /*Signed=*/true);
  unsigned Length = getVectorLength(Vector);
  Value *Offset = limitOffset(C, At.Op.start(), Length * getBytes(T));
  auto Accumulate = [&](Memory &Buffer, bool IsRare) {
    Array Addends = interpret(C, Vector, T, Length);
    unsigned Count = Buffer.chooseRun(Length);
    bool Unroll = Length <= (Buffer.hasAtomicAdd() ? MaxUnrolledElements
                                                   : MaxUnrolledExchanges);
    C.repeat(Length / Count, Unroll && !IsRare, [&](Value *Number) {
      Values Run;
      for (unsigned I = 0; I < Count; ++I)
        Run.push_back(C.read(Addends, C.linear(Number, Count, I)));
      Buffer.addAtomically(C.linear(Number, Count * getBytes(T), Offset), Run);
    });
  };
  Memory::inBuffer(C, At.Op.resource(), T).withAlignmentOf(Offset, Accumulate);
}

static Array makeUnits(const Products &Sums, Array Components,
                       ComponentType T) {
  Code &C = Sums.C;
  Array Units =
      C.makeArray(Sums.getUnitType(), Components.size() / Sums.PerUnit);
  C.repeat(Units.size(), Components.size() <= MaxUnrolledLine, [&](Value *I) {
    Values Part;
    for (unsigned J = 0; J < Sums.PerUnit; ++J)
      Part.push_back(C.read(Components, C.linear(I, Sums.PerUnit, J)));
    C.write(Units, I, Sums.makeUnit(Part, T));
  });
  return Units;
}

namespace {
/// Adds the products of a matrix's elements and the input vector to Totals.
struct RowSums {
  RowSums(const Site &At, const Products &Sums, unsigned Depth, Array Totals)
      : Sums(Sums), Totals(Totals),
        Units(makeUnits(Sums,
                        interpret(At.C, At.Op.vector(), Sums.Right, Depth),
                        Sums.Right)) {}

  void add(Value *Row, Value *Unit, Value *Element) const {
    Code &C = Sums.C;
    if (Sums.PerUnit == 1)
      Element = Sums.makeUnit(Element, Sums.Left);
    Value *Total = C.read(Totals, Row);
    C.write(Totals, Row, Sums.addProduct(Total, Element, C.read(Units, Unit)));
  }

  Products Sums;
  Array Totals, Units;
};
} // namespace

/// Reads the matrix of a product from the buffer of \p Load.
static void sumFromBuffer(const Site &At, const LinAlgCall &Load,
                          ComponentType Input, ComponentType Output,
                          Array Totals) {
  Code &C = At.C;
  Fragment Whole = At.Matrices.getShape(&Load.call());
  unsigned Depth = Whole.Columns.Extent;
  Placement Lines = Placement::inBuffer(C, Load, Whole);
  Value *Handle = Load.resource();
  auto Sum = [&](Memory &Elements, bool IsRare) {
    // In aligned rows, each word of the buffer is a unit as it stands.
    Products Sums(C, Whole.Component, Input, Output,
                  Lines.IsRowMajor && Elements.isAligned() ? Depth : 1);
    Memory Buffer = Sums.PerUnit > 1
                        ? Memory::inBuffer(C, Handle, ComponentType::U32)
                        : Elements;
    // A rare loop indexes a copy, so that the totals stay in registers.
    Array Own =
        IsRare ? C.makeArray(Totals.getElementType(), Totals.size()) : Totals;
    copyElements(C, Totals, Sums.Working, Own, Sums.Working);
    RowSums Rows(At, Sums, Depth, Own);
    Fragment Matrix = Whole;
    Matrix.Columns.Extent = Matrix.Columns.Block = Rows.Units.size();
    unsigned Line = (Lines.IsRowMajor ? Matrix.Columns : Matrix.Rows).Extent;
    forEachRun(C, Matrix, Buffer, Lines, Access::Read,
               !IsRare && Matrix.size() <= MaxUnrolledProducts,
               !IsRare && Line <= MaxUnrolledLine, [&](const Run &R) {
                 for (auto [Place, Element] :
                      zip(R.Places, Buffer.load(R.Address, R.Places.size())))
                   Rows.add(Place.first, Place.second, Element);
               });
    copyElements(C, Own, Sums.Working, Totals, Sums.Working);
  };
  Memory::inBuffer(C, Handle, Whole.Component)
      .withAlignmentOf({Lines.Offset, Lines.Stride}, Sum);
}

Value *emulate::emitMatVecMul(const Site &At) {
  Code &C = At.C;
  Value *Bias = At.Op.find(OperandRole::Addend);
  Fragment Matrix = At.Matrices.getShape(At.Op.matrix());
  ComponentType Input =
      toComponentType(*At.Op.constant(OperandRole::InputType));
  ComponentType Output =
      getComponentType(At.Op.call().getType(),
                       At.Op.constant(OperandRole::IsOutputSigned) == 1U);
  unsigned Rows = Matrix.Rows.Extent;

  Products Sums(C, Matrix.Component, Input, Output, 1);
  Values Start(Rows, Constant::getNullValue(getHeldType(C, Sums.Working)));
  Array Totals = Bias ? convertArray(C, interpret(C, Bias, Output, Rows),
                                     Output, Sums.Working)
                      : C.makeArray(Start);
  if (std::optional<LinAlgCall> Load = getDeferredSource(At.Op)) {
    sumFromBuffer(At, *Load, Input, Output, Totals);
  } else {
    RowSums Held(At, Sums, Matrix.Columns.Extent, Totals);
    Matrix = At.fragment(At.Op.matrix());
    Matrix.forEach(C, [&](Value *Row, Value *Column) {
      Held.add(Row, Column, Matrix.read(C, Row, Column));
    });
  }
  return makeVector(C, convertArray(C, Totals, Sums.Working, Output), Output,
                    At.Op.call().getType());
}

bool OuterProduct::isPacked(const LinAlgCall &Op, ComponentType Component,
                            unsigned Rows, unsigned Columns) {
  unsigned Packed = getComponentsPerScalar(Component);
  Value *A = Op.factor(0), *B = Op.factor(1);
  return Packed > 1 && A->getType()->isIntOrIntVectorTy(32) &&
         getVectorLength(A) == divideCeil(Rows, Packed) &&
         getVectorLength(B) == divideCeil(Columns, Packed);
}

OuterProduct::OuterProduct(Code &C, const LinAlgCall &Op,
                           const Fragment &Result)
    : Input(isPacked(Op, Result.Component, Result.Rows.Extent,
                     Result.Columns.Extent)
                ? Result.Component
                : guessComponent(Op.factor(0)->getType(), Result.Component)),
      Output(Result.Component), Sums(C, Input, Input, Output, 1),
      Left(makeUnits(
          Sums, interpret(C, Op.factor(0), Input, Result.Rows.Extent), Input)),
      Right(makeUnits(Sums,
                      interpret(C, Op.factor(1), Input, Result.Columns.Extent),
                      Input)) {}

Value *OuterProduct::get(Value *Row, Value *Column) const {
  Code &C = Sums.C;
  Value *A = C.read(Left, Row), *B = C.read(Right, Column);
  return convert(C,
                 isFloatComponent(Sums.Working) ? C.CreateFMul(A, B)
                                                : C.CreateMul(A, B),
                 Sums.Working, Output);
}
