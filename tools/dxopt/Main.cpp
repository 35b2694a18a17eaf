#include "Driver/Optimize.h"
#include "Driver/Tool.h"
#include "DxilIO/Parts/Info.h"
#include "DxilPasses/Pipeline/Registry.h"
#include "Host.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/Files.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

static StringRef getInputName(const CommandLine &Line) {
  return Line.Input == "-" ? "<stdin>" : StringRef(Line.Input);
}

/// Makes what goes to the screen and to the file, so that a failure leaves
/// none.
static Error render(const CommandLine &Line, StringRef Input,
                    OptimizedShader &Shader, std::string &Screen,
                    std::string &File) {
  FileKind Kind = Line.getOutputKind(Shader.getInputKind());
  bool ToScreen = Line.Output == "-" ||
                  (Line.Output.empty() && (Line.PrintText || Line.Emit));
  std::string Written;
  if (ToScreen || !Line.Output.empty())
    // -S shows what was understood, not the input's own comments.
    if (Error E = Shader
                      .write(Kind, {Line.Writing.Reencode ||
                                        (Line.PrintText && ToScreen),
                                    Line.Writing.Validate})
                      .moveInto(Written))
      return E;

  if (Line.Info) {
    std::string Changed;
    if (Shader.hasChanged())
      if (Error E =
              Shader
                  .write(Shader.getInputKind(), {false, Line.Writing.Validate})
                  .moveInto(Changed))
        return E;
    raw_string_ostream OS(Screen);
    if (Error E = printInfo(Shader.hasChanged() ? Changed : Input,
                            Shader.getModule(), Line.Json, OS))
      return E;
  }
  File = std::move(Written);
  if (ToScreen) {
    Screen += File;
    return Error::success();
  }
  // As in DXC, -S prints even when a binary goes to a file.
  if (!Line.PrintText || Kind == FileKind::Text || Kind == FileKind::LLVMText)
    return Error::success();
  Error E = Shader.write(FileKind::Text, {/*Reencode=*/true}).moveInto(Written);
  Screen += Written;
  return E;
}

/// An output may replace the input of its own kind, but not \p Other, nor the
/// files that say what to do.
static Error checkOutput(const CommandLine &Line, StringRef Path,
                         StringRef Other) {
  std::vector<std::string> Inputs = {Other.str()};
  append_range(Inputs, Line.PassFiles);
  append_range(Inputs, Line.Plugins);
  return checkNotInput(Path, Inputs);
}

static Error runWithPdb(const CommandLine &Line, StringRef Input,
                        Pipeline &Passes) {
  Expected<std::unique_ptr<MemoryBuffer>> Pdb = readFile(Line.InputPdb);
  if (!Pdb)
    return Pdb.takeError();
  Expected<SplitShader> New =
      optimizeWithPdb(Input, (*Pdb)->getBuffer(), Passes, Line.Writing);
  if (!New)
    return addContext(getInputName(Line) + " with " + Line.InputPdb,
                      New.takeError());

  // As with dxc, a folder gets the file under the name that the shader has for
  // it.
  std::string Path = Line.OutputPdb;
  if (sys::path::is_separator(Path.back()))
    Path += sys::path::filename(New->DebugName.empty() ? Line.InputPdb
                                                       : New->DebugName);
  if (Error E = checkOutput(Line, Path, Line.Input))
    return E;
  return writeFiles({{Path, New->Pdb}, {Line.Output, New->Container}});
}

static Error showReflection(const CommandLine &Line, StringRef Input) {
  if (!Line.Info || !Line.Output.empty() || Line.PrintText || Line.Emit ||
      !Line.Passes.Passes.empty())
    return makeError("this is the reflection of a shader, without its code\n"
                     "note: only --info reads it");
  std::string Screen;
  raw_string_ostream OS(Screen);
  if (Error E = printReflectionInfo(Input, Line.Json, OS))
    return E;
  return writeFile("-", Screen);
}

static Error optimize(const CommandLine &Line) {
  if (Error E = checkOutput(Line, Line.Output, Line.InputPdb))
    return E;
  std::string Screen, File;
  raw_string_ostream Printed(Screen);
  PipelineOptions Options = Line.Passes;
  Options.Output = &Printed;
  Options.Log = &errs();
  Options.OnWarning = [&](const Diagnostic &Warning) {
    printDiagnostic(errs(), "dxopt", "warning",
                    (getInputName(Line) + ": " + Warning.str()).str());
  };
  Expected<Pipeline> Passes = Pipeline::create(Options);
  if (!Passes)
    return Passes.takeError();
  Expected<std::unique_ptr<MemoryBuffer>> Input = readFile(Line.Input);
  if (!Input)
    return Input.takeError();

  StringRef Bytes = (*Input)->getBuffer();
  if (looksLikeReflection(Bytes))
    return addContext(getInputName(Line), showReflection(Line, Bytes));
  if (!Line.InputPdb.empty())
    return runWithPdb(Line, Bytes, *Passes);
  Expected<OptimizedShader> Shader = OptimizedShader::create(Bytes, *Passes);
  if (!Shader)
    return addContext(getInputName(Line), Shader.takeError());
  if (Error E = render(Line, Bytes, *Shader, Screen, File))
    return addContext(getInputName(Line), std::move(E));
  for_each(Shader->findLosses(File), Options.OnWarning);
  // Freeing a module takes as long as writing it.
  BuryPointer(std::make_unique<OptimizedShader>(std::move(*Shader)));

  if (!Screen.empty())
    if (Error E = writeFile("-", Screen))
      return E;
  if (Line.Output.empty() || Line.Output == "-")
    return Error::success();
  return writeFile(Line.Output, File);
}

Error dxc::runJob(const CommandLine &Line) {
  return catchFatalErrors([&] { return optimize(Line); });
}

static Expected<int> run(ArrayRef<const char *> Argv) {
  Expected<CommandLine> Line = CommandLine::parse(Argv.drop_front());
  if (!Line)
    return Line.takeError();
  switch (Line->Action) {
  case CommandLine::Help:
    printUsage(outs());
    break;
  case CommandLine::Version:
    printVersion(outs(), "dxopt");
    break;
  case CommandLine::ListPasses:
  case CommandLine::DescribePasses:
    printPasses(outs(), Line->Action == CommandLine::DescribePasses);
    break;
  case CommandLine::Run:
    if (!Line->Plugins.empty() || any_of(Line->Passes.Passes, needsExtraPasses))
      return runWithExtraPasses(*Line, Argv);
    if (Error E = runJob(*Line))
      return std::move(E);
  }
  return 0;
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  Expected<int> Status = run(ArrayRef(Argv, Argc));
  return Status ? *Status : reportErrors("dxopt", Status.takeError());
}
