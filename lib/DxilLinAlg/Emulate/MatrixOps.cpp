#include "DXIL/Resources.h"
#include "DxilLinAlg/Emulate/Exchange.h"
#include "DxilLinAlg/Emulate/Ops.h"
#include "DxilLinAlg/Emulate/Transfer.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

static Value *toComponent(Code &C, Value *Scalar, ComponentType To) {
  return convert(C, fromScalar(C, Scalar),
                 guessComponent(Scalar->getType(), To), To);
}

static void emitFill(const Site &At) {
  Code &C = At.C;
  Fragment Result = At.result();
  Value *Element = toComponent(C, At.Op.input(), Result.Component);
  if (!isa<Constant>(At.Op.input()))
    Element = C.op(OpCode::WaveReadLaneFirst, Element->getType(), Element);
  C.repeat(Result.size(),
           [&](Value *I) { C.write(Result.Elements, I, Element); });
}

namespace {
/// A thread numbers the elements that it has inside the matrix row by row.
struct ElementIndex {
  ElementIndex(Code &C, const Fragment &Matrix, Value *Number) {
    Value *Width = Matrix.Columns.countInside(C);
    Length = C.multiply(Matrix.Rows.countInside(C), Width);
    if (Matrix.Holders->IsMember != C.getTrue())
      Length = C.CreateSelect(Matrix.Holders->IsMember, Length, C.getInt32(0));
    IsValid = C.isBelow(Number, Length);
    Offset = C.CreateSelect(IsValid, Number, C.getInt32(0));
    if (Matrix.Columns.isPadded()) {
      Width = C.CreateSelect(IsValid, Width, C.getInt32(1));
      Value *Row = C.CreateUDiv(Offset, Width);
      Offset = C.linear(Row, Matrix.Columns.Block, C.CreateURem(Offset, Width));
    }
  }

  Value *Length, *IsValid;
  /// In the fragment's array; zero if the number is not valid.
  Value *Offset;
};
} // namespace

static Value *emitGetCoordinate(const Site &At) {
  Code &C = At.C;
  Fragment Matrix = At.Matrices.getShape(At.Op.matrix());
  ElementIndex Element(C, Matrix, At.Op.index());
  unsigned Width = Matrix.Columns.Block;
  Value *Positions[] = {
      Matrix.Rows.getPosition(C, C.divide(Element.Offset, Width)),
      Matrix.Columns.getPosition(C, C.remainder(Element.Offset, Width))};
  Value *Result = UndefValue::get(At.Op.call().getType());
  for (auto [I, Position] : enumerate(Positions))
    Result = C.CreateInsertElement(
        Result,
        C.CreateSelect(Element.IsValid, Position, C.getInt32(UINT32_MAX)),
        C.getInt32(I));
  return Result;
}

// A variable index would push a small fragment out of its registers for the
// whole shader, so getting and setting select among them.

static Value *emitGetElement(const Site &At) {
  Code &C = At.C;
  Fragment Matrix = At.fragment(At.Op.matrix());
  ElementIndex Element(C, Matrix, At.Op.index());
  Value *Held = C.read(Matrix.Elements,
                       Matrix.isSmall() ? C.getInt32(0) : Element.Offset);
  for (unsigned I = 1; Matrix.isSmall() && I < Matrix.size(); ++I) {
    Value *IsThis = C.equals(Element.Offset, I);
    Held = C.CreateSelect(IsThis, C.read(Matrix.Elements, I), Held);
  }
  Held = C.CreateSelect(Element.IsValid, Held,
                        Constant::getNullValue(Held->getType()));
  Type *Scalar = At.Op.call().getType();
  return toScalar(C,
                  convert(C, Held, Matrix.Component,
                          guessComponent(Scalar, Matrix.Component)),
                  Scalar);
}

static void emitSetElement(const Site &At) {
  Code &C = At.C;
  Fragment Result = At.result();
  ComponentType T = Result.Component;
  copyElements(C, At.fragment(At.Op.matrix()).Elements, T, Result.Elements, T);
  ElementIndex Element(C, Result, At.Op.index());
  Value *Held = toComponent(C, At.Op.input(), T);
  if (!Result.isSmall())
    return C.when(Element.IsValid,
                  [&] { C.write(Result.Elements, Element.Offset, Held); });
  Value *Chosen =
      C.CreateSelect(Element.IsValid, Element.Offset, C.getInt32(UINT32_MAX));
  C.repeat(Result.size(), [&](Value *I) {
    Value *Old = C.read(Result.Elements, I);
    C.write(Result.Elements, I, C.CreateSelect(C.equals(Chosen, I), Held, Old));
  });
}

static void emitCopyConvert(const Site &At) {
  Fragment From = At.fragment(At.Op.source()), To = At.result();
  Array Moved = rearrange(At.C, At.Shared, From, To,
                          At.Op.constant(OperandRole::Transpose) == 1U);
  copyElements(At.C, Moved, From.Component, To.Elements, To.Component);
}

static void emitAccumulate(const Site &At) {
  Code &C = At.C;
  Fragment Result = At.result(), Right = At.fragment(At.Op.addend());
  Array Left = At.fragment(At.Op.accumulator()).Elements;
  Array Moved = rearrange(C, At.Shared, Right, Result, /*Transpose=*/false);
  C.repeat(Result.size(), [&](Value *I) {
    Value *Addend =
        convert(C, C.read(Moved, I), Right.Component, Result.Component);
    C.write(Result.Elements, I,
            sum(C, C.read(Left, I), Addend, Result.Component));
  });
}

static void emitMultiply(const Site &At) {
  Fragment A = At.fragment(At.Op.factor(0)), B = At.fragment(At.Op.factor(1));
  std::optional<Fragment> Addend;
  if (At.Op.hasAccumulator())
    Addend = At.fragment(At.Op.accumulator());
  multiply(At.C, At.Shared, At.result(), A, B, Addend ? &*Addend : nullptr);
}

static void emitOuterProduct(const Site &At) {
  Fragment Result = At.result();
  OuterProduct Product(At.C, At.Op, Result);
  Result.forEach(At.C, [&](Value *Row, Value *Column) {
    Result.write(At.C, Row, Column, Product.get(Row, Column));
  });
}

static bool loads(const LinAlgCall &Op) { return !Op.hasMatrix(); }

static bool accumulates(const LinAlgCall &Op) {
  return Op.code() == OpCode::LinAlgMatrixAccumulateToDescriptor ||
         Op.code() == OpCode::LinAlgMatrixAccumulateToMemory;
}

static void emitLoad(const Site &At, Memory &From, const Placement &Lines,
                     bool IsRare) {
  Code &C = At.C;
  Fragment Result = At.result(), Loaded = Result;
  bool Unroll = Result.isSmall() && !IsRare;
  // The loop indexes a copy, so that the matrix stays in registers.
  if (Unroll != Result.isSmall())
    Loaded.allocate(C);
  forEachRun(C, Loaded, From, Lines, Access::Read, Unroll, Unroll,
             [&](const Run &R) {
               for (auto [Place, Element] :
                    zip(R.Places, From.load(R.Address, R.Places.size())))
                 Loaded.write(C, Place.first, Place.second, Element);
             });
  copyElements(C, Loaded.Elements, Result.Component, Result.Elements,
               Result.Component);
}

static void emitStore(const Site &At, Memory &To, const Placement &Lines,
                      bool IsAtomic, bool IsRare) {
  Code &C = At.C;
  Fragment Matrix = At.Matrices.getShape(At.Op.matrix());
  bool Unroll = !IsRare && (IsAtomic && !To.hasAtomicAdd()
                                ? Matrix.size() <= MaxUnrolledExchanges
                                : Matrix.isSmall());
  std::optional<OuterProduct> Product;
  if (std::optional<LinAlgCall> Source = getDeferredSource(At.Op)) {
    Product.emplace(C, *Source, Matrix);
  } else if (Unroll == Matrix.isSmall()) {
    Matrix = At.fragment(At.Op.matrix());
  } else {
    // The loop indexes a copy, so that the matrix stays in registers.
    Matrix.allocate(C);
    copyElements(C, At.fragment(At.Op.matrix()).Elements, Matrix.Component,
                 Matrix.Elements, Matrix.Component);
  }
  forEachRun(
      C, Matrix, To, Lines, Access::Write, Unroll, Unroll, [&](const Run &R) {
        Values Elements;
        for (auto [Row, Column] : R.Places)
          Elements.push_back(convert(C,
                                     Product ? Product->get(Row, Column)
                                             : Matrix.read(C, Row, Column),
                                     Matrix.Component, To.Holds));
        if (IsAtomic)
          To.addAtomically(R.Address, Elements);
        else if (accumulates(At.Op))
          To.add(R.Address, Elements);
        else
          To.store(R.Address, Elements);
      });
}

static void emitTransfer(const Site &At, const Memory &In,
                         const Placement &Lines, bool IsAtomic) {
  In.withAlignmentOf({Lines.Offset, Lines.Stride},
                     [&](Memory &Aligned, bool IsRare) {
                       if (loads(At.Op))
                         emitLoad(At, Aligned, Lines, IsRare);
                       else
                         emitStore(At, Aligned, Lines, IsAtomic, IsRare);
                     });
}

static Fragment getShape(const Site &At) {
  return At.Matrices.getShape(loads(At.Op) ? &At.Op.call() : At.Op.matrix());
}

/// An op acts for its whole scope at one moment, though other threads than ours
/// make most of its accesses. \p Fence is zero for memory that cannot change.
static void synchronize(const Site &At, uint32_t Fence,
                        function_ref<void()> Body) {
  MatrixScope Scope = getShape(At).Holders->Scope;
  bool SyncsGroup = Fence && Scope == MatrixScope::ThreadGroup;
  if (SyncsGroup)
    At.C.barrier(SyncGroup | Fence);
  Body();
  if (SyncsGroup)
    At.C.barrier(SyncGroup | Fence);
  else if (Scope == MatrixScope::Wave && !loads(At.Op))
    At.C.barrier(Fence);
}

static void emitDescriptorOp(const Site &At) {
  Fragment Matrix = getShape(At);
  Value *Handle = At.Op.resource();
  Memory Buffer = Memory::inBuffer(At.C, Handle, Matrix.Component);
  Placement Lines = Placement::inBuffer(At.C, At.Op, Matrix);
  auto Resource = At.Resources.trace(Handle).Properties;
  synchronize(At, !Resource || Resource->IsUAV ? FenceBuffers : 0U,
              [&] { emitTransfer(At, Buffer, Lines, accumulates(At.Op)); });
}

/// Only accumulation converts: to the type that it names, if the array can hold
/// that, and else to the array's own.
static ComponentType getTypeInMemory(const LinAlgCall &Op, ComponentType Own) {
  if (!accumulates(Op))
    return Own;
  ComponentType Named = toComponentType(*Op.constant(OperandRole::OutputType));
  Type *Scalar =
      stripArrays(Memory::getSharedArray(Op.memory())->getValueType())
          ->getScalarType();
  return Scalar->isIntegerTy(32) ||
                 Scalar == getNativeType(Scalar->getContext(), Named)
             ? Named
             : guessComponent(Scalar, Own);
}

static void emitMemoryOp(const Site &At) {
  Code &C = At.C;
  Fragment Matrix = getShape(At);
  Memory Array = Memory::inGroupShared(
      C, At.Op.memory(), getTypeInMemory(At.Op, Matrix.Component));
  Value *Offset = C.multiply(At.Op.start(), getBytes(Array.Holds));
  Value *Stride = C.multiply(At.Op.stride(), getBytes(Array.Holds));
  // A group has one matrix at a time, but its waves may each have their own.
  bool IsContended =
      accumulates(At.Op) && Matrix.Holders->Scope != MatrixScope::ThreadGroup;
  bool IsAtomic = IsContended && Array.canAddAtomically();
  auto Transfer = [&] {
    Value *IsRowMajor =
        C.equals(At.Op.layout(), uint32_t(MatrixLayout::RowMajor));
    for (bool Rows : {true, false})
      C.when(Rows ? IsRowMajor : C.CreateNot(IsRowMajor), [&] {
        emitTransfer(At, Array, {Rows, Offset, Stride}, IsAtomic);
      });
  };
  if (IsContended && !IsAtomic)
    At.Shared.exclusively(C, Transfer);
  else
    synchronize(At, FenceGroupShared, Transfer);
}

Value *emulate::emitOp(const Site &At) {
  switch (At.Op.code()) {
  case OpCode::LinAlgMatrixQueryAccumulatorLayout:
    return At.C.getInt32(uint32_t(MatrixUse::A));
  case OpCode::LinAlgMatrixLength:
    return ElementIndex(At.C, getShape(At), At.C.getInt32(0)).Length;
  case OpCode::LinAlgMatrixGetCoordinate:
    return emitGetCoordinate(At);
  case OpCode::LinAlgMatrixGetElement:
    return emitGetElement(At);
  case OpCode::LinAlgMatVecMul:
  case OpCode::LinAlgMatVecMulAdd:
    return emitMatVecMul(At);
  case OpCode::LinAlgConvert:
    return emitConvert(At);
  case OpCode::LinAlgMatrixSetElement:
    emitSetElement(At);
    break;
  case OpCode::LinAlgFillMatrix:
    emitFill(At);
    break;
  case OpCode::LinAlgCopyConvertMatrix:
    emitCopyConvert(At);
    break;
  case OpCode::LinAlgMatrixAccumulate:
    emitAccumulate(At);
    break;
  case OpCode::LinAlgMatrixMultiply:
  case OpCode::LinAlgMatrixMultiplyAccumulate:
    emitMultiply(At);
    break;
  case OpCode::LinAlgMatrixOuterProduct:
    emitOuterProduct(At);
    break;
  case OpCode::LinAlgVectorAccumulateToDescriptor:
    emitVectorAccumulate(At);
    break;
  case OpCode::LinAlgMatrixLoadFromDescriptor:
  case OpCode::LinAlgMatrixStoreToDescriptor:
  case OpCode::LinAlgMatrixAccumulateToDescriptor:
    emitDescriptorOp(At);
    break;
  case OpCode::LinAlgMatrixLoadFromMemory:
  case OpCode::LinAlgMatrixStoreToMemory:
  case OpCode::LinAlgMatrixAccumulateToMemory:
    emitMemoryOp(At);
    break;
  default:
    llvm_unreachable("not a LinAlg op");
  }
  return nullptr;
}
