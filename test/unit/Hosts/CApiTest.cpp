#include "../Containers/Samples.h"
#include "DxilValidate/Validate.h"
#include "dxc/DxilIO/Shader.h"
#include "dxc/dxilpasses.h"

using namespace dxc;

namespace {
struct Outcome {
  explicit Outcome(DxilResult *Result)
      : Succeeded(dxilSucceeded(Result)), Messages(dxilGetDiagnostics(Result)) {
    size_t Size = 0;
    if (const void *Bytes = dxilGetOutput(Result, DxilOutputShader, &Size))
      Shader.assign(static_cast<const char *>(Bytes), Size);
    dxilDestroyResult(Result);
  }
  bool Succeeded;
  std::string Messages, Shader;
};
} // namespace

static Outcome optimize(const std::string &Shader, const char *Pass) {
  return Outcome(dxilOptimize(Shader.data(), Shader.size(), &Pass, 1));
}

TEST(CApi, OptimizesAndKeepsTheKind) {
  Outcome Done = optimize(load("la_all_folded.untrimmed.ll"), "-dxil-late");
  EXPECT_TRUE(Done.Succeeded);
  EXPECT_NE(Done.Shader.find("define void @main()"), std::string::npos);
  EXPECT_EQ(Done.Shader.find("!dx.targetTypes"), std::string::npos);
}

TEST(CApi, ReportsErrors) {
  Outcome Source = optimize(load("vs_skinned.hlsl"), "-dxil-late");
  EXPECT_FALSE(Source.Succeeded);
  EXPECT_EQ(Source.Messages.find("error: this is not DXIL"), 0U);
  EXPECT_EQ(Source.Shader, "");
  EXPECT_FALSE(optimize(load("vs_skinned.dxil"), "-absent").Succeeded);
  EXPECT_FALSE(optimize(load("vs_skinned.dxil"), nullptr).Succeeded);
}

TEST(CApi, SignsNothingInvalid) {
  // Sixteen twos pass for the signature of a preview.
  constexpr size_t DigestOffset = 4, DigestSize = 16;
  llvm::LLVMContext Context;
  std::string Text = load("vs_skinned.ll");
  Text.replace(Text.find("dxil-ms-dx"), 4, "fake");
  ContainerOptions Options;
  Options.Sign = false;
  std::string Unsigned = orDie(
      writeValidContainer(*orDie(readShader(Text, Context)).Module, Options));
  std::string Forged = Unsigned;
  Forged.replace(DigestOffset, DigestSize, DigestSize, 2);

  Outcome Refused = optimize(Forged, "-dxil-late");
  EXPECT_NE(Refused.Messages.find("[META.TARGET]"), std::string::npos);
  EXPECT_EQ(Refused.Shader, "");
  EXPECT_TRUE(optimize(Forged, "-Vd").Shader == Unsigned);
}

TEST(CApi, TakesTheOptionsOfPasses) {
  std::string Shader = load("la_gemm_wave.ll");
  const char *Arguments[] = {"-dxil-emulate-linalg", "--shader-model", "6.7"};
  Outcome Done(dxilOptimize(Shader.data(), Shader.size(), Arguments, 3));
  EXPECT_NE(Done.Shader.find("!{!\"cs\", i32 6, i32 7}"), std::string::npos);
  EXPECT_FALSE(optimize(Shader, "-o=out").Succeeded);
}

TEST(CApi, WarnsOfAPdbThatIsLeftBehind) {
  EXPECT_NE(optimize(load("../split/train.dxil"), "-dxil-trim-target-types")
                .Messages.find("its PDB no longer matches"),
            std::string::npos);
}

namespace {
struct CApiLink : testing::Test {
  void TearDown() override { dxilDestroyLibrarySet(Set); }
  void add(const char *Name, const std::string &Bytes) {
    ASSERT_TRUE(Outcome(dxilAddLibrary(Set, Name, Bytes.data(), Bytes.size()))
                    .Succeeded);
  }
  Outcome link(llvm::ArrayRef<const char *> Arguments) {
    return Outcome(dxilLink(Set, Arguments.data(), Arguments.size()));
  }

  DxilLibrarySet *Set = dxilCreateLibrarySet();
};
} // namespace

TEST_F(CApiLink, ANameInTheSetIsNotAFlag) {
  add("/Foliage/lib", load("../link/raster/math.dxil"));
  add("/Terrain", load("../link/raster/stages.dxil"));
  Outcome Done = link({"/Tps_6_6", "/E", "propPS", "/Foliage/lib", "/Terrain"});
  EXPECT_TRUE(Done.Succeeded) << Done.Messages;
  EXPECT_EQ(link({"-T", "lib_6_x", "/Terrain", "/Foliage/other"}).Messages,
            "error: there is no library named '/Foliage/other'\n");
  EXPECT_EQ(link({"/Terrain"}).Messages.find("error: there is no target"), 0U);
}

TEST_F(CApiLink, SurvivesAnErrorInEmulation) {
  llvm::LLVMContext Context;
  Shader Endless = orDie(
      readShader(load("../../tools/Inputs/endless-when-emulated.ll"), Context));
  ContainerOptions Unsigned;
  Unsigned.Sign = false;
  add("endless", orDie(writeValidContainer(*Endless.Module, Unsigned)));
  Outcome Failed = link({"-T", "cs_6_9", "--emulate-linalg", "endless"});
  EXPECT_FALSE(Failed.Succeeded);
  EXPECT_NE(Failed.Messages.find("this loop never ends"), std::string::npos);
  EXPECT_TRUE(link({"-T", "lib_6_x", "endless"}).Succeeded);
}
