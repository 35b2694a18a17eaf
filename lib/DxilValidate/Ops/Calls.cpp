// Whether a call is one of an op, and whether the target has that op.
#include "DXIL/ImportedForm.h"
#include "DXIL/MatrixHandleOps.h"
#include "DxilValidate/Ops/OpRules.h"
#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;

static void explainUnknownOp(Subject &S, const CallInst &Call) {
  if (getHandleOp(&Call))
    return S.Found.add(Rule::IllegalDxilOpcode, Call,
                       "drivers do not take LinAlg's handle form");
  const auto *Opcode =
      Call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (!Opcode)
    return S.Found.add(Rule::OpConst, Call,
                       "the opcode of a dx.op call must be a constant");
  const OpInfo *Op = lookupOp(Opcode->getLimitedValue());
  if (!Op)
    return S.Found.add(Rule::IllegalDxilOpcode, Call,
                       "no op has the opcode {0}", Opcode->getLimitedValue());
  S.Found.add(Rule::IllegalDxilOpFunction, Call,
              "opcode {0} is {1}, which is a call of @dx.op.{2} with {3} "
              "operands",
              Opcode->getLimitedValue(), Op->Name, Op->Class,
              unsigned(Op->NumOperands));
}

/// DXC's validator knows the struct of a result by its name, and by the
/// number of its fields.
static bool differsOnlyInResultFields(const OpInfo &Op,
                                      const Function &Declared) {
  auto *Typed = cast_or_null<FunctionType>(getTypedType(Declared));
  auto *Result = dyn_cast<StructType>(Declared.getReturnType());
  if (!is_contained({"ResRet", "CBufRet", "Dimensions"}, Op.Result) || !Typed ||
      !Result || !Result->hasName() || !Result->getNumElements() ||
      !Result->getElementType(0)->getScalarSizeInBits())
    return false;
  Module Scratch("", Declared.getContext());
  Scratch.setDataLayout(Declared.getDataLayout());
  const Function &Sound = *declareOp(
      Scratch, Op.Code, Result->elements().take_front(!Op.Overloads.empty()));
  auto *SoundType = cast<FunctionType>(getTypedType(Sound));
  // LLVM has numbered the sound struct, since its name is taken.
  StringRef SoundName =
      SoundType->getReturnType()->getStructName().rsplit('.').first;
  return getDxilName(Sound) == getDxilName(Declared) &&
         SoundName == Result->getName() &&
         SoundType->params() == Typed->params() &&
         SoundType->getReturnType()->getStructNumElements() ==
             Result->getNumElements() &&
         (Op.Overloads.empty() ||
          is_contained(split(Op.Overloads, ' '),
                       getDxilName(Declared).rsplit('.').second));
}

OpRecognizer::Fault OpRecognizer::findFault(const OpInfo &Op,
                                            const Function &Declared) {
  Error Mismatch = getOverloads(Op, Declared).takeError();
  if (!Mismatch)
    return {Rule::Overload, ""};
  std::string Message = toString(std::move(Mismatch));
  bool HasShape = !errorToBool(checkOpShape(Op, Declared));
  if (!HasShape && differsOnlyInResultFields(Op, Declared))
    return {Rule::ResultFields, Message};
  return {HasShape ? Rule::Overload : Rule::OpSignature, Message};
}

std::optional<OpCall> OpRecognizer::recognize(const CallInst &Call) {
  std::optional<OpCall> Known = OpCall::match(&Call);
  if (!Known) {
    explainUnknownOp(S, Call);
    return std::nullopt;
  }
  const Function *Callee = Call.getCalledFunction();
  auto [Checked, IsNew] = Declarations.try_emplace({Callee, &Known->op()});
  Fault &Result = Checked->second;
  if (IsNew)
    Result = findFault(Known->op(), *Callee);
  if (Result.Message.empty())
    return Known;
  S.Found.add(Result.Broken, Call, "{0}", Result.Message);
  return getRuleInfo(Result.Broken).isWarning() ? Known : std::nullopt;
}

static std::string describeStages(StageSet Stages) {
  SmallVector<StringRef, 16> Names;
  for (unsigned S = 0; S <= unsigned(Stage::Node); ++S)
    if (Stages & toStageSet(Stage(S)))
      Names.push_back(getStageName(Stage(S)));
  return join(Names, ", ");
}

bool dxc::checkOpTarget(Subject &S, const OpCall &Call, StageSet Stages) {
  const OpInfo &Op = Call.op();
  StageSet Wrong = Stages & ~Op.Stages;
  if (Wrong)
    S.Found.add(Rule::OpForTarget, Call.call(),
                "{0} is not allowed in the stage {1}\n"
                "note: its stages are: {2}",
                Op.Name, describeStages(Wrong), describeStages(Op.Stages));
  if (S.hasModel(Op.MinMinor))
    return !Wrong;
  bool IsExperimental = uint32_t(Op.Code) >> 31;
  S.Found.add(IsExperimental ? Rule::ExperimentalOpcode : Rule::OpForTarget,
              Call.call(),
              "{0} needs shader model 6.{1}, but the target is 6.{2}", Op.Name,
              unsigned(Op.MinMinor), S.Info.Model.Minor);
  return false;
}

bool CallRules::require(bool Holds, Rule Broken) const {
  return S.Found.require(Holds, Broken, Call.call(), "{0}: {1}", Call.op().Name,
                         Holds ? "" : getRuleInfo(Broken).Meaning);
}

bool CallRules::require(bool Holds, Rule Broken, const Use &Operand) const {
  if (!Holds)
    S.Found.add(Broken, Call.call(), "{0}, operand {1}: {2}", Call.op().Name,
                Call.describe(Operand).Name, getRuleInfo(Broken).Meaning);
  return Holds;
}

std::optional<uint64_t> CallRules::requireConstant(const Use &Operand,
                                                   Rule Broken) const {
  if (const auto *Number = dyn_cast<ConstantInt>(Operand))
    return Number->getLimitedValue();
  require(false, Broken, Operand);
  return std::nullopt;
}

bool CallRules::requireBelow(const Use &Operand, uint64_t End,
                             Rule Broken) const {
  const auto *Number = dyn_cast<ConstantInt>(Operand);
  if (!Number || Number->getValue().ult(End))
    return true;
  S.Found.add(Broken, Call.call(), "{0}: {1} is {2}, and must be below {3}",
              Call.op().Name, Call.describe(Operand).Name,
              Number->getLimitedValue(), End);
  return false;
}
