// A client that knows libdxcpasses only through COM. It runs over a stand-in
// for DXC, or over the library that the variable REAL_DXC names.
#include "../Containers/Samples.h"
#include "../Environment.h"
#include "Driver/DxcLibrary.h"
#include "dxc/DxilIO/Shader.h"

#include <thread>

using namespace llvm;
using namespace dxc;
using namespace dxc::com;
using testing::IsSubstring;

static const char *const RealDxc = std::getenv("REAL_DXC");

static Status createInstance(const Guid &Class, const Guid &Interface,
                             void **Out) {
  static const DxcLibrary Plugin = orDie(DxcLibrary::load(PLUGIN));
  return Plugin.Create(Class, Interface, Out);
}

template <typename T> static Ref<T> create(const Guid &Class) {
  Ref<T> Made;
  EXPECT_EQ(createInstance(Class, T::Id, Made.putVoid()), Ok);
  return Made;
}

namespace {
struct Outcome {
  explicit Outcome(Ref<OperationResult> From) : Whole(std::move(From)) {
    Ref<EncodedBlob> Errors;
    Whole->getStatus(&Code);
    Whole->getErrorBuffer(Errors.put());
    Whole->getResult(Object.put());
    Messages = toUtf8(Errors.get());
    Bytes = Object ? Object->getBytes() : "";
  }

  Ref<OperationResult> Whole;
  Ref<Blob> Object;
  Status Code = Failed;
  std::string Messages, Bytes;
};

struct ComClient : testing::Test {
  void SetUp() override {
    setVariable("DXC_LIBRARY", RealDxc ? RealDxc : STAND_IN);
    // Both the compiled and the linked shader have this member.
    setVariable("DXC_PASSES", "-dxil-specialize,viewProj[0][0]=1234.5");
  }
};
} // namespace

static std::string list(StringRef Bytes) {
  LLVMContext Context;
  return orDie(
      writeShader(*orDie(readShader(Bytes, Context)).Module, FileKind::Text));
}

static bool wentThroughPasses(StringRef Bytes) {
  return StringRef(list(Bytes)).contains("1.234500e+03");
}

static Outcome compile(Compiler3 &With) {
  std::string Text =
      RealDxc ? load("vs_skinned.hlsl") : "Inputs/compile/vs_skinned.dxil";
  Buffer Source{Text.data(), Text.size(), Utf8Page};
  WideText Arguments[] = {L"-T", L"vs_6_0"};
  Ref<OperationResult> Made;
  EXPECT_EQ(With.compileBuffer(&Source, Arguments, 2, nullptr, Result::Id,
                               Made.putVoid()),
            Ok);
  return Outcome(std::move(Made));
}

static const WideText Libraries[] = {L"math", L"stages"};

static Ref<TextBlob> loadLibrary(WideText Name) {
  return makeBlob(load("../link/raster/" + toUtf8(Name) + ".dxil"));
}

static Ref<Linker> createLinker() {
  Ref<Linker> Made = create<Linker>(LinkerClass);
  for (WideText Name : Libraries)
    EXPECT_EQ(Made->registerLibrary(Name, loadLibrary(Name).get()), Ok);
  return Made;
}

static Outcome link(Linker &With, std::vector<WideText> Arguments = {}) {
  Ref<OperationResult> Made;
  EXPECT_EQ(With.link(L"propVS", L"vs_6_0", Libraries, 2, Arguments.data(),
                      Arguments.size(), Made.put()),
            Ok);
  return Outcome(std::move(Made));
}

static Outcome validate(StringRef Bytes, uint32_t Flags = 0,
                        StringRef Debug = "") {
  Buffer DebugBitcode{Debug.data(), Debug.size(), 0};
  Ref<OperationResult> Made;
  EXPECT_EQ(create<Validator2>(ValidatorClass)
                ->validateWithDebug(makeBlob(Bytes).get(), Flags,
                                    Debug.empty() ? nullptr : &DebugBitcode,
                                    Made.put()),
            Ok);
  return Outcome(std::move(Made));
}

static std::string unsign(StringRef Bytes) {
  Container Parts = orDie(Container::parse(Bytes));
  Parts.Signing = DigestKind::Unsigned;
  return Parts.write();
}

/// Those that \p Object has, of all that we know, by their place in that list.
static std::map<size_t, Ref<Unknown>> listInterfaces(Unknown &Object) {
  const Guid All[] = {Unknown::Id,         Blob::Id,
                      EncodedBlob::Id,     TextBlob::Utf8Id,
                      TextBlob::WideId,    OperationResult::Id,
                      Result::Id,          Compiler::Id,
                      Compiler2::Id,       Compiler3::Id,
                      VersionInfo::Id,     VersionInfo2::Id,
                      VersionInfo3::Id,    Extensions::Id,
                      Extensions2::Id,     Extensions3::Id,
                      ContainerEvents::Id, Linker::Id,
                      Validator::Id,       Validator2::Id};
  std::map<size_t, Ref<Unknown>> Found;
  for (auto [I, Interface] : enumerate(All)) {
    void *Out = &Object;
    Status Code = Object.queryInterface(Interface, &Out);
    EXPECT_EQ(Code, Out ? Ok : NoInterface);
    EXPECT_EQ(Object.queryInterface(Interface, nullptr), NullPointer);
    if (Code == Ok)
      Found[I] = Ref<Unknown>(static_cast<Unknown *>(Out));
  }
  return Found;
}

/// Each interface leads to the same ones, IUnknown among them.
static void expectOneObject(Unknown &Object, size_t LeastInterfaces) {
  std::map<size_t, Ref<Unknown>> First = listInterfaces(Object);
  EXPECT_GE(First.size(), LeastInterfaces);
  for (auto &[Unused, Through] : First) {
    std::map<size_t, Ref<Unknown>> Again = listInterfaces(*Through.get());
    EXPECT_EQ(Again.size(), First.size());
    for (auto &[I, Found] : First)
      EXPECT_EQ(Again[I].get(), Found.get());
  }
}

TEST_F(ComClient, EveryInterfaceLeadsToTheSameObject) {
  Ref<Compiler3> Ours = create<Compiler3>(CompilerClass);
  expectOneObject(*Ours.get(), RealDxc ? 10 : 5);
  expectOneObject(*createLinker().get(), 2);
  expectOneObject(*create<Unknown>(ValidatorClass).get(), 4);
  Outcome Done = compile(*Ours.get());
  expectOneObject(*Done.Whole.get(), 3);
  expectOneObject(*Done.Object.get(), 3);
  Ref<EncodedBlob> Errors;
  link(*createLinker().get()).Whole->getErrorBuffer(Errors.put());
  expectOneObject(*Errors.get(), 4);

  for (auto &[Unused, Through] : listInterfaces(*Ours.get()))
    EXPECT_TRUE(wentThroughPasses(
        compile(*query<Compiler3>(Through.get()).get()).Bytes));
  EXPECT_EQ(Ours.take()->release(), 0U);
}

TEST_F(ComClient, ANullOutPointerIsAnError) {
  for (const Guid &Class : {CompilerClass, LinkerClass, ValidatorClass})
    EXPECT_EQ(createInstance(Class, Unknown::Id, nullptr), NullPointer);
  Ref<TextBlob> Text = makeText("");
  Buffer Source{"", 0, Utf8Page};
  uint32_t Number = 0;

  Ref<Compiler2> Two = create<Compiler2>(CompilerClass);
  EXPECT_EQ(Two->compile(Text.get(), L"", L"", L"", nullptr, 0, nullptr, 0,
                         nullptr, nullptr),
            NullPointer);
  EXPECT_EQ(Two->compileWithDebug(Text.get(), L"", L"", L"", nullptr, 0,
                                  nullptr, 0, nullptr, nullptr, nullptr,
                                  nullptr),
            NullPointer);
  EXPECT_EQ(Two->preprocess(Text.get(), L"", nullptr, 0, nullptr, 0, nullptr,
                            nullptr),
            NullPointer);
  EXPECT_EQ(Two->disassemble(Text.get(), nullptr), NullPointer);
  Ref<Compiler3> Three = query<Compiler3>(Two.get());
  EXPECT_EQ(
      Three->compileBuffer(&Source, nullptr, 0, nullptr, Result::Id, nullptr),
      NullPointer);
  EXPECT_EQ(Three->disassembleBuffer(&Source, Result::Id, nullptr),
            NullPointer);
  if (RealDxc) {
    EXPECT_EQ(query<VersionInfo2>(Two.get())->getCommitInfo(&Number, nullptr),
              NullPointer);
    EXPECT_EQ(query<ContainerEvents>(Two.get())->addHandler(nullptr, nullptr),
              NullPointer);
  }
  for (const Guid &Class : {CompilerClass, ValidatorClass}) {
    EXPECT_EQ(create<VersionInfo>(Class)->getVersion(&Number, nullptr),
              NullPointer);
    EXPECT_EQ(create<VersionInfo>(Class)->getFlags(nullptr), NullPointer);
  }
  EXPECT_EQ(createLinker()->link(L"propVS", L"vs_6_0", Libraries, 2, nullptr, 0,
                                 nullptr),
            NullPointer);
  EXPECT_EQ(create<Validator>(ValidatorClass)->validate(Text.get(), 0, nullptr),
            NullPointer);

  Ref<Result> Done = query<Result>(link(*createLinker().get()).Whole.get());
  EXPECT_EQ(Done->getStatus(nullptr), NullPointer);
  EXPECT_EQ(Done->getResult(nullptr), NullPointer);
  EXPECT_EQ(Done->getErrorBuffer(nullptr), NullPointer);
  EXPECT_EQ(Done->getOutput(Output::Object, Blob::Id, nullptr, nullptr),
            NullPointer);
  Ref<EncodedBlob> Errors;
  Done->getErrorBuffer(Errors.put());
  EXPECT_EQ(Errors->getEncoding(nullptr, &Number), NullPointer);
}

TEST_F(ComClient, RegistersOnlyLibraries) {
  Ref<Linker> Ours = create<Linker>(LinkerClass);
  std::string Whole = loadLibrary(L"math")->getBytes().str();
  for (const std::string &Bytes :
       {std::string(), load("vs_skinned.hlsl"), load("vs_skinned.dxil"),
        Whole.substr(0, Whole.size() / 2)})
    EXPECT_EQ(Ours->registerLibrary(L"math", makeBlob(Bytes).get()),
              InvalidArgument);
  // A refusal leaves the name free.
  EXPECT_EQ(Ours->registerLibrary(L"math", makeBlob(Whole).get()), Ok);
  EXPECT_EQ(Ours->registerLibrary(L"math", makeBlob(Whole).get()),
            InvalidArgument);
}

TEST_F(ComClient, RunsThePassesOnALink) {
  Outcome Linked = link(*createLinker().get(), {L"-Fsh", L"hash"});
  ASSERT_EQ(Linked.Code, Ok) << Linked.Messages;
  EXPECT_TRUE(wentThroughPasses(Linked.Bytes));
  Container Parts = orDie(Container::parse(Linked.Bytes));
  EXPECT_EQ(Parts.Signing, DigestKind::Signed);
  Ref<Blob> Hash;
  query<Result>(Linked.Whole.get())
      ->getOutput(Output::Hash, Blob::Id, Hash.putVoid(), nullptr);
  EXPECT_EQ(Hash->getBytes(), Parts.find(HashPart)->Bytes);
  EXPECT_TRUE(link(*createLinker().get(), {L"-Vd"}).Bytes ==
              unsign(Linked.Bytes));

  setVariable("DXC_PASSES", "-dxil-specialize,absent=1");
  EXPECT_PRED_FORMAT2(IsSubstring, "absent",
                      link(*createLinker().get()).Messages);
  setVariable("DXC_PASSES", nullptr);
  EXPECT_FALSE(wentThroughPasses(link(*createLinker().get()).Bytes));
}

TEST_F(ComClient, SignsAsDxcDid) {
  std::string Signed = load("ps_pbr_forward.dxil");
  EXPECT_TRUE(validate(unsign(Signed)).Bytes == Signed);

  Ref<Validator> Ours = create<Validator>(ValidatorClass);
  for (uint32_t Flags : {0U, Validator::InPlaceEdit}) {
    Ref<TextBlob> Shader = makeBlob(unsign(Signed));
    Ref<OperationResult> Made;
    EXPECT_EQ(Ours->validate(Shader.get(), Flags, Made.put()), Ok);
    EXPECT_TRUE(Shader->getBytes() == (Flags ? Signed : unsign(Signed)));
    EXPECT_EQ(Outcome(std::move(Made)).Object.get() == Shader.get(),
              Flags != 0);
  }
}

TEST_F(ComClient, ValidatesWhatItsFlagsSay) {
  std::string Plain = load("vs_skinned.dxil"),
              Rooted = load("vs_pulled_rootsig.dxil");
  StringRef Bitcode = orDie(getProgram(orDie(Container::parse(Plain)))).Bitcode;
  EXPECT_EQ(validate(Bitcode, Validator::ModuleOnly).Code, Ok);
  EXPECT_EQ(validate(Bitcode).Code, InvalidShader);
  EXPECT_EQ(validate(Plain, Validator::ModuleOnly).Code, InvalidShader);
  EXPECT_EQ(validate(Rooted, Validator::RootSignatureOnly).Code, Ok);
  EXPECT_EQ(validate(Plain, Validator::RootSignatureOnly).Code, InvalidShader);

  Ref<OperationResult> Made;
  for (uint32_t Flags : {8U, Validator::ModuleOnly | Validator::InPlaceEdit})
    EXPECT_EQ(create<Validator>(ValidatorClass)
                  ->validate(makeBlob(Plain).get(), Flags, Made.put()),
              InvalidArgument);
}

TEST_F(ComClient, NamesTheRuleAndTheLineOfAnInvalidShader) {
  std::string Text = load("ps_fog_debug.ll");
  StringRef Call = "@dx.op.unary.f32(i32 ";
  Text.insert(Text.find(Call) + Call.size(), "99");
  LLVMContext Context;
  Shader Read = orDie(readShader(Text, Context));
  ContainerOptions Options;
  Options.Sign = false;
  Options.DebugInfoPart = true;
  std::string Whole = orDie(writeContainer(*Read.Module, Options, nullptr));
  Container Parts = orDie(Container::parse(Whole));
  StringRef Debug =
      orDie(Program::parse(*Parts.find(DebugProgramPart))).Bitcode;
  erase_if(Parts.Parts,
           [](const Part &P) { return P.Name == DebugProgramPart; });

  Outcome Refused = validate(Parts.write());
  EXPECT_EQ(Refused.Code, InvalidShader);
  EXPECT_FALSE(Refused.Object);
  EXPECT_PRED_FORMAT2(IsSubstring, "error: in @main: no op has the opcode 99",
                      Refused.Messages);
  EXPECT_PRED_FORMAT2(IsSubstring, "ps_fog_debug.hlsl:",
                      validate(Parts.write(), 0, Debug).Messages);
}

TEST_F(ComClient, ServesEightThreadsAtOnce) {
  Ref<Linker> Shared = createLinker();
  std::string Compiled = compile(*create<Compiler3>(CompilerClass).get()).Bytes;
  Outcome Linked = link(*Shared.get());
  ASSERT_TRUE(wentThroughPasses(Compiled) && wentThroughPasses(Linked.Bytes));

  auto Work = [&](size_t Index) {
    // As with DXC, a compiler is for one thread. The rest may be shared.
    Ref<VersionInfo> Version = create<VersionInfo>(CompilerClass);
    for (int Round = 0; Round < 3; ++Round) {
      EXPECT_TRUE(compile(*query<Compiler3>(Version.get()).get()).Bytes ==
                  Compiled);
      std::wstring Name = std::to_wstring(Index * 10 + Round);
      EXPECT_EQ(
          Shared->registerLibrary(Name.c_str(), loadLibrary(L"math").get()),
          Ok);
      EXPECT_TRUE(link(*Shared.get()).Bytes == Linked.Bytes);
      EXPECT_TRUE(validate(unsign(Compiled)).Bytes == Compiled);
      EXPECT_TRUE(Outcome(query<OperationResult>(Linked.Whole.get())).Bytes ==
                  Linked.Bytes);
    }
  };
  std::vector<std::thread> Threads;
  for (size_t Index : seq(8))
    Threads.emplace_back(Work, Index);
  for (std::thread &Thread : Threads)
    Thread.join();
}

#ifndef _WIN32
TEST(ComClientDeathTest, RefusesAnOldDxc) {
  // A process loads DXC once, so this needs a new one.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto CountObjects = [] {
    setVariable("DXC_LIBRARY", OLD_STAND_IN);
    return count_if(std::array{CompilerClass, LinkerClass, ValidatorClass},
                    [](const Guid &Class) {
                      void *Made = nullptr;
                      return createInstance(Class, Unknown::Id, &Made) !=
                             Failed;
                    });
  };
  EXPECT_EXIT(std::exit(CountObjects()), testing::ExitedWithCode(0),
              "this DXC is too old.*1.7.2212");
}
#endif
