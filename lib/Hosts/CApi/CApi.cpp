#include "Driver/LinkCommand.h"
#include "Driver/Optimize.h"
#include "Driver/Tool.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"

#define DXILPASSES_API LLVM_ALWAYS_EXPORT
#include "dxc/dxilpasses.h"

using namespace llvm;
using namespace dxc;

struct DxilLibrarySet : LibrarySet {};

struct DxilResult {
  void note(StringRef Severity, StringRef Message) {
    raw_string_ostream OS(Diagnostics);
    printDiagnostic(OS, "", Severity, Message);
  }

  bool Succeeded = true;
  std::string Diagnostics;
  std::array<std::string, LinkOutputCount> Outputs;
};

static_assert(int(DxilOutputShader) == ContainerOutput &&
              int(DxilOutputListing) == ListingOutput &&
              int(DxilOutputHeader) == HeaderOutput &&
              int(DxilOutputReflection) == ReflectionOutput &&
              int(DxilOutputRootSignature) == RootSignatureOutput &&
              int(DxilOutputHash) == HashOutput &&
              int(DxilOutputPdb) == PdbOutput);

static DxilResult *runJob(bool HasAllArguments,
                          function_ref<Error(DxilResult &)> Job) {
  auto *Result = new DxilResult;
  handleAllErrors(HasAllArguments
                      ? catchFatalErrors([&] { return Job(*Result); })
                      : makeError("an argument is null"),
                  [&](const ErrorInfoBase &Info) {
                    Result->Succeeded = false;
                    Result->note("error", Info.message());
                  });
  return Result;
}

static bool areGiven(const char *const *Arguments, size_t Count) {
  return Count == 0 ||
         (Arguments && !is_contained(ArrayRef(Arguments, Count), nullptr));
}

const char *dxilGetVersion() { return getVersion(); }

static Error optimize(StringRef Shader, ArrayRef<const char *> Arguments,
                      DxilResult &Result) {
  PipelineOptions Options;
  WordList Words = toWords(Arguments);
  erase_if(Words, [](const Word &W) {
    return is_contained({"-Vd", "--Vd", "/Vd"}, StringRef(W.Text));
  });
  WriteOptions Writing;
  Writing.Validate = Words.size() == Arguments.size();
  if (Error E = PassList::parse(Words).moveInto(Options.Passes))
    return E;
  Options.OnWarning = [&](const Diagnostic &Warning) {
    Result.note("warning", Warning.str());
  };
  Expected<Pipeline> Passes = Pipeline::create(Options);
  if (!Passes)
    return Passes.takeError();
  Expected<OptimizedShader> Done = OptimizedShader::create(Shader, *Passes);
  if (!Done)
    return Done.takeError();
  std::string &Written = Result.Outputs[DxilOutputShader];
  if (Error E = Done->write(Done->getInputKind(), Writing).moveInto(Written))
    return E;
  for_each(Done->findLosses(Written), Options.OnWarning);
  return Error::success();
}

DxilResult *dxilOptimize(const void *Shader, size_t Size,
                         const char *const *Arguments, size_t NumArguments) {
  return runJob(Shader && areGiven(Arguments, NumArguments),
                [&](DxilResult &Result) {
                  return optimize({static_cast<const char *>(Shader), Size},
                                  {Arguments, NumArguments}, Result);
                });
}

DxilLibrarySet *dxilCreateLibrarySet() { return new DxilLibrarySet; }

void dxilDestroyLibrarySet(DxilLibrarySet *Set) { delete Set; }

DxilResult *dxilAddLibrary(DxilLibrarySet *Set, const char *Name,
                           const void *Library, size_t Size) {
  return runJob(Set && Name && Library, [&](DxilResult &) {
    return Set->add(Name, {static_cast<const char *>(Library), Size});
  });
}

static Error link(LibrarySet &Set, ArrayRef<const char *> Arguments,
                  DxilResult &Result) {
  // No file is read or written, so no option has a use for a path.
  auto IsLibrary = [&](StringRef Word, StringRef Value) {
    return Set.has(Word.split(';').first) || Value.contains('/');
  };
  Expected<LinkCommand> Command =
      LinkCommand::parse(toWords(Arguments), {}, IsLibrary);
  if (!Command)
    return Command.takeError();
  if (Error E = Command->checkComplete())
    return E;
  Expected<LinkResult> Linked = Set.link(Command->Request);
  if (!Linked)
    return Linked.takeError();
  for (const Diagnostic &Warning : Linked->Warnings)
    Result.note("warning", Warning.str());
  Result.Outputs = std::move(Linked->Outputs);
  return Error::success();
}

DxilResult *dxilLink(DxilLibrarySet *Set, const char *const *Arguments,
                     size_t NumArguments) {
  return runJob(Set && areGiven(Arguments, NumArguments),
                [&](DxilResult &Result) {
                  return link(*Set, {Arguments, NumArguments}, Result);
                });
}

int dxilSucceeded(const DxilResult *Result) {
  return Result && Result->Succeeded;
}

const char *dxilGetDiagnostics(const DxilResult *Result) {
  return Result ? Result->Diagnostics.c_str() : "";
}

const void *dxilGetOutput(const DxilResult *Result, DxilOutput Kind,
                          size_t *Size) {
  StringRef Bytes;
  if (Result && size_t(Kind) < Result->Outputs.size())
    Bytes = Result->Outputs[Kind];
  if (Size)
    *Size = Bytes.size();
  return Bytes.empty() ? nullptr : Bytes.data();
}

void dxilDestroyResult(DxilResult *Result) { delete Result; }
