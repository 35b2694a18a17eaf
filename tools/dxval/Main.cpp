#include "CommandLine.h"
#include "Driver/Tool.h"
#include "Driver/Workers.h"
#include "DxilValidate/Validate.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/Files.h"
#include "Support/Json.h"
#include "Support/NearMatches.h"

using namespace llvm;
using namespace dxc;

namespace {
struct Verdict {
  std::string File;
  std::vector<Violation> Errors, Warnings;
  /// Only for -o.
  std::string Signed;
};
} // namespace

static Verdict judge(const CommandLine &Line, StringRef Path) {
  Verdict Result{Path == "-" ? "<stdin>" : Path.str()};
  std::vector<Violation> Found;
  Error Failure = catchFatalErrors([&]() -> Error {
    Expected<std::unique_ptr<MemoryBuffer>> File = readKnownFile(Path);
    if (!File)
      return File.takeError();
    Found = validateFile((*File)->getBuffer(),
                         Line.Output.empty() ? nullptr : &Result.Signed);
    return Error::success();
  });
  if (Failure)
    Found.push_back({Rule::Unreadable, toString(std::move(Failure))});
  for (Violation &V : Found)
    (V.rule().isWarning() && !Line.Strict ? Result.Warnings : Result.Errors)
        .push_back(std::move(V));
  return Result;
}

static std::string toText(const Verdict &Result) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const Violation &V : Result.Errors)
    printDiagnostic(OS, "dxval", "error", Result.File + ": " + V.str());
  for (const Violation &V : Result.Warnings)
    printDiagnostic(OS, "dxval", "warning", Result.File + ": " + V.str());
  return Text;
}

static void printViolation(json::OStream &J, const Violation &V) {
  J.attribute("rule", V.rule().Id);
  J.attribute("message", toUnicode(V.Message));
  if (!V.Function.empty())
    J.attribute("function", toUnicode(V.Function));
  if (!V.Instruction.empty())
    J.attribute("instruction", toUnicode(V.Instruction));
  if (!V.File.empty())
    J.attribute("source", toUnicode(V.File));
  if (!V.File.empty() || V.Line) {
    J.attribute("line", V.Line);
    J.attribute("column", V.Column);
  }
  J.attribute("advice", V.rule().WayOut);
}

static void printVerdict(json::OStream &J, const Verdict &Result) {
  auto Print = [&](const Violation &V) { printViolation(J, V); };
  J.object([&] {
    J.attribute("file", toUnicode(Result.File));
    J.attribute("valid", Result.Errors.empty());
    printObjects(J, "errors", Result.Errors, Print);
    printObjects(J, "warnings", Result.Warnings, Print);
  });
}

static Expected<int> validateAll(const CommandLine &Line) {
  std::string Screen, Signed;
  raw_string_ostream OS(Screen);
  size_t Count = Line.Inputs.size(), Invalid = 0;
  auto RunAll = [&](function_ref<std::string(const Verdict &)> Show) {
    runJobs(Count, Line.Threads, "validating", [&](size_t I) -> Conclusion {
      return [&, Result = judge(Line, Line.Inputs[I])]() mutable {
        Invalid += !Result.Errors.empty();
        Signed = std::move(Result.Signed);
        return Show(Result);
      };
    });
  };

  if (Line.Json) {
    json::OStream J(OS, /*IndentSize=*/2);
    J.object([&] {
      J.attribute("version", 1);
      J.attributeArray("files", [&] {
        RunAll([&](const Verdict &Result) {
          printVerdict(J, Result);
          return "";
        });
      });
    });
    OS << '\n';
  } else {
    RunAll(toText);
    if (Count > 1)
      OS << Count - Invalid << " of " << Count << " files are valid\n";
    else if (!Invalid && Line.Output != "-")
      OS << "the shader is valid\n";
  }

  if (!Invalid && !Line.Output.empty())
    if (Error E = writeFile(Line.Output, Signed))
      return std::move(E);
  if (Error E = writeFile("-", Screen))
    return std::move(E);
  return Invalid != 0;
}

static Error explain(StringRef Id) {
  SmallVector<StringRef, 0> Ids;
  for (const RuleInfo &Info : getAllRules()) {
    if (Info.Id.equals_insensitive(Id))
      return writeFile("-", formatv("{0}: {1}\nIf a shader breaks it: {2}\n",
                                    Info.Id, Info.Meaning, Info.WayOut)
                                .str());
    Ids.push_back(Info.Id);
  }
  return makeError("there is no rule '{0}'\nnote: the nearest are {1}; --rules "
                   "lists all",
                   Id, join(findNearest(Id.upper(), Ids), ", "));
}

static Expected<int> run(ArrayRef<const char *> Arguments) {
  Expected<CommandLine> Line = CommandLine::parse(Arguments);
  if (!Line)
    return Line.takeError();
  switch (Line->Action) {
  case CommandLine::Validate:
    return validateAll(*Line);
  case CommandLine::Help:
    printUsage(outs());
    break;
  case CommandLine::Version:
    printVersion(outs(), "dxval");
    break;
  case CommandLine::Explain:
    if (Error E = explain(Line->RuleId))
      return std::move(E);
    break;
  case CommandLine::ListRules:
    for (const RuleInfo &Info : getAllRules())
      outs() << Info.Id << ": " << Info.Meaning << '\n';
    break;
  }
  return 0;
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  Expected<int> Status = run(ArrayRef(Argv, Argc).drop_front());
  return Status ? *Status : reportErrors("dxval", Status.takeError());
}
