// Helper lanes, which only a pixel shader has.
#include "DxilRun/Interpreter.h"
#include "dxc/DxilIO/Shader.h"

#include <gtest/gtest.h>

#include <map>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static constexpr StringLiteral Frame = R"(
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
define void @main() {
  %in = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  BODY
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %out)
  ret void
}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.waveActiveOp.f32(i32, float, i8, i8)
declare void @dx.op.discard(i32, i1)
!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{!"ps", i32 6, i32 0}
!2 = !{void ()* @main, !"main", null, null, null}
)";

/// By thread. A helper has none, and an undefined one is -1.
using Outputs = std::map<uint32_t, double>;

namespace {
/// A thread's input is the square of its number.
struct Pixels : World {
  Expected<Storage &> bind(const Descriptor &) override {
    return createStringError("there are no resources");
  }
  Error execute(Call &Op) override {
    for (unsigned Lane : Op.lanes()) {
      uint32_t Thread = Op.thread(Lane);
      if (Op.op().Code == OpCode::LoadInput)
        Op.result().setReal(Lane, Thread * Thread);
      if (Op.op().Code != OpCode::StoreOutput || Op.helpers().has(Lane))
        continue;
      Values Stored = Op.operand(OperandRole::Stored);
      Written[Thread] = Stored.undefined().has(Lane) ? -1 : Stored.real(Lane);
    }
    return Error::success();
  }
  void report(const Finding &Found) override { ADD_FAILURE() << Found.Message; }

  Outputs Written;
};
} // namespace

/// Runs one quad, whose first lane is a helper.
static Outputs shade(StringRef Body) {
  auto [Before, After] = Frame.split("BODY");
  LLVMContext Context;
  Shader Read = cantFail(readShader((Before + Body + After).str(), Context));
  Program Decoded =
      cantFail(Program::decode(*Read.Module->getFunction("main")));
  Pixels Outside;
  Launch Quad{{4, 1, 1}};
  Quad.Helpers.resize(1, true);
  EXPECT_EQ(toString(Interpreter(Decoded, Outside, {8, 1000}).run(Quad)), "");
  return Outside.Written;
}

TEST(HelperLanes, ServeDerivatives) {
  EXPECT_EQ(shade("%out = call float @dx.op.unary.f32(i32 85, float %in)"),
            (Outputs{{1, 1}, {2, 5}, {3, 5}}));
}

TEST(HelperLanes, TakeNoPartInWaveOps) {
  EXPECT_EQ(shade(R"(
    %is9 = fcmp oeq float %in, 9.0
    call void @dx.op.discard(i32 82, i1 %is9)
    %more = fadd float %in, 100.0
    %out = call float @dx.op.waveActiveOp.f32(i32 119, float %more, i8 0, i8 0))"),
            (Outputs{{1, 205}, {2, 205}}));
}

TEST(HelperLanes, EndWithTheirQuad) {
  EXPECT_EQ(shade(R"(
    br label %loop
  loop:
    call void @dx.op.discard(i32 82, i1 true)
    br label %loop
  end:
    %out = fadd float %in, 0.0)"),
            Outputs());
}

TEST(HelperLanes, GiveNoDerivativeOfWhatTheyDidNotCompute) {
  auto InBranch = [](StringRef Before, StringRef Inside) {
    return shade((Before + R"(
      %test = fcmp ogt float %in, 0.0
      br i1 %test, label %then, label %else
    else:
      ret void
    then: )" + Inside +
                  " %out = call float @dx.op.unary.f32(i32 85, float %x)")
                     .str());
  };
  StringRef Twice = "%x = fadd float %in, %in";
  EXPECT_EQ(InBranch(Twice, ""), (Outputs{{1, 2}, {2, 10}, {3, 10}}));
  EXPECT_EQ(InBranch("", Twice), (Outputs{{1, -1}, {2, 10}, {3, 10}}));
}
