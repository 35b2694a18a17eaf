#include "DxilValidate/Verify.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/MatrixHandleOps.h"
#include "DXIL/OpRequirements.h"
#include "DXIL/ShaderInfo.h"
#include "DXIL/WellFormed.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilAnalysis/TypeSearch.h"
#include "DxilValidate/LinAlgRules.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

static std::string describeStages(StageSet Stages) {
  SmallVector<StringRef, 16> Names;
  for (unsigned S = 0; S <= unsigned(Stage::Node); ++S)
    if (Stages & toStageSet(Stage(S)))
      Names.push_back(getStageName(Stage(S)));
  return join(Names, ", ");
}

static void checkTarget(const Instruction &Call, const OpInfo &Op,
                        StageSet Stages, unsigned Minor,
                        std::vector<Violation> &Found) {
  if (StageSet Wrong = Stages & ~Op.Stages)
    Found.push_back(
        {Violation::WrongStage, &Call, &Op,
         formatv("{0} is not allowed in the stage {1}\n"
                 "note: its stages are: {2}",
                 Op.Name, describeStages(Wrong), describeStages(Op.Stages))});
  if (Op.MinMinor > Minor)
    Found.push_back({Violation::WrongModel, &Call, &Op,
                     formatv("{0} needs shader model 6.{1}, but the target is "
                             "6.{2}",
                             Op.Name, unsigned(Op.MinMinor), Minor)});
}

namespace {
class Verifier {
public:
  Verifier(const Module &M, const ShaderInfo &Info, const MatrixTypes &Types)
      : M(M), Info(Info), Types(Types), Resources(Info.Resources),
        Matrices(isMatrixType) {}

  std::vector<Violation> run();

private:
  void checkOp(const CallInst &Call, StageSet Stages);
  void checkMatrixUse(const Instruction &I);
  void fail(const Instruction &Where, std::string Message) {
    Found.push_back(
        {Violation::Invalid, &Where, getOpInfo(&Where), std::move(Message)});
  }

  const Module &M;
  const ShaderInfo &Info;
  const MatrixTypes &Types;
  HandleTracer Resources;
  TypeSearch Matrices;
  /// What is wrong with a declaration as that op's; mostly nothing.
  DenseMap<std::pair<const Function *, const OpInfo *>, std::string> Overloads;
  std::vector<Violation> Found;
};
} // namespace

static std::string explainUnknownOp(const CallInst &Call) {
  if (getHandleOp(&Call))
    return "drivers do not take LinAlg's handle form\n"
           "note: run -dxil-late first";
  const auto *Opcode =
      Call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (!Opcode)
    return "the opcode of a dx.op call must be a constant";
  const OpInfo *Op = lookupOp(Opcode->getLimitedValue());
  if (!Op)
    return formatv("no op has the opcode {0}", Opcode->getLimitedValue());
  return formatv("opcode {0} is {1}, which is a call of @dx.op.{2} with {3} "
                 "operands",
                 Opcode->getLimitedValue(), Op->Name, Op->Class,
                 unsigned(Op->NumOperands));
}

void Verifier::checkOp(const CallInst &Call, StageSet Stages) {
  const OpInfo *Op = getOpInfo(&Call);
  if (!Op) {
    if (!Info.Model.isOffline() || !getHandleOp(&Call))
      fail(Call, explainUnknownOp(Call));
    return;
  }
  checkTarget(Call, *Op, Stages, Info.Model.Minor, Found);
  const Function *Callee = Call.getCalledFunction();
  auto [Problem, IsNew] = Overloads.try_emplace({Callee, Op});
  if (IsNew)
    Problem->second = toString(getOverloads(*Op, *Callee).takeError());
  if (!Problem->second.empty())
    return fail(Call, Problem->second);
  if (std::optional<LinAlgCall> LinAlg = LinAlgCall::match(&Call))
    checkLinAlgOp(
        *LinAlg,
        {Types, Resources, Info.Model.isOffline(),
         !(Stages & ~toStageSet(Stage::Compute) & ~toStageSet(Stage::Library))},
        Found);
}

void Verifier::checkMatrixUse(const Instruction &I) {
  if (isa<SelectInst, ReturnInst>(I) && isMatrixType(I.getType()) &&
      any_of(I.operands(), IsaPred<UndefValue>))
    fail(I, "a matrix operand is undef; give it a value first");
  if (isa<CastInst>(I) && Matrices.isIn(I))
    fail(I, "a matrix cannot be cast\nnote: use LinAlgCopyConvertMatrix");

  // With opaque pointers, this is all that is left of a cast of a pointer.
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer)
    return;
  const Value *Variable = getUnderlyingObject(Pointer);
  Type *Held = nullptr, *Accessed = stripArrays(getLoadStoreType(&I));
  if (const auto *Slot = dyn_cast<AllocaInst>(Variable))
    Held = stripArrays(Slot->getAllocatedType());
  else if (const auto *Global = dyn_cast<GlobalVariable>(Variable))
    Held = stripArrays(Global->getValueType());
  if (Held && Held != Accessed && !Held->isStructTy() &&
      (isMatrixType(Held) || isMatrixType(Accessed)))
    fail(I, "a matrix cannot be cast, nor a pointer to one\n"
            "note: use LinAlgCopyConvertMatrix");
}

std::vector<Violation> Verifier::run() {
  const ShaderModel &Model = Info.Model;
  DenseMap<const Function *, StageSet> Reached;
  if (!Model.isOffline())
    Reached = Reachability(M).findStages(Info.Exported);
  SmallPtrSet<const Function *, 8> Entries;
  for (const EntryPoint &Entry : Info.Exported)
    Entries.insert({Entry.Function, Entry.PatchConstantFunction});
  bool HasMatrices = M.getNamedMetadata(TargetTypesMetadata);
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    StageSet Stages = Reached.lookup(&F);
    if (!Model.isOffline() && !Entries.contains(&F))
      Stages |= toStageSet(Model.Kind);
    if (!Model.isOffline() && Matrices.count(F.getFunctionType()))
      fail(F.front().front(), "only in lib_6_x may a function take or return a "
                              "matrix\nnote: inline it");
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallInst>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && isOpFunction(*Callee))
        checkOp(*Call, Stages);
      else if (HasMatrices)
        checkMatrixUse(I);
    }
  }
  return std::move(Found);
}

Expected<std::vector<Violation>> dxc::findViolations(const Module &M) {
  ShaderInfo Info;
  if (Error E = M.getNamedMetadata(EntryPointsMetadata)
                    ? ShaderInfo::read(M).moveInto(Info)
                    : getModelOrDefault(M, ShaderModel::OfflineMinor)
                          .moveInto(Info.Model))
    return E;
  Expected<MatrixTypes> Types = MatrixTypes::read(M);
  if (!Types)
    return Types.takeError();
  return Verifier(M, Info, *Types).run();
}

bool dxc::reportViolations(const Module &M, bool Strict) {
  std::vector<Violation> Found;
  bool Failed = report(M.getContext(), findViolations(M).moveInto(Found));
  ModuleSlotTracker Slots(&M);
  for (const Violation &V : Found) {
    bool IsProposal = V.Kind == Violation::AgainstProposal;
    bool IsError = Strict || !IsProposal;
    report(*V.Where,
           V.Message + (IsProposal ? "\nnote: the LinAlg proposal has this "
                                     "rule; DXC's validator does not check it"
                                   : ""),
           IsError ? DS_Error : DS_Warning, &Slots);
    Failed |= IsError;
  }
  return Failed;
}
