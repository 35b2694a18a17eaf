#include "DxilValidate/Verify.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/MatrixHandleOps.h"
#include "DXIL/WellFormed.h"
#include "DxilAnalysis/TypeSearch.h"
#include "DxilValidate/Code/CodeRules.h"
#include "DxilValidate/Ops/OpRules.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace dxc;

/// Whether \p I has a matrix, or a pointer into a variable with one.
static bool touchesMatrix(const Instruction &I, TypeSearch &Matrices) {
  if (const auto *Cast = dyn_cast<BitCastInst>(&I))
    for (const User *U : Cast->users())
      if (Matrices.isIn(*cast<Instruction>(U)))
        return true;
  return Matrices.isIn(I) || any_of(I.operand_values(), [&](const Value *V) {
           const Value *Variable = getUnderlyingObject(V);
           if (const auto *Slot = dyn_cast<AllocaInst>(Variable))
             return Matrices.isIn(*Slot);
           const auto *Global = dyn_cast<GlobalVariable>(Variable);
           return Global && Matrices.isIn(*Global);
         });
}

static void checkOpsAndMatrices(Subject &S, const MatrixTypes &Types) {
  const ShaderModel &Model = S.Info.Model;
  DenseMap<const Function *, StageSet> Reached;
  if (!Model.isOffline())
    Reached = S.Reach.findStages(S.Info.Exported);
  bool HasMatrices = S.M.getNamedMetadata(TargetTypesMetadata);
  TypeSearch Matrices(isMatrixType);
  OpRecognizer Ops(S);

  for (const Function &F : S.M) {
    if (F.isDeclaration())
      continue;
    StageSet Stages = Reached.lookup(&F);
    if (!Model.isOffline()) {
      Stages |= toStageSet(S.getStage(F));
      if (Matrices.count(F.getFunctionType()))
        checkPassedObjects(S, F);
    }
    for (const Instruction &I : instructions(F)) {
      const CallInst *Call = asOpFunctionCall(I);
      if (!isa<CallInst>(I) && HasMatrices && touchesMatrix(I, Matrices))
        checkInstruction(S, I);
      if (!Call || (Model.isOffline() && getHandleOp(Call)))
        continue;
      std::optional<OpCall> Op = Ops.recognize(*Call);
      if (Op)
        checkOpTarget(S, *Op, Stages);
      if (Op && Op->op().has(OpTrait::LinAlg))
        checkLinAlgOp(S, *LinAlgCall::match(Call), Types, Stages);
    }
  }
}

Expected<std::vector<Violation>>
dxc::findViolations(const Module &M,
                    function_ref<std::string(const Finding &)> AddNotes) {
  ShaderInfo Info;
  if (Error E = M.getNamedMetadata(EntryPointsMetadata)
                    ? ShaderInfo::read(M).moveInto(Info)
                    : getModelOrDefault(M, ShaderModel::OfflineMinor)
                          .moveInto(Info.Model))
    return E;
  Expected<MatrixTypes> Types = MatrixTypes::read(M);
  if (!Types)
    return Types.takeError();
  Findings Found;
  Selection Everything;
  Subject S(M, Info, Everything, Found);
  checkOpsAndMatrices(S, *Types);
  std::vector<Finding> All(Found.all().begin(), Found.all().end());
  for (Finding &Each : All)
    Each.Message += AddNotes ? AddNotes(Each) : "";
  return describe(All);
}

static bool isForLegalizer(const Finding &Found) {
  return is_contained({Rule::ByteValue, Rule::IntWidth, Rule::NoMultiDim,
                       Rule::NoVector, Rule::GroupSharedPointer,
                       Rule::Reducible},
                      Found.Broken);
}

Error dxc::checkLegal(const Module &M, StringRef WayOut) {
  ShaderInfo Info;
  if (Error E =
          getModelOrDefault(M, ShaderModel::OfflineMinor).moveInto(Info.Model);
      E || Info.Model.isOffline())
    return E;
  Findings Found;
  Selection Everything;
  Subject S(M, Info, Everything, Found);
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      checkInstruction(S, I);
      if (isa<PHINode, SelectInst>(I) &&
          getObjectName(I.getType()).ends_with("Handle"))
        return makeErrorAt(I, Info.Model.getProfile() +
                                  " has no choice between different "
                                  "resources\nnote: " +
                                  WayOut);
    }
    if (!F.isDeclaration())
      checkLoops(S, F);
  }
  const auto *First = find_if(Found.all(), isForLegalizer);
  if (First == Found.all().end())
    return Error::success();
  return makeErrorAt(*First->Where.Instruction,
                     First->Message + "\nnote: " + WayOut);
}

PreservedAnalyses VerifyPass::run(Module &M, ModuleAnalysisManager &) {
  std::vector<Violation> Found;
  report(M.getContext(), findViolations(M).moveInto(Found));
  for (const Violation &V : Found)
    report(M.getContext(), toError(V.toDiagnostic()),
           Strict || !V.rule().isWarning() ? DS_Error : DS_Warning);
  return PreservedAnalyses::all();
}
