// Runs whatever the reader accepts: each function in a world that refuses
// nothing, and a compute shader as dxrun does.
#include "Targets.h"

#include "DXIL/ShaderInfo.h"
#include "DxilRun/Dispatch/BoundWorld.h"
#include "DxilRun/Dispatch/Dispatch.h"
#include "dxc/DxilIO/Shader.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

constexpr uint64_t MaxSteps = 20000;
constexpr size_t MostFunctions = 4, BufferBytes = 384;

namespace {
class SmallNumbers : public Storage {
public:
  SmallNumbers() {
    Format = cantFail(TexelFormat::find("rgba32ui"));
    Extent.Size = {4, 4, 1};
    Size = Extent.countTexels() * Format->getBytes();
  }
  Scalar read(uint64_t Offset, unsigned Bytes, const Access &) override {
    check(Offset, Bytes);
    return {Offset / 4 % 5};
  }
  void write(uint64_t Offset, unsigned Bytes, Scalar, const Access &) override {
    check(Offset, Bytes);
  }

private:
  void check(uint64_t Offset, unsigned Bytes) const {
    if (Offset > Size || Bytes > Size - Offset)
      report_fatal_error("the interpreter went out of bounds");
  }
};

class LenientWorld : public World {
public:
  Expected<Storage &> bind(const Descriptor &) override { return Memory; }
  Error execute(Call &Op) override {
    fill(Op, Op.result());
    return Error::success();
  }
  Error callUndefined(const CallInst &, Invocation &Made) override {
    fill(Made, Made.result());
    return Error::success();
  }
  void report(const Finding &) override {}

private:
  void fill(const WaveView &Wave, Values Result) {
    for (unsigned I = 0; I != Result.size(); ++I)
      for (unsigned Lane : Wave.lanes())
        Result.set(Lane,
                   Result.type(I)->isPointerTy() ? Wave.makePointer(Memory)
                                                 : Scalar{Lane % 3},
                   I);
  }

  SmallNumbers Memory;
};
} // namespace

static void runFunctions(const Module &M, unsigned WaveSize) {
  size_t Count = 0;
  for (const Function &F : M) {
    if (F.empty() || ++Count > MostFunctions)
      continue;
    std::optional<Program> Decoded = expectedToOptional(Program::decode(F));
    if (!Decoded)
      continue;
    LenientWorld Outside;
    Launch Threads{{6, 2, 1}};
    Threads.Helpers.resize(2, true);
    consumeError(
        Interpreter(*Decoded, Outside, {WaveSize, MaxSteps}).run(Threads));
  }
}

static run::Argument makeArgument(const Resource &Declared) {
  run::Argument A{std::string(BufferBytes, 1)};
  A.Sampling = cantFail(Sampler::parse("linear,mirror,less"));
  ResourceKind Kind = Declared.Properties.Kind;
  if (Kind == ResourceKind::AccelerationStructure)
    A.Bytes = fuzz::loadFiles("DxilRun/Inputs", "scene.json").front();
  if (!Declared.Properties.isTyped() || Kind == ResourceKind::TypedBuffer)
    return A;
  A.Format = &TexelFormat::getDefault(Declared.Properties, &Declared);
  A.Size.assign(isCube(Kind) ? 2 : countDimensions(Kind), 2);
  if (isCube(Kind) || isArray(Kind))
    A.Size.push_back(6);
  size_t Bytes = A.Format->getBytes();
  for (uint32_t Side : A.Size)
    Bytes *= Side;
  A.Bytes.assign(Bytes, 1);
  return A;
}

static void dispatchShaders(const Module &M, const ShaderInfo &Info) {
  for (const EntryPoint &Entry : Info.getShaders().take_back(MostFunctions)) {
    Arguments Given;
    for (const Resource &Declared : Info.Resources)
      if (std::optional<Register> Where = getRegister({&Declared}))
        Given[*Where] = makeArgument(Declared);
    DispatchOptions How;
    How.Groups = {2, 1, 1};
    How.Entry = getUnmangledName(Entry.Name);
    How.MaxSteps = MaxSteps;
    CheckReport Report;
    consumeError(dispatch(&M, Given, How, Report));
  }
}

bool fuzz::runInterpreter(StringRef Input) {
  LLVMContext Context;
  auto Read = expectedToOptional(readShader(Input, Context));
  if (!Read)
    return false;
  runFunctions(*Read->Module, MinWaveSize << Input.size() / 4 % 3);
  if (auto Info = expectedToOptional(ShaderInfo::read(*Read->Module)))
    dispatchShaders(*Read->Module, *Info);
  return true;
}
