#include "Targets.h"

#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Passes.h"
#include "Spirv/Core/Tools.h"
#include "Spirv/FromDxil/FromDxil.h"
#include "Spirv/Kernel/Kernels.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;

/// Assembly is left out, as SPIRV-Tools parses that.
bool fuzz::runSpirv(StringRef Input) {
  auto M = expectedToOptional(spirv::readBinary(Input));
  if (!M)
    return false;
  LLVMContext Context;
  if (auto IR = expectedToOptional(bridge::toLLVM(*M, Context)))
    consumeError(bridge::fromLLVM(**IR, bridge::Pointers(Input.size() / 4 % 2))
                     .takeError());
  if (!errorToBool(wrapOpKill(*M, spirv::WrapScope::ReachedFromContinue)) &&
      !errorToBool(foldCopyLogical(*M)))
    consumeError(writeBinary(*M).takeError());
  return true;
}

static std::optional<spirv::Module> translate(StringRef Input) {
  LLVMContext Context;
  auto Read = expectedToOptional(readShader(Input, Context));
  auto Result = Read ? expectedToOptional(vulkan::translate(*Read->Module, {}))
                     : std::nullopt;
  return Result ? std::optional(std::move(Result->Module)) : std::nullopt;
}

void fuzz::translateForVulkan(StringRef Input) { translate(Input); }

std::vector<std::string> fuzz::makeSpirvSeeds() {
  std::vector<std::string> Seeds;
  auto Add = [&](const std::optional<spirv::Module> &M) {
    if (M)
      Seeds.push_back(cantFail(writeBinary(*M)));
  };
  for (const std::string &Text : loadFiles("", ".spvasm"))
    Add(expectedToOptional(spirv::readModule(Text)));
  for (const std::string &Shader : loadFiles("Inputs/run", ".dxil"))
    Add(translate(Shader));
  for (const std::string &Text : loadFiles("Spirv", ".ll")) {
    LLVMContext Context;
    if (auto IR = expectedToOptional(bridge::readLLVM({Text, ""}, Context)))
      Add(expectedToOptional(bridge::fromLLVM(**IR, bridge::Pointers::Typed)));
  }
  return Seeds;
}

bool fuzz::runKernels(StringRef Input) {
  std::string Terminated = Input.str();
  StringRef Text = Terminated;
  // Bitcode goes to LLVM's own reader, which only the programs can survive.
  if (isBitcode(Text.bytes_begin(), Text.bytes_end()))
    return false;
  LLVMContext Context;
  auto IR = expectedToOptional(bridge::readLLVM({Text, ""}, Context));
  if (!IR)
    return false;
  if (auto M = expectedToOptional(
          bridge::fromLLVM(**IR, bridge::Pointers(Input.size() % 2))))
    consumeError(writeBinary(*M).takeError());
  return true;
}

std::vector<std::string> fuzz::makeKernelSeeds() {
  std::vector<std::string> Seeds;
  for (const std::string &Binary : makeSpirvSeeds()) {
    LLVMContext Context;
    if (auto IR = expectedToOptional(
            bridge::toLLVM(cantFail(spirv::readBinary(Binary)), Context)))
      Seeds.push_back(to_string(**IR));
  }
  append_range(Seeds, loadFiles("Spirv", ".ll"));
  return Seeds;
}
