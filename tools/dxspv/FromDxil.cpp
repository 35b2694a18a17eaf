#include "DxilInput.h"
#include "Spirv/Core/Tools.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "dxc/DxilIO/Shader.h"

using namespace llvm;
using namespace dxc;

static Error run();
static Command FromDxil("from-dxil",
                        "Translate a DXIL compute shader for Vulkan", run);

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::sub(FromDxil), cl::desc("<DXIL>"));
static SpirvOutput Output(FromDxil);
static TranslationFlags Flags(FromDxil);
static cl::list<std::string>
    Shapes("matrix-shape", cl::sub(FromDxil), cl::value_desc("MxNxK:A,B,C"),
           cl::desc("A shape that the device has, as run --list-devices shows "
                    "it; give all of them"));
static cl::opt<bool> Validate("validate", cl::sub(FromDxil),
                              cl::desc("Write the result only if it is valid"));

namespace {

struct ShiftFlag : cl::list<std::string> {
  ShiftFlag(StringRef Name, StringRef Help)
      : list(Name, cl::multi_val(2), cl::sub(FromDxil),
             cl::value_desc("shift> <space"), cl::desc(Help)) {}
};

} // namespace

static ShiftFlag Shifts[] = {
    {"fvk-b-shift", "The binding of b0 in a space, or in 'all' (default 0)"},
    {"fvk-t-shift", "The binding of t0 (default 1000)"},
    {"fvk-u-shift", "The binding of u0 (default 2000)"},
    {"fvk-s-shift", "The binding of s0 (default 3000)"}};

static Error addShifts(const ShiftFlag &Flag, vulkan::TranslationOptions &To) {
  for (size_t I = 0; I + 1 < Flag.size(); I += 2) {
    StringRef Shift = Flag[I], Space = Flag[I + 1];
    vulkan::BindingShift Parsed{Flag.ArgStr[StringRef("fvk-").size()], 0, {}};
    if (Shift.getAsInteger(10, Parsed.Shift) ||
        (Space != "all" && Space.getAsInteger(10, Parsed.Space.emplace())))
      return makeError("-{0} takes a number and a space's number or 'all', not "
                       "'{1} {2}'",
                       Flag.ArgStr, Shift, Space);
    To.Shifts.push_back(Parsed);
  }
  return Error::success();
}

static Expected<vulkan::TranslationOptions> getOptions() {
  Expected<vulkan::TranslationOptions> Options = Flags.getOptions();
  if (!Options)
    return Options;
  for (const ShiftFlag &Flag : Shifts)
    if (Error E = addShifts(Flag, *Options))
      return E;
  if (!Shapes.empty())
    Options->Shapes.emplace();
  for (const std::string &Text : Shapes)
    if (Error E = vulkan::MatrixShape::parse(Text).moveInto(
            Options->Shapes->emplace_back()))
      return E;
  return Options;
}

static Expected<spirv::Module>
translate(StringRef Bytes, const vulkan::TranslationOptions &Options) {
  LLVMContext Context;
  Expected<Shader> Source = readShader(Bytes, Context);
  if (!Source)
    return Source.takeError();
  Expected<spirv::Module> M = Flags.translate(Input, *Source->Module, Options);
  if (M && Validate)
    if (Error E = spirv::validate(*M, vulkan::TargetEnvironment))
      return E;
  return M;
}

static Error run() {
  if (Error E = Output.check(Input))
    return E;
  Expected<vulkan::TranslationOptions> Options = getOptions();
  if (!Options)
    return Options.takeError();
  auto File = readFile(Input);
  if (!File)
    return File.takeError();
  Expected<spirv::Module> M = translate((*File)->getBuffer(), *Options);
  if (!M)
    return addContext(Input, M.takeError());
  return Output.write(*M);
}
