// Reads, writes and verifies each overload of each op in the table.
#include "../Containers/Samples.h"
#include "DXIL/LinAlg.h"
#include "DxilValidate/Verify.h"
#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;

/// The length of each vector, and the side of each matrix.
constexpr unsigned Length = 4;

constexpr StringLiteral EmptyModule =
    "target datalayout = \"e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-"
    "f16:16-f32:32-f64:64-n8:16:32:64\"\n"
    "target triple = \"dxil-ms-dx\"\n";

/// For each of $0, $1..., the types that it may be.
static SmallVector<SmallVector<StringRef, 16>, 4> getChoices(const OpInfo &Op) {
  SmallVector<SmallVector<StringRef, 16>, 4> Choices;
  if (!Op.Overloads.empty())
    for (StringRef List : split(Op.Overloads, ", "))
      List.split(Choices.emplace_back(), ' ');
  return Choices;
}

static size_t countVariants(const OpInfo &Op) {
  size_t Count = 1;
  for (const auto &List : getChoices(Op))
    Count = std::max(Count, List.size());
  return Count;
}

namespace {
/// A module with one function, which passes its parameters to one op.
class Example {
public:
  Example(const OpInfo &Op, size_t Variant);

  LLVMContext Context;
  std::unique_ptr<Module> M;
  CallInst *Call = nullptr;

private:
  Type *makeType(StringRef Choice, unsigned Slot);
  Type *makeMatrix(unsigned Slot);

  const OpInfo &Op;
  SmallVector<TargetType, 4> Records;
};
} // namespace

/// A matrix that suits the operand whose type is the overload \p Slot.
Type *Example::makeMatrix(unsigned Slot) {
  MatrixUse Use = MatrixUse::Accumulator;
  MatrixScope Scope = MatrixScope::Wave;
  for (const OpOperand &Operand : Op.operands()) {
    if (Operand.Role == OperandRole::Vector) {
      Use = MatrixUse::A;
      Scope = MatrixScope::Thread;
    }
    bool IsFactorOrAddend = Operand.Role == OperandRole::Factor ||
                            Operand.Role == OperandRole::Addend;
    if (IsFactorOrAddend && Operand.Type == "$" + utostr(Slot))
      Use = Operand.Position ? MatrixUse::B : MatrixUse::A;
  }
  MatrixType Matrix =
      MatrixType::get(Context, ComponentType::F32, Length, Length, Use, Scope);
  if (none_of(Records, [&](auto &R) { return R.Type == Matrix.IRType; }))
    Records.push_back(Matrix.getRecord());
  return Matrix.IRType;
}

Type *Example::makeType(StringRef Choice, unsigned Slot) {
  if (Choice == "matrix")
    return makeMatrix(Slot);
  if (Choice == "pointer")
    return TypedPointerType::get(makeType("struct", Slot), 0);
  if (Choice == "struct" || Choice == "object")
    return StructType::create({Type::getFloatTy(Context)}, "struct.Data");
  if (Choice.consume_front("<"))
    return FixedVectorType::get(makeType(Choice.drop_back(), Slot), Length);
  unsigned Bits = std::stoi(Choice.drop_front().str());
  if (Choice.front() == 'i')
    return IntegerType::get(Context, Bits);
  if (Bits == 16)
    return Type::getHalfTy(Context);
  return Bits == 32 ? Type::getFloatTy(Context) : Type::getDoubleTy(Context);
}

/// Null where a parameter will do.
static Constant *makeConstant(const OpOperand &Operand, Type *T) {
  switch (Operand.Role) {
  case OperandRole::Alignment:
    return ConstantInt::get(T, 128);
  case OperandRole::InputType:
  case OperandRole::OutputType:
    return ConstantInt::get(T, unsigned(ComponentType::F32));
  case OperandRole::IsOutputSigned:
    return ConstantInt::get(T, 1);
  case OperandRole::Layout:
  case OperandRole::Transpose:
    return ConstantInt::get(T, 0);
  default:
    return Operand.MustBeConstant ? Constant::getNullValue(T) : nullptr;
  }
}

Example::Example(const OpInfo &Op, size_t Variant)
    : M(orDie(readShader(EmptyModule, Context)).Module), Op(Op) {
  SmallVector<Type *, 4> Overloads;
  for (const auto &List : getChoices(Op))
    Overloads.push_back(
        makeType(List[Variant % List.size()], Overloads.size()));
  setTargetTypes(*M, Records);
  setShaderModel(*M, {Stage::Library, ShaderModel::OfflineMinor});

  Function *Callee = declareOp(*M, Op.Code, Overloads);
  Function *Caller = Function::Create(Callee->getFunctionType(),
                                      GlobalValue::ExternalLinkage, "f", *M);
  setTypedType(*Caller, getTypedType(*Callee));
  SmallVector<Value *, 16> Operands;
  for (auto [Operand, Parameter] :
       zip_equal(Op.operands(), drop_begin(Caller->args()))) {
    Value *Fixed = makeConstant(Operand, Parameter.getType());
    Operands.push_back(Fixed ? Fixed : &Parameter);
  }
  IRBuilder<> Builder(BasicBlock::Create(Context, "", Caller));
  Call = createOp(Builder, Op.Code, Overloads, Operands);
  Builder.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

static bool hasViolation(const Module &M, StringRef Saying) {
  return any_of(orDie(findViolations(M)), [&](const Violation &V) {
    return StringRef(V.Message).contains(Saying);
  });
}

static void expectSameAfterReading(Example &Made, FileKind Kind) {
  Expected<std::string> Bytes = writeShader(*Made.M, Kind);
  ASSERT_TRUE(bool(Bytes)) << toString(Bytes.takeError());
  LLVMContext Context;
  Expected<Shader> Read = readShader(*Bytes, Context);
  ASSERT_TRUE(bool(Read)) << toString(Read.takeError());

  const Instruction &Call = Read->Module->getFunction("f")->front().front();
  EXPECT_EQ(getOpInfo(&Call), getOpInfo(Made.Call));
  for (const Violation &V : orDie(findViolations(*Read->Module)))
    EXPECT_TRUE(V.rule().isWarning() || V.Broken == Rule::OpForTarget)
        << V.Message;
  EXPECT_EQ(orDie(writeShader(*Read->Module, FileKind::Text)),
            orDie(writeShader(*Made.M, FileKind::Text)));
}

TEST(OpTable, EachOverloadIsWrittenReadAndVerified) {
  for (const OpInfo &Op : getAllOps())
    for (size_t Variant = 0; Variant != countVariants(Op); ++Variant) {
      Example Made(Op, Variant);
      SCOPED_TRACE(to_string(*Made.Call));
      ASSERT_EQ(getOpInfo(Made.Call), &Op);
      for (FileKind Kind : {FileKind::Bitcode, FileKind::Text})
        expectSameAfterReading(Made, Kind);
    }
}

TEST(OpTable, EachOpIsRefusedOutsideItsStagesAndModels) {
  for (const OpInfo &Op : getAllOps()) {
    SCOPED_TRACE(Op.Name.str());
    Example Made(Op, 0);
    for (Stage Kind : {Stage::Pixel, Stage::Vertex, Stage::Geometry,
                       Stage::Hull, Stage::Domain, Stage::Compute,
                       Stage::Library, Stage::Mesh, Stage::Amplification}) {
      setShaderModel(*Made.M, {Kind, ShaderModel::NewestMinor});
      EXPECT_EQ(!hasViolation(*Made.M, "is not allowed in the stage"),
                Op.allows(Kind));
    }
    for (unsigned Minor = 0; Minor <= ShaderModel::NewestMinor; ++Minor) {
      setShaderModel(*Made.M, {Stage::Compute, Minor});
      EXPECT_EQ(!hasViolation(*Made.M, "needs shader model"),
                Minor >= Op.MinMinor);
    }
  }
}

TEST(OpTable, TheViewReachesEachOperandByItsRole) {
  for (const OpInfo &Op : getAllOps()) {
    SCOPED_TRACE(Op.Name.str());
    Example Made(Op, 0);
    OpCall View(*Made.Call);
    for (auto [Known, Operand] :
         zip_equal(Op.operands(), drop_begin(Made.Call->args()))) {
      EXPECT_EQ(&View.use(Known.Role, Known.Position), &Operand);
      EXPECT_EQ(&View.describe(Operand), &Known);
    }
  }
}

TEST(OpTable, ASampleHasTheOperandsOfTheSpecification) {
  Example Made(getOpInfo(OpCode::SampleBias), 0);
  OpCall Sample(*Made.Call);
  EXPECT_EQ(Sample.sampler(), Made.Call->getArgOperand(2));
  EXPECT_EQ(Sample.coordinate(0), Made.Call->getArgOperand(3));
  EXPECT_EQ(Sample.offset(2), Made.Call->getArgOperand(9));
  EXPECT_EQ(Sample.bias(), Made.Call->getArgOperand(10));
  EXPECT_FALSE(Sample.hasLevel());
  EXPECT_EQ(Sample.find(OperandRole::Offset, 3), nullptr);
  EXPECT_TRUE(Sample.hasVariableOffset());
  EXPECT_FALSE(OpCall::match(Made.Call, OpCode::Sample));
}

// What the readers of the table take for granted of a record.
TEST(OpTable, EachRecordHasWhatItsFactsNeed) {
  for (const OpInfo &Op : getAllOps()) {
    SCOPED_TRACE(Op.Name.str());
    Example Made(Op, 0);
    OpCall View(*Made.Call);
    auto Implies = [](bool If, bool Then) { return !If || Then; };
    EXPECT_EQ(Op.has(OpProperty::EndsInvocation),
              Op.Declared == DeclaredAttribute::NoReturn);
    EXPECT_PRED2(Implies, Op.has(OpTrait::Gradient),
                 Op.has(OpTrait::Convergent));
    EXPECT_PRED2(Implies, Op.has(OpProperty::Arithmetic),
                 Op.Effects == OpEffects::Pure && !Op.has(OpTrait::Convergent));
    EXPECT_PRED2(Implies, Op.has(OpProperty::Atomic), View.hasResource());
    EXPECT_PRED2(Implies, Op.has(OpProperty::LiteralOffsets), View.hasOffset());
    // Value numbering swaps the two operands after the opcode.
    EXPECT_PRED2(Implies, Op.has(OpProperty::Commutative),
                 Op.NumOperands > 2 && Op.operands()[1].Position == 1);
    for (const OpOperand &Operand : Op.operands()) {
      EXPECT_PRED2(Implies, Operand.Need == OperandNeed::IfInMask,
                   View.hasMask());
      bool DependsOnResource = Operand.Need > OperandNeed::Defined ||
                               Operand.Range == OperandRange::CBufferByte ||
                               Operand.Range == OperandRange::CBufferRow;
      EXPECT_PRED2(Implies, DependsOnResource, View.hasResource());
    }
  }
}

TEST(OpTable, UsersGetTwelveColumns) {
  std::vector<std::string> Rows = {
#define DXIL_OP(Name, Opcode, Class, Overloads, Result, Operands, Declared,    \
                Effects, Traits, Stages, Model, LinkedModel)                   \
  #Name " " #Opcode " " Class " (" Operands ") " #Effects " " #LinkedModel,
#include "dxc/DXIL/Ops.def"
  };
  EXPECT_EQ(Rows.size(), getAllOps().size());
  EXPECT_EQ(Rows[58], "CBufferLoad 58 cbufferLoad (Handle handle, i32 "
                      "byteOffset, const i32 alignment) Pure 0");
  EXPECT_EQ(Rows[91], "Coverage 91 coverage () Pure 0");
}
