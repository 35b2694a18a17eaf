#include "../Containers/Samples.h"
#include "dxc/dxilpasses.h"

#include <thread>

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

TEST(CApi, LinksOneSetFromManyThreads) {
  DxilLibrarySet *Set = dxilCreateLibrarySet();
  for (const char *Name : {"math", "stages"}) {
    std::string Bytes = load(llvm::Twine("../link/raster/") + Name + ".dxil");
    EXPECT_TRUE(Outcome(dxilAddLibrary(Set, Name, Bytes.data(), Bytes.size()))
                    .Succeeded);
    EXPECT_FALSE(Outcome(dxilAddLibrary(Set, Name, Bytes.data(), Bytes.size()))
                     .Succeeded);
  }
  const char *Arguments[] = {"-T", "ps_6_6", "-E", "propPS", "math;stages"};
  auto Link = [&] {
    return Outcome(dxilLink(Set, Arguments, std::size(Arguments)));
  };
  Outcome First = Link();
  ASSERT_TRUE(First.Succeeded) << First.Messages;
  std::vector<std::thread> Threads(4);
  for (std::thread &Thread : Threads)
    Thread = std::thread([&] {
      for (int Round = 0; Round < 8; ++Round)
        EXPECT_TRUE(Link().Shader == First.Shader);
    });
  for (std::thread &Thread : Threads)
    Thread.join();
  dxilDestroyLibrarySet(Set);
}
