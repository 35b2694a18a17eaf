#include "Spirv/Kernel/Kernels.h"
#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Tools.h"
#include "Spirv/Kernel/Mangling.h"
#include "Support/Files.h"

#include <gtest/gtest.h>
#include <random>

using namespace dxc;
using namespace dxc::bridge;
using namespace llvm;

TEST(Mangling, SubstitutesAsClangDoes) {
  LLVMContext Context;
  Type *Vector = FixedVectorType::get(Type::getFloatTy(Context), 4);
  Parameter Local = {PointerType::get(Context, 3), Vector};
  Parameter Private = {PointerType::get(Context, 0), Vector};
  Parameter Constant = {Local.Ty, Type::getInt32Ty(Context), true, true};
  EXPECT_EQ(mangle("f", {Local, {Vector}, Local, Private, Private, Constant}),
            "_Z1fPU3AS3Dv4_fS_S1_PS_S2_PU3AS3Kj");
}

TEST(Mangling, ReadsBackWhatItWrites) {
  LLVMContext Context;
  Module M("", Context);
  Type *Int = Type::getInt16Ty(Context), *Half = Type::getHalfTy(Context);
  Type *Pointees[] = {Int,
                      Half,
                      Type::getBFloatTy(Context),
                      FixedVectorType::get(Int, 3),
                      FixedVectorType::get(Half, 16),
                      StructType::create(Context, Int, "Box"),
                      TargetExtType::get(Context, "spirv.CooperativeMatrixKHR",
                                         Half, {3, 8, 16, 1})};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round != 200; ++Round) {
    SmallVector<Parameter> Written;
    SmallVector<Type *> Types;
    for (int Index = 0; Index != 20; ++Index) {
      Types.push_back(PointerType::get(Context, Random() % 5));
      Written.push_back({Types.back(), Pointees[Random() % std::size(Pointees)],
                         Random() % 2 == 0, Random() % 2 == 0});
    }
    Function *F =
        Function::Create(FunctionType::get(Int, Types, false),
                         Function::ExternalLinkage, mangle("f", Written), M);
    for (auto [Before, After] : zip_equal(Written, demangleParameters(*F))) {
      ASSERT_EQ(Before.Pointee, After.Pointee) << F->getName().str();
      ASSERT_EQ(Before.IsUnsigned && Before.Pointee->isIntOrIntVectorTy(),
                After.IsUnsigned);
    }
  }
}

/// Each damaged module is refused or translated, and none crashes either
/// direction.
TEST(Kernels, SurviveDamagedModules) {
  for (const char *Name :
       {"Matrix/kernel-untyped-parameters", "Matrix/kernel-checked-intel",
        "Matrix/vulkan-untyped-storage-classes", "ToLLVM/vulkan-layout",
        "ToLLVM/volatile"}) {
    auto Text =
        cantFail(readFile(std::string("Spirv/Kernel/") + Name + ".spvasm"));
    const std::vector<uint32_t> Good =
        cantFail(writeWords(cantFail(spirv::readModule(Text->getBuffer()))));
    std::mt19937 Random(Good.size());
    unsigned Translated = 0;
    for (int Round = 0; Round != 1000; ++Round) {
      std::vector<uint32_t> Bad = Good;
      uint32_t &Word = Bad[5 + Random() % (Bad.size() - 5)];
      // Another opcode, or another id or small number.
      Word = Word >> 16 ? (Word & 0xFFFF0000) | Random() % 256
                        : Random() % Good[3];
      auto Source = expectedToOptional(spirv::readBinary(
          {reinterpret_cast<const char *>(Bad.data()), Bad.size() * 4}));
      LLVMContext Context;
      Specialization Chosen;
      Chosen.TakeDefaults = Round % 4 < 2;
      auto IR = Source ? expectedToOptional(toLLVM(*Source, Context, Chosen))
                       : std::nullopt;
      Translated +=
          IR && expectedToOptional(fromLLVM(**IR, Pointers(Round % 2)));
    }
    EXPECT_GT(Translated, 50U) << Name;
    EXPECT_LT(Translated, 700U) << Name;
  }
}
