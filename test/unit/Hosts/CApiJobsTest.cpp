// What each job of the C API gives. CApiClient has threads and null arguments.
#include "../Containers/Samples.h"
#include "Support/FloatEnvironment.h"
#include "Support/LLVMInput.h"
#include "dxc/DxilIO/Shader.h"
#include "dxc/dxilpasses.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/thread.h"

using namespace llvm;
using namespace dxc;

using Words = ArrayRef<const char *>;

static StringRef getOutput(const DxilResult *Of,
                           DxilOutput Kind = DxilOutputShader) {
  size_t Size = 0;
  const void *Bytes = dxilGetOutput(Of, Kind, &Size);
  return {static_cast<const char *>(Bytes), Size};
}

namespace {
struct Result : std::unique_ptr<DxilResult, decltype(&dxilDestroyResult)> {
  Result(DxilResult *Owned) : unique_ptr(Owned, dxilDestroyResult) {}

  bool succeeded() const { return dxilSucceeded(get()); }
  std::string text() const { return dxilGetDiagnostics(get()); }
  bool says(StringRef Part) const { return StringRef(text()).contains(Part); }
  std::string output(DxilOutput Kind = DxilOutputShader) const {
    return getOutput(get(), Kind).str();
  }
  json::Object report() const {
    return *orDie(json::parse(output(DxilOutputReport))).getAsObject();
  }
  const DxilResult *item(size_t Index) const {
    return dxilGetItem(get(), Index);
  }
  const DxilDiagnostic &first() const {
    if (!dxilGetNumDiagnostics(get()))
      report_fatal_error("there is no diagnostic");
    return *dxilGetDiagnostic(get(), 0);
  }
};

struct CApiSet : testing::Test {
  void TearDown() override { dxilDestroyLibrarySet(Set); }
  /// Each is named after its file in Inputs/link.
  void add(ArrayRef<StringRef> Files) {
    for (StringRef File : Files)
      ASSERT_TRUE(
          add(File.rsplit('/').second.str(), load("../link/" + File + ".dxil"))
              .succeeded());
  }
  Result add(const std::string &Name, StringRef Bytes) {
    return dxilAddLibrary(Set, Name.c_str(), Bytes.data(), Bytes.size());
  }
  Result replace(const char *Name, StringRef Bytes) {
    return dxilReplaceLibrary(Set, Name, Bytes.data(), Bytes.size());
  }
  Result link(Words Arguments) {
    return dxilLink(Set, Arguments.data(), Arguments.size());
  }
  Result linkFalloff(const char *Library) {
    return link({"-Tcs_6_6", "-Efalloff", "entry", Library});
  }
  Result permute(Words Arguments) {
    return dxilPermute(Set, Arguments.data(), Arguments.size());
  }

  DxilLibrarySet *Set = dxilCreateLibrarySet();
};
} // namespace

static Result optimize(StringRef Shader, Words Arguments) {
  return dxilOptimize(Shader.data(), Shader.size(), Arguments.data(),
                      Arguments.size());
}

static Result validate(StringRef Shader, unsigned Flags = 0) {
  return dxilValidate(Shader.data(), Shader.size(), Flags);
}

static Result reflect(StringRef Shader) {
  return dxilReflect(Shader.data(), Shader.size());
}

static Result compare(const std::string &A, const std::string &B,
                      Words Arguments = {}) {
  DxilInput Sides[] = {{"old", A.data(), A.size()},
                       {"new", B.data(), B.size()}};
  return dxilCompare(&Sides[0], 1, &Sides[1], 1, Arguments.data(),
                     Arguments.size());
}

static std::string edit(std::string Text, StringRef Old, StringRef New) {
  return Text.replace(Text.find(Old), Old.size(), New);
}

TEST(CApiDiagnostics, HaveTheLineOfHlslAndTheRule) {
  std::string Shader = edit(
      optimize(load("ps_fog_debug.dxil"), {"--emit=text"}).output(),
      "loadInput.f32(i32 4, i32 0, i32 0", "loadInput.f32(i32 4, i32 0, i32 5");
  Result Validated = validate(Shader);
  Result Written = optimize(Shader, {"--emit=container"});
  for (const Result *Each : {&Validated, &Written}) {
    const DxilDiagnostic &D = Each->first();
    EXPECT_EQ(D.StructSize, sizeof(DxilDiagnostic));
    EXPECT_EQ(D.Severity, DxilSeverityError);
    EXPECT_TRUE(StringRef(D.File).ends_with("ps_fog_debug.hlsl"));
    EXPECT_EQ(D.Line, 15U);
    EXPECT_STREQ(D.Function, "main");
    EXPECT_STREQ(D.Rule, "INSTR.OPERANDRANGE");
    auto [Summary, Notes] = StringRef(D.Message).split('\n');
    EXPECT_TRUE(Notes.starts_with("note: at %"));
    EXPECT_TRUE(Each->says(
        formatv("error: {0}:15: in @main: {1} [{2}]\n", D.File, Summary, D.Rule)
            .str()));
  }
  EXPECT_EQ(dxilGetDiagnostic(Written.get(), 100), nullptr);
}

TEST(CApiDiagnostics, HaveTheLineOfText) {
  std::string Broken = "define void @main() {\n  ret void\n  oops\n}\n";
  Result Failed = compare(Broken, Broken);
  EXPECT_EQ(Failed.first().Line, 3U);
  EXPECT_STREQ(Failed.first().File, "");
  EXPECT_STREQ(Failed.first().Message,
               "old: expected instruction opcode\nnote: oops");
  EXPECT_EQ(optimize(Broken, {}).first().Line, 3U);
  EXPECT_EQ(validate(Broken).first().Line, 3U);
}

TEST(CApiDiagnostics, AreUtf8WhateverTheyQuote) {
  Result Failed = optimize("define \xFF\n", {});
  EXPECT_TRUE(Failed.says("define \xEF\xBF\xBD"));
}

TEST_F(CApiSet, AWarningOfALinkHasItsRule) {
  std::string Text = load("../../tools/dxlink/warnings.test");
  Text.erase(0, Text.find("target datalayout"));
  add("short", optimize(Text, {"--emit=container"}).output());
  Result Warned = link({"-Tcs_6_10", "short"});
  EXPECT_TRUE(Warned.succeeded());
  EXPECT_EQ(Warned.first().Severity, DxilSeverityWarning);
  EXPECT_STREQ(Warned.first().Rule, "SPEC.LINALG");
  Result Failed = link({"-Tcs_6_10", "short", "-WX"});
  EXPECT_EQ(Failed.first().Severity, DxilSeverityError);
  EXPECT_STREQ(Failed.first().Rule, "SPEC.LINALG");

  EXPECT_TRUE(validate(Text).succeeded());
  EXPECT_EQ(validate(Text).first().Severity, DxilSeverityWarning);
  Result Strict = validate(Text, DxilValidateStrict | DxilValidateSign);
  EXPECT_FALSE(Strict.succeeded());
  EXPECT_EQ(Strict.output(), "");
}

TEST(CApiValidate, SignsOnlyIfAsked) {
  std::string Signed = load("vs_skinned.dxil");
  std::string Unsigned = optimize(Signed, {"-Vd"}).output();
  ASSERT_TRUE(Unsigned != Signed);
  EXPECT_TRUE(validate(Unsigned, DxilValidateSign).output() == Signed);
  EXPECT_TRUE(validate(Signed).succeeded());
  EXPECT_EQ(validate(Signed).output(), "");
  EXPECT_TRUE(validate(Signed, 4).says("not in DxilValidateFlags"));
}

TEST(CApiOptimize, GivesTheKindAndTheLogThatAreAskedFor) {
  Result Done = optimize(load("vs_skinned.dxil"),
                         {"-print-module:before", "-dxil-optimize",
                          "--check-each", "--emit=text", "--stats"});
  EXPECT_TRUE(StringRef(Done.output()).contains("define void @main()"));
  std::string Log = Done.output(DxilOutputLog);
  EXPECT_TRUE(StringRef(Log).starts_with("MODULE-PRINT before"));
  EXPECT_TRUE(StringRef(Log).contains("Statistics Collected"));
}

TEST(CApiOptimize, KeepsAPdbInStep) {
  std::string Shader = load("../split/train.dxil");
  std::string Pdb = load("../split/train.pdb");
  auto Run = [](StringRef Shader, StringRef Pdb) -> Result {
    const char *Pass = "-dxil-trim-target-types";
    return dxilOptimizeWithPdb(Shader.data(), Shader.size(), Pdb.data(),
                               Pdb.size(), &Pass, 1);
  };
  Result New = Run(Shader, Pdb);
  EXPECT_EQ(New.text(), "");
  EXPECT_TRUE(StringRef(New.output(DxilOutputPdbName)).ends_with(".pdb"));
  EXPECT_TRUE(Run(New.output(), New.output(DxilOutputPdb)).succeeded());
  EXPECT_FALSE(Run(New.output(), Pdb).succeeded());
}

TEST(CApiOptimize, IgnoresHowTheHostRounds) {
  std::string Shader = edit(load("ps_pbr_forward.ll"), "  ret void", R"(
  %third = fdiv float 1.0, 3.0
  %root = call float @dx.op.unary.f32(i32 24, float %third)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %root)
  ret void)");
  std::string Expected = optimize(Shader, {"-dxil-optimize"}).output();
  ASSERT_NE(Expected, "");
  DefaultFloatEnvironment Restored;
  for (int Mode : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(Mode);
    EXPECT_TRUE(optimize(Shader, {"-dxil-optimize"}).output() == Expected);
    EXPECT_EQ(std::fegetround(), Mode);
  }
}

TEST(CApiInputs, PastTheLimitsAreRefusedUnread) {
  EXPECT_TRUE(Result(dxilReflect("x", SIZE_MAX)).says("the limit is 256 MiB"));
  std::string Long(size_t(1) << 20, 'x');
  EXPECT_TRUE(optimize("x", {Long.c_str()}).says("longer than 1 MiB"));
}

static std::string loadAsLLVMBitcode(StringRef Name) {
  LLVMContext Context;
  Shader Read = orDie(readShader(load(Name), Context));
  return orDie(writeShader(*Read.Module, FileKind::LLVMBitcode));
}

TEST(CApiInputs, MayBeLLVMsBitcode) {
  std::string Bitcode = loadAsLLVMBitcode("vs_skinned.dxil");
  EXPECT_EQ(optimize(Bitcode, {}).output(), Bitcode);
  std::string Container = optimize(Bitcode, {"--emit=container"}).output();
  EXPECT_TRUE(compare(Container, load("vs_skinned.dxil")).succeeded());
  EXPECT_EQ(reflect(Bitcode).report().getString("profile"), "vs_6_0");
  EXPECT_TRUE(validate(Bitcode).succeeded());
  EXPECT_TRUE(validate(Bitcode.substr(0, 1000)).says("cut off"));
}

TEST(CApiInputs, ThatCrashLLVMsReaderFailOnlyTheJob) {
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "the sanitizer would report the child's crash";
  const std::string Sound = loadAsLLVMBitcode("ps_fog_debug.dxil");
  bool HasCrashed = false;
  for (unsigned Try = 0; Try != 2000 && !HasCrashed; ++Try) {
    std::string Damaged = Sound;
    constexpr size_t Prime = 7919;
    size_t Bit = Try * Prime % (8 * Sound.size());
    Damaged[Bit / 8] = char(Damaged[Bit / 8] ^ 1 << Bit % 8);
    HasCrashed = optimize(Damaged, {}).says("crashed");
  }
  EXPECT_TRUE(HasCrashed);
  EXPECT_TRUE(optimize(Sound, {}).succeeded());
}

TEST(CApiInputs, NestedToTheLimitNeedLittleOfTheCallersStack) {
  constexpr unsigned First = 1000, Last = First + MaxMetadataDepth - 2;
  std::string Text =
      optimize(load("vs_skinned.dxil"), {"--emit=text"}).output();
  std::string Chain = formatv("!deep = !{{!{0}}\n!{1} = !{{}\n", First, Last);
  for (unsigned Node = First; Node != Last; ++Node)
    Chain += formatv("!{0} = !{{!{1}}\n", Node, Node + 1);
  Text.insert(Text.find("!dx.version"), Chain);
  llvm::thread(std::optional(128U << 10), [&] {
    Result Written = optimize(Text, {"--emit=bitcode"});
    EXPECT_EQ(Written.text(), "");
    EXPECT_TRUE(optimize(Written.output(), {"--emit=text"}).succeeded());
  }).join();
}

TEST_F(CApiSet, ReflectsAShaderOrItsReflection) {
  add({"errors/entry", "errors/linear"});
  Result Linked = link({"-Tcs_6_6", "-Efalloff", "entry;linear", "-Fre=x"});
  for (DxilOutput Kind : {DxilOutputShader, DxilOutputReflection}) {
    json::Object Report = reflect(Linked.output(Kind)).report();
    EXPECT_EQ(Report.getString("profile"), "cs_6_6");
    const json::Value &First = Report.getArray("resources")->front();
    EXPECT_EQ(First.getAsObject()->getString("name"), "ranges");
  }
}

TEST_F(CApiSet, TellsADifferenceFromTrouble) {
  add({"errors/entry", "errors/linear", "errors/square"});
  std::string Linear = linkFalloff("linear").output();
  Result Same = compare(Linear, Linear, {"--seed", "7"});
  EXPECT_TRUE(Same.succeeded());
  EXPECT_EQ(dxilGetVerdict(Same.get()), DxilVerdictSame);

  Result Different = compare(Linear, linkFalloff("square").output());
  EXPECT_FALSE(Different.succeeded());
  EXPECT_EQ(dxilGetVerdict(Different.get()), DxilVerdictDifferent);
  EXPECT_EQ(Different.report().getString("verdict"), "different");
  EXPECT_TRUE(Different.says("A is old, and B is new"));

  Result Trouble = compare(Linear, "junk");
  EXPECT_TRUE(Trouble.says("error: new: this is not DXIL"));
  EXPECT_EQ(dxilGetVerdict(Trouble.get()), DxilVerdictNone);
  EXPECT_TRUE(compare(Linear, Linear, {"a.dxil"}).says("only for dxdiff"));
}

TEST_F(CApiSet, AFailedChangeLeavesTheSetAsItWas) {
  add({"errors/entry", "errors/linear"});
  std::string Before = linkFalloff("linear").output();
  std::string Square = load("../link/errors/square.dxil");
  EXPECT_TRUE(add("linear", Square).says("already"));
  EXPECT_FALSE(replace("linear", Square.substr(0, 500)).succeeded());
  EXPECT_TRUE(replace("linear", Before).says("not a compiled library"));
  EXPECT_TRUE(linkFalloff("linear").output() == Before);

  // A link that names a library does not make it exist.
  EXPECT_FALSE(linkFalloff("square").succeeded());
  EXPECT_TRUE(replace("square", Square).says("no library named 'square'"));
  EXPECT_FALSE(Result(dxilRemoveLibrary(Set, "square")).succeeded());
  EXPECT_TRUE(add("square", Square).succeeded());
  EXPECT_TRUE(replace("linear", Square).succeeded());
  EXPECT_TRUE(linkFalloff("linear").output() == linkFalloff("square").output());
}

TEST_F(CApiSet, EachPermutationIsASingleLink) {
  add({"raster/math", "raster/stages"});
  // The pixel shader does not read blend.
  Result All = permute({"-Tps_6_6", "-EpropPS", "math;stages",
                        "--vary=fade=0;1;2", "--vary=blend=0;1"});
  ASSERT_EQ(dxilGetNumItems(All.get()), 6U) << All.text();
  for (size_t I = 0; I != 6; ++I) {
    std::string Fade =
        std::string("--set=fade=") + dxilGetAxisValue(All.item(I), "fade");
    Result One = link({"-Tps_6_6", "-EpropPS", "math;stages", Fade.c_str()});
    EXPECT_TRUE(getOutput(All.item(I)) == One.output());
    EXPECT_EQ(getOutput(All.item(I)).data() == getOutput(All.item(0)).data(),
              I < 2);
  }
  EXPECT_STREQ(dxilGetItemName(All.item(3)), "fade=1 blend=1");
  EXPECT_EQ(dxilGetAxisValue(All.item(3), "absent"), nullptr);
  EXPECT_EQ(All.item(6), nullptr);
  EXPECT_EQ(All.report().getArray("shaders")->size(), 6U);
}

TEST_F(CApiSet, APermutationThatFailsLeavesTheOthers) {
  add({"errors/entry", "errors/linear"});
  Result All = permute({"-Tcs_6_6", "-Efalloff", "entry", "-j1",
                        "--vary-library=curve=absent;linear"});
  EXPECT_EQ(All.text(), "error: curve=absent: there is no library named "
                        "'absent'\nerror: 1 of 2 permutations failed\n");
  EXPECT_EQ(All.output(DxilOutputReport), "");
  EXPECT_FALSE(dxilSucceeded(All.item(0)));
  EXPECT_TRUE(getOutput(All.item(1)) == linkFalloff("linear").output());
  EXPECT_TRUE(permute({"-Tcs_6_6", "--cache=x"}).says("only for dxlink"));
}

TEST(CApiPipeline, HasAnItemForEachStage) {
  std::string Vertex = load("../../../examples/terrain.vs.dxil");
  std::string Pixel = load("../../../examples/terrain.ps.dxil");
  DxilInput Old[] = {{"place", Vertex.data(), Vertex.size()},
                     {"shade", Pixel.data(), Pixel.size()}};
  Result Done = dxilOptimizePipeline(Old, 2, nullptr, 0);
  ASSERT_EQ(dxilGetNumItems(Done.get()), 2U) << Done.text();
  std::vector<DxilInput> New;
  for (size_t I : {0, 1}) {
    StringRef Shader = getOutput(Done.item(I));
    EXPECT_LT(Shader.size(), Old[I].Size);
    EXPECT_STREQ(dxilGetItemName(Done.item(I)), Old[I].Name);
    New.push_back({"new", Shader.data(), Shader.size()});
  }
  EXPECT_TRUE(getOutput(Done.item(0), DxilOutputLog).contains("never read"));
  Result Compared = dxilCompare(Old, 2, New.data(), 2, nullptr, 0);
  EXPECT_TRUE(Compared.succeeded()) << Compared.text();

  const char *Library = "terrain";
  EXPECT_TRUE(Result(dxilOptimizePipeline(Old, 2, &Library, 1))
                  .says("not for finished shaders"));
  std::swap(Old[0], Old[1]);
  EXPECT_FALSE(Result(dxilOptimizePipeline(Old, 2, nullptr, 0)).succeeded());
}

TEST_F(CApiSet, EachPermutationOfAPipelineIsASingleOne) {
  add({"raster/math", "raster/stages"});
  std::vector<const char *> Arguments = {
      "--pipeline", "math;stages", "--stage=vs_6_6:propVS",
      "--stage=ps_6_6:propPS", "--set=blend=1"};
  Result One = dxilLinkPipeline(Set, Arguments.data(), Arguments.size());
  ASSERT_TRUE(One.succeeded()) << One.text();
  EXPECT_STREQ(dxilGetItemName(One.item(1)), "ps_6_6:propPS");

  Arguments.back() = "--vary=blend=0;1";
  Result All = permute(Arguments);
  auto GetStage = [&](size_t Index, size_t Stage) {
    return getOutput(dxilGetItem(All.item(Index), Stage));
  };
  for (size_t Stage : {0, 1})
    EXPECT_TRUE(GetStage(1, Stage) == getOutput(One.item(Stage)));
  // Only the vertex shader reads blend.
  EXPECT_TRUE(GetStage(0, 0) != GetStage(1, 0));
  EXPECT_TRUE(GetStage(0, 1).data() == GetStage(1, 1).data());
  EXPECT_TRUE(permute({"--pipeline", "math"}).says("has no stages"));
}
