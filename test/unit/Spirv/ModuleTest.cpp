#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Builder.h"
#include "Spirv/Core/Passes.h"
#include "Spirv/Core/Tools.h"

#include <gtest/gtest.h>
#include <random>

using namespace dxc::spirv;
using llvm::cantFail;
using Code = std::vector<uint32_t>;

/// A fragment shader with work for both passes, and a 64-bit switch.
static Module makeShader() {
  Module M;
  Builder B(M);
  B.capability(spv::Capability::Shader);
  B.memoryModel(spv::AddressingModel::Logical, spv::MemoryModel::GLSL450);
  Id Signature = B.functionType(B.voidType());
  Id Main = B.beginFunction(Signature);
  B.entryPoint(spv::ExecutionModel::Fragment, Main, "main", {});
  B.executionMode(Main, spv::ExecutionMode::OriginUpperLeft);
  B.name(Main, "main");
  B.beginBlock();
  Id From = B.structType(B.intType(32)), To = B.structType(B.intType(32));
  Id Built = B.emit(Op::OpCompositeConstruct, From, B.uint32(1));
  B.emitVoid(Op::OpStore, {B.variable(spv::StorageClass::Function, To),
                           B.emit(Op::OpCopyLogical, To, Built),
                           spv::MemoryAccessMask::Aligned, 4096});

  Id Inner = B.beginFunction(Signature);
  B.beginBlock();
  B.emitVoid(Op::OpReturn);
  B.endFunction();

  B.emit(Op::OpFunctionCall, B.voidType(), Inner);
  Id Case = B.newId(), Merge = B.newId();
  B.emitVoid(Op::OpSelectionMerge, {Merge, 0});
  B.emitVoid(Op::OpSwitch,
             {B.number(B.intType(64), 5), Merge, 70000, 80000, Case});
  B.beginBlock(Case);
  B.emitVoid(Op::OpKill);
  B.beginBlock(Merge);
  B.emitVoid(Op::OpReturn);
  B.endFunction();
  return M;
}

static std::string bytesOf(const Code &Words) {
  return {reinterpret_cast<const char *>(Words.data()), Words.size() * 4};
}

static std::string readError(llvm::StringRef Bytes) {
  return toString(readBinary(Bytes).takeError());
}

static size_t offsetOf(const Code &Words, Op Opcode) {
  size_t Offset = 5;
  while (Op(Words.at(Offset) & spv::OpCodeMask) != Opcode)
    Offset += Words[Offset] >> spv::WordCountShift;
  return Offset;
}

TEST(Builder, MakesAValidModule) {
  EXPECT_EQ(toString(validate(makeShader(), "vulkan1.3")), "");
}

TEST(Builder, SharesDeclarations) {
  Module M;
  Builder B(M);
  Id Float = B.floatType(32);
  EXPECT_EQ(B.arrayType(Float, 4, 16), B.arrayType(Float, 4, 16));
  EXPECT_NE(B.arrayType(Float, 4, 16), B.arrayType(Float, 4));
  EXPECT_NE(B.structType(Float), B.structType(Float));
  EXPECT_EQ(M[Section::Annotations].size(), 1U);
  B.untypedPointerType(spv::StorageClass::Workgroup);
  B.untypedPointerType(spv::StorageClass::Generic);
  ASSERT_EQ(M[Section::Extensions].size(), 1U);
  EXPECT_EQ(M[Section::Extensions][0].string(0), "SPV_KHR_untyped_pointers");
  EXPECT_EQ(Builder(M).floatType(32), Float);
}

TEST(Builder, ExtendsNarrowNumbersByTheirSign) {
  Module M;
  Builder B(M);
  EXPECT_EQ(M.constantValue(B.number(B.intType(16, true), 0xFFFE)), 0xFFFFFFFE);
  EXPECT_EQ(M.constantValue(B.number(B.intType(16), -2)), 0xFFFEU);
}

TEST(Builder, RefusesAnOversizedInstruction) {
  Module M;
  Builder B(M);
  B.structType(std::vector<Id>(MaxInstructionWords, B.boolType()));
  EXPECT_EQ(toString(writeBinary(M).takeError()),
            "an OpTypeStruct would have 65537 words; SPIR-V's limit is 65535");
}

TEST(Binary, KeepsBytesInEitherOrder) {
  Code Words = cantFail(writeWords(makeShader()));
  Words[3] = 0xFFFFFFFF;
  // Unknown instructions, and a known one far from its section.
  Words.insert(Words.begin() + 5, {2 << 16 | 60000, 0xDEADBEEF});
  Words.insert(Words.end(), {1 << 16 | 60001, 2 << 16 | 17, 9});
  for (int Order = 0; Order != 2; ++Order) {
    EXPECT_EQ(cantFail(writeBinary(cantFail(readBinary(bytesOf(Words))))),
              bytesOf(Words));
    for (uint32_t &Word : Words)
      Word = llvm::byteswap(Word);
  }
}

TEST(Binary, RefusesEveryCut) {
  std::string Bytes = cantFail(writeBinary(makeShader()));
  for (size_t Size = 0; Size != Bytes.size(); ++Size)
    EXPECT_NE(readError(Bytes.substr(0, Size)).find("cut off"),
              std::string::npos)
        << Size;
}

TEST(Binary, NamesTheOffsetOfABadWord) {
  const Code Good = cantFail(writeWords(makeShader()));
  auto Expect = [&](Op Opcode, size_t Index, uint32_t Word, const char *Text) {
    Code Bad = Good;
    size_t Offset = offsetOf(Good, Opcode);
    Bad[Offset + Index] = Word;
    EXPECT_EQ(readError(bytesOf(Bad)),
              "word " + std::to_string(Offset) + ": " + Text);
  };
  Expect(Op::OpKill, 0, 252, "OpKill has a word count of 0");
  Expect(Op::OpKill, 0, 2 << 16 | 252,
         "OpKill has a word count of 2, too large for its operands");
  Expect(Op::OpStore, 0, 4 << 16 | 62,
         "OpStore has a word count of 4, too small for its operands");
  Expect(Op::OpSwitch, 5, 99,
         "OpSwitch has the id 99, but the header's id bound is 20");
  Expect(Op::OpStore, 1, 0, "OpStore has the id 0; ids start at 1");
  Expect(Op::OpLabel, 1, 1, "OpLabel defines the id 1 again");
}

TEST(Binary, ChecksIdsAfterAnUnknownEnumerant) {
  for (auto [Opcode, Enumerant] :
       {std::pair(Op::OpEntryPoint, 1), std::pair(Op::OpFunction, 3)}) {
    Code Bad = cantFail(writeWords(makeShader()));
    size_t At = offsetOf(Bad, Opcode) + Enumerant;
    Bad[At] = 1 << 30;
    EXPECT_EQ(readError(bytesOf(Bad)), "");
    Bad[At + 1] = UINT32_MAX;
    EXPECT_NE(readError(bytesOf(Bad)).find("has the id 4294967295"),
              std::string::npos);
  }
}

TEST(Passes, SurviveDamagedModules) {
  const Code Good = cantFail(writeWords(makeShader()));
  std::mt19937 Random(Good.size());
  unsigned Accepted = 0;
  for (int Round = 0; Round != 5000; ++Round) {
    Code Bad = Good;
    for (int Change = 0; Change != 2; ++Change)
      Bad[Random() % Bad.size()] ^= Random() % 16 << (Random() % 8 ? 0 : 16);
    llvm::Expected<Module> M = readBinary(bytesOf(Bad));
    if (!M) {
      EXPECT_EQ(toString(M.takeError()).substr(0, 5), "word ");
      continue;
    }
    ++Accepted;
    EXPECT_EQ(cantFail(writeBinary(*M)), bytesOf(Bad));
    cantFail(wrapOpKill(*M, WrapScope::AllFunctions));
    cantFail(foldCopyLogical(*M));
    EXPECT_EQ(readError(cantFail(writeBinary(*M))), "");
  }
  EXPECT_GT(Accepted, 500U);
}
