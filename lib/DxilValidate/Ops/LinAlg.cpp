#include "DxilValidate/Ops/OpRules.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;

namespace {
/// A matrix of an op, with what messages call it.
struct NamedMatrix : MatrixType {
  StringRef Name;
};

/// Its type in a message, worked out only if that is printed.
struct TypeOf {
  const MatrixType &Matrix;
};

raw_ostream &operator<<(raw_ostream &OS, TypeOf Shown) {
  return OS << Shown.Matrix.describe();
}

/// The result or an operand, with what messages call it.
struct NamedValue {
  const Value *V;
  StringRef Name;

  Type *getScalarType() const { return V->getType()->getScalarType(); }
};

class OpChecker {
public:
  OpChecker(Subject &S, const LinAlgCall &Op, const MatrixTypes &Types,
            StageSet Stages)
      : S(S), Op(Op), Types(Types), Stages(Stages) {}

  void run();

private:
  /// Past the validator's rules, any that is broken counts as the proposal's.
  template <typename... Ts>
  bool require(bool Holds, Rule Broken, const char *Format, Ts &&...Values) {
    if (!Holds)
      S.Found.add(IsInProposal ? Rule::LinAlgProposal : Broken, Op.call(),
                  "{0}: {1}", Op.op().Name,
                  formatv(Format, std::forward<Ts>(Values)...));
    return Holds;
  }
  template <typename... Ts>
  void advise(bool Holds, const char *Format, Ts &&...Values) {
    require(Holds, Rule::LinAlgProposal, Format, std::forward<Ts>(Values)...);
  }
  /// A link may yet turn a parameter into a constant or a resource.
  bool awaitsLink() const { return S.Info.Model.isOffline(); }

  bool checkOperands();
  bool checkMatrixType(NamedValue Matrix);
  void checkValidatorRules();
  void checkProposalRules();

  std::optional<uint64_t> requireConstant(OperandRole Role);
  ComponentType requireComponent(OperandRole Role);
  void requireUse(const NamedMatrix &Matrix, MatrixUse Use);
  void requireThreadScope(const NamedMatrix &Matrix);
  Rule getScopeRule() const;
  void requireSharedScope();
  void requireShape(const NamedMatrix &Matrix, uint32_t Rows, uint32_t Columns);
  void requireLength(NamedValue Vector, uint64_t Length,
                     Rule Broken = Rule::OutputLength);
  void requireBuffer(std::optional<bool> IsUAV);
  void requireScalar(NamedValue Vector, ComponentType Holds);

  void checkDescriptorOp();
  void checkMultiply();
  void checkAccumulate();
  void checkMatVecMul();
  void checkMemoryOp();
  void checkBounds(uint64_t Offset, uint64_t Stride, bool IsRowMajor);
  void checkOuterProduct();
  void checkConvert();

  NamedValue result() const { return {&Op.call(), "the result"}; }
  NamedValue operand(OperandRole Role, unsigned I = 0) const {
    const Use &Operand = Op.use(Role, I);
    return {Operand, Op.describe(Operand).Name};
  }

  Subject &S;
  const LinAlgCall &Op;
  const MatrixTypes &Types;
  StageSet Stages;
  bool IsInProposal = false;
  /// The result first, if it is one, then the operands.
  SmallVector<NamedMatrix, 4> Matrices;
};
} // namespace

static bool isPlainLayout(uint64_t Layout) {
  return Layout <= uint64_t(MatrixLayout::ColumnMajor);
}

bool OpChecker::checkMatrixType(NamedValue Matrix) {
  auto [V, Name] = Matrix;
  if (!isMatrixType(V->getType()))
    return true;
  const MatrixType *T = Types.lookup(V);
  if (!require(T, Rule::LinAlgMetadataMissing,
               "the type of {0}, %{1}, has no record in !dx.targetTypes", Name,
               getObjectName(V->getType())))
    return false;
  Matrices.push_back({*T, Name});
  require(isLinAlgComponent(T->Component), Rule::LinAlgIllegalComponentType,
          "{0} has the component type {1}, which LinAlg does not allow", Name,
          getComponentInfo(T->Component).Name);
  if (T->Use != MatrixUse::Accumulator) {
    uint32_t K = T->Use == MatrixUse::A ? T->Columns : T->Rows;
    bool IsGroup = T->Scope == MatrixScope::ThreadGroup;
    uint32_t Least = IsGroup ? 1 : 4, Most = IsGroup ? 1024 : 128;
    require(K >= Least && K <= Most, Rule::LinAlgIllegalKDim,
            "the K dimension of {0} is {1}, but {2} scope allows {3} to {4}",
            Name, K, getName(T->Scope), Least, Most);
  }
  return true;
}

bool OpChecker::checkOperands() {
  bool HasRecords = checkMatrixType(result());
  for (auto [Operand, V] : zip(Op.op().operands(), Op.operands())) {
    require(!isUndefined(V), Rule::NoReadingUninitialized,
            "{0} is undef; give it a value first", Operand.Name);
    HasRecords &= checkMatrixType({V, Operand.Name});
  }
  return HasRecords;
}

std::optional<uint64_t> OpChecker::requireConstant(OperandRole Role) {
  std::optional<uint64_t> Number = Op.constant(Role);
  require(Number || (awaitsLink() && isa<Argument>(Op.use(Role))),
          Rule::OpConst, "{0} must be a constant", operand(Role).Name);
  return Number;
}

/// Invalid if it is not known to be valid.
ComponentType OpChecker::requireComponent(OperandRole Role) {
  std::optional<uint64_t> Number = requireConstant(Role);
  ComponentType Component = toComponentType(Number.value_or(0));
  if (Number &&
      require(
          isLinAlgComponent(Component), Rule::LinAlgIllegalComponentType,
          "{0} is the component type {1} ({2}), which LinAlg does not allow",
          operand(Role).Name, *Number, getComponentInfo(Component).Name))
    return Component;
  return ComponentType::Invalid;
}

void OpChecker::requireUse(const NamedMatrix &Matrix, MatrixUse Use) {
  require(Matrix.Use == Use, Rule::MatrixUse,
          "the use of {0} is {1}, but must be {2}", Matrix.Name,
          getName(Matrix.Use), getName(Use));
}

void OpChecker::requireThreadScope(const NamedMatrix &Matrix) {
  require(Matrix.Scope == MatrixScope::Thread, Rule::NeedsThreadScope,
          "the scope of {0} is {1}, but must be Thread", Matrix.Name,
          getName(Matrix.Scope));
}

static bool isShared(const MatrixType &T) {
  return T.Scope == MatrixScope::Wave || T.Scope == MatrixScope::ThreadGroup;
}

Rule OpChecker::getScopeRule() const {
  if (!Op.hasFactor())
    return Rule::MatrixPair;
  return Matrices.size() == 3 ? Rule::ProductScopes : Rule::AccumulatedScopes;
}

void OpChecker::requireSharedScope() {
  for (const NamedMatrix &Matrix : Matrices)
    require(isShared(Matrix), Rule::NeedsSharedScope,
            "the scope of {0} is {1}, but must be Wave or ThreadGroup",
            Matrix.Name, getName(Matrix.Scope));
  // The validator lets SetElement change the type.
  if (Op.code() == OpCode::LinAlgMatrixSetElement)
    return;
  for (const NamedMatrix &Matrix : drop_begin(Matrices))
    require(Matrix.Scope == Matrices[0].Scope, getScopeRule(),
            "the scope of {0} is {1}, but that of {2} is {3}", Matrix.Name,
            getName(Matrix.Scope), Matrices[0].Name,
            getName(Matrices[0].Scope));
}

void OpChecker::requireShape(const NamedMatrix &Matrix, uint32_t Rows,
                             uint32_t Columns) {
  require(Matrix.Rows == Rows && Matrix.Columns == Columns,
          Op.hasFactor() ? Rule::ProductDimensions : Rule::MatrixPair,
          "the dimensions of {0} are {1}x{2}, but must be {3}x{4}", Matrix.Name,
          Matrix.Rows, Matrix.Columns, Rows, Columns);
}

void OpChecker::requireLength(NamedValue Vector, uint64_t Length, Rule Broken) {
  unsigned Actual = getVectorLength(Vector.V);
  require(Actual == Length, Broken, "the length of {0} is {1}, but must be {2}",
          Vector.Name, Actual, Length);
}

void OpChecker::requireBuffer(std::optional<bool> IsUAV) {
  auto Resource = S.Handles.trace(Op.resource()).Properties;
  if (!Resource && awaitsLink())
    return;
  require(Resource && Resource->Kind == ResourceKind::RawBuffer &&
              Resource->IsUAV == IsUAV.value_or(Resource->IsUAV),
          IsUAV == true ? Rule::NeedsWritableBytes : Rule::NeedsReadOnlyBytes,
          "handle is {0}, but must be a {1}ByteAddressBuffer",
          Resource ? "a " + Resource->describe() : "of no known resource",
          !IsUAV   ? "[RW]"
          : *IsUAV ? "RW"
                   : "");
}

void OpChecker::requireScalar(NamedValue Vector, ComponentType Holds) {
  Type *Actual = Vector.getScalarType();
  Type *Native = getNativeType(Actual->getContext(), Holds);
  require(Native ? Actual == Native : Actual->isIntegerTy(32), Rule::BiasType,
          "{0} has elements of type {1}, but {2} needs {3}", Vector.Name,
          to_string(*Actual), getComponentInfo(Holds).Name,
          Native ? to_string(*Native) : "i32");
}

void OpChecker::checkDescriptorOp() {
  const NamedMatrix &Matrix = Matrices[0];
  bool Loads = Op.code() == OpCode::LinAlgMatrixLoadFromDescriptor;
  bool Stores = Op.code() == OpCode::LinAlgMatrixStoreToDescriptor;
  bool IsThread = Matrix.Scope == MatrixScope::Thread;
  if (Stores)
    requireSharedScope();
  else if (!Loads)
    requireUse(Matrix, MatrixUse::Accumulator);
  if (!Loads || IsThread)
    requireBuffer(!Loads);
  if (std::optional<uint64_t> Align = requireConstant(OperandRole::Alignment))
    require(*Align && *Align % 128 == 0,
            *Align ? Rule::ParamMultiple : Rule::ParamMinimumValue,
            "align is {0}, but must be a positive multiple of 128", *Align);

  std::optional<uint64_t> Number = requireConstant(OperandRole::Layout);
  if (!Number)
    return;
  auto Layout = MatrixLayout(*Number);
  if (Stores || isShared(Matrix))
    require(isPlainLayout(*Number),
            Stores ? Rule::LayoutForStore : Rule::LayoutForScope,
            "layout is {0}, but must be RowMajor or ColumnMajor",
            getName(Layout));
  else if (!Loads && IsThread)
    require(Layout == MatrixLayout::OuterProductOptimal ||
                Layout == MatrixLayout::OuterProductOptimalTranspose,
            Rule::LayoutForScope,
            "layout is {0}, but Thread scope needs OuterProductOptimal or "
            "OuterProductOptimalTranspose",
            getName(Layout));
  if (!Stores && !isPlainLayout(*Number))
    if (std::optional<uint64_t> Stride = requireConstant(OperandRole::Stride))
      require(*Stride == 0, Rule::OpaqueStride,
              "stride is {0}, but the layout {1} needs 0", *Stride,
              getName(Layout));
}

void OpChecker::checkMultiply() {
  const NamedMatrix &A = Matrices[1], &B = Matrices[2];
  requireSharedScope();
  requireUse(A, MatrixUse::A);
  requireUse(B, MatrixUse::B);
  require(A.Columns == B.Rows, Rule::FactorDimensions,
          "the K dimension of {0} is {1}, but that of {2} is {3}", A.Name,
          A.Columns, B.Name, B.Rows);
  for (const NamedMatrix &Matrix : Matrices)
    if (&Matrix != &A && &Matrix != &B) {
      requireUse(Matrix, MatrixUse::Accumulator);
      requireShape(Matrix, A.Rows, B.Columns);
    }
}

void OpChecker::checkAccumulate() {
  const NamedMatrix &Sum = Matrices[0], &Left = Matrices[1],
                    &Right = Matrices[2];
  requireSharedScope();
  requireUse(Sum, MatrixUse::Accumulator);
  require(Sum.IRType == Left.IRType, Rule::SumType,
          "the result is {0}, but {1} is {2}", TypeOf{Sum}, Left.Name,
          TypeOf{Left});
  require(Right.Use == MatrixUse::A || Right.Use == MatrixUse::B,
          Rule::AddendUse, "the use of {0} is {1}, but must be A or B",
          Right.Name, getName(Right.Use));
  requireShape(Right, Sum.Rows, Sum.Columns);
}

void OpChecker::checkMatVecMul() {
  const NamedMatrix &Matrix = Matrices[0];
  requireThreadScope(Matrix);
  requireUse(Matrix, MatrixUse::A);
  ComponentType Input = requireComponent(OperandRole::InputType);
  if (Input != ComponentType::Invalid)
    requireLength(operand(OperandRole::Vector),
                  divideCeil(Matrix.Columns, getComponentsPerScalar(Input)),
                  Rule::InputLength);
  requireLength(result(), Matrix.Rows);
  Type *Output = result().getScalarType();
  require(requireConstant(OperandRole::IsOutputSigned) != 0U ||
              Output->isIntegerTy(),
          Rule::UnsignedFloat,
          "isOutputSigned must be true for a floating-point result");
  if (Op.hasAddend()) {
    requireLength(operand(OperandRole::Addend), Matrix.Rows);
    requireScalar(operand(OperandRole::Addend),
                  getComponentType(Output, /*Signed=*/true));
  }
}

void OpChecker::checkValidatorRules() {
  switch (Op.code()) {
  case OpCode::LinAlgFillMatrix:
  case OpCode::LinAlgMatrixLength:
  case OpCode::LinAlgMatrixGetCoordinate:
  case OpCode::LinAlgMatrixGetElement:
  case OpCode::LinAlgMatrixSetElement:
    return requireSharedScope();
  case OpCode::LinAlgCopyConvertMatrix: {
    requireSharedScope();
    uint32_t Rows = Matrices[1].Rows, Columns = Matrices[1].Columns;
    std::optional<uint64_t> Transposes =
        requireConstant(OperandRole::Transpose);
    if (Transposes == 1U)
      std::swap(Rows, Columns);
    if (Transposes)
      requireShape(Matrices[0], Rows, Columns);
    return;
  }
  case OpCode::LinAlgMatrixLoadFromDescriptor:
  case OpCode::LinAlgMatrixStoreToDescriptor:
  case OpCode::LinAlgMatrixAccumulateToDescriptor:
    return checkDescriptorOp();
  case OpCode::LinAlgMatrixMultiply:
  case OpCode::LinAlgMatrixMultiplyAccumulate:
    return checkMultiply();
  case OpCode::LinAlgMatrixAccumulate:
    return checkAccumulate();
  case OpCode::LinAlgMatVecMul:
  case OpCode::LinAlgMatVecMulAdd:
    return checkMatVecMul();
  default:
    return;
  }
}

/// \p Offset and \p Stride count bytes.
void OpChecker::checkBounds(uint64_t Offset, uint64_t Stride, bool IsRowMajor) {
  const DataLayout &Layout = Op.call().getDataLayout();
  const Value *Pointer = Op.memory();
  APInt Start(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  const auto *Array = dyn_cast<GlobalVariable>(
      Pointer->stripAndAccumulateConstantOffsets(Layout, Start, true));
  const NamedMatrix &Matrix = Matrices[0];
  if (!Array || !Array->getValueType()->isSized() || Matrix.size() == 0)
    return;
  uint64_t Lines = IsRowMajor ? Matrix.Rows : Matrix.Columns;
  uint64_t Line =
      Matrix.size() / Lines * getComponentInfo(Matrix.Component).Bits / 8;
  uint64_t End = SaturatingMultiplyAdd(Lines - 1, Stride,
                                       Start.getZExtValue() + Offset + Line);
  uint64_t Size = Layout.getTypeAllocSize(Array->getValueType());
  advise(End <= Size,
         "the access is out of bounds: it needs {0} bytes of a groupshared "
         "array that has {1}",
         End, Size);
}

void OpChecker::checkMemoryOp() {
  const NamedMatrix &Matrix = Matrices[0];
  requireSharedScope();
  ComponentType Stored = Matrix.Component;
  if (Op.code() == OpCode::LinAlgMatrixAccumulateToMemory) {
    requireUse(Matrix, MatrixUse::Accumulator);
    Stored = requireComponent(OperandRole::OutputType);
  }
  if (!isLinAlgComponent(Stored))
    return;
  Type *Element = Op.getMemoryType()->getScalarType();
  advise(Element->isIntegerTy(32) ||
             Element == getNativeType(Element->getContext(), Stored),
         "a groupshared array of {0} cannot hold {1}; use that type, or i32",
         to_string(*Element), getComponentInfo(Stored).Name);

  std::optional<uint64_t> Layout = Op.constant(OperandRole::Layout);
  advise(isPlainLayout(Layout.value_or(0)),
         "layout is {0}, but must be RowMajor or ColumnMajor",
         getName(MatrixLayout(Layout.value_or(0))));
  // What is not known counts as the least that it can be.
  uint64_t Bytes = getComponentInfo(Stored).Bits / 8;
  uint64_t Offset = Op.constant(OperandRole::Start).value_or(0) * Bytes;
  uint64_t Stride = Op.constant(OperandRole::Stride).value_or(0) * Bytes;
  advise(Offset % 128 == 0,
         "offset comes to {0} bytes, but must be a multiple of 128", Offset);
  advise(Stride % 16 == 0,
         "stride comes to {0} bytes, but must be a multiple of 16", Stride);
  if (Layout && Stored == Matrix.Component)
    checkBounds(Offset, Stride, *Layout == uint64_t(MatrixLayout::RowMajor));
}

void OpChecker::checkOuterProduct() {
  const NamedMatrix &Matrix = Matrices[0];
  requireThreadScope(Matrix);
  if (!isLinAlgComponent(Matrix.Component))
    return;
  unsigned Packed = getComponentsPerScalar(Matrix.Component);
  requireLength(operand(OperandRole::Factor, 0),
                divideCeil(Matrix.Rows, Packed));
  requireLength(operand(OperandRole::Factor, 1),
                divideCeil(Matrix.Columns, Packed));
  requireScalar(operand(OperandRole::Factor, 0), Matrix.Component);
  requireScalar(operand(OperandRole::Factor, 1), Matrix.Component);
}

void OpChecker::checkConvert() {
  ComponentType From = requireComponent(OperandRole::InputType);
  ComponentType To = requireComponent(OperandRole::OutputType);
  if (From == ComponentType::Invalid || To == ComponentType::Invalid)
    return;
  requireScalar(operand(OperandRole::Vector), From);
  requireScalar(result(), To);
  requireLength(result(), divideCeil(getVectorLength(Op.vector()) *
                                         getComponentsPerScalar(From),
                                     getComponentsPerScalar(To)));
}

void OpChecker::checkProposalRules() {
  for (const NamedMatrix &Matrix : Matrices)
    advise(Matrix.size() && Matrix.Use <= MatrixUse::Accumulator &&
               Matrix.Scope <= MatrixScope::ThreadGroup,
           "{0} has no valid type: {1}", Matrix.Name, TypeOf{Matrix});
  if (Op.hasMemory())
    return checkMemoryOp();
  if (Op.hasLayout()) {
    const NamedMatrix &Matrix = Matrices[0];
    bool IsCompute = !(Stages & ~toStageSet(Stage::Compute, Stage::Library));
    advise(IsCompute || !isShared(Matrix) || !Op.op().allows(Stage::Pixel),
           "{0} scope is only for compute shaders", getName(Matrix.Scope));
    advise(Op.constant(OperandRole::Layout).value_or(0) <=
               uint64_t(MatrixLayout::OuterProductOptimalTranspose),
           "layout is not one of the six");
    uint64_t Stride = Op.constant(OperandRole::Stride).value_or(0);
    advise(Stride % 16 == 0, "stride is {0}, but must be a multiple of 16",
           Stride);
  }

  switch (Op.code()) {
  case OpCode::LinAlgMatrixLoadFromDescriptor:
    if (isShared(Matrices[0]))
      requireBuffer(std::nullopt);
    return;
  case OpCode::LinAlgMatrixSetElement:
    advise(Matrices[0].IRType == Matrices[1].IRType,
           "the result is {0}, but matrix is {1}", TypeOf{Matrices[0]},
           TypeOf{Matrices[1]});
    return;
  case OpCode::LinAlgMatrixOuterProduct:
    return checkOuterProduct();
  case OpCode::LinAlgConvert:
    return checkConvert();
  case OpCode::LinAlgVectorAccumulateToDescriptor:
    requireBuffer(/*IsUAV=*/true);
    if (std::optional<uint64_t> Align = requireConstant(OperandRole::Alignment))
      advise(*Align >= 64, "align is {0}, but must be at least 64", *Align);
    return;
  default:
    return;
  }
}

void OpChecker::run() {
  if (!checkOperands())
    return;
  checkValidatorRules();
  IsInProposal = true;
  checkProposalRules();
}

void dxc::checkLinAlgOp(Subject &S, const LinAlgCall &Op,
                        const MatrixTypes &Types, StageSet Stages) {
  OpChecker(S, Op, Types, Stages).run();
}
