#include "DxilInput.h"
#include "Spirv/Core/Tools.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "dxc/DxilIO/Shader.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;

/// \p Values are a shift and a space, for each time that the option is given.
static Error addShifts(char Letter, ArrayRef<StringRef> Values,
                       vulkan::TranslationOptions &To) {
  for (; !Values.empty(); Values = Values.drop_front(2)) {
    StringRef Shift = Values[0], Space = Values[1];
    vulkan::BindingShift Parsed{Letter, 0, {}};
    if (Shift.getAsInteger(10, Parsed.Shift) ||
        (Space != "all" && Space.getAsInteger(10, Parsed.Space.emplace())))
      return makeError("-fvk-{0}-shift takes a number and a space's number or "
                       "'all', not '{1} {2}'",
                       Letter, Shift, Space);
    To.Shifts.push_back(Parsed);
  }
  return Error::success();
}

static Expected<vulkan::TranslationOptions>
getOptions(const CommandLine &Line) {
  Expected<vulkan::TranslationOptions> Options = getTranslationOptions(Line);
  if (!Options)
    return Options;
  constexpr std::pair<char, ID> Shifts[] = {{'b', OPT_fvk_b_shift},
                                            {'t', OPT_fvk_t_shift},
                                            {'u', OPT_fvk_u_shift},
                                            {'s', OPT_fvk_s_shift}};
  for (auto [Letter, Option] : Shifts)
    if (Error E = addShifts(Letter, Line.getValues(Option), *Options))
      return E;
  if (Line.has(OPT_matrix_shape))
    Options->Shapes.emplace();
  for (StringRef Text : Line.getValues(OPT_matrix_shape))
    if (Error E = vulkan::MatrixShape::parse(Text).moveInto(
            Options->Shapes->emplace_back()))
      return E;
  return Options;
}

static Expected<spirv::Module>
translate(StringRef Bytes, const vulkan::TranslationOptions &Options,
          const CommandLine &Line) {
  LLVMContext Context;
  Expected<Shader> Source = readShader(Bytes, Context);
  if (!Source)
    return Source.takeError();
  Expected<spirv::Module> M = translateDxil(*Source->Module, Options, Line);
  if (M && Line.has(OPT_validate))
    if (Error E = spirv::validate(*M, vulkan::TargetEnvironment))
      return E;
  return M;
}

Error dxc::runFromDxil(const CommandLine &Line) {
  Expected<vulkan::TranslationOptions> Options = getOptions(Line);
  if (!Options)
    return Options.takeError();
  auto File = readFile(Line.Input);
  if (!File)
    return File.takeError();
  Expected<spirv::Module> M = translate((*File)->getBuffer(), *Options, Line);
  if (!M)
    return addContext(Line.Input, M.takeError());
  return writeSpirvFile(*M, Line);
}
