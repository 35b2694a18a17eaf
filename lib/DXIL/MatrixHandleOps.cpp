#include "DXIL/MatrixHandleOps.h"
#include "DXIL/ImportedForm.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace dxc;

namespace {
enum ValueKind : uint8_t {
  Nothing,
  MatrixRef,
  Handle,
  Word,
  TwoWords,
  /// A constant integer.
  Literal,
  Scalar,
  /// A vector.
  Numbers,
  SharedPointer,
  /// A constant struct of five integers.
  Annotation,
};

struct HandleOperand {
  OperandRole Role;
  ValueKind Kind;
};

struct HandleOpInfo {
  StringLiteral Class;
  ValueKind Result;
  /// With the opcode, which only matrixOp gives a meaning.
  ArrayRef<HandleOperand> Operands;
  ModRefInfo Access;
};
} // namespace

static constexpr HandleOperand OpcodeOnly[] = {{OperandRole::Operation, Word}};
static constexpr HandleOperand OfOuterProduct[] = {
    {OperandRole::Operation, Word},     {OperandRole::Properties, Literal},
    {OperandRole::Properties, Literal}, {OperandRole::Properties, Literal},
    {OperandRole::Properties, Literal}, {OperandRole::Factor, Numbers},
    {OperandRole::Factor, Numbers}};
static constexpr HandleOperand OfAnnotate[] = {
    {OperandRole::Operation, Word},
    {OperandRole::Matrix, MatrixRef},
    {OperandRole::Properties, Annotation}};
static constexpr HandleOperand OfFill[] = {{OperandRole::Operation, Word},
                                           {OperandRole::Matrix, MatrixRef},
                                           {OperandRole::Input, Scalar}};
static constexpr HandleOperand OfCast[] = {{OperandRole::Operation, Word},
                                           {OperandRole::Matrix, MatrixRef},
                                           {OperandRole::Source, MatrixRef}};
static constexpr HandleOperand InBuffer[] = {
    {OperandRole::Operation, Word},  {OperandRole::Matrix, MatrixRef},
    {OperandRole::Resource, Handle}, {OperandRole::Start, Word},
    {OperandRole::Stride, Word},     {OperandRole::Layout, Word}};
static constexpr HandleOperand InMemory[] = {
    {OperandRole::Operation, Word},       {OperandRole::Matrix, MatrixRef},
    {OperandRole::Memory, SharedPointer}, {OperandRole::Start, Word},
    {OperandRole::Stride, Word},          {OperandRole::Layout, Word}};
static constexpr HandleOperand OfSetElement[] = {
    {OperandRole::Operation, Word},
    {OperandRole::Matrix, MatrixRef},
    {OperandRole::Index, Word},
    {OperandRole::Input, Scalar}};
static constexpr HandleOperand OfArithmetic[] = {
    {OperandRole::Operation, Literal},
    {OperandRole::Factor, MatrixRef},
    {OperandRole::Factor, MatrixRef},
    {OperandRole::Accumulator, MatrixRef}};
static constexpr HandleOperand OfLength[] = {{OperandRole::Operation, Word},
                                             {OperandRole::Matrix, MatrixRef}};
static constexpr HandleOperand OfElement[] = {{OperandRole::Operation, Word},
                                              {OperandRole::Matrix, MatrixRef},
                                              {OperandRole::Index, Word}};
static constexpr HandleOperand OfMatVecMul[] = {
    {OperandRole::Operation, Word},
    {OperandRole::Matrix, MatrixRef},
    {OperandRole::Vector, Numbers},
    {OperandRole::InputType, Literal}};
static constexpr HandleOperand OfMatVecMulAdd[] = {
    {OperandRole::Operation, Word}, {OperandRole::Matrix, MatrixRef},
    {OperandRole::Vector, Numbers}, {OperandRole::InputType, Literal},
    {OperandRole::Addend, Numbers}, {OperandRole::InputType, Literal}};

/// In the order of HandleOp.
static constexpr HandleOpInfo Table[] = {
    {"createMatrix", MatrixRef, OpcodeOnly, ModRefInfo::ModRef},
    {"matrixOuterProduct", MatrixRef, OfOuterProduct, ModRefInfo::ModRef},
    {"annotateMatrix", MatrixRef, OfAnnotate, ModRefInfo::NoModRef},
    {"fillMatrix", Nothing, OfFill, ModRefInfo::ModRef},
    {"castMatrix", Nothing, OfCast, ModRefInfo::ModRef},
    {"matrixLoadFromDescriptor", Nothing, InBuffer, ModRefInfo::ModRef},
    {"matrixLoadFromMemory", Nothing, InMemory, ModRefInfo::ModRef},
    {"matrixSetElement", Nothing, OfSetElement, ModRefInfo::ModRef},
    {"matrixOp", Nothing, OfArithmetic, ModRefInfo::ModRef},
    {"matrixLength", Word, OfLength, ModRefInfo::Ref},
    {"matrixGetCoordinate", TwoWords, OfElement, ModRefInfo::Ref},
    {"matrixGetElement", Scalar, OfElement, ModRefInfo::Ref},
    {"matrixStoreToDescriptor", Nothing, InBuffer, ModRefInfo::ModRef},
    {"matrixStoreToMemory", Nothing, InMemory, ModRefInfo::ModRef},
    {"matrixAccumulateToDescriptor", Nothing, InBuffer, ModRefInfo::ModRef},
    {"matrixAccumulateToMemory", Nothing, InMemory, ModRefInfo::ModRef},
    {"matvecmul", Numbers, OfMatVecMul, ModRefInfo::Ref},
    {"matvecmuladd", Numbers, OfMatVecMulAdd, ModRefInfo::Ref},
    {"matrixQueryAccumulatorLayout", Word, OpcodeOnly, ModRefInfo::NoModRef},
};
static_assert(std::size(Table) == size_t(HandleOp::QueryAccumulatorLayout) + 1);

Type *dxc::getMatrixRefType(LLVMContext &Context) {
  return getObjectType(Context, "dx.types.MatrixRef");
}

std::optional<HandleOp> dxc::getHandleOp(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *F = Call ? Call->getCalledFunction() : dyn_cast<Function>(V);
  StringRef Name = F ? F->getName() : "";
  if (!Name.consume_front("dx.op."))
    return std::nullopt;
  Name = Name.split('.').first;
  for (auto [Index, Info] : enumerate(Table))
    if (Info.Class == Name)
      return HandleOp(Index);
  return std::nullopt;
}

static bool isNumber(const Type *T) {
  return T->isHalfTy() || T->isFloatTy() || T->isDoubleTy() ||
         T->isIntegerTy(16) || T->isIntegerTy(32) || T->isIntegerTy(64);
}

static bool matches(const Value *V, ValueKind Kind) {
  Type *T = V->getType();
  switch (Kind) {
  case Nothing:
    return T->isVoidTy();
  case MatrixRef:
    return T == getMatrixRefType(T->getContext());
  case Handle:
    return T == getHandleType(T->getContext());
  case Word:
    return T->isIntegerTy(32);
  case Literal:
    return isa<ConstantInt>(V) && T->isIntegerTy();
  case Scalar:
    return isNumber(T);
  case Numbers:
    return isa<FixedVectorType>(T) && isNumber(T->getScalarType());
  case TwoWords:
    return T == FixedVectorType::get(Type::getInt32Ty(T->getContext()), 2);
  case SharedPointer:
    return T->isPointerTy() &&
           T->getPointerAddressSpace() == GroupSharedAddressSpace;
  case Annotation:
    return isa<Constant>(V) && T->isStructTy() &&
           T->getStructNumElements() == 5 && all_of(seq(5U), [&](unsigned I) {
             return isa_and_nonnull<ConstantInt>(
                 cast<Constant>(V)->getAggregateElement(I));
           });
  }
  llvm_unreachable("unknown kind");
}

bool dxc::isWellFormedHandleOp(const CallInst &Call) {
  const HandleOpInfo &Info = Table[size_t(*getHandleOp(&Call))];
  if (Call.arg_size() != Info.Operands.size() || !matches(&Call, Info.Result))
    return false;
  return all_of(Call.args(), [&](const Use &Operand) {
    return matches(Operand, Info.Operands[Operand.getOperandNo()].Kind);
  });
}

Use &dxc::getHandleOperand(CallInst &Call, OperandRole Role, unsigned I) {
  const HandleOpInfo &Info = Table[size_t(*getHandleOp(&Call))];
  for (auto [Known, Operand] : zip_equal(Info.Operands, Call.args()))
    if (Known.Role == Role && I-- == 0)
      return Operand;
  llvm_unreachable("the op has no such operand");
}

void dxc::protectHandleOp(Function &F) {
  ModRefInfo Access = Table[size_t(*getHandleOp(&F))].Access;
  AttrBuilder Truth(F.getContext());
  Truth.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::WillReturn);
  Truth.addMemoryAttr(hasPointer(F.getFunctionType())
                          ? MemoryEffects::inaccessibleOrArgMemOnly(Access)
                          : MemoryEffects::inaccessibleMemOnly(Access));
  // Merging the calls of two branches, or copying a creation as jump threading
  // and loop rotation do, would leave a phi of two matrices.
  Truth.addAttribute(Attribute::NoMerge).addAttribute(Attribute::Convergent);
  if (createsMatrix(&F))
    Truth.addAllocKindAttr(AllocFnKind::Alloc | AllocFnKind::Uninitialized);
  F.setAttributes(
      AttributeList::get(F.getContext(), AttributeList::FunctionIndex, Truth));
}

void dxc::markCallSite(CallInst &Call, const Twine &Site) {
  Call.addFnAttr(
      Attribute::get(Call.getContext(), "dxil.site",
                     (Call.getCaller()->getName() + ":" + Site).str()));
}

Function *dxc::declareCreateMatrix(Module &M) {
  LLVMContext &Context = M.getContext();
  auto *Signature = FunctionType::get(getMatrixRefType(Context),
                                      Type::getInt32Ty(Context), false);
  StringRef Name = "dx.op.createMatrix";
  Function *F = M.getFunction(Name);
  if (!F || F->getFunctionType() != Signature)
    F = Function::Create(Signature, GlobalValue::ExternalLinkage, Name, M);
  if (createsMatrix(F))
    protectHandleOp(*F);
  return F;
}
