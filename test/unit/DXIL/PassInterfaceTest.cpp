// What include/dxc gives the author of a pass.
#include "../Containers/Samples.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "dxc/DXIL/OpBuilder.h"
#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/ResourceBuilder.h"
#include "dxc/DXIL/ShaderInfo.h"
#include "dxc/DXIL/Types.h"
#include "dxc/DxilAnalysis/Handles.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;

namespace {
/// A shader, and a builder before the last instruction of its first entry.
struct Subject {
  explicit Subject(StringRef File)
      : M(orDie(readShader(load(File), Context)).Module),
        Info(orDie(ShaderInfo::read(*M))),
        Builder(Info.getShaders()[0].Function->back().getTerminator()) {}

  OpBuilder op(OpCode Code) { return {Builder, Code}; }
  Value *addHandle(const NewResource &New, Value *Index = nullptr) {
    return createHandle(Builder, Info.Model, orDie(addResource(*M, New)), Index,
                        /*IsNonUniform=*/Index != nullptr);
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  ShaderInfo Info;
  IRBuilder<> Builder;
};
} // namespace

/// Far from the registers of the samples.
static NewResource makeResource(StringRef Name, ResourceKind Kind,
                                uint32_t Register) {
  NewResource New;
  New.Name = Name;
  New.Properties.Kind = Kind;
  New.Space = 77;
  New.Register = Register;
  return New;
}

static NewResource makeLog() {
  NewResource Log = makeResource("Log", ResourceKind::RawBuffer, 3);
  Log.Properties.IsUAV = true;
  return Log;
}

TEST(PassInterface, ShowsEntryPointsAndSignatures) {
  Subject S("ps_pbr_forward.dxil");
  const EntryPoint &Entry = S.Info.Main;
  EXPECT_EQ(Entry.Kind, Stage::Pixel);
  unsigned Stores = 0;
  for (Instruction &I : instructions(Entry.Function))
    if (auto Access = getSignatureAccess(I, Entry.IO, Entry.Kind);
        Access && Access->Stored) {
      EXPECT_EQ(Entry.IO[Access->Kind][Access->Element].Kind, Semantic::Target);
      ++Stores;
    }
  EXPECT_EQ(Stores, 4U);
}

/// Samples a texture of an array, at a place from a cbuffer and a structured
/// buffer, and stores the result.
static void useEveryClass(Subject &S) {
  IRBuilder<> &B = S.Builder;
  auto First = [&](OpBuilder &Op) {
    return B.CreateExtractValue(orDie(Op.create()), 0);
  };
  NewResource Constants = makeResource("Where", ResourceKind::CBuffer, 0);
  Constants.Properties.Size = 16;
  Value *Index = First(S.op(OpCode::CBufferLoadLegacy)
                           .resource(S.addHandle(Constants))
                           .coordinate(0)
                           .overload(B.getInt32Ty()));

  NewResource Table = makeResource("Table", ResourceKind::StructuredBuffer, 0);
  Table.Properties.Stride = 8;
  Value *U = First(S.op(OpCode::BufferLoad)
                       .resource(S.addHandle(Table))
                       .coordinate(Index, 4)
                       .overload(B.getFloatTy()));

  NewResource Images = makeResource("Images", ResourceKind::Texture2D, 1);
  Images.Properties.Element = ComponentType::F32;
  Images.Properties.ElementCount = 4;
  Images.Count = Resource::Unbounded;
  Value *Texel = First(
      S.op(OpCode::SampleLevel)
          .resource(S.addHandle(Images, Index))
          .sampler(S.addHandle(makeResource("Point", ResourceKind::Sampler, 0)))
          .coordinate(U, 0.5)
          .offset()
          .level(0)
          .overload(B.getFloatTy()));

  orDie(S.op(OpCode::BufferStore)
            .resource(S.addHandle(makeLog()))
            .coordinate(0)
            .stored(Texel)
            .mask(1)
            .create());
}

TEST(PassInterface, AddsResourcesInEveryFormOfHandle) {
  for (StringRef File : {"vs_skinned.dxil", "cs_raster_atomic64.dxil",
                         "../link/particles/step.dxil", "lib_reorder.dxil",
                         "../link/raster/stages.dxil"}) {
    SCOPED_TRACE(File.str());
    Subject S(File);
    useEveryClass(S);
    orDie(updateMetadata(*S.M));
    // Writing validates.
    std::string Written = orDie(writeShader(*S.M, FileKind::Container));

    LLVMContext Context;
    Shader Again = orDie(readShader(Written, Context));
    ShaderInfo Info = orDie(ShaderInfo::read(*Again.Module));
    HandleTracer Tracer(Info.Resources);
    std::string Used;
    for (Instruction &I : instructions(Info.getShaders()[0].Function))
      if (auto Op = OpCall::match(&I);
          Op && Op->hasResource() && Op->code() != OpCode::AnnotateHandle)
        if (const Resource *R = Tracer.trace(Op->resource()).Declared;
            R && R->Space == 77)
          Used += formatv("{0} {1}; ", R->Properties.describe(),
                          R->describeRegister());
    EXPECT_EQ(Used, "CBuffer b0, space77; "
                    "StructuredBuffer<stride=8> t0, space77; "
                    "Texture2D<4xF32> t1, space77; "
                    "RWByteAddressBuffer u3, space77; ");
  }
}

TEST(PassInterface, RefusesAResourceThatDoesNotFit) {
  Subject S("vs_skinned.dxil");
  orDie(addResource(*S.M, makeLog()));
  std::string Before = to_string(*S.M);
  auto Add = [&](const NewResource &New) {
    return messageOf(addResource(*S.M, New));
  };
  NewResource New = makeLog();
  EXPECT_EQ(Add(New), "cannot add the resource 'Log': the shader has a "
                      "resource of that name");
  New.Name = "Other";
  New.Register = 1;
  New.Count = 3;
  EXPECT_TRUE(StringRef(Add(New)).contains("those of 'Log', from u3, space77"));
  New.Count = 0;
  EXPECT_TRUE(StringRef(Add(New)).contains("cannot have 0 registers"));
  for (auto [Kind, Need] : {std::pair(ResourceKind::Invalid, "a Kind"),
                            {ResourceKind::Texture2D, "an Element"},
                            {ResourceKind::StructuredBuffer, "a Stride"},
                            {ResourceKind::CBuffer, "a Size"}})
    EXPECT_TRUE(StringRef(Add(makeResource("Other", Kind, 0))).contains(Need));
  EXPECT_TRUE(to_string(*S.M) == Before);
}

TEST(PassInterface, BuildsAnOpFromNumbersAndValues) {
  Subject S("vs_skinned.dxil");
  OpCall Id(*orDie(S.op(OpCode::ThreadId).component(1).create("id")));
  EXPECT_EQ(Id.constant(OperandRole::Component), 1U);
  CallInst *Max = orDie(S.op(OpCode::IMax).input(&Id.call(), -1).create("max"));
  EXPECT_EQ(to_string(*Max),
            "  %max = call i32 @dx.op.binary.i32(i32 37, i32 %id, i32 -1)");
}

TEST(PassInterface, RefusesOperandsThatDoNotFit) {
  Subject S("vs_skinned.dxil");
  Value *Word = orDie(S.op(OpCode::ThreadId).component(0).create());
  Value *Real = ConstantFP::get(S.Builder.getFloatTy(), 1);
  std::string Before = to_string(*S.M);
  auto Fail = [](OpBuilder &Op) { return messageOf(Op.create()); };
  auto Max = [&] { return S.op(OpCode::FMax); };
  EXPECT_EQ(Fail(Max().stored(Real)),
            "FMax has no 'stored'\nnote: it takes input");
  EXPECT_EQ(Fail(Max().overload(Real->getType())),
            "FMax needs its 'input'\nnote: input() leaves it undef");
  EXPECT_EQ(Fail(Max().input(Real, Real, Real)),
            "FMax takes at most 2 for 'input', not 3");
  EXPECT_EQ(Fail(Max().input(Real, Word)),
            "FMax needs float for its 'input', not i32");
  EXPECT_EQ(Fail(Max().input(Word, Word)).find("FMax has no overload for i32"),
            0U);
  EXPECT_EQ(Fail(Max().input(1, 2)).find("no operand shows which overload"),
            0U);
  EXPECT_EQ(Fail(S.op(OpCode::ThreadId).component(int64_t(1) << 32)),
            "ThreadId needs i32 for its 'component', not 4294967296");
  EXPECT_EQ(Fail(S.op(OpCode::ThreadId).component(0.5)),
            "ThreadId needs i32 for its 'component', not a floating-point "
            "number");
  EXPECT_EQ(
      Fail(S.op(OpCode::Barrier).operation(Word)),
      "Barrier needs a constant for its 'operation', not a computed value");
  EXPECT_TRUE(to_string(*S.M) == Before);
}
