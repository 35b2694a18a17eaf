// Whatever we derive from a module must be what DXC derived from it.
#include "Samples.h"

#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Parts/Summary.h"
#include "DxilValidate/Validate.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

/// \p MD in full, so that the numbering of nodes does not matter.
static void spell(const Metadata *MD, raw_ostream &OS) {
  if (const auto *Node = dyn_cast_or_null<MDTuple>(MD)) {
    OS << "{\n";
    for (const Metadata *Operand : Node->operands())
      spell(Operand, OS);
    OS << "}\n";
  } else if (MD) {
    OS << *MD << '\n';
  } else {
    OS << "null\n";
  }
}

static std::string spellMetadata(const Module &M) {
  std::map<StringRef, std::string> Lists;
  for (const NamedMDNode &List : M.named_metadata()) {
    if (!List.getName().starts_with("dx."))
      continue;
    raw_string_ostream OS(Lists[List.getName()]);
    OS << List.getName() << '\n';
    for (const MDNode *Node : List.operands())
      spell(Node, OS);
  }
  return join(make_second_range(Lists), "");
}

/// The comments that \p Text starts with, less those on the hash.
static std::string getHeader(StringRef Text) {
  std::string Header;
  for (StringRef Line : split(Text, '\n')) {
    if (!Line.starts_with(";"))
      break;
    if (!Line.starts_with("; shader "))
      Header += Line.str() + "\n";
  }
  return Header;
}

namespace {
class Sample : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    auto Read = readContainerModule(Original, Context);
    ASSERT_TRUE(bool(Read)) << messageOf(std::move(Read));
    M = std::move(*Read);
  }

  std::string spellPart(const Part &P) {
    StringRef Bitcode = orDie(Program::parse(P)).Bitcode;
    return spellMetadata(*orDie(readLazyDxilBitcode(Bitcode, Context)));
  }

  std::string Original = load(GetParam() + ".dxil");
  LLVMContext Context;
  std::unique_ptr<Module> M;
};
} // namespace

TEST_P(Sample, IsWrittenWithDxcsParts) {
  auto Written = writeValidContainer(*M);
  ASSERT_TRUE(bool(Written)) << messageOf(std::move(Written));
  ASSERT_EQ(listParts(*Written), listParts(Original));
  Container Ours = orDie(Container::parse(*Written));
  Container Theirs = orDie(Container::parse(Original));
  EXPECT_EQ(Ours.Signing, Theirs.Signing);

  for (auto [Our, Their] : zip(Ours.Parts, Theirs.Parts)) {
    SCOPED_TRACE(Our.Name.str());
    if (is_contained({ProgramPart, DebugProgramPart, ReflectionPart},
                     Our.Name)) {
      // The version of the program, and that of DXIL.
      EXPECT_EQ(Our.Bytes.substr(0, 4), Their.Bytes.substr(0, 4));
      EXPECT_EQ(Our.Bytes.substr(8, 12), Their.Bytes.substr(8, 12));
      EXPECT_EQ(spellPart(Our), spellPart(Their));
    } else if (Our.Name != HashPart && Our.Name != DebugNamePart) {
      EXPECT_EQ(toHex(Our.Bytes), toHex(Their.Bytes));
    }
  }
}

TEST_P(Sample, HasOurDigestAndHash) {
  Container Parsed = orDie(Container::parse(Original));
  EXPECT_TRUE(Parsed.write() == Original);
  const Part *Stored = Parsed.find(HashPart);
  if (!Stored || orDie(ShaderHash::parse(*Stored)).IncludesSource)
    return;
  StringRef Bitcode = orDie(getProgram(Parsed)).Bitcode;
  EXPECT_EQ(ShaderHash::compute(Bitcode, false).write(), Stored->Bytes);
}

TEST_P(Sample, HasCurrentMetadata) {
  std::string Before = spellMetadata(*M);
  EXPECT_FALSE(orDie(updateMetadata(*M)));
  EXPECT_EQ(spellMetadata(*M), Before);
}

TEST_P(Sample, GetsBackDerivedMetadata) {
  std::string Before = spellMetadata(*M);
  ShaderInfo Info = orDie(ShaderInfo::read(*M));
  Info.Main.Flags ^= uint64_t(1) << 19;
  for (Signature &Elements : Info.Main.IO)
    for (SignatureElement &E : Elements)
      E.UsedMask = E.DynamicMask = 15;
  Info.write(*M);
  setNamedMetadata(*M, "dx.viewIdState", {});
  EXPECT_TRUE(orDie(updateMetadata(*M)));
  EXPECT_EQ(spellMetadata(*M), Before);
}

TEST_P(Sample, HasDxcsSummary) {
  std::string Listing = GetParam() + ".ll", Summary;
  raw_string_ostream OS(Summary);
  ASSERT_EQ(toString(printSummary(*M, OS)), "");
  if (sys::fs::exists("Inputs/compile/" + Listing)) {
    EXPECT_EQ(Summary, getHeader(load(Listing)));
  }
}

INSTANTIATE_TEST_SUITE_P(Compiled, Sample, testing::ValuesIn(listSamples()),
                         [](const auto &Info) {
                           std::string Name = Info.param;
                           std::replace_if(Name.begin(), Name.end(),
                                           std::not_fn(isAlnum), '_');
                           return Name;
                         });
