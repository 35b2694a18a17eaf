// The jobs of dxopt, dxval and dxdiff.
#include "Driver/CompareCommand.h"
#include "Driver/OptimizeCommand.h"
#include "DxilIO/Parts/Info.h"
#include "DxilValidate/Validate.h"
#include "Hosts/CApi/Job.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::capi;

using OptimizeJob = function_ref<Error(const OptimizeCommand &, Pipeline &)>;

static Error withPipeline(ArrayRef<Word> Words, DxilResult &Result,
                          OptimizeJob Job) {
  Expected<OptimizeCommand> Command = OptimizeCommand::parse(Words);
  if (!Command)
    return Command.takeError();
  std::string Log;
  raw_string_ostream OS(Log);
  PipelineOptions &Options = Command->Passes;
  Options.Output = Options.Log = &OS;
  Options.OnWarning = [&](const Diagnostic &W) { Result.addWarnings(W); };
  Expected<Pipeline> Passes = Pipeline::create(Options);
  if (!Passes)
    return Passes.takeError();
  Error E = Job(*Command, *Passes);
  Result.setOutput(DxilOutputLog, std::move(Log));
  return E;
}

static Error optimize(StringRef Input, const OptimizeCommand &Command,
                      Pipeline &Passes, DxilResult &Result) {
  Expected<OptimizedShader> Shader = OptimizedShader::create(Input, Passes);
  if (!Shader)
    return Shader.takeError();
  Expected<std::string> Written = Shader->write(
      Command.Emit.value_or(Shader->getInputKind()), Command.Writing);
  if (!Written)
    return Written.takeError();
  Result.addWarnings(Shader->findLosses(*Written));
  Result.setOutput(DxilOutputShader, std::move(*Written));
  return Error::success();
}

DxilResult *DXILPASSES_CALL dxilOptimize(const void *Shader, size_t Size,
                                         const char *const *Arguments,
                                         size_t NumArguments) {
  Call C;
  StringRef Input = C.getBytes(Shader, Size, "Shader");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run([&](DxilResult &Result) {
    return withPipeline(Words, Result, [&](const auto &Command, auto &Passes) {
      return optimize(Input, Command, Passes, Result);
    });
  });
}

static Error optimizeWithPdb(StringRef Input, StringRef Pdb,
                             const OptimizeCommand &Command, Pipeline &Passes,
                             DxilResult &Result) {
  if (Command.Emit.value_or(FileKind::Container) != FileKind::Container)
    return makeError("only a container has a PDB\nnote: leave out --emit");
  Expected<SplitShader> New =
      optimizeWithPdb(Input, Pdb, Passes, Command.Writing);
  if (!New)
    return New.takeError();
  Result.setOutput(DxilOutputShader, std::move(New->Container));
  Result.setOutput(DxilOutputPdb, std::move(New->Pdb));
  Result.setOutput(DxilOutputPdbName, std::move(New->DebugName));
  return Error::success();
}

DxilResult *DXILPASSES_CALL dxilOptimizeWithPdb(const void *Shader, size_t Size,
                                                const void *Pdb, size_t PdbSize,
                                                const char *const *Arguments,
                                                size_t NumArguments) {
  Call C;
  StringRef Input = C.getBytes(Shader, Size, "Shader");
  StringRef OldPdb = C.getBytes(Pdb, PdbSize, "Pdb");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run([&](DxilResult &Result) {
    return withPipeline(Words, Result, [&](const auto &Command, auto &Passes) {
      return optimizeWithPdb(Input, OldPdb, Command, Passes, Result);
    });
  });
}

static Error validate(StringRef Input, unsigned Flags, DxilResult &Result) {
  if (Flags & ~unsigned(DxilValidateStrict | DxilValidateSign))
    return makeError("{0} has flags that are not in DxilValidateFlags", Flags);
  std::string Signed;
  for (const Violation &V :
       validateFile(Input, Flags & DxilValidateSign ? &Signed : nullptr))
    Result.add(V.rule().isWarning() && !(Flags & DxilValidateStrict)
                   ? DxilSeverityWarning
                   : DxilSeverityError,
               V.toDiagnostic());
  if (Result.Succeeded)
    Result.setOutput(DxilOutputShader, std::move(Signed));
  return Error::success();
}

DxilResult *DXILPASSES_CALL dxilValidate(const void *Shader, size_t Size,
                                         unsigned Flags) {
  Call C;
  StringRef Input = C.getBytes(Shader, Size, "Shader");
  return C.run(
      [&](DxilResult &Result) { return validate(Input, Flags, Result); });
}

static Error reflect(StringRef Input, raw_ostream &OS) {
  if (looksLikeReflection(Input))
    return printReflectionInfo(Input, /*Json=*/true, OS);
  LLVMContext Context;
  Expected<Shader> Read = readShader(Input, Context);
  if (!Read)
    return Read.takeError();
  return printInfo(Input, *Read->Module, /*Json=*/true, OS);
}

DxilResult *DXILPASSES_CALL dxilReflect(const void *Shader, size_t Size) {
  Call C;
  StringRef Input = C.getBytes(Shader, Size, "Shader");
  return C.run([&](DxilResult &Result) -> Error {
    std::string Json;
    raw_string_ostream OS(Json);
    if (Error E = reflect(Input, OS))
      return E;
    Result.setOutput(DxilOutputReport, std::move(Json));
    return Error::success();
  });
}

static Expected<ComparedShaders> readSide(ArrayRef<Call::Input> Inputs) {
  ComparedShaders Side(
      join(map_range(Inputs, std::mem_fn(&Call::Input::Name)), ";"));
  for (const Call::Input &Each : Inputs)
    if (Error E = Side.add(Each.Bytes))
      return addContext(Each.Name, std::move(E));
  return Side;
}

static Error compareInputs(ArrayRef<Call::Input> InputsA,
                           ArrayRef<Call::Input> InputsB, ArrayRef<Word> Words,
                           DxilResult &Result) {
  Expected<CompareCommand> Command = CompareCommand::parse(Words);
  if (!Command)
    return Command.takeError();
  Expected<ComparedShaders> A = readSide(InputsA);
  if (!A)
    return A.takeError();
  Expected<ComparedShaders> B = readSide(InputsB);
  if (!B)
    return B.takeError();
  Expected<compare::Report> Report = Command->run(*A, *B);
  if (!Report)
    return Report.takeError();

  std::string Json;
  raw_string_ostream OS(Json);
  Report->printJson(OS);
  Result.setOutput(DxilOutputReport, std::move(Json));
  if (Report->getVerdict() == compare::Verdict::Same)
    Result.Verdict = DxilVerdictSame;
  else if (Report->getVerdict() == compare::Verdict::Different)
    Result.Verdict = DxilVerdictDifferent;
  return Report->toError();
}

DxilResult *DXILPASSES_CALL dxilCompare(const DxilInput *A, size_t NumA,
                                        const DxilInput *B, size_t NumB,
                                        const char *const *Arguments,
                                        size_t NumArguments) {
  Call C;
  std::vector<Call::Input> InputsA = C.getShaders(A, NumA, "A");
  std::vector<Call::Input> InputsB = C.getShaders(B, NumB, "B");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run([&](DxilResult &Result) {
    return compareInputs(InputsA, InputsB, Words, Result);
  });
}
