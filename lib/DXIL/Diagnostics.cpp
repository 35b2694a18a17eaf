#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;
using namespace dxc;

namespace {
/// Takes a diagnostic through a context without losing its parts.
struct Reported : DiagnosticInfo {
  Reported(const Diagnostic &Problem, DiagnosticSeverity Severity)
      : DiagnosticInfo(getOwnKind(), Severity), Problem(Problem) {}
  void print(DiagnosticPrinter &Printer) const override {
    Printer << Problem.str();
  }
  static bool classof(const DiagnosticInfo *Info) {
    return Info->getKind() == getOwnKind();
  }
  static int getOwnKind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

  const Diagnostic &Problem;
};
} // namespace

bool dxc::report(LLVMContext &Context, Error E, DiagnosticSeverity Severity) {
  std::vector<Diagnostic> Problems = toDiagnostics(std::move(E));
  for (const Diagnostic &Problem : Problems)
    Context.diagnose(Reported(Problem, Severity));
  return !Problems.empty();
}

std::string dxc::describe(const Instruction &I, ModuleSlotTracker *Slots) {
  std::string Printed, Text;
  raw_string_ostream OS(Printed);
  if (Slots)
    I.print(OS, *Slots);
  else
    I.print(OS);
  std::string Opening = ("target(\"" + ObjectPrefix).str();
  for (StringRef Rest = StringRef(Printed).trim().split(", !").first;;) {
    auto [Before, After] = Rest.split(Opening);
    Text += Before;
    if (After.empty())
      return Text;
    StringRef Name;
    std::tie(Name, Rest) = After.split("\")");
    Text += ("%" + Name).str();
  }
}

Error dxc::makeErrorAt(const Instruction &Where, const Twine &Message,
                       ModuleSlotTracker *Slots) {
  Diagnostic Problem{(Message + "\nnote: at " + describe(Where, Slots)).str()};
  if (const DILocation *Location = Where.getDebugLoc()) {
    Problem.File = Location->getFilename();
    Problem.Line = Location->getLine();
    Problem.Column = Location->getColumn();
  }
  Problem.Function =
      GlobalValue::dropLLVMManglingEscape(Where.getFunction()->getName());
  return toError(std::move(Problem));
}

void dxc::report(const Instruction &Where, const Twine &Message,
                 DiagnosticSeverity Severity, ModuleSlotTracker *Slots) {
  report(Where.getContext(), makeErrorAt(Where, Message, Slots), Severity);
}

static Diagnostic toDiagnostic(const DiagnosticInfo &Info) {
  if (const auto *Ours = dyn_cast<Reported>(&Info))
    return Ours->Problem;
  Diagnostic Problem;
  raw_string_ostream OS(Problem.Message);
  DiagnosticPrinterRawOStream Printer(OS);
  Info.print(Printer);
  return Problem;
}

DiagnosticCollector::DiagnosticCollector(LLVMContext &Context)
    : Context(Context), Previous(Context.getDiagnosticHandler()) {
  Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Self) {
        if (Info->getSeverity() != DS_Error &&
            Info->getSeverity() != DS_Warning)
          return;
        auto &Collector = *static_cast<DiagnosticCollector *>(Self);
        (Info->getSeverity() == DS_Error ? Collector.Errors
                                         : Collector.Warnings)
            .push_back(toDiagnostic(*Info));
      },
      this);
}

DiagnosticCollector::~DiagnosticCollector() {
  Context.setDiagnosticHandler(std::move(Previous));
}

Error DiagnosticCollector::takeErrors() {
  Error All = Error::success();
  for (Diagnostic &Problem : std::exchange(Errors, {}))
    All = joinErrors(std::move(All), toError(std::move(Problem)));
  return All;
}
