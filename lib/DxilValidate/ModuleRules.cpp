#include "DxilValidate/ModuleRules.h"
#include "DxilValidate/Code/CodeRules.h"
#include "DxilValidate/Metadata/MetadataRules.h"
#include "DxilValidate/Ops/OpRules.h"

using namespace llvm;
using namespace dxc;

namespace {
class CodeChecker {
public:
  explicit CodeChecker(Subject &S);
  void run();

private:
  void checkBody(const Function &F);
  void checkOp(const OpCall &Call, StageSet Stage);

  Subject &S;
  OpRecognizer Ops;
  ResourceOpChecker Resources;
  SignatureOpChecker Signatures;
  MatrixTypes Matrices;
  bool HasUnknownOps = false;
};
} // namespace

CodeChecker::CodeChecker(Subject &S)
    : S(S), Ops(S), Resources(S), Signatures(S) {
  if (Error E = MatrixTypes::read(S.M).moveInto(Matrices))
    S.Found.add(Rule::MetadataShape, {}, "{0}", toString(std::move(E)));
}

void CodeChecker::checkOp(const OpCall &Call, StageSet Stage) {
  checkOperands(S, Call);
  Resources.check(Call);
  Signatures.check(Call);
  if (Call.op().has(OpTrait::LinAlg))
    checkLinAlgOp(S, *LinAlgCall::match(&Call.call()), Matrices, Stage);
}

void CodeChecker::checkBody(const Function &F) {
  StageSet Stage = toStageSet(S.getStage(F));
  SmallVector<OpCall, 8> Ordered;
  for (const Instruction &I : instructions(F)) {
    checkAttachments(S, I);
    checkInstruction(S, I);
    const CallInst *Call = asOpFunctionCall(I);
    if (!Call)
      continue;
    std::optional<OpCall> Op = Ops.recognize(*Call);
    HasUnknownOps |= !Op;
    if (!Op || !checkOpTarget(S, *Op, Stage))
      continue;
    checkOp(*Op, Stage);
    if (isOrderedOp(Op->code()))
      Ordered.push_back(*Op);
  }
  checkLoops(S, F);
  checkCallOrder(S, F, Ordered);
}

void CodeChecker::run() {
  for (const GlobalVariable &Variable : S.M.globals())
    checkVariable(S, Variable);
  for (const Function &F : S.M) {
    checkDeclaration(S, F);
    if (!F.isDeclaration())
      checkBody(F);
  }
  checkRecursion(S);
  // An op that we cannot read might write an output, or need a flag.
  if (HasUnknownOps)
    return;
  for (const EntryPoint &Entry : S.Info.getShaders())
    Signatures.finish(Entry);
  checkRequirements(S);
}

std::optional<ShaderInfo> dxc::readForValidation(const Module &M,
                                                 Findings &Found) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M, Leniency::Lenient);
  if (Info)
    return std::move(*Info);
  checkRecordShapes(M, Found);
  Found.add(Rule::MetadataShape, {}, "{0}", toString(Info.takeError()));
  return std::nullopt;
}

void dxc::checkModule(const Module &M, const ProgramContents &Program,
                      Findings &Found) {
  Subject S(M, Program.Info, Program.Selected, Found);
  checkRecordShapes(M, Found);
  checkModuleMetadata(S);
  checkResources(S);
  if (Program.HasReflection) {
    checkAnnotationShapes(M, Found);
    checkCBufferLayouts(S);
  }
  for (const EntryPoint &Entry : S.Info.getShaders()) {
    checkStage(S, Entry);
    checkSignatures(S, Entry);
  }
  CodeChecker(S).run();
}
