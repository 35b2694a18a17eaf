// Loads libdxcpasses as an engine would, over a stand-in for DXC.
#include "../Containers/Samples.h"
#include "../Environment.h"
#include "Driver/DxcApi.h"
#include "DxilContainer/Pdb.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/Support/DynamicLibrary.h"

#if LLVM_ADDRESS_SANITIZER_BUILD
#include <sanitizer/lsan_interface.h>
#endif

using namespace llvm;
using namespace dxc;
using namespace dxc::com;

template <typename T> static Ref<T> create(const Guid &Class) {
  static auto *Create = reinterpret_cast<CreateInstance *>(
      sys::DynamicLibrary::getPermanentLibrary(PLUGIN).getAddressOfSymbol(
          "DxcCreateInstance"));
  Ref<T> Made;
  EXPECT_EQ(Create(Class, T::Id, Made.putVoid()), Ok);
  return Made;
}

namespace {
struct Outcome {
  explicit Outcome(Ref<OperationResult> From)
      : Whole(query<Result>(From.get())) {
    Ref<EncodedBlob> Errors;
    Whole->getStatus(&Code);
    Whole->getErrorBuffer(Errors.put());
    Messages = toUtf8(Errors.get());
  }
  std::string get(Output Kind = Output::Object) const {
    Ref<Blob> Found;
    Whole->getOutput(Kind, Blob::Id, Found.putVoid(), nullptr);
    return Found ? Found->getBytes().str() : "";
  }

  Ref<Result> Whole;
  Status Code = Failed;
  std::string Messages;
};

struct DxcPlugin : testing::Test {
  void SetUp() override {
    setVariable("DXC_LIBRARY", STAND_IN);
    for (const char *Name :
         {"DXC_PASSES", "DXC_PASS_PLUGINS", "STAND_IN_REJECTS"})
      setVariable(Name, nullptr);
  }
};
} // namespace

static Outcome
compile(StringRef Path,
        const Ref<Compiler3> &With = create<Compiler3>(CompilerClass)) {
  Buffer Source{Path.data(), Path.size(), Utf8Page};
  Ref<OperationResult> Made;
  With->compileBuffer(&Source, nullptr, 0, nullptr, Result::Id, Made.putVoid());
  return Outcome(std::move(Made));
}

static std::string list(StringRef Bytes) {
  LLVMContext Context;
  return orDie(
      writeShader(*orDie(readShader(Bytes, Context)).Module, FileKind::Text));
}

static constexpr StringLiteral Stale =
    "Inputs/compile/la_all_folded.untrimmed.dxil";

TEST_F(DxcPlugin, RunsTheLatePipelineAndKeepsWarnings) {
  Outcome Done = compile(Stale);
  EXPECT_EQ(Done.Code, Ok);
  EXPECT_EQ(list(Done.get()).find("!dx.targetTypes"), std::string::npos);
  EXPECT_EQ(Done.Messages, "dxcpasses: warning: from the stand-in\n");
}

TEST_F(DxcPlugin, LeavesEverythingElseAlone) {
  EXPECT_TRUE(compile("Inputs/compile/vs_skinned.dxil").get() ==
              load("vs_skinned.dxil"));
  EXPECT_EQ(compile("Inputs/compile/vs_skinned.hlsl").get(),
            load("vs_skinned.hlsl"));
  EXPECT_EQ(compile("absent").Code, Failed);
  Ref<EncodedBlob> Listing;
  create<Compiler>(CompilerClass)->disassemble(nullptr, Listing.put());
  EXPECT_EQ(toUtf8(Listing.get()), "the stand-in's listing");
  EXPECT_TRUE(create<Validator>(ValidatorClass));
}

TEST_F(DxcPlugin, ErrorsGoToTheErrorBuffer) {
  setVariable("STAND_IN_REJECTS", "1");
  Outcome Rejected = compile(Stale);
  EXPECT_EQ(Rejected.Code, Failed);
  EXPECT_NE(Rejected.Messages.find("the stand-in says no"), std::string::npos);
  EXPECT_EQ(Rejected.get(), "");

  setVariable("DXC_PASSES", "-sroa -dxil-lat");
  Outcome Misspelt = compile(Stale);
  EXPECT_EQ(Misspelt.Code, Failed);
  EXPECT_NE(Misspelt.Messages.find("DXC_PASSES: there is no pass 'dxil-lat'"),
            std::string::npos);
}

TEST_F(DxcPlugin, RefusesAnOpenQuoteInItsPasses) {
  setVariable("DXC_PASSES", "-print-module:'first -dxil-late");
  EXPECT_NE(compile(Stale).Messages.find("is not closed"), std::string::npos);
}

TEST_F(DxcPlugin, EveryInterfaceLeadsBackToOurCompiler) {
  Ref<VersionInfo> Version = create<VersionInfo>(CompilerClass);
  uint32_t Major = 0, Minor = 0;
  EXPECT_EQ(Version->getVersion(&Major, &Minor), Ok);
  EXPECT_EQ(std::pair(Major, Minor), std::pair(1U, 7U));
  EXPECT_FALSE(query<VersionInfo3>(Version.get()));
  Outcome Done = compile(Stale, query<Compiler3>(Version.get()));
  EXPECT_EQ(list(Done.get()).find("!dx.targetTypes"), std::string::npos);
}

TEST_F(DxcPlugin, SurvivesAFatalErrorInLLVM) {
  setVariable("DXC_PASSES", "-passes=function(trigger-verifier-error,verify)");
  {
#if LLVM_ADDRESS_SANITIZER_BUILD
    // The job's objects are abandoned on purpose.
    __lsan::ScopedDisabler NoLeakCheck;
#endif
    Outcome Broken = compile(Stale);
    EXPECT_EQ(Broken.Code, Failed);
    EXPECT_NE(Broken.Messages.find("LLVM gave up"), std::string::npos);
  }
  setVariable("DXC_PASSES", "-passes=function(verify)");
  EXPECT_EQ(compile(Stale).Code, Ok);
}

TEST_F(DxcPlugin, LoadsAUsersPass) {
  setVariable("DXC_PASSES", "-precise-outputs -dxil-late");
  setVariable("DXC_PASS_PLUGINS", EXAMPLE);
  Outcome Done = compile("Inputs/compile/vs_skinned.dxil");
  ASSERT_EQ(Done.Code, Ok) << Done.Messages;
  EXPECT_EQ(list(Done.get()).find("fmul fast"), std::string::npos);
}

TEST_F(DxcPlugin, RewritesThePdbAndTheReflection) {
  Ref<OperationResult> Made;
  Ref<Blob> Pdb;
  create<Compiler2>(CompilerClass)
      ->compileWithDebug(makeBlob("Inputs/split/train.dxil").get(), nullptr,
                         nullptr, nullptr, nullptr, 0, nullptr, 0, nullptr,
                         Made.put(), nullptr, Pdb.put());
  Outcome Done(std::move(Made));
  std::string Object = Done.get(), NewDebug = orDie(readPdb(Pdb->getBytes())),
              OldDebug = orDie(readPdb(load("../split/train.pdb")));
  auto GetPart = [](StringRef Bytes, StringRef Name) {
    return orDie(Container::parse(Bytes)).find(Name)->Bytes.str();
  };
  EXPECT_EQ(listParts(Object), listParts(load("../split/train.dxil")));
  EXPECT_EQ(listParts(NewDebug), listParts(OldDebug));
  EXPECT_EQ(GetPart(NewDebug, HashPart), GetPart(Object, HashPart));
  EXPECT_NE(GetPart(NewDebug, HashPart), GetPart(OldDebug, HashPart));
  EXPECT_EQ(GetPart(NewDebug, "SRCI"), GetPart(OldDebug, "SRCI"));
  EXPECT_EQ(Done.get(Output::Reflection).substr(0, 4), "STAT");
  EXPECT_NE(Done.get(Output::Reflection), load("../split/train.refl"));
}

TEST_F(DxcPlugin, Links) {
  Ref<Linker> Ours = create<Linker>(LinkerClass);
  WideText Names[] = {L"math", L"stages"};
  for (WideText Name : Names)
    EXPECT_EQ(
        Ours->registerLibrary(
            Name,
            makeBlob(load("../link/raster/" + toUtf8(Name) + ".dxil")).get()),
        Ok);
  auto Link = [&](WideText Entry) {
    Ref<OperationResult> Made;
    Ours->link(Entry, L"vs_6_0", Names, 2, nullptr, 0, Made.put());
    return Outcome(std::move(Made));
  };
  EXPECT_NE(list(Link(L"propVS").get()).find("define void @propVS()"),
            std::string::npos);
  EXPECT_NE(Link(L"propV").Messages.find("propVS"), std::string::npos);

  for (WideText Misspelt : {L"-pack-optimised", L"/Qstrip_reflct"}) {
    Ref<OperationResult> Made;
    Ours->link(L"propVS", L"vs_6_0", Names, 2, &Misspelt, 1, Made.put());
    EXPECT_NE(Outcome(std::move(Made)).Messages.find("unknown option"),
              std::string::npos);
  }
}
