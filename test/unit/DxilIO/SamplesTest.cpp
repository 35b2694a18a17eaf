// Properties that hold for every shader that DXC wrote.
#include "../Containers/Samples.h"
#include "DXIL/TargetTypes.h"
#include "Driver/Optimize.h"
#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"

#include <random>
#include <set>

using namespace llvm;
using namespace dxc;

static Expected<std::string> convert(StringRef Input, FileKind Kind,
                                     StringRef Pass = "-passes=") {
  PassList List;
  cantFail(List.add(Pass));
  PipelineOptions Options;
  Options.Passes = List.get();
  Options.VerifyEach = true;
  Pipeline Passes = cantFail(Pipeline::create(Options));
  Expected<OptimizedShader> Result = OptimizedShader::create(Input, Passes);
  return Result ? Result->write(Kind, {/*Reencode=*/true}) : Result.takeError();
}

/// The instructions of a listing, without comments and the numbers of metadata.
static std::vector<std::string> getCode(StringRef Listing) {
  std::vector<std::string> Lines;
  for (StringRef Line : split(Listing, '\n'))
    if (Line.starts_with("  ") && !Line.contains("@llvm.dbg."))
      Lines.push_back(Line.split(", !").first.split(" ;").first.rtrim().str());
  return Lines;
}

TEST(Samples, TextHasTheInstructionsThatDxcPrinted) {
  for (const std::string &Name : listSamples()) {
    if (!sys::fs::exists("Inputs/compile/" + Name + ".ll"))
      continue;
    std::string Theirs = load(Name + ".ll");
    for (const std::string &Input : {load(Name + ".dxil"), Theirs})
      EXPECT_EQ(getCode(orDie(convert(Input, FileKind::Text))), getCode(Theirs))
          << Name;
  }
}

TEST(Samples, EveryKindOfFileKeepsTheWholeShader) {
  for (const std::string &Name : listSamples()) {
    std::string Input = load(Name + ".dxil");
    std::string Direct = orDie(convert(Input, FileKind::Container));
    for (FileKind Kind :
         {FileKind::Text, FileKind::LLVMText, FileKind::LLVMBitcode})
      EXPECT_TRUE(orDie(convert(orDie(convert(Input, Kind)),
                                FileKind::Container)) == Direct)
          << Name << " through kind " << int(Kind);
    std::string Bitcode = orDie(convert(Input, FileKind::Bitcode));
    EXPECT_TRUE(orDie(convert(Bitcode, FileKind::Bitcode)) == Bitcode) << Name;
  }
}

TEST(Samples, TheOpTableGivesEachDeclaration) {
  for (const std::string &Name : listSamples()) {
    LLVMContext Context;
    Shader Read = orDie(readShader(load(Name + ".dxil"), Context));
    for (Function &F : *Read.Module) {
      if (!isOpFunction(F) || F.use_empty())
        continue;
      const OpInfo *Op = getOpInfo(F.user_back());
      ASSERT_TRUE(Op) << F.getName().str();
      EXPECT_EQ(declareOp(*Read.Module, Op->Code, orDie(getOverloads(*Op, F))),
                &F)
          << F.getName().str();
    }
  }
}

static std::set<std::string> getRecordedTypes(StringRef Bytes) {
  LLVMContext Context;
  Shader Read = orDie(readShader(Bytes, Context));
  std::set<std::string> Names;
  for (const TargetType &Record : orDie(getTargetTypes(*Read.Module)))
    Names.insert(getObjectName(Record.Type).str());
  return Names;
}

TEST(Samples, TrimmingKeepsWhatDxcKeeps) {
  unsigned Count = 0;
  for (const std::string &Name : listSamples()) {
    StringRef Stem = Name;
    if (!Stem.consume_back(".untrimmed"))
      continue;
    ++Count;
    std::string Stale = load(Name + ".dxil");
    std::set<std::string> Wanted = getRecordedTypes(load(Stem + ".dxil"));
    EXPECT_NE(getRecordedTypes(Stale), Wanted) << Name;
    EXPECT_EQ(getRecordedTypes(orDie(convert(Stale, FileKind::Container,
                                             "-dxil-trim-target-types"))),
              Wanted)
        << Name;
  }
  EXPECT_GT(Count, 0U);
}

// A crash or a hang fails this. DXC_MUTATIONS makes it longer.
TEST(Samples, DamageIsReportedOrHarmless) {
  const char *Wanted = std::getenv("DXC_MUTATIONS");
  unsigned Rounds = Wanted ? std::stoi(Wanted) : 150, Refused = 0, Total = 0;
  for (StringRef Name : {"la_train_step", "lib_pathtracer", "hs_terrain",
                         "cs_layernorm_longvec", "lib_workgraph", "ms_meshlet"})
    for (FileKind Kind : {FileKind::Bitcode, FileKind::Text}) {
      std::string Whole = orDie(convert(load(Name + ".dxil"), Kind));
      for (unsigned Seed = 0; Seed < Rounds; ++Seed, ++Total) {
        std::mt19937 Random(Seed);
        std::string Damaged = Whole;
        char &Byte = Damaged[Random() % Damaged.size()];
        if (Kind == FileKind::Text)
          Byte = Whole[Random() % Whole.size()];
        else
          Byte = char(Byte ^ 1 << Random() % 8);
        Refused +=
            errorToBool(convert(Damaged, FileKind::Container,
                                "-passes=dxil-trim-target-types,dxil-optimize")
                            .takeError());
      }
    }
  EXPECT_GT(Refused, Total / 4);
}
