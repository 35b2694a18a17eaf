#include "CommandLine.h"
#include "Driver/Tool.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace dxc;

static constexpr StringLiteral ProgramName = "dxrun";

static Expected<std::unique_ptr<Module>> readModule(StringRef Path,
                                                    LLVMContext &Context) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<Shader> Read = readShader((*File)->getBuffer(), Context);
  if (!Read)
    return addContext(Path, Read.takeError());
  return std::move(Read->Module);
}

static Error advise(Error E) {
  return handleErrors(std::move(E), [](const run::StepLimitError &Limit) {
    return makeError("{0}\nnote: --max-steps raises the limit",
                     Limit.message());
  });
}

static Error runShader(CommandLine &Line) {
  // Each library has its own types, whatever their names.
  auto &Contexts = *new std::vector<LLVMContext>(Line.Shaders.size());
  // They own the modules, which would take long to free.
  BuryPointer(&Contexts);
  std::vector<const Module *> Modules;
  for (auto [Path, Context] : zip_equal(Line.Shaders, Contexts)) {
    Expected<std::unique_ptr<Module>> M = readModule(Path, Context);
    if (!M)
      return M.takeError();
    Modules.push_back(M->release());
  }
  Expected<run::Arguments> Given = Line.Bindings.readArguments();
  if (!Given)
    return Given.takeError();

  Line.How.Trace = &outs();
  run::CheckReport Report;
  Error Failure = advise(run::dispatch(Modules, *Given, Line.How, Report));
  outs().flush();
  Error Faults = Error::success();
  for (const std::string &Message : Report.Faults)
    Faults = joinErrors(std::move(Faults), createStringError(Message));
  StringRef Path = Line.Shaders.front();
  for (const std::string &Warning : Report.Warnings)
    printDiagnostic(errs(), ProgramName, "warning",
                    (Path + ": " + Warning).str());
  if (Failure)
    return addContext(Path, joinErrors(std::move(Faults), std::move(Failure)));

  // The results of a faulty shader help to find the fault.
  run::warnOfUnused(ProgramName, Path, *Given);
  return joinErrors(addContext(Path, std::move(Faults)),
                    Line.Bindings.writeResults(*Given));
}

static Error runProgram(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  std::vector<std::string> ResponseFiles;
  Expected<WordList> Words =
      expandResponseFiles(toWords(Arguments), Saver, ResponseFiles);
  if (!Words)
    return Words.takeError();
  Expected<CommandLine> Line = CommandLine::parse(*Words);
  if (!Line)
    return Line.takeError();

  if (Line->Action == CommandLine::Help) {
    printUsage(outs());
    return Error::success();
  }
  if (Line->Action == CommandLine::Version) {
    printVersion(outs(), ProgramName);
    return Error::success();
  }
  Line->Bindings.Inputs = Line->Shaders;
  append_range(Line->Bindings.Inputs, ResponseFiles);
  return runShader(*Line);
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  return reportErrors(ProgramName,
                      runProgram(ArrayRef(Argv, Argc).drop_front()));
}
