// The steps of calls: of ops, of guards and markers, and of functions.
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Handles.h"
#include "DxilRun/Interpreter/Decoder.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/World.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static Handler findHandler(OpCode Code) {
  for (auto Find : {steps::findGroupOp, steps::findResourceOp,
                    steps::findWaveOp, steps::findMatrixOp})
    if (Handler Found = Find(Code))
      return Found;
  return nullptr;
}

bool run::isExternal(const OpInfo &Op) {
  return !Op.has(OpProperty::Arithmetic) && !findHandler(Op.Code);
}

/// A bit for each member of a struct that may be read.
static uint64_t findUsedMembers(const Value &Struct) {
  uint64_t Used = 0;
  for (const User *Reader : Struct.users()) {
    const auto *Extraction = dyn_cast<ExtractValueInst>(Reader);
    if (!Extraction || Extraction->getIndices()[0] >= 64)
      return UINT64_MAX;
    // Without optimisation, DXC extracts parts that nothing needs.
    if (!Extraction->use_empty())
      Used |= uint64_t(1) << Extraction->getIndices()[0];
  }
  return Used;
}

bool Decoder::decodeReduction(const OpCall &Op) {
  Type *T = Current->getType();
  bool IsDot = Op.code() == OpCode::FDot;
  std::optional<Operation> Multiply =
      Operation::forInstruction(Instruction::FMul, T, T);
  std::optional<Operation> Add =
      IsDot ? Operation::forOp(OpCode::FMad, {T, T, T}, T)
            : Operation::forInstruction(Op.code() == OpCode::VectorReduceAnd
                                            ? Instruction::And
                                            : Instruction::Or,
                                        T, T);
  assert(Add && "the overload was checked");
  Slot Sum = element(Op.input(), 0);
  for (unsigned I = !IsDot; I < getVectorLength(Op.input()); ++I) {
    SmallVector<Slot, 3> Operands;
    for (const Value *Vector : Op.operands())
      Operands.push_back(element(Vector, I));
    if (I)
      Operands.push_back(Sum);
    Sum = allocate(T);
    emitComputation(I ? *Add : *Multiply, Sum, Operands);
  }
  return alias(Sum.Row);
}

bool Decoder::decodeArithmeticOp(const OpCall &Op) {
  if (is_contained(
          {OpCode::FDot, OpCode::VectorReduceAnd, OpCode::VectorReduceOr},
          Op.code()))
    return decodeReduction(Op);
  // These only move bits, and so flush nothing.
  if (Op.code() == OpCode::BitcastI32toF32 ||
      Op.code() == OpCode::BitcastF32toI32)
    return alias(slot(Op.input()).Row);
  SmallVector<const Value *, Operation::MaxOperands> In(Op.operands());
  SmallVector<Type *, Operation::MaxOperands> Types;
  SmallVector<Slot, Operation::MaxOperands> Operands;
  for (const Value *Operand : In) {
    Types.push_back(Operand->getType()->getScalarType());
    Operands.push_back(slot(Operand));
  }
  Type *T = Current->getType();
  if (!T->isStructTy())
    return decodeElementwise(
        Operation::forOp(Op.code(), Types, T->getScalarType()), In);

  Slot Result = define();
  for (unsigned I = 0; I != T->getStructNumElements(); ++I) {
    std::optional<Operation> Compute =
        Operation::forOp(Op.code(), Types, T->getStructElementType(I), I);
    if (!Compute)
      return false;
    emitComputation(*Compute, member(Result, T, I), Operands);
  }
  return true;
}

/// Sets the template of an op that creates or annotates a handle.
bool Decoder::describeHandle(const OpCall &Op, Step &Into) {
  Descriptor Known;
  if (Op.code() == OpCode::AnnotateHandle) {
    auto Properties = ResourceProperties::decode(Op.properties());
    if (!Properties)
      return false;
    Known.Properties = *Properties;
  } else if (Op.code() == OpCode::CreateHandleFromHeap) {
    Known.IsSamplerHeap = Op.constant(OperandRole::IsSamplerHeap) == 1U;
  } else if (Op.code() == OpCode::CreateHandleForLib) {
    return !slot(Op.variable()).Form->Leaves.empty();
  } else {
    Known.Declared = Handles->trace(Current).Declared;
    if (!Known.Declared)
      return false;
    Known.Properties = Known.Declared->Properties;
  }
  Known.IsNonUniform = Op.constant(OperandRole::NonUniform) == 1U;
  Into.Template = new (C.Arena) Descriptor(Known);
  return true;
}

bool Decoder::decodeOp(const OpCall &Op) {
  const OpInfo &Info = Op.op();
  const Function *Callee = Op.call().getCalledFunction();
  // The handlers count on the types that the table allows.
  auto [Known, IsNew] = IsOverload.try_emplace({Callee, &Info});
  if (IsNew)
    Known->second = expectedToOptional(getOverloads(Info, *Callee)).has_value();
  if (!Known->second)
    return false;

  Handler Run = findHandler(Info.Code);
  if (!Run && Info.has(OpProperty::Arithmetic))
    return decodeArithmeticOp(Op);
  C.UsesQuads |=
      Info.has(OpTrait::Gradient) ||
      is_contained({OpCode::QuadOp, OpCode::QuadReadLaneAt, OpCode::QuadVote},
                   Info.Code);

  SmallVector<Slot, 16> Operands;
  for (const Value *Operand : Op.operands())
    Operands.push_back(slot(Operand));
  Step Prepared;
  Prepared.Run = Run ? Run : steps::callWorld;
  Prepared.Op = &Info;
  Prepared.Source = Current;
  Prepared.Home = Home;
  if ((Info.has(OpProperty::CreatesHandle) ||
       Info.Code == OpCode::AnnotateHandle) &&
      !describeHandle(Op, Prepared))
    return false;

  Slot Result = define();
  if (Info.Code == OpCode::DispatchMesh)
    emit(steps::synchronizeGroup);
  Handler Meet =
      Info.has(OpTrait::LinAlg) ? steps::findMatrixMeeting(Prepared) : nullptr;
  for (Handler Each : {Meet, Prepared.Run, Meet}) {
    if (!Each)
      continue;
    Step &New = emit(Each, Result, Operands);
    New.Op = &Info;
    New.Template = Prepared.Template;
    New.Constant = Current->getType()->isStructTy() ? findUsedMembers(*Current)
                                                    : UINT64_MAX;
  }
  return true;
}

/// Those that stock passes make of plain arithmetic, and an op can stand for.
static std::optional<OpCode> findEqualOp(Intrinsic::ID Which) {
  static constexpr std::pair<Intrinsic::ID, OpCode> Known[] = {
      {Intrinsic::smax, OpCode::IMax},
      {Intrinsic::smin, OpCode::IMin},
      {Intrinsic::umax, OpCode::UMax},
      {Intrinsic::umin, OpCode::UMin},
      {Intrinsic::maxnum, OpCode::FMax},
      {Intrinsic::minnum, OpCode::FMin},
      {Intrinsic::fabs, OpCode::FAbs},
      {Intrinsic::bitreverse, OpCode::Bfrev}};
  for (auto [Each, Code] : Known)
    if (Each == Which)
      return Code;
  return std::nullopt;
}

bool Decoder::decodeIntrinsic(const IntrinsicInst &I) {
  if (I.isLifetimeStartOrEnd()) {
    emit(steps::forget, {}, slot(I.getArgOperand(0)));
    return true;
  }
  if (I.isAssumeLikeIntrinsic() || I.getIntrinsicID() == Intrinsic::donothing)
    return I.getType()->isVoidTy();
  std::optional<OpCode> Code = findEqualOp(I.getIntrinsicID());
  Type *T = I.getType()->getScalarType();
  return Code && decodeElementwise(
                     Operation::forOp(
                         *Code, SmallVector<Type *, 2>(I.arg_size(), T), T),
                     SmallVector<const Value *, 2>(I.args()));
}

/// Whether values of the two shapes lie alike in their rows.
static bool agree(Slot Left, Slot Right) {
  return llvm::equal(
      Left.Form->Leaves, Right.Form->Leaves, [](const Leaf &A, const Leaf &B) {
        return A.Bits == B.Bits && A.Type->getTypeID() == B.Type->getTypeID();
      });
}

bool Decoder::decodeCall(const CallInst &I) {
  if (std::optional<OpCall> Op = OpCall::match(&I))
    return decodeOp(*Op);
  if (std::optional<GuardedOperator> Guard = getGuardedOperator(I))
    return decodeOperator(Guard->Opcode,
                          SmallVector<const Value *, 2>(I.args()));
  if (isIdentityGuard(I))
    return alias(slot(I.getArgOperand(0)).Row);
  if (const Value *Index = getNonUniformIndex(&I)) {
    NonUniform.insert(&I);
    return Index->getType() == I.getType() && alias(slot(Index).Row);
  }
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return decodeIntrinsic(*Intrinsic);

  const Function *Declared = I.getCalledFunction();
  const Function *Defined =
      Declared ? Globals.findDefinition(*Declared) : nullptr;
  const Routine *Callee = Defined ? getRoutine(*Defined) : nullptr;
  SmallVector<Slot, 8> Arguments;
  for (const Value *Argument : I.args())
    Arguments.push_back(slot(Argument));
  Slot Result = define();
  if (Declared && !Defined && !isOpFunction(*Declared) &&
      !Declared->getName().starts_with(FormPrefix)) {
    emit(steps::callUndefined, Result, Arguments);
    return true;
  }
  if (!Callee || !agree(Result, Callee->Result) ||
      !equal(Arguments, Callee->Parameters, agree))
    return false;
  for (auto [Parameter, Argument] : zip_equal(Callee->Parameters, Arguments))
    emitCopy(Parameter, Argument);
  emit(steps::call).Callee = Callee;
  emitCopy(Result, Callee->Result);
  return true;
}
