// What a container carries through, and how a damaged one is refused.
#include "Samples.h"

#include "DXIL/MetadataRecord.h"
#include "DXIL/ShaderInfo.h"
#include "DxilValidate/Validate.h"

#include "llvm/Support/Endian.h"

#include <random>

using namespace llvm;
using namespace dxc;

static std::string rewrite(StringRef Bytes,
                           const ContainerOptions &Options = {}) {
  LLVMContext Context;
  return orDie(writeValidContainer(*orDie(readContainerModule(Bytes, Context)),
                                   Options));
}

/// What is not signed is not validated.
static ContainerOptions withoutSigning() {
  ContainerOptions Options;
  Options.Sign = false;
  return Options;
}

static std::string refusal(StringRef Bytes) {
  LLVMContext Context;
  return messageOf(readContainerModule(Bytes, Context));
}

static std::string getPart(StringRef Bytes, StringRef Name) {
  return orDie(Container::parse(Bytes)).find(Name)->Bytes.str();
}

/// \p Bytes with a part replaced or added, and a digest to match.
static std::string withPart(StringRef Bytes, StringRef Name,
                            StringRef Content) {
  Container C = orDie(Container::parse(Bytes));
  erase_if(C.Parts, [&](const Part &P) { return P.Name == Name; });
  C.Parts.push_back({Name, Content});
  return C.write();
}

#define EXPECT_SAYS(Message, Words)                                            \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, Words, Message)

TEST(Container, CarriesPrivateAndUnknownParts) {
  std::string In = withPart(load("vs_skinned.dxil"), "XTRA", "more");
  std::string Out =
      rewrite(withPart(In, "PRIV", StringRef("a\0b", 3)), withoutSigning());
  EXPECT_EQ(listParts(Out), "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL XTRA PRIV");
  EXPECT_EQ(getPart(Out, "XTRA"), "more");
  EXPECT_EQ(getPart(Out, "PRIV"), StringRef("a\0b", 3));
}

TEST(Container, AcceptsAPartAddedAfterSigning) {
  std::string Signed = load("vs_skinned.dxil");
  std::string Stale = withPart(Signed, "XTRA", "more");
  Stale.replace(4, 16, Signed, 4, 16);
  EXPECT_EQ(getPart(rewrite(Stale, withoutSigning()), "XTRA"), "more");
}

TEST(Container, NamesDebugInfoAfterTheNewHash) {
  std::string Out = rewrite(load("ps_fog_debug.dxil"));
  Container C = orDie(Container::parse(Out));
  ShaderHash Hash = ShaderHash::compute(orDie(getProgram(C)).Bitcode, false);
  EXPECT_EQ(C.find(HashPart)->Bytes, Hash.write());
  EXPECT_EQ(orDie(parseDebugName(*C.find(DebugNamePart))), Hash.getDebugName());
}

TEST(Container, KeepsAUsersDebugName) {
  std::string Name = orDie(writeDebugName("fog.pdb"));
  std::string In = withPart(load("ps_fog_debug.dxil"), DebugNamePart, Name);
  EXPECT_EQ(getPart(rewrite(In), DebugNamePart), Name);
}

TEST(Container, StaysUnsigned) {
  std::string In = load("vs_skinned.dxil").replace(4, 16, 16, '\0');
  EXPECT_EQ(rewrite(In).substr(4, 16), std::string(16, '\0'));
}

TEST(Container, StripsOnRequest) {
  ContainerOptions Strip;
  Strip.ReflectionPart = Strip.DebugInfoPart = Strip.DebugNamePart =
      Strip.RootSignaturePart = false;
  for (StringRef File : {"ps_fog_debug.dxil", "vs_pulled_rootsig.dxil"})
    EXPECT_EQ(listParts(rewrite(load(File), Strip)),
              "SFI0 ISG1 OSG1 PSV0 HASH DXIL");
}

TEST(Container, ValidatorVersionSelectsTheLayout) {
  std::string Bytes = load("vs_skinned.dxil");
  LLVMContext Context;
  auto M = orDie(readContainerModule(Bytes, Context));
  for (auto [Minor, Size] :
       {std::pair(0, 24U), {1, 36}, {5, 36}, {6, 48}, {8, 52}, {10, 56}}) {
    setValidatorVersion(*M, VersionTuple(1, Minor));
    std::string Out = orDie(writeValidContainer(*M));
    EXPECT_EQ(support::endian::read32le(getPart(Out, "PSV0").data()), Size);
    EXPECT_EQ(StringRef(listParts(Out)).contains("HASH"), Minor >= 5);
  }
}

TEST(Container, RefusesEveryCut) {
  std::string Bytes = load("la_gemm_wave.dxil");
  for (size_t Size = 4; Size < Bytes.size(); Size += 7)
    EXPECT_SAYS(refusal(Bytes.substr(0, Size)), "cut off");
}

TEST(Container, NoticesDamage) {
  std::string Signed = load("vs_skinned.dxil");
  Signed[Signed.size() / 2] ^= 1;
  EXPECT_SAYS(refusal(Signed), "corrupted at byte 4: its digest");
  std::string Preview = load("la_gemm_wave.dxil");
  Preview[Preview.size() - 100] ^= 1;
  EXPECT_SAYS(refusal(Preview), "in part DXIL: the program does not match");
  Preview.replace(32, 4, "\xF0\xFF\xFF\xFF");
  EXPECT_SAYS(refusal(Preview), "at byte 32: part 0 cannot start");
}

TEST(Container, SaysWhatElseItIs) {
  Container Old{DigestKind::Signed, {{"SHEX", "code"}}};
  EXPECT_SAYS(refusal(Old.write()), "DXBC container (shader model 5");
  Container Root{DigestKind::Signed, {{"RTS0", "data"}}};
  EXPECT_SAYS(refusal(Root.write()), "a root signature and no shader");

  std::string Bytes = load("vs_skinned.dxil");
  ++(Bytes[orDie(Container::parse(Bytes)).find("DXIL")->Offset] += 10);
  EXPECT_SAYS(refusal(Bytes), "shader model 6.11 is newer");
}

TEST(Container, RefusesBadReferencesInRuntimeData) {
  std::string Bytes = load("lib_pathtracer.dxil");
  std::string Data = getPart(Bytes, RuntimeDataPart);
  unsigned Refused = 0;
  for (size_t Word = 0; Word != Data.size(); Word += 4) {
    std::string Damaged = std::string(Data).replace(Word, 4, "\0\0\0\x7F", 4);
    std::string Message = refusal(withPart(Bytes, RuntimeDataPart, Damaged));
    if (!Message.empty()) {
      EXPECT_SAYS(Message, "in part RDAT");
      ++Refused;
    }
  }
  EXPECT_GT(Refused, 20U);
}

/// \p Node with one field, at some depth, dropped or of another kind.
static MDNode *damage(MDNode *Node, std::mt19937 &Random) {
  LLVMContext &Context = Node->getContext();
  SmallVector<Metadata *, 8> Fields(Node->operands());
  if (Fields.empty())
    return Node;
  Metadata *&Field = Fields[Random() % Fields.size()];
  Metadata *Others[] = {nullptr, MDString::get(Context, "x"),
                        makeInteger(Context, Random() % 40),
                        makeInteger(Context, -1), MDNode::get(Context, {})};
  if (isa_and_nonnull<MDNode>(Field) && Random() % 8)
    Field = damage(cast<MDNode>(Field), Random);
  else if (Random() % 6)
    Field = Others[Random() % std::size(Others)];
  else
    Fields.pop_back();
  return MDNode::get(Context, Fields);
}

TEST(Container, MalformedMetadataIsAnError) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937 Random(1);
  unsigned Refused = 0;
  for (StringRef File : {"hs_terrain.dxil", "lib_workgraph.dxil",
                         "lib_pathtracer.dxil", "gs_spark_streams.dxil"}) {
    std::string Bytes = load(File);
    LLVMContext Context;
    auto M = orDie(readContainerModule(Bytes, Context));
    for (StringRef Name : {"dx.entryPoints", "dx.typeAnnotations",
                           "dx.subobjects", "dx.viewIdState"}) {
      NamedMDNode *List = M->getNamedMetadata(Name);
      for (unsigned Round = 0; List && Round != 40; ++Round) {
        unsigned I = Random() % List->getNumOperands();
        MDNode *Sound = List->getOperand(I);
        List->setOperand(I, damage(Sound, Random));
        std::string Message =
            messageOf(writeValidContainer(*M, withoutSigning()));
        if (!Message.empty()) {
          EXPECT_SAYS(Message, "is malformed: ");
          EXPECT_NE(messageOf(writeValidContainer(*M)), "");
          ++Refused;
        }
        List->setOperand(I, Sound);
      }
    }
  }
  EXPECT_GT(Refused, 100U);
}
