#include "Commands.h"
#include "Driver/Options/Parser.h"
#include "Driver/Tool.h"
#include "Support/Error.h"

#include "llvm/Support/Format.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;

static constexpr StringLiteral ProgramName = "dxspv";

namespace {
struct Subcommand {
  StringRef Name, Input, Summary, Example;
  Error (*Run)(const CommandLine &);
  /// The groups of the options that it takes.
  SmallVector<unsigned, 6> Groups;
};
} // namespace

static ArrayRef<Subcommand> getSubcommands() {
  static const Subcommand All[] = {
      {"opt",
       "SPIRV",
       "Run passes on a SPIR-V module, binary or assembly",
       "passes/kill.spvasm --wrap-opkill -o wrapped.spv",
       runOpt,
       {OPT_Passes, OPT_Output, OPT_SpirvOutput, OPT_About}},
      {"from-dxil",
       "DXIL",
       "Translate a DXIL compute shader for Vulkan",
       "gemm.dxil -o gemm.spv",
       runFromDxil,
       {OPT_Translation, OPT_Target, OPT_Pointers, OPT_Output, OPT_SpirvOutput,
        OPT_About}},
      {"run",
       "SHADER",
       "Run a DXIL or SPIR-V compute shader on Vulkan",
       "gemm.dxil --wave-size 8 --bind t0=2048 --bind u0=1024 --print u0:i32",
       runOnVulkan,
       {OPT_Running, OPT_Translation, OPT_Pointers, OPT_About}},
      {"from-llvm",
       "IR",
       "Translate LLVM text or bitcode for spir64 into a SPIR-V kernel module",
       "kernel.ll -o kernel.spv",
       runFromLLVM,
       {OPT_Pointers, OPT_Output, OPT_SpirvOutput, OPT_About}},
      {"to-llvm",
       "SPIRV",
       "Translate a kernel or compute module into LLVM text, or a .bc file",
       "kernel.spv -o kernel.bc",
       runToLLVM,
       {OPT_Constants, OPT_Output, OPT_About}}};
  return All;
}

static void printSubcommands(raw_ostream &OS) {
  OS << "Transforms, translates and runs SPIR-V.\n\n"
        "usage: dxspv SUBCOMMAND FILE [OPTION]... [@FILE]...\n\n"
        "example: dxspv from-dxil gemm.dxil -o gemm.spv\n\n";
  for (const Subcommand &Each : getSubcommands())
    OS << "  " << left_justify(Each.Name, 10) << Each.Summary << '\n';
  OS << "\ndxspv SUBCOMMAND --help lists the options.\n";
}

static void printHelp(const Subcommand &Chosen, raw_ostream &OS) {
  OS << formatv("{0}.\n\nusage: dxspv {1} {2} [OPTION]... [@FILE]...\n\n"
                "example: dxspv {1} {3}\n",
                Chosen.Summary, Chosen.Name, Chosen.Input, Chosen.Example);
  printOptions(getTable(), OS, Chosen.Groups);
}

static Error runWithoutSubcommand(ArrayRef<Word> Words) {
  std::optional<CommandLine> Line =
      expectedToOptional(CommandLine::parse(Words, OPT_About));
  if (Line && Line->has(OPT_help))
    printSubcommands(outs());
  else if (Line && Line->has(OPT_version))
    printVersion(outs(), ProgramName);
  else if (Words.empty())
    return makeError("no subcommand\nnote: dxspv --help lists them");
  else
    return makeError("'{0}' is not a subcommand\nnote: dxspv --help lists them",
                     Words[0].Text);
  return Error::success();
}

static Error runSubcommand(const Subcommand &Chosen, const CommandLine &Line) {
  if (Line.has(OPT_help)) {
    printHelp(Chosen, outs());
    return Error::success();
  }
  if (Line.has(OPT_version)) {
    printVersion(outs(), ProgramName);
    return Error::success();
  }
  if (Line.Input.empty() && !Line.has(OPT_list_devices))
    return makeError("no input file\nnote: write dxspv {0} {1}", Chosen.Name,
                     Chosen.Input);
  if (Line.has(OPT_o))
    if (Error E = Line.checkOutput(Line.getLastValue(OPT_o)))
      return E;
  return Chosen.Run(Line);
}

static Error run(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  std::vector<std::string> ResponseFiles;
  Expected<WordList> Words =
      expandResponseFiles(toWords(Arguments), Saver, ResponseFiles);
  if (!Words)
    return Words.takeError();
  for (const Subcommand &Each : getSubcommands()) {
    if (Words->empty() || Each.Name != Words->front().Text)
      continue;
    Expected<CommandLine> Line =
        CommandLine::parse(ArrayRef(*Words).drop_front(), Each.Groups);
    if (!Line)
      return Line.takeError();
    Line->ResponseFiles = ResponseFiles;
    return runSubcommand(Each, *Line);
  }
  return runWithoutSubcommand(*Words);
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  return reportErrors(ProgramName, run(ArrayRef(Argv, Argc).drop_front()));
}
