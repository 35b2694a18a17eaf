#include "DxilAnalysis/Reachability.h"
#include "DxilAnalysis/ShaderInfoAnalysis.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/IR/ValueSymbolTable.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace dxc;

namespace {

constexpr StringLiteral Source = R"(
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }
@near = addrspace(3) global [2 x i32] undef
@far = addrspace(3) global [8 x i32] undef
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)

define void @main() {
first:
  store i32 0, i32 addrspace(3)* getelementptr ([2 x i32], [2 x i32] addrspace(3)* @near, i32 0, i32 1)
  br label %loop
loop:
  call void @middle()
  br i1 undef, label %loop, label %last
last:
  ret void
}
define void @middle() {
  call void @leaf()
  call void @leaf()
  ret void
}
define void @leaf() {
  store i32 0, i32 addrspace(3)* getelementptr ([8 x i32], [8 x i32] addrspace(3)* @far, i32 0, i32 1)
  call void @middle()
  ret void
}
define void @apart(i1 %c, %dx.types.Handle %given) {
  %slot = alloca %dx.types.Handle
  %a = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %b = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  store %dx.types.Handle %b, %dx.types.Handle* %slot
  %held = load %dx.types.Handle, %dx.types.Handle* %slot
  %either = select i1 %c, %dx.types.Handle %a, %dx.types.Handle %held
  %unknown = select i1 %c, %dx.types.Handle %a, %dx.types.Handle %given
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!6}
!0 = !{i32 1, i32 0}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{null, !3, null, null}
!3 = !{!4, !5}
!4 = !{i32 0, %struct.RWByteAddressBuffer* undef, !"A", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!5 = !{i32 1, %struct.RWByteAddressBuffer* undef, !"B", i32 0, i32 1, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!6 = !{void ()* @main, !"main", null, !2, !7}
!7 = !{i32 4, !8}
!8 = !{i32 1, i32 1, i32 1}
)";

struct AnalysesTest : testing::Test {
  void SetUp() override {
    Expected<Shader> Read = readShader(Source, Context);
    ASSERT_TRUE(bool(Read)) << toString(Read.takeError());
    M = std::move(Read->Module);
  }

  const Function *function(StringRef Name) { return M->getFunction(Name); }
  Value *local(StringRef Owner, StringRef Name) {
    return function(Owner)->getValueSymbolTable()->lookup(Name);
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  ModuleAnalysisManager Manager;
};

TEST_F(AnalysesTest, ReachesEachFunctionOnceThroughACycle) {
  Reachability &Reach = getReachability(*M, Manager);
  EXPECT_EQ(
      Reach.findReached(function("main")).getArrayRef().vec(),
      std::vector({function("main"), function("middle"), function("leaf")}));
  EXPECT_TRUE(Reach.getCallees(*function("apart")).empty());

  auto Stages =
      Reach.findStages(cantFail(getShaderInfo(*M, Manager)).getShaders());
  EXPECT_EQ(Stages.lookup(function("leaf")), toStageSet(Stage::Compute));
  EXPECT_FALSE(Stages.contains(function("apart")));
}

TEST_F(AnalysesTest, CountsEachGroupSharedVariableOnce) {
  Reachability Reach(*M);
  EXPECT_EQ(Reach.getGroupSharedBytes(*function("main")), 40U);
  EXPECT_EQ(Reach.getGroupSharedBytes(*function("middle")), 32U);
  EXPECT_EQ(Reach.getGroupSharedBytes(*function("apart")), 0U);
}

TEST_F(AnalysesTest, OnlyABlockInALoopFollowsItself) {
  const auto *First = cast<BasicBlock>(local("main", "first"));
  const auto *Loop = cast<BasicBlock>(local("main", "loop"));
  EXPECT_EQ(findLaterBlocks(First).size(), 2U);
  EXPECT_FALSE(findLaterBlocks(First).contains(First));
  EXPECT_TRUE(findLaterBlocks(Loop).contains(Loop));
}

TEST_F(AnalysesTest, TracesAHandleThroughChoicesAndVariables) {
  const HandleTracer &Tracer = getHandleTracer(*M, Manager);
  Value *Either = local("apart", "either");
  HandleChoices Choices = Tracer.traceChoices(Either);
  EXPECT_TRUE(Choices.IsComplete);
  std::string Names;
  for (const HandleSource &Each : Choices.Sources)
    Names += Each.Declared->Name;
  sort(Names);
  EXPECT_EQ(Names, "AB");

  EXPECT_FALSE(
      Tracer.traceChoices(Either, /*FollowsChoices=*/false).IsComplete);
  EXPECT_FALSE(Tracer.traceChoices(local("apart", "unknown")).IsComplete);
}

TEST_F(AnalysesTest, KeepsTheMetadataUntilAPassChangesIt) {
  ShaderInfo Edited = cantFail(getShaderInfo(*M, Manager));
  Edited.Resources.pop_back();
  Edited.write(*M);
  Manager.invalidate(*M, preserveOnlyShaderInfo());
  EXPECT_EQ(cantFail(getShaderInfo(*M, Manager)).Resources.size(), 2U);
  Manager.invalidate(*M, PreservedAnalyses::none());
  EXPECT_EQ(cantFail(getShaderInfo(*M, Manager)).Resources.size(), 1U);
}

} // namespace
